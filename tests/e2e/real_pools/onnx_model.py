"""Writes the ONNX model y = relu(x @ x + x) to stdout. Its few fields are not worth a dependency."""
import sys

FLOAT = 1


def number(field: int, value: int) -> bytes:
    return bytes([field << 3, value])


def nested(field: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    length = [len(body)] if len(body) < 128 else [len(body) & 127 | 128, len(body) >> 7]
    return bytes([field << 3 | 2, *length]) + body


def node(operator: bytes, inputs: list[bytes], output: bytes) -> bytes:
    return nested(1, *(nested(1, name) for name in inputs), nested(2, output), nested(4, operator))


def square_matrix(field: int, name: bytes) -> bytes:
    side = nested(1, nested(2, b"side"))
    return nested(field, nested(1, name), nested(2, nested(1, number(1, FLOAT), nested(2, side, side))))


graph = nested(7, node(b"MatMul", [b"x", b"x"], b"product"), node(b"Add", [b"product", b"x"], b"sum"),
               node(b"Relu", [b"sum"], b"y"), nested(2, b"model"),
               square_matrix(11, b"x"), square_matrix(12, b"y"))
ir_version, operator_set = number(1, 8), nested(8, number(2, 13))
sys.stdout.buffer.write(ir_version + graph + operator_set)

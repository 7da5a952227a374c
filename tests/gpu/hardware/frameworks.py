"""Allocates, computes, frees and runs on a second thread in one GPU framework, and prints the result."""
import concurrent.futures
import importlib
import sys
from collections.abc import Callable

SIDES = (64, 512, 2048, 300)


def with_torch() -> float:
    torch = importlib.import_module("torch")
    total = 0.0
    for side in SIDES:
        layer = torch.nn.Linear(side, side).cuda()
        layer(torch.ones(8, side).pin_memory().cuda(non_blocking=True)).sum().backward()
        total += layer.bias.grad.sum().item()
        torch.cuda.empty_cache()
    values = torch.ones(1024, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        doubled = values * 2
    graph.replay()
    return total + float(doubled.sum())


def with_cupy() -> float:
    cupy = importlib.import_module("cupy")
    total = 0.0
    for side in SIDES:
        matrix = cupy.ones((side, side))
        total += float((matrix @ matrix).get()[0, 0])
        cupy.get_default_memory_pool().free_all_blocks()
    return total


def with_jax() -> float:
    jax = importlib.import_module("jax")
    square = jax.jit(lambda matrix: (matrix @ matrix)[0, 0])
    device = jax.devices("gpu")[0]
    return sum(float(square(jax.device_put(jax.numpy.ones((side, side)), device))) for side in SIDES)


def main() -> None:
    frameworks: dict[str, Callable[[], float]] = {"torch": with_torch, "cupy": with_cupy, "jax": with_jax}
    work = frameworks[sys.argv[1]]
    print(work())
    with concurrent.futures.ThreadPoolExecutor() as threads:
        print(threads.submit(work).result())


if __name__ == "__main__":
    main()

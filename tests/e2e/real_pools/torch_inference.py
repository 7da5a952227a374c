"""Runs a model on two threads. The faulty form then frees a tensor's storage behind its back.

usage: torch_inference.py correct|faulty
"""
import concurrent.futures
import ctypes
import importlib
import sys

torch = importlib.import_module("torch")  # not installed where the code is only checked
model = torch.nn.Sequential(torch.nn.Linear(32, 64), torch.nn.ReLU(), torch.nn.Linear(64, 4))


def infer(batch: int) -> float:
    with torch.no_grad():
        return float(model(torch.ones(batch, 32)).softmax(1).sum())


def free_twice() -> None:
    tensor = torch.ones(250)
    free_cpu = ctypes.CDLL(torch._C.__file__)["_ZN3c108free_cpuEPv"]
    free_cpu(ctypes.c_void_p(tensor.data_ptr()))


with concurrent.futures.ThreadPoolExecutor(2) as workers:
    assert [round(total) for total in workers.map(infer, range(1, 100))] == list(range(1, 100))
if sys.argv[1] == "faulty":
    free_twice()

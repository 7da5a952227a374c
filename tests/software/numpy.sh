# shellcheck shell=bash
# conda-forge's Python, which brings its own libstdc++, libgfortran and OpenBLAS.
# watches: python
"$CONDA/bin/python" - << 'END'
import multiprocessing
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy
from scipy import fft, sparse, spatial


def solve(seed):
    matrix = numpy.random.default_rng(seed).random((200, 200))
    distances, _ = spatial.KDTree(matrix[:, :3]).query(matrix[:, 3:6], workers=2)
    parts = (numpy.linalg.svd(matrix @ matrix.T)[1], abs(fft.fft2(matrix, workers=2)), distances,
             sparse.csr_matrix(matrix > 0.9).T @ matrix)
    return [round(float(part.sum()), 3) for part in parts]


with ThreadPoolExecutor(3) as threads:
    print(*threads.map(solve, range(6)))
with multiprocessing.get_context("fork").Pool(2) as children:
    print(*children.map(solve, range(4)))
with open("/proc/self/maps") as maps:
    assert any(os.path.realpath(sys.prefix) in line and "libstdc++" in line for line in maps)
END

#!/usr/bin/env python3
"""Runs sparse_benchmark, times the same work in CuPy, and prints both as Markdown.

Usage: sparse_cupy.py PATH_OF_SPARSE_BENCHMARK [SIDE]
"""

import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

cupy: Any = importlib.import_module("cupy")
sparse: Any = importlib.import_module("cupyx.scipy.sparse")


def milliseconds(work: Callable[[], object]) -> float:
    """The median of three calls, after one that compiles."""
    times = []
    for _ in range(4):
        cupy.cuda.Device().synchronize()
        start = time.perf_counter()
        work()
        cupy.cuda.Device().synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def cube_triplets(side: int) -> list[Any]:
    """The rows, columns and values of the 7-point matrix, shuffled."""
    points = cupy.arange(side**3, dtype=cupy.int32)
    rows, columns = [points], [points]
    for stride in (1, side, side * side):
        inner = points[points // stride % side > 0]
        rows += [inner, inner - stride]
        columns += [inner - stride, inner]
    row, column = cupy.concatenate(rows), cupy.concatenate(columns)
    order = cupy.random.RandomState(1).permutation(row.size)
    return [each[order] for each in (row, column, cupy.where(row == column, 6.0, -1.0))]


def cupy_times(side: int) -> dict[str, float]:
    shape = (side**3, side**3)
    row, column, value = cube_triplets(side)

    def from_triplets() -> Any:
        return sparse.coo_matrix((value, (row, column)), shape=shape).tocsr()

    matrix = from_triplets()
    if matrix.nnz != value.size or not (matrix.diagonal() == 6).all():
        sys.exit("CuPy's matrix is wrong")
    host = [each.get() for each in (matrix.data, matrix.indices, matrix.indptr)]
    return {
        "host CSR": milliseconds(lambda: sparse.csr_matrix(tuple(map(cupy.asarray, host)), shape=shape)),
        "shuffled device triplets": milliseconds(from_triplets),
        "diagonal": milliseconds(matrix.diagonal),
        "transpose": milliseconds(lambda: matrix.T.tocsr()),
    }


def main() -> None:
    side = int(sys.argv[2]) if len(sys.argv) > 2 else 256
    ours = subprocess.run([sys.argv[1], str(side)], check=True, stdout=subprocess.PIPE, text=True)
    device, *lines = ours.stdout.splitlines()
    theirs = cupy_times(side)
    print(f"{device}; CuPy {cupy.__version__}\n")
    print("| Work | Vexil, ms | CuPy, ms | Ratio |\n| --- | --: | --: | --: |")
    for name, figure in (line.split(": ") for line in lines):
        peer = f"{theirs[name]:.1f} | {theirs[name] / float(figure):.1f}" if name in theirs else " | "
        print(f"| {name} | {float(figure):.1f} | {peer} |")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times Vexil's work on arrays on a GPU beside CuPy and PyTorch, eager and compiled, and prints Markdown.

array_benchmark times Vexil's side. Both sides make the same input, and each result is checked by a weighted sum.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

# They are there only beside a GPU.
cupy: Any = import_module("cupy")
ndimage: Any = import_module("cupyx.scipy.ndimage")
torch: Any = import_module("torch")

Work = Callable[[Any], Any]
Row = dict[str, Any]

WINDOW = [[1, 2, 3, 2, 1], [2, 4, 6, 4, 3], [3, 6, 9, 6, 2], [2, 4, 6, 4, 1], [1, 2, 3, 2, 5]]


def microseconds(call: Callable[[], Any]) -> float:
    times = []
    for _ in range(8):
        start = time.perf_counter()
        call()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times[1:])


def checksum(result: Any) -> float:
    items = torch.as_tensor(result, device="cuda").reshape(-1)
    return float((items * (torch.arange(len(items), dtype=torch.int32, device="cuda") % 1021 + 1)).sum(dtype=torch.float64))


def inner_stencil(u: Any) -> Any:
    low, mid, high = slice(0, -2), slice(1, -1), slice(2, None)
    along_first = u[low, mid, mid] + u[high, mid, mid]
    return along_first + u[mid, low, mid] + u[mid, high, mid] + u[mid, mid, low] + u[mid, mid, high] - 5 * u[mid, mid, mid]


def periodic_stencil(library: Any, u: Any) -> Any:
    return sum(library.roll(u, step, axis) for axis in range(3) for step in (1, -1)) - 5 * u


def inner_correlation(a: Any) -> Any:
    rows, columns = a.shape[0] - 4, a.shape[1] - 4
    return sum(WINDOW[y][x] * a[y : y + rows, x : x + columns] for y in range(5) for x in range(5))


def clamped_correlation(a: Any) -> Any:
    return inner_correlation(torch.nn.functional.pad(a[None], (2, 2, 2, 2), mode="replicate")[0])


def cupy_softmax(a: Any) -> Any:
    e = cupy.exp(a - a.max(1, keepdims=True))
    return e / e.sum(1, keepdims=True)


def spellings(kind: str, axes: tuple[int, ...]) -> tuple[Work, Work]:
    """For PyTorch, and for CuPy."""
    weights = cupy.array(WINDOW, dtype=cupy.float32)
    known: dict[str, tuple[Work, Work]] = {
        "copy": (torch.clone, cupy.copy),
        "periodic stencil": (partial(periodic_stencil, torch), partial(periodic_stencil, cupy)),
        "inner stencil": (inner_stencil, inner_stencil),
        "correlation": (clamped_correlation, lambda a: ndimage.correlate(a, weights, mode="nearest")),
        "inner correlation": (inner_correlation, lambda a: ndimage.correlate(a, weights, mode="nearest")[2:-2, 2:-2]),
        "sum": (lambda a: a.sum(axes), lambda a: a.sum(axes)),
        "softmax": (lambda a: a.softmax(1), cupy_softmax),
        "transpose": (lambda a: a.T.contiguous(), lambda a: a.T.copy()),
        "broadcast add": (lambda a: a + a[0], lambda a: a + a[0]),
    }
    return known[kind]


def peers_of(row: Row, a: Any) -> Iterator[tuple[str, Callable[[], Any]]]:
    for_torch, for_cupy = spellings(row["kind"], tuple(row["axes"]))
    yield "PyTorch", partial(for_torch, a)
    yield "CuPy", partial(for_cupy, cupy.from_dlpack(a))
    if row["kind"] not in ("copy", "broadcast add"):
        torch.compiler.reset()
        yield "torch.compile", partial(torch.compile(lambda x: for_torch(x), dynamic=False), a)


def require_same(row: Row, peer: str, result: Any) -> None:
    if row["kind"] == "inner stencil":
        result = torch.nn.functional.pad(torch.as_tensor(result, device="cuda"), (1,) * 6)
    if not math.isclose(checksum(result), row["checksum"], rel_tol=1e-4):
        sys.exit(f"peers.py: {peer} and Vexil differ on {row}")


def name_of(row: Row) -> str:
    axes = " and ".join(map(str, row["axes"]))
    return f"{row['kind'].removeprefix('fold: ')}, {' x '.join(map(str, row['extents']))}{axes and ', along ' + axes}"


def input_of(row: Row, items: Any) -> Any:
    return items[: math.prod(row["extents"])].view(row["extents"])


def print_races(rows: list[Row], items: Any) -> None:
    print("| Work | Spelling | Vexil | The fastest peer | Its time | Ratio |\n| --- | --- | --: | --- | --: | --: |")
    fastest: dict[str, tuple[float, str]] = {}
    for row in rows:
        peers = peers_of(row, input_of(row, items))
        if name_of(row) in fastest:
            peer, call = next(peers)
            require_same(row, peer, call())
        else:
            times = []
            for peer, call in peers:
                require_same(row, peer, call())
                times.append((microseconds(call), peer))
            fastest[name_of(row)] = min(times)
        best, peer = fastest[name_of(row)]
        print(f"| {name_of(row)} | {row['spelling']} | {row['time']:.0f} | {peer} | {best:.0f} | {best / row['time']:.2f} |", flush=True)


def print_folds(rows: list[Row], items: Any, copy_time: float) -> None:
    folds: dict[str, Callable[[Any, list[int]], Any]] = {
        "fold: sum": torch.sum,
        "fold: max": torch.amax,
        "fold: argmax": lambda a, axes: a.argmax(axes[0]),
        "fold: variance": lambda a, axes: a.var(axes, correction=0),
    }
    print("\n| Fold | Vexil | Of a copy's bandwidth |\n| --- | --: | --: |")
    for row in rows:
        a = input_of(row, items)
        result = folds[row["kind"]](a, row["axes"])
        require_same(row, "PyTorch", result)
        share = (a.numel() + result.numel()) / row["time"] / (2 * len(items) / copy_time)
        print(f"| {name_of(row)} | {row['time']:.0f} | {share:.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of array_benchmark")
    parser.add_argument("--bits", type=int, default=28, help="the largest arrays have 2 to this power of items")
    parser.add_argument("--work", default="", help="only the rows whose kind contains this text")
    options = parser.parse_args()
    output = subprocess.check_output([options.program, "gpu", str(options.bits)], text=True)
    rows = [json.loads(line) for line in output.splitlines()]
    copy_time = rows[0]["time"]
    rows = [row for row in rows if options.work in row["kind"]]

    items = (torch.arange(1 << options.bits, device="cuda").mul_(2654435761) >> 8).bitwise_and_(0xFFFFFF) / 2**24
    torch.cuda.empty_cache()
    print(f"{torch.cuda.get_device_name()}; floats; microseconds\n")
    print_races([row for row in rows if not row["kind"].startswith("fold")], items)
    print_folds([row for row in rows if row["kind"].startswith("fold")], items, copy_time)


if __name__ == "__main__":
    main()

"""Checks load_npy and save_npy against NumPy. The argument is the test program, whose helper loads each file that
NumPy writes here, as the type that begins its name, and saves it again."""

import itertools
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np

LOADED = "int8 uint16 int32 int64 uint64 float16 float32 float64 complex64 complex128".split()
STORED = [*LOADED, "bool", "uint8", "int16", "uint32"]


def extremes(name: str) -> Any:
    """Items that few other types can hold."""
    kind = np.dtype(name).kind
    if kind == "b":
        return np.array([True, False])
    if kind in "iu":
        return np.array([np.iinfo(name).min, np.iinfo(name).max], name)
    limits = np.finfo(name)
    items = np.array([limits.max, limits.tiny * limits.eps, -0.0, np.nan, -np.inf], name)
    return np.append(items, np.array(1j, name)) if kind == "c" else items


def same_numbers(first: Any, second: Any) -> bool:
    """Python compares its integers with its reals exactly, which NumPy does not."""
    pairs = zip(first.ravel().tolist(), second.ravel().tolist(), strict=True)
    return all(a == b or (a != a and b != b) for a, b in pairs)


def samples() -> list[tuple[str, Any, tuple[int, int]]]:
    """The type to load as, the array, and the version of the format."""
    random = np.random.default_rng(1)
    found = []
    for loaded, stored, order in itertools.product(LOADED, STORED, "<>"):
        ordered = np.dtype(stored).newbyteorder("<" if order == "<" else ">")
        found.append((loaded, random.integers(0, 100, (2, 3, 4)).astype(ordered), (1, 0)))
        found.append((loaded, extremes(stored).astype(ordered), (1, 0)))
    shapes = [(), (0,), (5,), (4, 3), (3, 0, 2), (1, 7, 1), (40, 3, 5), (2, 3, 2, 2)]
    for shape, version, is_fortran in itertools.product(shapes, (1, 2, 3), (False, True)):
        array = np.array(random.standard_normal(shape), ">f4", order="F" if is_fortran else "C")
        found.append(("float64", array, (version, 0)))
    return found


def check(path: Path, loaded: str, array: Any) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        wanted = array.astype(loaded)
    if not same_numbers(wanted, array):
        refusal = path.with_suffix(".npy.error")
        return refusal.exists() and "cannot hold exactly" in refusal.read_text()
    if not path.with_suffix(".npy.copy").exists():
        return False
    copy = np.load(path.with_suffix(".npy.copy"))
    shape = array.shape if array.ndim == 3 else (array.size,)
    return bool(copy.dtype == np.dtype(loaded) and copy.shape == shape and same_numbers(copy, wanted))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for number, (loaded, array, version) in enumerate(samples()):
            path = Path(folder, f"{loaded}-{number}.npy")
            with path.open("wb") as file:
                np.lib.format.write_array(file, array, version)
            files.append((path, loaded, array))
        environment = {**os.environ, "VEXIL_TEST_FOLDER": folder}
        subprocess.run([sys.argv[1], "--helper", "copies_npy_files"], env=environment, check=True)
        wrong = [f"{array!r} as {loaded}" for path, loaded, array in files if not check(path, loaded, array)]
    print(*wrong, f"{len(wrong)} of {len(files)} files came back wrongly", sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())

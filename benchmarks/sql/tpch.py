"""Times TPC-H's queries in `vexil sql` beside DuckDB and SQLite, checks the answers, and prints Markdown.

The data comes from tpchgen-cli, and stays in FOLDER for later runs. Options that are not listed go to `vexil sql`.
"""

import argparse
import csv
import math
import os
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import duckdb  # type: ignore[import-not-found, unused-ignore]

HERE = Path(__file__).parent
TABLES = (HERE / "tpch_tables.sql").read_text()

# Without these, SQLite takes hours over some of the queries.
INDEXES = """CREATE UNIQUE INDEX partsupp_key ON partsupp(ps_partkey, ps_suppkey);
CREATE UNIQUE INDEX lineitem_key ON lineitem(l_orderkey, l_linenumber);
CREATE INDEX lineitem_part ON lineitem(l_partkey, l_suppkey);
CREATE INDEX orders_customer ON orders(o_custkey);
CREATE INDEX customer_nation ON customer(c_nationkey);
CREATE INDEX supplier_nation ON supplier(s_nationkey);
CREATE INDEX nation_region ON nation(n_regionkey);
ANALYZE;"""

Rows = Sequence[Sequence[Any]]


class Timed(NamedTuple):
    seconds: float
    rows: Rows


def make_databases(ours: Path, peers: Path, scale: float) -> None:
    """DuckDB gets its own types: decimals and dates. The files take their names only when they are whole."""
    with tempfile.TemporaryDirectory(dir=ours.parent) as folder:
        generator = Path(sys.executable).with_name("tpchgen-cli")
        subprocess.run([generator, "csv", "--scale-factor", str(scale), "--output-dir", folder], check=True)
        names = re.findall(r"CREATE TABLE (\w+)", TABLES)
        imports = "".join(f".import --csv --skip 1 {name}.csv {name}\n" for name in names)
        script = f"PRAGMA synchronous = OFF;\n{TABLES}{imports}{INDEXES}"
        subprocess.run(["sqlite3", "-bail", "sqlite.db"], input=script, text=True, cwd=folder, check=True)
        with duckdb.connect(f"{folder}/peer.db") as peer:
            peer.execute("SET enable_progress_bar = false")
            peer.execute(TABLES.replace(" PRIMARY KEY", "").replace("REAL", "DECIMAL(15, 2)"))
            for name in names:
                peer.execute(f"INSERT INTO {name} FROM read_csv(?)", [f"{folder}/{name}.csv"])
        shutil.move(f"{folder}/peer.db", peers)
        shutil.move(f"{folder}/sqlite.db", ours)


def read_queries(scale: float) -> dict[int, str]:
    text = (HERE / "tpch_queries.sql").read_text().replace("0.0001", f"{0.0001 / scale:.10f}")
    return {int(number): query for number, query in re.findall(r"^-- (\d+)\n(.*?;)", text, re.DOTALL | re.MULTILINE)}


def in_duckdb_dialect(query: str, sqlite: sqlite3.Connection) -> str:
    query = re.sub(r"date\('.*?'\)", lambda call: repr(sqlite.execute(f"SELECT {call[0]}").fetchone()[0]), query)
    return query.replace("strftime('%Y', ", "year(")


def median_of(rounds: int, run: Callable[[str], Any], query: str) -> Timed:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        rows = run(query).fetchall()
        times.append(time.perf_counter() - start)
    return Timed(statistics.median(times), rows)


def run_vexil(command: list[str], query: str, rounds: int) -> tuple[float, Timed]:
    """A new process runs the query. Returns the seconds of its first run, which loads, and the later ones'."""
    done = subprocess.run(command, input=query * (rounds + 1), text=True, capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    first, *later = map(float, re.findall(r"Run Time: real (\S+)", done.stderr))
    rows = list(csv.reader(done.stdout.splitlines()))
    return first, Timed(statistics.median(later), rows[len(rows) // (rounds + 1) * rounds :])


def is_alike(ours: str, theirs: Any) -> bool:
    if theirs is None or ours == str(theirs):
        return theirs is not None or not ours
    return not isinstance(theirs, str) and math.isclose(float(ours), float(theirs), rel_tol=1e-9)


def require_alike(ours: Rows, theirs: Rows, complaint: str) -> None:
    pairs = (pair for row, other in zip(ours, theirs) for pair in zip(row or [""], other, strict=True))
    if len(ours) != len(theirs) or not all(is_alike(*pair) for pair in pairs):
        sys.exit(complaint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("vexil")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--queries", type=int, nargs="*", help="their numbers; by default, all")
    parser.add_argument("--without-sqlite", action="store_true", help="check only against DuckDB, which is quicker")
    options, for_vexil = parser.parse_known_args()

    ours, peers = (options.folder / f"tpch-{options.scale:g}.{ending}" for ending in ("db", "duckdb"))
    if not ours.exists():
        make_databases(ours, peers, options.scale)
    sqlite = sqlite3.connect(ours)
    sqlite.executescript("PRAGMA mmap_size = 100000000000; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -4000000")
    peer = duckdb.connect(config={"threads": len(os.sched_getaffinity(0))})
    peer.execute(f"SET enable_progress_bar = false; ATTACH '{peers}' AS stored (READ_ONLY)")
    peer.execute("COPY FROM DATABASE stored TO memory; DETACH stored")
    command = [options.vexil, "sql", str(ours), "--csv", "--timer", "--device-only", *for_vexil]

    print(f"| Query | ms | DuckDB {duckdb.__version__}, ms | Against DuckDB | First run, s | SQLite, s |")
    print("|---|--:|--:|--:|--:|--:|")
    queries = read_queries(options.scale)
    ratios = []
    for number in options.queries or queries:
        first, vexil = run_vexil(command, queries[number], options.rounds)
        duck = median_of(options.rounds, peer.execute, in_duckdb_dialect(queries[number], sqlite))
        require_alike(vexil.rows, duck.rows, f"query {number}: DuckDB has another answer")
        in_sqlite = ""
        if not options.without_sqlite:
            reference = median_of(1, sqlite.execute, queries[number])
            require_alike(vexil.rows, reference.rows, f"query {number}: SQLite has another answer")
            in_sqlite = f"{reference.seconds:.2f}"
        ratios.append(duck.seconds / vexil.seconds)
        times = f"{1e3 * vexil.seconds:.1f} | {1e3 * duck.seconds:.1f}"
        print(f"| {number} | {times} | {ratios[-1]:.2f}x | {first:.2f} | {in_sqlite} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f}x | | |")


if __name__ == "__main__":
    main()

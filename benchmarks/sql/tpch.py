"""Times TPC-H's queries in `vexil sql` beside DuckDB and SQLite, checks the answers, and prints Markdown.

The data comes from tpchgen-cli, and stays in FOLDER for later runs. Options that are not listed go to `vexil sql`.
"""

import argparse
import csv
import itertools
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
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

import duckdb  # type: ignore[import-not-found, unused-ignore]

CORES = len(os.sched_getaffinity(0))
HERE = Path(__file__).parent
TABLES = (HERE / "tpch_tables.sql").read_text()

# Without these, SQLite takes hours over some of the queries.
INDEXES = """CREATE UNIQUE INDEX IF NOT EXISTS partsupp_key ON partsupp(ps_partkey, ps_suppkey);
CREATE UNIQUE INDEX IF NOT EXISTS lineitem_key ON lineitem(l_orderkey, l_linenumber);
CREATE INDEX IF NOT EXISTS lineitem_part ON lineitem(l_partkey, l_suppkey);
CREATE INDEX IF NOT EXISTS orders_customer ON orders(o_custkey);
CREATE INDEX IF NOT EXISTS customer_nation ON customer(c_nationkey);
CREATE INDEX IF NOT EXISTS supplier_nation ON supplier(s_nationkey);
CREATE INDEX IF NOT EXISTS nation_region ON nation(n_regionkey);
ANALYZE;"""

Rows = Sequence[Sequence[Any]]


class Timed(NamedTuple):
    seconds: float
    rows: Rows


def run_sqlite(database: Path, script: str) -> None:
    script = f"PRAGMA synchronous = OFF;\nPRAGMA journal_mode = OFF;\n{script}"
    subprocess.run(["sqlite3", "-bail", database], input=script, text=True, stdout=subprocess.DEVNULL, check=True)


def import_part(part: Path) -> str:
    """Reads a CSV file into a database of its own. Returns the statements that copy its rows from there."""
    name, database = part.parent.name, part.with_suffix(".db")
    run_sqlite(database, f"{TABLES}.import --csv --skip 1 '{part}' {name}\n")
    return f"ATTACH '{database}' AS part; INSERT INTO main.{name} SELECT * FROM part.{name}; DETACH part;\n"


def make_peer_database(database: Path, parts: list[Path]) -> None:
    """DuckDB gets its own types: decimals and dates."""
    with duckdb.connect(database) as peer:
        peer.execute("SET enable_progress_bar = false")
        peer.execute(TABLES.replace(" PRIMARY KEY", "").replace("REAL", "DECIMAL(15, 2)"))
        for name, files in itertools.groupby(parts, lambda part: part.parent.name):
            peer.execute(f"INSERT INTO {name} FROM read_csv(?)", [list(map(str, files))])


def make_databases(ours: Path, peers: Path, scale: float) -> None:
    """The files take their names only when they are whole."""
    with tempfile.TemporaryDirectory(dir=ours.parent) as name, ThreadPoolExecutor(CORES) as workers:
        folder = Path(name)
        generator = Path(sys.executable).with_name("tpchgen-cli")
        subprocess.run([generator, "csv", f"-s{scale}", f"--parts={CORES}", "--output-dir", folder], check=True)
        parts = sorted(folder.glob("*/*.csv"), key=lambda part: (part.parent, int(part.suffixes[0][1:])))
        copies = "".join(workers.map(import_part, parts))
        peer_is_made = workers.submit(make_peer_database, folder / "peer.db", parts)
        run_sqlite(folder / "sqlite.db", TABLES + copies)
        peer_is_made.result()
        shutil.move(folder / "peer.db", peers)
        shutil.move(folder / "sqlite.db", ours)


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


class Shell:
    """A process of `vexil sql` that has run a query once, and so keeps its columns on the device."""

    def __init__(self, command: list[str], query: str) -> None:
        self.query = query
        self.process = subprocess.Popen(command, text=True, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=1)
        assert self.process.stdout
        self.output = ThreadPoolExecutor(1).submit(self.process.stdout.readlines)
        self.first_seconds = self.run()

    def run(self) -> float:
        assert self.process.stdin and self.process.stderr
        print(self.query, file=self.process.stdin)
        said = self.process.stderr.readline()
        if not said.startswith("Run Time"):
            self.process.kill()
            sys.exit(said)
        return float(said.split()[-1])

    def finish(self, rounds: int) -> Timed:
        assert self.process.stdin
        seconds = statistics.median([self.run() for _ in range(rounds)])
        self.process.stdin.close()
        self.process.wait()
        rows = list(csv.reader(self.output.result()))
        return Timed(seconds, rows[len(rows) // (rounds + 1) * rounds :])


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
    parser.add_argument("--load-together", action="store_true", help="load for all queries at once, which is quicker")
    options, for_vexil = parser.parse_known_args()

    ours, peers = (options.folder / f"tpch-{options.scale:g}.{ending}" for ending in ("db", "duckdb"))
    if not ours.exists():
        make_databases(ours, peers, options.scale)
    if not options.without_sqlite:
        run_sqlite(ours, INDEXES)
    sqlite = sqlite3.connect(ours)
    sqlite.executescript("PRAGMA mmap_size = 100000000000; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -4000000")
    peer = duckdb.connect(config={"threads": CORES})
    peer.execute(f"SET enable_progress_bar = false; ATTACH '{peers}' AS stored (READ_ONLY)")
    peer.execute("COPY FROM DATABASE stored TO memory; DETACH stored")
    command = [options.vexil, "sql", str(ours), "--csv", "--timer", "--device-only", *for_vexil]

    print(f"| Query | ms | DuckDB {duckdb.__version__}, ms | Against DuckDB | First run, s | SQLite, s |")
    print("|---|--:|--:|--:|--:|--:|")
    queries = read_queries(options.scale)
    chosen = {number: queries[number] for number in options.queries or queries}
    start = partial(Shell, command)
    shells: Iterable[Shell] = map(start, chosen.values())
    if options.load_together:
        shells = list(ThreadPoolExecutor(CORES).map(start, chosen.values()))
    ratios = []
    for number, shell in zip(chosen, shells):
        vexil = shell.finish(options.rounds)
        duck = median_of(options.rounds, peer.execute, in_duckdb_dialect(queries[number], sqlite))
        require_alike(vexil.rows, duck.rows, f"query {number}: DuckDB has another answer")
        in_sqlite = ""
        if not options.without_sqlite:
            reference = median_of(1, sqlite.execute, queries[number])
            require_alike(vexil.rows, reference.rows, f"query {number}: SQLite has another answer")
            in_sqlite = f"{reference.seconds:.2f}"
        ratios.append(duck.seconds / vexil.seconds)
        times = f"{1e3 * vexil.seconds:.1f} | {1e3 * duck.seconds:.1f}"
        print(f"| {number} | {times} | {ratios[-1]:.2f}x | {shell.first_seconds:.2f} | {in_sqlite} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f}x | | |")


if __name__ == "__main__":
    main()

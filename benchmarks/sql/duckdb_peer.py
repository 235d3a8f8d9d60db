"""Usage: duckdb_peer.py DATABASE QUERY_FILE...

Copies the tables of a SQLite database into DuckDB's own, in memory, with dates as dates. For each query it
prints the median seconds of its warm runs, and the numbers of its result.
"""

import csv
import os
import sqlite3
import statistics
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import duckdb  # type: ignore[import-not-found, unused-ignore]

TYPES = {"INTEGER": "INTEGER", "REAL": "DOUBLE", "TEXT": "VARCHAR"}


def main(database: str, *query_files: str) -> None:
    source = sqlite3.connect(database)
    peer = duckdb.connect(config={"threads": len(os.sched_getaffinity(0))})
    peer.execute("SET enable_progress_bar = false")
    for table in ("customer", "orders", "lineitem"):
        columns = ", ".join(
            f"{name} {'DATE' if name.endswith('date') else TYPES[declared]}"
            for name, declared in source.execute("SELECT name, type FROM pragma_table_info(?)", [table])
        )
        with tempfile.NamedTemporaryFile("w", newline="") as rows:
            csv.writer(rows).writerows(source.execute(f"SELECT * FROM {table}"))
            rows.flush()
            peer.execute(f"CREATE TABLE {table}({columns}); COPY {table} FROM '{rows.name}' (HEADER false)")

    def run(query: str) -> list[float]:
        return [item for row in peer.execute(query).fetchall() for item in row if isinstance(item, (int, float))]

    for file in query_files:
        work = partial(run, Path(file).read_text())
        print(statistics.median(timeit.repeat(work, number=1, repeat=15)), *work())


if __name__ == "__main__":
    main(*sys.argv[1:])

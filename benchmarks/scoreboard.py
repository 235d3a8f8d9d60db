"""Draws the tables and plots of the manual from the files that `scripts/benchmark --json` writes.

For each docs/results/NAME.jsonl, it replaces what stands between `<!-- scoreboard NAME -->` and `<!-- end -->`
in docs/performance.md, and writes docs/results/NAME.svg. It also writes the README's chart.
"""

import argparse
import json
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

DOCS = Path(__file__).resolve().parent.parent / "docs"
PRIMITIVES = ("streams", "sorts", "blocks")
LOOPS = ("loops",)
CLIFF = 0.9
AHEAD, BEHIND = "#1b6ca8", "#c8553d"

HEADLINE_WORK = (
    "y = x + 2 * z",
    "sum, float",
    "scan, float",
    "scan, struct of 16 bytes",
    "reduce_by_key, mean run 4",
    "copy_if, half",
    "merge, uint32",
    "sort, uint32, uniform",
    "sort, uint32 pairs, uniform",
    "lower_bound, a needle per 16",
    "sparse product, Poisson, float",
)


@dataclass(frozen=True)
class Machine:
    name: str
    title: str
    main_size: int
    averaged_peers: tuple[str, ...] = ()  # by default, all


MACHINES = (
    Machine("gpu", "NVIDIA H100", 2**28, ("CUB",)),
    Machine("two-cores", "Two CPU cores", 2**24),
    Machine("sixteen-cores", "Sixteen CPU cores", 2**24),
)


@dataclass(frozen=True)
class Row:
    family: str
    work: str
    fair: bool  # to the peers, and so counted in the means
    items: int
    floor: float
    times: dict[str, float]  # Vexil's is first

    def best_peer(self, among: tuple[str, ...] = ()) -> str | None:
        peers = [name for name in self.times if not name.startswith("Vexil") and (not among or name in among)]
        return min(peers, key=self.times.__getitem__) if peers else None

    def ratio(self, among: tuple[str, ...] = (), ours: str = "") -> float | None:
        peer = self.best_peer(among)
        time = self.times.get(ours or next(iter(self.times)))
        return None if peer is None or time is None else self.times[peer] / time


Board = dict[str, dict[int, Row]]


def read_board(path: Path) -> Board:
    """A later line replaces an earlier one of the same work and size. A failure must be replaced, or a mean would
    lack its cell."""
    latest: dict[tuple[str, int], tuple[int, dict[str, Any]]] = {}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        fields = json.loads(line)
        if fields["version"] != 2:
            raise ValueError(f"{path}:{number}: version {fields['version']} is unknown")
        latest[fields["work"], fields["items"]] = number, fields

    board: Board = {}
    for (work, items), (number, fields) in latest.items():
        if failures := fields["failures"]:
            raise ValueError(f"{path}:{number}: {work} failed: {failures}")
        row = Row(fields["family"], work, fields["fair"], items, fields["floor"], fields["microseconds"])
        if not next(iter(row.times), "").startswith("Vexil"):
            raise ValueError(f"{path}:{number}: Vexil has no time for {work}")
        board.setdefault(work, {})[items] = row
    return board


def rows_in(board: Board) -> list[Row]:
    return [row for by_size in board.values() for row in by_size.values()]


def vexil_columns(board: Board) -> list[str]:
    return list(dict.fromkeys(name for row in rows_in(board) for name in row.times if name.startswith("Vexil")))


def sizes_in(board: Board) -> list[int]:
    return sorted({size for rows in board.values() for size in rows})


def work_text(work: str, by_size: dict[int, Row]) -> str:
    return work if all(row.fair for row in by_size.values()) else f"{work} †"


def size_text(size: int) -> str:
    return f"2^{size.bit_length() - 1}" if size.bit_count() == 1 else f"{size:,}"


def time_text(microseconds: float | None) -> str:
    return "" if not microseconds else f"{microseconds:.{1 if microseconds < 1000 else 0}f}"


def ratio_text(row: Row | None) -> str:
    ratio = row.ratio() if row else None
    return "" if ratio is None else f"**{ratio:.2f}**" if ratio < CLIFF else f"{ratio:.2f}"


def main_cells(row: Row | None, columns: list[str]) -> list[str]:
    if row is None:
        return [""] * (len(columns) + 2)
    peer = row.best_peer()
    peer_cell = "" if peer is None else f"{peer} {time_text(row.times[peer])}"
    return [*(time_text(row.times.get(name)) for name in columns), peer_cell, time_text(row.floor)]


def table(board: Board, main_size: int) -> str:
    sizes = sizes_in(board)
    ours = vexil_columns(board)
    lines = [["Work", *ours, "Strongest peer", "Floor", *map(size_text, sizes)]]
    lines.append(["---"] + ["--:"] * (len(lines[0]) - 1))
    for work, by_size in board.items():
        times = main_cells(by_size.get(main_size), ours)
        cells = [*times, *(ratio_text(by_size.get(size)) for size in sizes)]
        if any(cells):
            lines.append([work_text(work, by_size), *cells])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def only(board: Board, families: tuple[str, ...]) -> Board:
    return {work: rows for work, rows in board.items() if next(iter(rows.values())).family in families}


def without_loops(board: Board) -> Board:
    loops = only(board, LOOPS)
    return {work: rows for work, rows in board.items() if work not in loops}


def mean_text(board: Board, peers: tuple[str, ...] = ()) -> str:
    def fair_ratios(ours: str) -> list[float]:
        return [ratio for row in rows_in(board) if row.fair and (ratio := row.ratio(peers, ours))]

    first, *others = vexil_columns(board)
    ratios = fair_ratios(first)
    named = " or ".join(peers) or "the strongest peer"
    return (
        f"{len(ratios)} fair cells, the geometric mean is {geometric_mean(ratios):.2f}x {named}, "
        f"with {sum(ratio < CLIFF for ratio in ratios)} under {CLIFF}"
    ) + "".join(f". The mean of {name} is {geometric_mean(fair_ratios(name)):.2f}x" for name in others)


def tables(machine: Machine, board: Board) -> str:
    """The loops have sizes of their own, and so a table of their own."""
    text = (
        f"Times are at {size_text(machine.main_size)} items. "
        f"Over the primitives' {mean_text(only(board, PRIMITIVES), machine.averaged_peers)}. "
        "A row with † is unfair to the peers, and is in no mean.\n\n"
        + table(without_loops(board), machine.main_size)
    )
    if loops := only(board, LOOPS):
        largest = sizes_in(loops)[-1]
        text += f"\nThese times are at {size_text(largest)} items. Over the loops' {mean_text(loops)}.\n\n"
        text += table(loops, largest)
    return text


def label_rows(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)


def plot_board(machine: Machine, board: Board) -> Figure:
    compared = {work: rows for work, rows in board.items() if any(row.ratio() for row in rows.values())}
    figure = Figure(figsize=(9, 1.2 + 0.2 * len(compared)), layout="constrained")
    axes = figure.subplots()
    sizes = sizes_in(board)
    for place, size in enumerate(sizes):
        ratios = [rows[size].ratio() if size in rows else None for rows in compared.values()]
        colour = matplotlib.colormaps["viridis_r"]((place + 1) / len(sizes))
        axes.plot([ratio or float("nan") for ratio in ratios], range(len(ratios)), "o", color=colour,
                  markersize=3 + 4 * place / len(sizes), zorder=2 + len(sizes) - place, label=size_text(size))
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda ratio, _: f"{ratio:g}x" if ratio >= 1 else f"1/{1 / ratio:g}"))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(color="0.9")
    axes.set_title(f"{machine.title}: the strongest peer's time over Vexil's")
    figure.legend(title="Items", loc="outside right upper", frameon=False)
    label_rows(axes, [work_text(work, rows) for work, rows in compared.items()])
    return figure


def plot_headlines(boards: list[tuple[Machine, Board]]) -> Figure:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for axes, (machine, board) in zip(figure.subplots(1, len(boards), sharey=True, squeeze=False)[0], boards):
        rows = [board[work][machine.main_size] for work in HEADLINE_WORK]
        ratios = [row.ratio() or 0 for row in rows]
        bars = axes.barh(range(len(rows)), ratios, color=[AHEAD if round(r, 2) >= 1 else BEHIND for r in ratios])
        axes.bar_label(bars, [f"{r:.2f}x {row.best_peer()}" for r, row in zip(ratios, rows)], padding=3,
                       bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5})
        axes.set_xlim(0, 1.45 * max(ratios))
        axes.set_title(f"{machine.title}, {size_text(machine.main_size)} items")
        label_rows(axes, list(HEADLINE_WORK))
    figure.supxlabel("The strongest peer's time over Vexil's", fontsize="medium")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=Path, default=DOCS, help="the folder to work in, in place of docs/")
    docs: Path = parser.parse_args().docs
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "vexil", "font.size": 9})

    paths = {machine: docs / "results" / f"{machine.name}.jsonl" for machine in MACHINES}
    boards = [(machine, read_board(path)) for machine, path in paths.items() if path.exists()]
    page = (docs / "performance.md").read_text(encoding="utf-8")
    figures = {"headline": plot_headlines(boards[:2])}
    for machine, board in boards:
        opening = f"<!-- scoreboard {machine.name} -->\n"
        page = re.sub(f"{opening}.*?(?=<!-- end -->)", opening + tables(machine, board), page, flags=re.DOTALL)
        figures[machine.name] = plot_board(machine, without_loops(board))

    (docs / "performance.md").write_text(page, encoding="utf-8")
    for name, figure in figures.items():
        figure.savefig(docs / "results" / f"{name}.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Writes a run of the matrix into docs/matrix.md, draws a heat map for each query, and lists every lost cell.

Usage: heatmaps.py RUN.jsonl...

The files are what touchproof-matrix writes with --json, and together have every cell. Each table goes between
<!-- NAME --> and <!-- end --> in the page.
"""

import csv
import json
import math
import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from statistics import geometric_mean
from typing import TypeVar

from summary import duration

Key = TypeVar("Key", bound=Hashable)

DOCS = Path(__file__).resolve().parent.parent / "docs"
# Orange for losses and blue for wins, which every kind of colour vision tells apart. Each step is a fill and its ink.
INK = "#222"
BOUNDS = [0.25, 0.5, 1, 1.5, 3, 10]
STEPS = [
    ("#a84300", "white"),
    ("#f08c3a", INK),
    ("#fdd0a2", INK),
    ("#e3eef8", INK),
    ("#b3d3ea", INK),
    ("#6baed6", INK),
    ("#1c5fa0", "white"),
]
NO_PEER = "#eee"
WIDE, HIGH, LABELS, GAP, TOP = 34, 22, 84, 20, 84
NARROWEST = 660
SENSORS = ("cloud1000", "height_field", "voxels")


@dataclass(frozen=True)
class Cell:
    query: str
    dimension: str
    a: str
    b: str | None
    sizes: str
    placement: str
    ours_ns: float
    peer_ns: float | None
    no_peer: str | None
    is_doubtful: bool

    @property
    def speedup(self) -> float:
        return math.nan if self.peer_ns is None else self.peer_ns / self.ours_ns

    @property
    def column(self) -> str:
        return self.b or self.placement

    def __str__(self) -> str:
        shapes = f"{self.a} and {self.b}, {self.sizes}" if self.b else self.a
        return f"{self.dimension.upper()} {shapes}" + ("" if self.placement == "alone" else f", {self.placement}")


def read(path: Path) -> list[Cell]:
    def cell(line: str) -> Cell:
        row = json.loads(line)
        keys = ("query", "dimension", "a", "b", "sizes", "placement", "ours_ns", "peer_ns", "no_peer")
        return Cell(**{key: row.get(key) for key in keys}, is_doubtful=bool(row.get("disputed") or row["failed"]))

    return [cell(line) for line in path.read_text(encoding="utf-8").splitlines()]


def grouped(cells: Iterable[Cell], key: Callable[[Cell], Key]) -> dict[Key, list[Cell]]:
    groups: dict[Key, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def raced(cells: Iterable[Cell]) -> list[Cell]:
    """The cells that have a peer, worst first."""
    return sorted((cell for cell in cells if cell.peer_ns is not None), key=lambda cell: cell.speedup)


def lost(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in raced(cells) if cell.speedup < 1]


def ratio(speedup: float) -> str:
    """Rounded down, so that no loss reads as 1."""
    places = 0 if speedup >= 10 else 1 if speedup >= 1 else 2 if speedup >= 0.01 else 4
    return f"{math.floor(speedup * 10**places) / 10**places:.{places}f}"


def brief(nanoseconds: float) -> str:
    """A time that fits a square."""
    power = min(max(int(math.log10(nanoseconds / 0.9995) // 3), 0), 3)
    value = nanoseconds / 1000**power
    return f"{value:.{1 if value < 9.95 else 0}f}{['ns', 'µs', 'ms', 's'][power]}"


def text(x: float, y: float, words: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}"{more}>{escape(words)}</text>'


def box(x: float, y: float, fill: str, is_lost: bool = False, width: int = WIDE) -> str:
    frame = f' stroke="{INK}"' if is_lost else ""
    return f'<rect x="{x + 1:g}" y="{y + 1:g}" width="{width - 2}" height="{HIGH - 2}" fill="{fill}"{frame}/>'


def square(x: float, y: float, cells: list[Cell]) -> str:
    """The worst speed-up of the cells or, if none has a peer, our longest time."""
    if ranked := raced(cells):
        worst = ranked[0].speedup
        fill, ink = STEPS[bisect_right(BOUNDS, worst)]
        words = "<.01" if worst < 0.01 else f"{worst // 1000:.0f}k" if worst >= 10_000 else ratio(worst)
        is_lost, style = worst < 1, "" if ink == INK else f' fill="{ink}"'
    else:
        words, fill, is_lost = brief(max(cell.ours_ns for cell in cells)), NO_PEER, False
        style = ' fill="#555" font-size="9"'
    return box(x, y, fill, is_lost) + text(x + WIDE / 2, y + HIGH - 7, words, "middle", style)


def panel(left: float, cells: list[Cell]) -> tuple[list[str], float, float]:
    """One dimension's grid, with its right and bottom edges."""
    squares = grouped(cells, lambda cell: (cell.a, cell.column))
    rows = list(grouped(cells, lambda cell: cell.a))
    columns = list(grouped(cells, lambda cell: cell.column))
    # Like sizes are timed in one order only, and count in both squares.
    for cell in cells:
        if cell.b and cell.b != cell.a and cell.sizes == "1:1":
            squares.setdefault((cell.b, cell.a), []).append(cell)
    grid, top = left + LABELS, TOP + LABELS - GAP
    parts = [text(grid - 6, top - 8, cells[0].dimension.upper(), "end", ' font-size="14" font-weight="bold"')]
    for place, name in enumerate(columns):
        x, y = grid + (place + 0.4) * WIDE, top - 5
        if name != "alone":
            parts.append(text(x, y, name, more=f' transform="rotate(-50 {x:g} {y:g})"'))
    for down, a in enumerate(rows):
        y = top + down * HIGH
        parts.append(text(grid - 6, y + HIGH - 7, a, "end"))
        parts += [square(grid + i * WIDE, y, squares[a, b]) for i, b in enumerate(columns) if (a, b) in squares]
    return parts, grid + len(columns) * WIDE, top + len(rows) * HIGH


def legend() -> list[str]:
    names = [f"under {BOUNDS[0]}", *(f"from {bound}" for bound in BOUNDS)]
    parts, width = [], 70
    for place, ((fill, ink), name) in enumerate(zip(STEPS, names, strict=True)):
        x = GAP + place * width
        parts += [box(x, 54, fill, place <= BOUNDS.index(1), width)]
        parts += [text(x + width / 2, 69, name, "middle", f' fill="{ink}"')]
    x = GAP + len(STEPS) * width
    return [*parts, box(x, 54, NO_PEER, width=2 * width), text(x + width, 69, "no peer: our time", "middle")]


def heat_map(query: str, cells: list[Cell]) -> str:
    if not raced(cells):
        about = "Our longest time over placements and sizes. parry has no such call."
    elif cells[0].b:
        about = "The worst over placements and sizes. The row's shape is 1 or 10 times as large as the column's."
    else:
        about = "Each square is one cell."
    title = f"{query}: speed-up over parry. Framed squares are lost." if raced(cells) else query
    parts = [text(GAP, 24, title, more=' font-size="16"'), text(GAP, 43, about, more=' font-size="12"')]
    parts += legend() if raced(cells) else []
    right, height = 0.0, 0.0
    for within in grouped(cells, lambda cell: cell.dimension).values():
        drawn, right, bottom = panel(right + GAP / 2, within)
        parts, height = parts + drawn, max(height, bottom + GAP)
    width = max(right + 2 * GAP, NARROWEST)
    frame = f'viewBox="0 0 {width:g} {height:g}" width="{width:g}" font-family="sans-serif" font-size="11" fill="{INK}"'
    paper = f'<rect width="{width:g}" height="{height:g}" fill="white"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', paper, *parts, "</svg>\n"])


def table(headings: list[str], rules: str, rows: Iterable[Iterable[object]]) -> str:
    """`rules` has an l or r for each column."""
    lines = [headings, ["---" if rule == "l" else "--:" for rule in rules], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def overview(heading: str, groups: dict[str, list[Cell]], total: list[Cell]) -> str:
    def row(name: str, cells: list[Cell]) -> list[str]:
        ranked, times = raced(cells), [cell.ours_ns for cell in cells]
        ours = [name, duration(geometric_mean(times)), duration(max(times))]
        if not ranked:
            return [*ours, *[""] * 5]
        mean, disputed = geometric_mean(cell.speedup for cell in ranked), sum(cell.is_doubtful for cell in ranked)
        count = f"{len(lost(ranked)):,} of {len(ranked):,}"
        return [*ours, ratio(mean), ratio(ranked[0].speedup), str(ranked[0]), count, str(disputed or "")]

    headings = [heading, "our mean", "our longest", "mean", "worst", "worst cell", "lost", "disputed"]
    return table(headings, "lrrrrlrr", [*(row(*group) for group in groups.items()), row("**all**", total)])


def write_lost(path: Path, cells: list[Cell]) -> None:
    """Every cell that is lost or disputed, worst first."""
    with path.open("w", encoding="utf-8", newline="") as file:
        out = csv.writer(file, lineterminator="\n")
        out.writerow(["query", "dimension", "a", "b", "sizes", "placement", "ours_ns", "speedup", "disputed"])
        for cell in raced(cells):
            if cell.speedup < 1 or cell.is_doubtful:
                names = [cell.query, cell.dimension, cell.a, cell.b, cell.sizes, cell.placement]
                out.writerow([*names, f"{cell.ours_ns:.1f}", ratio(cell.speedup), "yes" if cell.is_doubtful else ""])


def queries_of(cells: Iterable[Cell]) -> dict[str, list[Cell]]:
    """Queries about pairs come first."""
    return dict(sorted(grouped(cells, lambda cell: cell.query).items(), key=lambda item: item[1][0].b is None))


def without_peer(cells: list[Cell]) -> str:
    reasons = Counter(cell.no_peer for cell in cells if cell.no_peer)
    return table(["why there is no peer", "cells"], "lr", ([why, f"{count:,}"] for why, count in reasons.most_common()))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    run = [cell for path in sys.argv[1:] for cell in read(Path(path))]
    by_part = grouped(run, lambda cell: cell.a in SENSORS or cell.b in SENSORS)
    if len(by_part) < 2:
        sys.exit("the files need cells both with and without the shapes of sensors")
    queries, page = queries_of(by_part[False]), (DOCS / "matrix.md").read_text(encoding="utf-8")
    linked = {f"[`{query}`](images/matrix-{query}.svg)": cells for query, cells in queries.items()}
    kinds = {f"`{kind}`": [cell for cell in run if kind in (cell.a, cell.b)] for kind in SENSORS}
    contents = {
        "overview": overview("query", linked, by_part[False]),
        "sensors": overview("kind", kinds, by_part[True]),
        "without-peer": without_peer(by_part[False]),
    }
    for name, content in contents.items():
        place = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", page, re.DOTALL)
        if not place:
            sys.exit(f"matrix.md has no place for {name}")
        page = f"{page[: place.start(1)]}\n{content}\n\n{page[place.end(1) :]}"
    for query, within in queries.items():
        (DOCS / "images" / f"matrix-{query}.svg").write_text(heat_map(query, within), encoding="utf-8")
    write_lost(DOCS / "matrix-lost.csv", run)
    (DOCS / "matrix.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()

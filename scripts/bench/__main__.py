"""Measures askmart against its speed targets, prints a Markdown table, and exits with 1 if one is missed.

python -m scripts.bench --uv PATH [LINE…]
"""

import argparse
import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from scripts.bench import briefing, building, burst, cards, export, file, load, own_time, rollup, sql, start, typo
from scripts.bench.figure import HEADER, Figure
from scripts.bench.stand import Stand, open_stand

LINES: dict[str, Callable[[Stand], Awaitable[Sequence[Figure]]]] = {
    "text": own_time.text,
    "chart": own_time.chart,
    "model": own_time.model,
    "sql": sql.routine,
    "analyst": sql.analyst,
    "rollup": rollup.measure,
    "briefing": briefing.measure,
    "typo": typo.measure,
    "cards": cards.measure,
    "load": load.measure,
    "burst": burst.measure,
    "start": start.measure,
    "export": export.measure,
    "demo": building.demo,
    "index": building.index,
    "file": file.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.bench", description=__doc__)
    parser.add_argument("--uv", type=Path, required=True, help="installs Vanna in an environment of its own")
    parser.add_argument("lines", nargs="*", metavar="LINE", help=f"any of {', '.join(LINES)}; all by default")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.lines if name not in LINES]:
        parser.error(f"there is no line {unknown[0]!r}; there are {', '.join(LINES)}")

    started, before = time.monotonic(), os.getloadavg()[0]
    print(HEADER, flush=True)
    figures: list[Figure] = []
    with open_stand(arguments.uv) as stand:
        for name in arguments.lines or LINES:
            measured = asyncio.run(_measure(name, stand))
            print(*(figure.row(name) for figure in measured), sep="\n", flush=True)
            figures += measured
    minutes = (time.monotonic() - started) / 60
    print(f"\nThe run took {minutes:.0f} min on {os.cpu_count()} cores, with a load average of {before:.1f} before it.")
    sys.exit(not all(figure.holds for figure in figures))


async def _measure(name: str, stand: Stand) -> Sequence[Figure]:
    return await LINES[name](stand)


if __name__ == "__main__":
    main()

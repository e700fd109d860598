"""A whole `askmart ask` process, with no settings and the demo already built, against importing aiogram."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from scripts.bench.figure import Figure
from scripts.bench.stand import ASKMART, Stand

ROUNDS = 5


async def measure(stand: Stand) -> Sequence[Figure]:
    folder = stand.folder()
    ask: list[str | Path] = [ASKMART, "ask", "продажи жвачки за вчера"]
    pairs = [
        (_seconds(ask, folder), _seconds([sys.executable, "-c", "import aiogram"], folder)) for _ in range(1 + ROUNDS)
    ]
    ours, theirs = map(median, zip(*pairs[1:], strict=True))
    return [Figure("a warm askmart ask", ours / theirs, "≤", 1, "×", f"{ours:.2f} s against {theirs:.2f} s, medians")]


def _seconds(command: Sequence[str | Path], folder: Path) -> float:
    settings = {"PATH": os.defpath, "DATA_DIR": str(folder), "CACHE_SECONDS": "0"}
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, env=settings, capture_output=True, check=True)
    return time.perf_counter() - started

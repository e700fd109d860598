"""Times `askmart onboard receipts` on the demo and on one ten times its size, and exits with 1 if it is too slow.

python -m scripts.measure_onboarding
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb

from askmart import demo

RECEIPTS = (200_000, 2_000_000)
ROUNDS = 5
MOST_SECONDS = 60
MOST_GROWTH = 3


def main() -> None:
    with TemporaryDirectory(prefix="askmart-onboarding-") as folder:
        files = [Path(folder, f"demo_{receipts}.duckdb") for receipts in RECEIPTS]
        rows = list(map(build, files, RECEIPTS))
        rounds = [[onboarding_seconds(file) for file in files] for _ in range(ROUNDS)]
    small, large = map(median, zip(*rounds, strict=True))
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}, medians of {ROUNDS}")
    print(f"{rows[0]:,} rows: {small:.1f} s. {rows[1]:,} rows: {large:.1f} s, {large / small:.2f} times as long.")
    sys.exit(small >= MOST_SECONDS or large / small > MOST_GROWTH)


def build(file: Path, receipts: int) -> int:
    """The number of rows in its receipts table."""
    with duckdb.connect(file, config={"memory_limit": "4GB"}) as connection:
        connection.execute("SET VARIABLE receipts = ?", [receipts])
        connection.execute(demo.SCRIPT.read_text(encoding="utf-8"))
        return len(connection.table("receipts"))


def onboarding_seconds(file: Path) -> float:
    with TemporaryDirectory(dir=file.parent) as folder:
        settings = {"WAREHOUSE_URL": f"duckdb:///{file}", "DATA_DIR": folder}
        command: list[str | Path] = [Path(sys.executable).with_name("askmart"), "onboard", "receipts"]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, env=settings, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started


if __name__ == "__main__":
    main()

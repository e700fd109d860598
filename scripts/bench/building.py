"""Building the demo and indexing a million values, against the first release's code in the same environment."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import duckdb

from scripts.bench import typo
from scripts.bench.figure import Figure
from scripts.bench.stand import Stand

RELEASE = "adc684c"
CHECKOUT = Path(__file__).parents[2]
DEMO = """
import sys, time
from pathlib import Path
from askmart import demo
started = time.perf_counter()
demo.build(Path(sys.argv[1]))
print(time.perf_counter() - started)
"""
INDEX = """
import asyncio, sys, time
from pathlib import Path
from knowledge.library import load_library
from warehouse.connect import connect
async def index(url, cards, cache):
    warehouse, started = connect(url), time.perf_counter()
    await (await load_library(Path(cards), warehouse, Path(cache))).view()
    print(time.perf_counter() - started)
    await warehouse.close()
asyncio.run(index(*sys.argv[1:]))
"""


async def demo(stand: Stand) -> Sequence[Figure]:
    old, new = stand.folder(), stand.folder()
    before, now = _seconds(_release(stand), DEMO, old), _seconds(CHECKOUT, DEMO, new)
    if _contents(old) != _contents(new):
        raise RuntimeError("the demo no longer has the rows that it had in the first release")
    return [_faster("building the demo", before, now)]


async def index(stand: Stand) -> Sequence[Figure]:
    url, cards = typo.products(stand), stand.cards(typo.CARD)
    before, now = (_seconds(code, INDEX, url, cards, stand.folder()) for code in (_release(stand), CHECKOUT))
    return [_faster("reading and indexing 1 million values", before, now)]


def _faster(what: str, before: float, now: float) -> Figure:
    return Figure(
        f"{what}, faster than the first release", before / now, "≥", 3, "×", f"{now:.1f} s against {before:.1f} s"
    )


def _release(stand: Stand) -> Path:
    folder = stand.folder()
    archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    return folder


def _seconds(code: Path, script: str, *arguments: str | Path) -> float:
    """With -c, Python imports from the current folder first. DuckDB may print its progress before the figure."""
    return float(subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=code).split()[-1])


def _contents(folder: Path) -> dict[str, object]:
    """Each table's columns and types, and a checksum of its rows."""
    with duckdb.connect(next(folder.glob("*.duckdb")), read_only=True) as connection:
        tables = {name: connection.table(name).set_alias("t") for (name,) in connection.sql("SHOW TABLES").fetchall()}
        # The first release had no plan for the days to come.
        tables["sales_plan"] = tables["sales_plan"].filter("fact_rto IS NOT NULL")
        return {
            name: (table.columns, list(map(str, table.types)), table.aggregate("count(*), sum(hash(t))").fetchall())
            for name, table in tables.items()
        }

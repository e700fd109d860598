"""Replays the projection of a month's total on past days, and prints its error. docs/reports.md has the results.

python -m scripts.backtest [--column NAME]

It reads the warehouse and the cards that the settings name, or else the demo, and tests the briefing's first metric
that adds up by day. With --column, each value of that column is a series of its own.
"""

import argparse
import asyncio
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median
from typing import NamedTuple

from askmart.app import open_app
from askmart.settings import load_settings
from knowledge.period import DAY, Grain, whole
from pipeline.briefing.choosing import adds_up_by_day, key_metrics
from pipeline.briefing.pace import pace_of
from pipeline.briefing.reading import Series, finished_days, read_series_by
from pipeline.query import ColumnKey
from pipeline.query.probes import Probes

# How many days of the period are over when the estimate is made.
MOMENTS: tuple[tuple[Grain, int], ...] = (("month", 5), ("month", 15), ("month", 25), ("quarter", 45))


class Trial(NamedTuple):
    error: float  # Of the estimate, as a part of what the period came to.
    plain_error: float  # Of the days so far, scaled up to the period.
    width: float  # Half the range.
    is_inside: bool


def trials(series: Series, grain: Grain, days_over: int) -> Iterator[Trial]:
    for period in dict.fromkeys(whole(grain, day) for day in sorted(series)):
        if period.first not in series or period.last not in series:
            continue
        last = period.first + DAY * (days_over - 1)
        pace = pace_of({day: value for day, value in series.items() if day <= last}, period, last, None)
        actual = sum(value for day, value in series.items() if period.first <= day <= period.last)
        if pace.estimate and actual > 0:
            low, middle, high = pace.estimate
            plain = pace.so_far * period.days / days_over
            yield Trial(middle / actual - 1, plain / actual - 1, (high - low) / 2 / actual, low <= actual <= high)


def table(members: Sequence[Series]) -> Iterable[str]:
    yield (
        "| Made after | Estimates | Mean error | Largest | Bias | Plain scaling | Range | Inside it |\n"
        + "|---" * 8
        + "|"
    )
    for grain, days_over in MOMENTS:
        if found := [trial for series in members for trial in trials(series, grain, days_over)]:
            errors = [abs(it.error) for it in found]
            shares = (
                fmean(errors),
                max(errors),
                fmean(it.error for it in found),
                fmean(abs(it.plain_error) for it in found),
            )
            cells = " | ".join(f"{share:.1%}" for share in shares)
            inside, width = fmean(it.is_inside for it in found), median(it.width for it in found)
            yield f"| {days_over} days of a {grain} | {len(found)} | {cells} | ±{width:.1%} | {inside:.0%} |"


async def read_members(probes: Probes, column: str | None) -> list[Series]:
    knowledge = probes.context.knowledge
    metric = next((it for it in key_metrics((), knowledge) if adds_up_by_day(it, knowledge)), None)
    loaded = await finished_days(metric.ref.table, probes) if metric else None
    if not (metric and loaded):
        raise SystemExit("No key metric adds up by day.")
    ref = knowledge.scope(metric.ref.table).by_name(column) if column else None
    if column and not ref:
        raise SystemExit(f"The table {metric.ref.table} has no column {column}.")
    return list((await read_series_by(metric, (ColumnKey(ref),) if ref else (), (), loaded, probes))[0].values())


async def main(column: str | None) -> None:
    async with open_app(load_settings()) as app:
        print(*table(await read_members(Probes(await app.context(), app.runner), column)), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m scripts.backtest", description=__doc__)
    parser.add_argument("--column", help="as the card names it")
    asyncio.run(main(parser.parse_args().column))

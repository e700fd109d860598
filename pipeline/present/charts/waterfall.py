"""How one total became another, step by step."""

import math
from collections.abc import Sequence

from pipeline.language.formats import Number, Peers, compact, say
from pipeline.present.charts.chart import Chart, Panel, Series

Step = tuple[str, Number]


def cascade(
    title: str,
    start: Step,
    steps: Sequence[Step],
    end: Step,
    unit: str,
    language: str,
    subtitle: str = "",
    step_unit: str | None = None,
    lower_is_better: bool = False,
) -> Chart:
    """Whatever the steps leave unexplained becomes one more, so that they always reach the end."""
    reached = math.fsum(float(value) for _, value in (start, *steps))
    if not math.isclose(reached, end[1], abs_tol=1e-12 * abs(float(start[1])), rel_tol=1e-12):
        steps = [*steps, (say("rest", language), float(end[1]) - reached)]
    bars = (start, *steps, end)
    peers = Peers.of(value for _, value in bars)
    first, last = (compact(total, unit, language, peers=peers) for _, total in (start, end))
    changes = (
        compact(round(float(change), 2) or change, step_unit or unit, language, signed=True, peers=peers)
        for _, change in steps
    )
    texts = (first, *changes, last)
    series = Series(title, tuple(float(value) for _, value in bars), texts)
    panel = Panel(title, unit, (series,), lower_is_better)
    return Chart("waterfall", tuple(label for label, _ in bars), (panel,), language, subtitle=subtitle)

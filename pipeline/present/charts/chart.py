"""What is in a chart, as plain values that can be sent to the process that draws it."""

from dataclasses import dataclass
from typing import Literal

MAX_SERIES = 8  # Colours that can be told apart.
MAX_PANELS = 3


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]  # One for each label. None is a gap.
    texts: tuple[str, ...] = ()  # What is written beside each bar or slice.
    muted: bool = False  # What the others are compared with: an earlier period, or a plan.
    signed: bool = False  # The values are changes, so they are coloured as good or bad.


@dataclass(frozen=True)
class Panel:
    """Figures on one scale."""

    title: str
    unit: str
    series: tuple[Series, ...]
    lower_is_better: bool = False


@dataclass(frozen=True)
class Chart:
    kind: Literal["bars", "lines", "columns", "pie", "waterfall", "table"]
    labels: tuple[str, ...]
    panels: tuple[Panel, ...]
    language: str
    footer: str = ""
    positions: tuple[float, ...] = ()  # Of the labels along the axis, for lines and columns.
    subtitle: str = ""  # Whose figures these are and for when, since a picture may be forwarded alone.
    unfinished: tuple[int, ...] = ()  # The labels of the days, weeks or months that are counted only in part.
    has_totals: bool = False  # A table's last line and last column are totals.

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
    muted: bool = False  # The period compared with.


@dataclass(frozen=True)
class Panel:
    """One metric on its own scale."""

    title: str
    unit: str
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Chart:
    kind: Literal["bars", "lines", "columns", "pie", "waterfall"]
    labels: tuple[str, ...]
    panels: tuple[Panel, ...]
    language: str
    footer: str = ""  # Stays with the picture when it is forwarded.
    positions: tuple[float, ...] = ()  # Of the labels along the axis, for lines and columns.

"""A picture with a few headline figures above one chart."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline.present.charts.chart import Chart


class Remark(NamedTuple):
    """A line under a tile's figure, such as "+5.0%" and "on May"."""

    figure: str
    text: str
    is_good: bool | None = None


class Tile(NamedTuple):
    title: str
    figure: str
    remarks: tuple[Remark, ...] = ()


@dataclass(frozen=True)
class Dashboard(Chart):
    """Columns show one series. Lines show a running total, its estimate and, if there is one, its plan."""

    heading: str = ""
    tiles: tuple[Tile, ...] = ()
    start: int = 0  # The columns before this one are only there to show what is usual.
    marked: tuple[int, bool] | None = None  # The column that stands out, and whether that is good.
    band: tuple[tuple[int, float, float], ...] = ()  # The estimate's range: a point, its low end and its high end.

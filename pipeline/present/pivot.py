"""Two breakdowns as one table, with totals."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pipeline.language.formats import say
from pipeline.present.cells import finite
from pipeline.present.shape import Shape
from warehouse.protocol import Row

FILLED = 1.5  # With fewer cells than this to a line, one breakdown lies inside the other, as stores do in towns.
MOST_COLUMNS = 200

ALL = ...  # In place of a label: over all its values.
Cells = Mapping[tuple[object, object], Row]  # Rows by the labels of the two keys, in the result's order.
Totals = Callable[[], Awaitable[Cells]]


@dataclass(frozen=True)
class Pivot:
    shape: Shape
    down: int
    across: int
    totals: Cells = field(default_factory=dict)

    @classmethod
    def of(cls, shape: Shape) -> "Pivot | None":
        """The breakdown with fewer values goes across."""
        if not (len(shape.labels) == len(shape.keys) == 2 and shape.metrics) or shape.is_selection or shape.result.cut:
            return None
        sizes = {column: len({str(row[column]) for row in shape.rows}) for column in shape.keys}
        across, down = sorted(shape.keys, key=lambda column: (sizes[column], -column))
        pairs = {(str(row[down]), str(row[across])) for row in shape.rows}
        is_grid = len(pairs) == len(shape.rows) >= FILLED * sizes[down] and sizes[across] <= MOST_COLUMNS
        return cls(shape, down, across) if is_grid else None

    @property
    def turned(self) -> "Pivot":
        return replace(self, down=self.across, across=self.down)

    async def with_totals(self, fetch: Totals | None) -> "Pivot":
        """Only amounts that add up are summed here. An average or a count of customers is asked for at each level."""
        columns = [column for metric in self.shape.metrics for column in metric.columns]
        if all(self.shape.headings[column].additive for column in columns):
            return replace(self, totals=self._sums(columns))
        return replace(self, totals=_by_text(await fetch())) if fetch else self

    def names(self, column: int) -> list[str]:
        """Of the lines or of the columns, and then of their total."""
        names = [self.shape.name(row, [column]) for row in self.members(column)]
        return [*names, say("total", self.shape.language)] if self.totals else names

    def members(self, column: int) -> Sequence[Row]:
        """A row for each value of a key: in time or in number order, or else the largest first."""
        shape = self.shape
        rows = list({str(row[column]): row for row in shape.rows}.values())
        if not any(isinstance(row[column], str) for row in rows) or shape.headings[column].role == "time":
            return sorted(rows, key=lambda row: (row[column] is None, finite(row[column]) or 0, str(row[column])))
        if shape.rows is not shape.result.rows:
            return rows
        totals = {str(row[column]): self.totals.get(self._place({column: str(row[column])})) for row in rows}
        sizes = {label: finite(total[shape.metrics[0].value]) for label, total in totals.items() if total}
        return sorted(rows, key=lambda row: -(sizes.get(str(row[column])) or 0))

    @property
    def grand_total(self) -> Row | None:
        return self.totals.get((ALL, ALL))

    def margin(self, column: int) -> list[Row]:
        """The totals for each value of a key."""
        totals = ((row, self.totals.get(self._place({column: str(row[column])}))) for row in self.members(column))
        return [(*total[:column], row[column], *total[column + 1 :]) for row, total in totals if total]

    def lines(self) -> Iterator[list[Row | None]]:
        """The cells, in the order of `names`."""
        cells = dict(self.totals)
        cells |= {self._place({key: str(row[key]) for key in self.shape.keys}): row for row in self.shape.rows}
        downs, acrosses = (
            [*(str(row[column]) for row in self.members(column)), *([ALL] if self.totals else [])]
            for column in (self.down, self.across)
        )
        for down in downs:
            yield [cells.get(self._place({self.down: down, self.across: across})) for across in acrosses]

    def _place(self, labels: Mapping[int, object]) -> tuple[object, object]:
        first, second = self.shape.keys
        return labels.get(first, ALL), labels.get(second, ALL)

    def _sums(self, columns: Sequence[int]) -> Cells:
        sums: dict[tuple[object, object], list[object]] = {}
        for row in self.shape.rows:
            first, second = (str(row[key]) for key in self.shape.keys)
            for place in ((first, ALL), (ALL, second), (ALL, ALL)):
                total = sums.setdefault(place, [None] * len(row))
                for column in (column for column in columns if row[column] is not None):
                    total[column] = row[column] + (total[column] or 0)
        return {place: tuple(total) for place, total in sums.items()}


def _by_text(cells: Cells) -> Cells:
    """Labels are matched as text, since some of an engine's values cannot be hashed."""
    return {(_text(first), _text(second)): row for (first, second), row in cells.items()}


def _text(label: object) -> object:
    return label if label is ALL else str(label)

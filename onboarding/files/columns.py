"""What a column's cells mean, taken together."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple, NoReturn

from onboarding.files.dates import as_date, as_month, orders_allowed
from onboarding.files.messages import Choice, FileError, Mark, Note, Order, Reading
from onboarding.files.numbers import as_number, marks_shown
from onboarding.files.sheet import Cell, Figure, written
from onboarding.measures import measure_by_name
from onboarding.naming import singular, suggests
from onboarding.things import column_thing

_MISSING = {"", "-", "--", "–", "—", "n/a", "na", "nan", "null", "none", "\\n", "н/д", "нет данных"}
_ERROR = re.compile(r"#[A-ZА-Я/0_]+[!?]|#N/A|#Н/Д|###+|(Err|Ошибка):5\d\d")
_TRUTHS = {"true": "true", "false": "false", "истина": "true", "ложь": "false"}
_CODE = re.compile(r"0\d[\d.]*|\d{16,}|\+\d{11,}")
_DATE_TITLE = re.compile(r"(\b|_)(date|day|month|period|дата|день|месяц|период)(\b|_)|_(at|on)$", re.I)
MAX_SCALE = 9  # More decimals than this come from a calculation, not from a price.


class Seen(NamedTuple):
    times: int
    line: int  # The first.


@dataclass(frozen=True)
class Raw:
    title: str
    cells: Sequence[Cell]  # Of a large file, only a sample.
    lines: Sequence[int]
    unusual: Mapping[Cell, Seen] = field(default_factory=dict)  # A large file's cells that are unlike the sample's.

    def times(self, cell: Cell) -> int:
        return self.unusual[cell].times if cell in self.unusual else self.cells.count(cell)

    def refuse(self, cell: Cell, key: str, *choices: Choice, **fields: object) -> NoReturn:
        line = self.unusual[cell].line if cell in self.unusual else self.lines[self.cells.index(cell)]
        places = (Note("in_line", line=line), Note("in_column", title=self.title))
        raise FileError(Note(key, cell=written(cell), **fields), *choices, places=places)

    @property
    def as_text(self) -> Choice:
        return Choice(Note("as_text"), "text", self.title)


@dataclass(frozen=True)
class Typed:
    type: str  # DuckDB's.
    values: Mapping[Cell, str]  # Each cell as DuckDB reads it. One that is not here is NULL.
    unit: str = ""

    @property
    def is_blank(self) -> bool:
        return all(map(is_missing, self.values))


@dataclass(frozen=True)
class Habits:
    """How the rest of the file is written, for a column that does not show it."""

    marks: set[Mark]
    orders: set[Order]


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and (cell.lower() in _MISSING or bool(_ERROR.fullmatch(cell)))


def type_column(column: Raw, reading: Reading, habits: Habits, notes: list[Note]) -> Typed:
    distinct = [cell for cell in dict.fromkeys((*column.cells, *column.unusual)) if cell]
    present = [cell for cell in distinct if not is_missing(cell)]
    typed = None if column.title in reading.text or not present else _typed(column, present, reading, habits, notes)
    if typed is None:
        return Typed("VARCHAR", {cell: written(cell) for cell in distinct})
    for cell in (written(cell) for cell in distinct if cell not in typed.values):
        if _ERROR.fullmatch(cell):
            column.refuse(cell, "spreadsheet_error", _as_empty(cell))
        notes.append(Note("emptied", title=column.title, cell=cell, cells=column.times(cell)))
    return typed


def _typed(column: Raw, present: Sequence[Cell], reading: Reading, habits: Habits, notes: list[Note]) -> Typed | None:
    """None for a column of text."""
    if all(written(cell).lower() in _TRUTHS for cell in present):
        return Typed("BOOLEAN", {cell: _TRUTHS[written(cell).lower()] for cell in present})
    # 2011-12 may be a season, so months in digits count only under a title that says so.
    if all(map(as_month, present)) and (_DATE_TITLE.search(column.title) or written(present[0])[0].isalpha()):
        return _moments(column, {cell: month for cell in present if (month := as_month(cell))})
    if _share(column, present, as_date) >= 0.5:
        _refuse_strays(column, present, as_date, "not_a_date")
        return _moments(column, _dates(column, present, reading, habits))
    if (share := _share(column, present, as_number)) < 0.5:
        notes += [Note("few_numbers", title=column.title, share=share)] * (share > 0.1)
        return None
    is_code = suggests("coded", column.title)
    if code := next((cell for cell in present if isinstance(cell, str) and _CODE.fullmatch(cell)), ""):
        notes += [Note("codes", title=column.title, code=code)] * (not is_code)
        return None
    if not all(map(as_number, present)) and (is_code or _names_a_label(column.title)):
        return None  # Such as sizes: 48, 50 and XL.
    _refuse_strays(column, present, as_number, "not_a_number")
    figures = _figures(column, present, reading, habits)
    if days := _day_numbers(column, figures):
        notes.append(Note("day_numbers", title=column.title))
    return _moments(column, days) if days else _numbers(column, figures)


def _names_a_label(title: str) -> bool:
    thing = column_thing(title)
    is_singular = singular(thing.noun) == thing.noun  # "Orders" is how many there were.
    return bool(thing.kind) and is_singular and measure_by_name(title).meaning == "unknown"


def _as_empty(cell: Cell) -> Choice:
    return Choice(Note("as_empty"), "empty", written(cell))


def _share(column: Raw, present: Sequence[Cell], parse: Callable[[Cell], object]) -> float:
    known = set(present)
    votes = Counter(cell for cell in column.cells if cell in known) or Counter(present)
    return sum(times for cell, times in votes.items() if parse(cell)) / votes.total()


def _refuse_strays(column: Raw, present: Sequence[Cell], parse: Callable[[Cell], object], key: str) -> None:
    for cell in present:
        if not parse(cell):
            column.refuse(cell, key, _as_empty(cell), column.as_text)


def _figures(column: Raw, present: Sequence[Cell], reading: Reading, habits: Habits) -> dict[Cell, Figure]:
    marks = {reading.decimal} if reading.decimal else marks_shown(present) or habits.marks
    figures = {}
    for cell in present:
        readings = as_number(cell)
        meant = set(readings.values())
        if len(meant) > 1:
            meant = {readings[mark] for mark in marks}
        if len(meant) != 1:
            values = {mark: Note("as_written", value=f"{it.value.normalize():f}") for mark, it in readings.items()}
            column.refuse(cell, "two_readings", *(Choice(value, "decimal", mark) for mark, value in values.items()))
        figures[cell] = meant.pop()
    return figures


def _numbers(column: Raw, figures: Mapping[Cell, Figure]) -> Typed:
    unit = next((figure.unit for figure in figures.values() if figure.unit), "")
    for cell, figure in figures.items():
        # Beside 25%, a bare 0.3 may be 30% or 0.3%. Beside $25, it is in dollars.
        if figure.unit != unit and (figure.unit or (unit == "%" and figure.value)):
            column.refuse(cell, "other_unit", column.as_text, unit=unit)
    values = {cell: _without_noise(figure.value) for cell, figure in figures.items()}
    scale = max(len(f"{value:f}".partition(".")[2].rstrip("0")) for value in values.values())
    largest = max(values, key=lambda cell: abs(values[cell]))
    if scale == 0 and abs(values[largest]) >= 10**15 and suggests("coded", column.title):
        column.refuse(largest, "rounded_code", column.as_text)
    if scale > MAX_SCALE or abs(values[largest]) >= 10**18:
        return Typed("DOUBLE", {cell: str(value) for cell, value in values.items()}, unit)
    exact = {cell: f"{value:.{scale}f}" for cell, value in values.items()}
    return Typed(f"DECIMAL(38,{scale})" if scale else "BIGINT", exact, unit)


def _without_noise(value: Decimal) -> Decimal:
    """99.98999999999999 is how a program that counts in binary fractions writes 99.99."""
    return Decimal(f"{value:.15g}") if -int(value.as_tuple().exponent) > MAX_SCALE else value


def _day_numbers(column: Raw, figures: Mapping[Cell, Figure]) -> dict[Cell, datetime]:
    """The dates that a column named as a date holds as 20240131 or as a spreadsheet's 45322."""
    if not _DATE_TITLE.search(column.title) or any(figure.unit for figure in figures.values()):
        return {}
    days = {cell: _day_number(figure.value) for cell, figure in figures.items()}
    return {cell: day for cell, day in days.items() if day} if all(days.values()) else {}


def _day_number(value: Decimal) -> datetime | None:
    if 25_569 <= value < 73_051:  # From 1970 to 2100.
        return datetime(1899, 12, 30) + timedelta(seconds=round(value * 86_400))
    digits = re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", f"{value:f}")
    return as_date("-".join(digits.groups())).get("ymd") if digits else None


def _dates(column: Raw, present: Sequence[Cell], reading: Reading, habits: Habits) -> dict[Cell, datetime]:
    orders = {reading.dates} if reading.dates else orders_allowed(present)
    if not orders:
        _refuse_mixed_orders(column, present)
    dates = {}
    for cell in present:
        readings = as_date(cell)
        possible = orders & set(readings)
        if not possible:
            column.refuse(cell, "not_in_order", order=reading.dates)
        if len({readings[order] for order in possible}) > 1:
            # Nobody who writes dates with dots puts the month first.
            dotted = "dmy" in possible and re.match(r"\d+\.", written(cell))
            possible = {"dmy"} if dotted else possible & habits.orders or possible
        if len({readings[order] for order in possible}) > 1:
            days = {order: Note("as_day", day=readings[order]) for order in sorted(possible)}
            column.refuse(cell, "two_readings", *(Choice(day, "dates", order) for order, day in days.items()))
        dates[cell] = readings[min(possible)]
    return dates


def _refuse_mixed_orders(column: Raw, present: Sequence[Cell]) -> None:
    orders = orders_allowed(())
    for cell in present:
        if not (orders := orders & set(as_date(cell))):
            column.refuse(cell, "mixed_orders")


def _moments(column: Raw, moments: Mapping[Cell, datetime]) -> Typed:
    local = [cell for cell, moment in moments.items() if not moment.tzinfo]
    if local and len(local) < len(moments):
        column.refuse(local[0], "no_zone")
    if local and all(moment.time() == time() for moment in moments.values()):
        return Typed("DATE", {cell: moment.date().isoformat() for cell, moment in moments.items()})
    return Typed("TIMESTAMP" if local else "TIMESTAMPTZ", {cell: each.isoformat() for cell, each in moments.items()})

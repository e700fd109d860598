"""What a column's cells mean, taken together."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import NoReturn

from onboarding.files.dates import as_date, as_month, orders_allowed
from onboarding.files.numbers import as_number, marks_shown
from onboarding.files.sheet import Cell, Figure, FileError, Mark, Order, Reading, written

_MISSING = {"", "-", "--", "–", "—", "n/a", "na", "nan", "null", "none", "\\n", "н/д", "нет данных"}
_ERROR = re.compile(r"#[A-ZА-Я/0_]+[!?]|#N/A|#Н/Д|###+")
_TRUTHS = {"true": "true", "false": "false", "истина": "true", "ложь": "false"}
_CODE = re.compile(r"0\d[\d.]*|\d{16,}|\+\d{11,}")
_CODE_TITLE = re.compile(
    r"[№#]|(\b|_)(id|code|sku|zip|phone|barcode|код|артикул|номер|инн|штрихкод|телефон)(\b|_)", re.I
)
_DATE_TITLE = re.compile(r"(\b|_)(date|day|month|period|дата|день|месяц|период)(\b|_)|_(at|on)$", re.I)
MAX_SCALE = 9  # More decimals than this come from a calculation, not from a price.


@dataclass(frozen=True)
class Raw:
    title: str
    cells: Sequence[Cell]
    lines: Sequence[int]

    def refuse(self, cell: Cell, why: str) -> NoReturn:
        raise FileError(f"line {self.lines[self.cells.index(cell)]}, column {self.title!r}: {written(cell)!r} {why}")


@dataclass(frozen=True)
class Typed:
    type: str  # DuckDB's.
    values: Mapping[Cell, str]  # Each cell as DuckDB reads it. One that is not here is NULL.
    unit: str = ""


@dataclass(frozen=True)
class Habits:
    """How the rest of the file is written, for a column that does not show it."""

    marks: set[Mark]
    orders: set[Order]


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and (cell.lower() in _MISSING or bool(_ERROR.fullmatch(cell)))


def type_column(column: Raw, reading: Reading, habits: Habits, notes: list[str]) -> Typed:
    distinct = [cell for cell in dict.fromkeys(column.cells) if cell]
    text = Typed("VARCHAR", {cell: written(cell) for cell in distinct})
    present = [cell for cell in distinct if not is_missing(cell)]
    if column.title in reading.text or not present:
        return text
    if all(written(cell).lower() in _TRUTHS for cell in present):
        typed = Typed("BOOLEAN", {cell: _TRUTHS[written(cell).lower()] for cell in present})
    elif _DATE_TITLE.search(column.title) and all(map(as_month, present)):
        typed = _moments(column, {cell: month for cell in present if (month := as_month(cell))})
    elif _share(column, present, as_date) >= 0.5:
        _refuse_strays(column, present, as_date, "a date")
        typed = _moments(column, _dates(column, present, reading, habits))
    elif (share := _share(column, present, as_number)) >= 0.5:
        is_code = _CODE_TITLE.search(column.title)
        if code := next((cell for cell in present if _CODE.fullmatch(written(cell)) and isinstance(cell, str)), ""):
            if not is_code:
                notes.append(f"Column {column.title!r} stays text, as it holds codes such as {code!r}.")
            return text
        if is_code and share < 1:
            return text
        _refuse_strays(column, present, as_number, "a number")
        figures = _figures(column, present, reading, habits)
        if days := _day_numbers(column, figures):
            notes.append(f"Column {column.title!r} holds dates written as numbers. --text keeps them as they are.")
        typed = _moments(column, days) if days else _numbers(column, figures)
    else:
        if share > 0.1:
            notes.append(f"Column {column.title!r} stays text: only {share:.0%} of its cells are numbers.")
        return text
    for cell in (written(cell) for cell in distinct if cell not in typed.values):
        if _ERROR.fullmatch(cell):
            column.refuse(cell, f"is a spreadsheet error. Correct it, or read it as empty with --empty {cell!r}.")
        notes.append(f"Column {column.title!r}: read {cell!r} as empty in {column.cells.count(cell)} of its cells.")
    return typed


def _share(column: Raw, present: Sequence[Cell], parse: Callable[[Cell], object]) -> float:
    parsed = {cell: bool(parse(cell)) for cell in present}
    votes = [parsed[cell] for cell in column.cells if cell in parsed]
    return sum(votes) / len(votes)


def _refuse_strays(column: Raw, present: Sequence[Cell], parse: Callable[[Cell], object], kind: str) -> None:
    for cell in present:
        if not parse(cell):
            column.refuse(
                cell,
                f"is not {kind}, unlike the rest of the column. Correct it, read it as empty with "
                f"--empty {written(cell)!r}, or keep the column as text with --text {column.title!r}.",
            )


def _figures(column: Raw, present: Sequence[Cell], reading: Reading, habits: Habits) -> dict[Cell, Figure]:
    marks = {reading.decimal} if reading.decimal else marks_shown(present) or habits.marks
    figures = {}
    for cell in present:
        readings = as_number(cell)
        meant = set(readings.values())
        if len(meant) > 1:
            meant = {readings[mark] for mark in marks}
        if len(meant) != 1:
            point, comma = (f"{readings[mark].value.normalize():f} with --decimal {mark}" for mark in readings)
            column.refuse(cell, f"can be read in two ways: {point}, or {comma}.")
        figures[cell] = meant.pop()
    return figures


def _numbers(column: Raw, figures: Mapping[Cell, Figure]) -> Typed:
    unit = next((figure.unit for figure in figures.values() if figure.unit), "")
    for cell, figure in figures.items():
        # Beside 25%, a bare 0.3 may be 30% or 0.3%. Beside $25, it is in dollars.
        if figure.unit != unit and (figure.unit or (unit == "%" and figure.value)):
            column.refuse(
                cell,
                f"is not in {unit}, unlike other cells of the column, so they cannot be added up. "
                f"Bring them to one unit, or keep the column as text with --text {column.title!r}.",
            )
    values = {cell: _without_noise(figure.value) for cell, figure in figures.items()}
    scale = max(len(f"{value:f}".partition(".")[2].rstrip("0")) for value in values.values())
    largest = max(values, key=lambda cell: abs(values[cell]))
    if scale == 0 and abs(values[largest]) >= 10**15 and _CODE_TITLE.search(column.title):
        column.refuse(
            largest,
            "is a long code that was saved as a number, of which a spreadsheet keeps 15 digits. "
            f"Export the column as text, or take it as it is with --text {column.title!r}.",
        )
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
            column.refuse(cell, f"is not a date in the order that --dates {reading.dates} names.")
        if len({readings[order] for order in possible}) > 1:
            # Nobody who writes dates with dots puts the month first.
            dotted = "dmy" in possible and re.match(r"\d+\.", written(cell))
            possible = {"dmy"} if dotted else possible & habits.orders or possible
        if len({readings[order] for order in possible}) > 1:
            ways = ", or ".join(f"{readings[order]:%d %B %Y} with --dates {order}" for order in sorted(possible))
            column.refuse(cell, f"can be read in more than one way: {ways}.")
        dates[cell] = readings[min(possible)]
    return dates


def _refuse_mixed_orders(column: Raw, present: Sequence[Cell]) -> None:
    orders = orders_allowed(())
    for cell in present:
        if not (orders := orders & set(as_date(cell))):
            column.refuse(cell, "has its day and month in another order than the dates above it. Correct the file.")


def _moments(column: Raw, moments: Mapping[Cell, datetime]) -> Typed:
    local = [cell for cell, moment in moments.items() if not moment.tzinfo]
    if local and len(local) < len(moments):
        column.refuse(local[0], "has no time zone, unlike other cells of the column. Write them all in one way.")
    if local and all(moment.time() == time() for moment in moments.values()):
        return Typed("DATE", {cell: moment.date().isoformat() for cell, moment in moments.items()})
    return Typed("TIMESTAMP" if local else "TIMESTAMPTZ", {cell: each.isoformat() for cell, each in moments.items()})

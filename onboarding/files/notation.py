"""SQL that reads a large column's usual cells exactly as `columns.py` has read its sample."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from sqlglot import exp

from onboarding.files.columns import MAX_SCALE, Typed
from onboarding.files.messages import Mark
from onboarding.files.numbers import as_number
from onboarding.files.sheet import written
from onboarding.files.sql import call, tree

SIGNS: dict[Mark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}  # Before decimals, between thousands.
_AFFIXES = re.compile(r"-?([^\d(+-]*)\d(?:.*\d)?([^\d)-]*)")
_DAYS = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d-%m-%Y", "%d.%m.%y", "%d/%m/%y", "%m/%d/%y"]
_CLOCKS = [" %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", "T%H:%M:%S", "T%H:%M:%S.%f"]
_ZONED = [f"%Y-%m-%d{clock}{zone}" for clock in _CLOCKS for zone in ("%z", " %z")]
_FORMATS = {"DATE": _DAYS, "TIMESTAMP": [day + clock for day in _DAYS for clock in _CLOCKS], "TIMESTAMPTZ": _ZONED}


def usual_value(cell: exp.Expr, typed: Typed) -> exp.Expr:
    """The value of a cell that is written in the sample's way, and NULL for any other."""
    if typed.type == "VARCHAR":
        return tree("NULLIF($cell, '')", cell=cell) if not typed.is_blank else exp.null()
    if typed.type in _FORMATS:
        return _moment(cell, typed)
    return exp.null() if typed.type == "BOOLEAN" else _number(cell, typed)


def _number(cell: exp.Expr, typed: Typed) -> exp.Expr:
    marks = [mark for mark in SIGNS if all(_has_value(written(it), mark, value) for it, value in typed.values.items())]
    affixes = Counter(found.groups() for it in typed.values if (found := _AFFIXES.fullmatch(written(it))))
    if not marks or not affixes:
        return exp.null()
    before, after = affixes.most_common(1)[0][0]
    # While the sample fits both marks, a cell with either sign in it is news.
    point, group = SIGNS[marks[0]] if len(marks) == 1 else ("", "")
    groups = [sign for sign in (" ", group) if sign and any(sign in written(it) for it in typed.values)]
    scale = max(len(value.partition(".")[2]) for value in typed.values.values())
    whole = "|".join([r"0|[1-9]\d{0,14}", *(rf"[1-9]\d{{0,2}}(?:[{sign}]\d{{3}}){{1,4}}" for sign in groups)])
    decimals = r"\d+" if typed.type == "DOUBLE" else rf"\d{{1,{scale}}}0*" if scale else "0+"
    start, unit = f"-?{_escaped(before)}(?:{whole})", _escaped(after)
    fits = call("regexp_full_match", cell, start + (f"(?:[{point}]{decimals})?" if point else "") + unit)
    digits = cell
    for extra in filter(None, (before, after, *groups)):
        digits = call("replace", digits, extra, "")
    digits = call("replace", digits, ",", ".") if point == "," else digits
    # DuckDB parses a decimal of up to 18 digits many times faster. One that is too long for it counts as unusual.
    number = exp.TryCast(this=digits.copy(), to=exp.DataType.build(typed.type.replace("(38,", "(18,")))
    if typed.type == "DOUBLE" or not any(
        len(written(it).rpartition(point or ".")[2]) > MAX_SCALE for it in typed.values
    ):
        return tree("CASE WHEN $fits THEN $number END", fits=fits, number=number)
    # The sample has binary noise, as in 99.98999999999999. A cell that is only that far from a round value is usual.
    is_long = call("regexp_full_match", cell, rf"{start}[{point or '.'}]\d{{{MAX_SCALE + 1},}}{unit}")
    return tree(
        "CASE WHEN $fits THEN $number WHEN NOT $is_long THEN NULL"
        " WHEN ABS(TRY_CAST($digits AS DOUBLE) - $number) <= ABS($number) * 4e-16 THEN $number END",
        fits=fits,
        number=number,
        is_long=is_long,
        digits=digits,
    )


def _has_value(cell: str, mark: Mark, value: str) -> bool:
    figure = as_number(cell).get(mark)
    return figure is not None and abs(figure.value - Decimal(value)) <= abs(figure.value) / 10**14


def _escaped(text: str) -> str:
    return "".join(rf"\x{{{ord(letter):x}}}" for letter in text)


def _moment(cell: exp.Expr, typed: Typed) -> exp.Expr:
    sample = [(written(it), datetime.fromisoformat(value)) for it, value in typed.values.items()]
    spread = sample[:: len(sample) // 10 + 1]
    fitting = [each for each in _FORMATS[typed.type] if any(_parsed(text, each) == value for text, value in spread)]
    # A format must not misread any cell of the sample, as one with the day and the month swapped would.
    formats = [each for each in fitting if all(_parsed(text, each) in (None, value) for text, value in sample)]
    if not formats or len({each[:2] for each in formats} - {"%Y"}) > 1:
        return exp.null()
    text = call("replace", cell, "Z", "+00:00") if typed.type == "TIMESTAMPTZ" else cell
    moment = call("try_strptime", text, formats)
    # Outside these years, programs differ on what a short year means.
    return tree("CASE WHEN YEAR($moment) BETWEEN 1990 AND 2060 THEN $moment END", moment=moment)


def _parsed(text: str, form: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, form)
    return None

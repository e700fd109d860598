"""What a cell may mean as a number."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from babel import Locale
from babel.numbers import parse_decimal

from onboarding.files.messages import Mark
from onboarding.files.sheet import Cell, Figure
from onboarding.units import UNITS

_LOCALES: dict[Mark, Locale] = {"point": Locale("en"), "comma": Locale("de")}
_SHAPE = r"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}|\d{{1,3}}([ '’]\d{{3}})+)?"
_SHAPES: dict[Mark, re.Pattern[str]] = {
    "point": re.compile(_SHAPE.format(group=",") + r"(\.\d+)?([eE][-+]?\d{1,2})?"),
    "comma": re.compile(_SHAPE.format(group=r"\.") + r"(,\d+)?([eE][-+]?\d{1,2})?"),
}
_PARTS = re.compile(
    r"(?P<sign>[-+]?) ?(?P<before>[₽$€£¥₸₴₹]|(?:USD|EUR|RUB|GBP|CHF) )? ?(?P<inner>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?(?:[eE][-+]?\d+)?)(?P<trailing>-?)"
    # A lone letter needs a space before it: 5г is a school class or a house as often as a weight.
    r"(?: ?(?P<after>[%₽$€£¥₸₴₹]|[^\W\d]{2,6}|(?<= )[^\W\d]|р)\.?)?"
)


def as_number(cell: Cell) -> Mapping[Mark, Figure]:
    """The cell's value under each decimal mark that can explain it; empty if it is not a number."""
    if isinstance(cell, Figure):
        return {"point": cell, "comma": cell}
    return _parsed(cell) if isinstance(cell, str) and len(cell) < 64 else {}


def marks_shown(cells: Iterable[Cell]) -> set[Mark]:
    """The decimal marks that some cell proves to be in use."""
    return {mark for cell in cells if len(readings := as_number(cell)) == 1 for mark in readings}


@lru_cache(maxsize=2**18)
def _parsed(text: str) -> Mapping[Mark, Figure]:
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text))
    parts = _PARTS.fullmatch(re.sub(r"^(\D?) ?\((.+)\)", r"-\1\2", text))
    if not parts or (parts["before"] and parts["after"]):
        return {}
    signs = parts["sign"] + parts["inner"] + parts["trailing"]
    unit = (parts["before"] or parts["after"] or "").strip().lower()
    if len(signs) > 1 or (unit and unit not in UNITS):
        return {}
    digits = "-" * (signs == "-") + re.sub("[ '’]", "", parts["digits"])
    readings = {
        mark: Figure(parse_decimal(digits, _LOCALES[mark]), UNITS.get(unit, ""))
        for mark, shape in _SHAPES.items()
        if shape.fullmatch(parts["digits"])
    }
    # Only those who write a decimal point put these signs first, so $1,200 is never a dollar and twenty cents.
    return {"point": readings["point"]} if parts["before"] in ("$", "£") and _differ(readings) else readings


def _differ(readings: Mapping[Mark, Figure]) -> bool:
    return len(set(readings.values())) > 1

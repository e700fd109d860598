"""One value of a result: what it really is, and how it reads."""

import math
import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypeGuard

from pipeline.language.formats import Number, Peers, moment, number, say
from pipeline.turn.plan import Heading

ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d\S*)?")


def is_number(value: object) -> TypeGuard[Number]:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def is_figure(heading: Heading) -> bool:
    return heading.role in ("figure", "change")


def finite(value: object) -> float | None:
    """What a chart can place."""
    return float(value) if is_number(value) and math.isfinite(value) else None


def typed(value: Any, heading: Heading) -> Any:
    """The value with a code replaced by its word, and with the dates that SQLite keeps as text made dates."""
    if heading.labels and isinstance(value, int | float | str | Decimal):
        value = heading.labels.get(value, value)  # type: ignore[arg-type]  # A Decimal hashes as the number it equals.
    if isinstance(value, str) and ISO_DAY.fullmatch(value):
        with suppress(ValueError):
            return date.fromisoformat(value) if len(value) == len("2000-01-01") else datetime.fromisoformat(value)
    return value


def cell(value: Any, heading: Heading, language: str, peers: Peers | None = None) -> str:
    """On one line, so that a stored text cannot pass for another row."""
    return " ".join(verbatim(value, heading, language, peers).splitlines())


def verbatim(value: Any, heading: Heading, language: str, peers: Peers | None = None) -> str:
    value = typed(value, heading)
    if is_figure(heading) and (value is None or is_number(value)):
        return number(value, heading.unit, language, signed=heading.role == "change", peers=peers)
    match value:
        case None:
            return say("no_label", language)
        case bool():
            return say("yes" if value else "no", language)
        case float() | Decimal():
            return _code(Decimal(str(value)), language)
        case date():
            return moment(value, heading.grain, language)
        case bytes() | memoryview():
            return value.hex()
        case list() | tuple():
            return ", ".join(verbatim(item, heading, language) for item in value)
    return str(value) if str(value).strip() else say("blank_label", language)


def _code(value: Decimal, language: str) -> str:
    """A number that names something, such as an id or a year, is neither grouped nor rounded."""
    if not value.is_finite():
        return number(value, "", language)
    return f"{value.to_integral_value() if value == value.to_integral_value() else value:f}"


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"

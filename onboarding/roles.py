"""A column's part in a card, judged by its name, its type and a sample of its values."""

import re
from typing import Literal

from knowledge.expressions import match
from knowledge.scan import MAX_VALUES
from onboarding.dates import stored_date
from onboarding.measures import measure_by_name
from onboarding.naming import singular, spelled, suggests, without
from onboarding.profile import OPAQUE, Profile
from onboarding.vocabulary import named

Role = Literal["dimension", "flag", "measure", "time", "id"]

LONGEST_NAME = 100
_FEW = 200
_CODE = re.compile(r"(?=.*\d{3})[\w./:#+-]+|[\d.,-]+")
_CODE_DIGITS = 7
_BARCODE_DIGITS = 12  # So long a code outweighs its name, as that of a discount card does.


def role_of(table: Profile, column: str) -> Role:
    kind, names = table.kinds[column], table.names(column)
    if OPAQUE in table.seen[column] or kind == "other":
        return "id"
    if kind == "boolean" or _is_zero_or_one(table, column):
        return "flag"
    if stored_date(table, column) is not None:
        return "time"
    if kind == "text":
        return "id" if _is_code_or_prose(table, column) else "dimension"
    is_link = any(match(column, link.ours) for link in table.declared.references)
    if is_link or has_a_name_beside(table, column) or suggests("identifier", *names) or suggests("row_number", *names):
        return "id"
    if measure_by_name(table.titles[column]).meaning != "unknown" and not _holds_codes(table, column, _BARCODE_DIGITS):
        return "measure"
    return "id" if suggests("position", *names) else _role_of_plain_number(table, column)


def has_a_name_beside(table: Profile, column: str) -> bool:
    """`Category` beside `Category Name` is the category's code."""
    title = spelled(table.titles[column])
    return not suggests("restated", title) and f"{title} name" in map(spelled, table.titles.values())


def _role_of_plain_number(table: Profile, column: str) -> Role:
    """Of a number whose name is not a figure's."""
    if not table.is_whole(column):
        return "measure"
    title, values = spelled(table.titles[column]), table.numbers(column)
    if suggests("label", *table.names(column)) and len(values) <= _FEW:
        return "dimension"
    if title and singular(title) == title and (thing := named("things", title, is_attribute=True)):
        return "dimension" if thing.kind == "attribute" and len(values) <= _FEW else "id"
    return "id" if _holds_codes(table, column, _CODE_DIGITS) else "measure"


def _holds_codes(table: Profile, column: str, digits: int) -> bool:
    """Amounts differ in size and are often round. Codes are long and of one length."""
    values = table.numbers(column) if table.is_whole(column) else []
    lengths = {len(str(int(value))) for value in values}
    is_round = sum(value % 10 == 0 for value in values) > len(values) / 2
    return len(values) > 2 and len(lengths) == 1 and min(lengths) >= digits and not is_round


def _is_zero_or_one(table: Profile, column: str) -> bool:
    title, values = table.titles[column], set(table.seen[column])
    if table.kinds[column] != "integer" or not values <= {0, 1}:
        return False
    if suggests("yes_or_no", *table.names(column)) or named("states", without("yes_or_no", title)):
        return True
    is_label = suggests("identifier", title) or suggests("label", title) or named("things", title)
    return len(values) == 2 and table.sampled >= 30 and not is_label and measure_by_name(title).meaning == "unknown"


def _is_code_or_prose(table: Profile, column: str) -> bool:
    names, seen = table.names(column), table.seen[column]
    singles = sum(count == 1 for count in seen.values())
    # The share of values seen once estimates how often one more row brings a new value.
    if table.sampled and table.rows * singles / table.sampled > MAX_VALUES and singles > table.sampled / 2:
        return True
    if table.share(column, lambda value: len(value) > LONGEST_NAME) > 0.2:
        return True
    is_few = 0 < len(seen) <= _FEW
    if suggests("free_text", *names):
        return not (is_few and len(seen) * 5 <= seen.total())
    if suggests("identifier", *names):
        return not is_few or table.share(column, lambda value: any(map(str.isdigit, value))) > 0.5
    return not is_few and table.share(column, _CODE.fullmatch) > 0.9

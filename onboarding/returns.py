"""Returns that stand among the sales with the same sign, as in a marketplace's report."""

from typing import NamedTuple

from onboarding.meanings import Measures
from onboarding.naming import suggests
from onboarding.profile import Profile
from onboarding.questions import Interview

_MOST_KINDS = 12  # Of rows, in the column that tells them apart.
_SUBTRACT = "subtract"


class Returns(NamedTuple):
    column: str
    values: list[str]  # Those that mark a return.
    measures: list[str]  # Those that a return takes back. Its delivery fee is still paid.


def unsigned_returns(table: Profile, measures: Measures, interview: Interview) -> Returns | None:
    taken_back = [
        name
        for name, it in measures.items()
        if it.meaning in ("revenue", "quantity", "cost", "profit") or it.is_a("amount", "worth", "payout", "vat")
    ]
    for column, seen in table.seen.items():
        kinds = sorted(map(str, seen)) if table.kinds[column] == "text" and len(seen) <= _MOST_KINDS else []
        values = [kind for kind in kinds if suggests("returned", kind)]
        if values and suggests("sold", *kinds):
            unsigned = [name for name in taken_back if _is_unsigned(table, name, column, values)]
            options = {it: interview.say(f"option_{it}") for it in (_SUBTRACT, "add")}
            if unsigned and interview.decide("returns", options, _SUBTRACT, [interview.sample(column)]) == _SUBTRACT:
                return Returns(column, values, unsigned)
            break
    return None


def _is_unsigned(table: Profile, measure: str, column: str, values: list[str]) -> bool:
    rows = zip(table.cells[measure], table.cells[column], strict=True)
    returned = [float(cell) for cell, kind in rows if kind in values and cell and not isinstance(cell, str)]
    return sum(value > 0 for value in returned) > 0.9 * len(returned)

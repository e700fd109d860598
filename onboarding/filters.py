"""A card's filters, from yes-or-no columns and from lists in other tables, and the share of rows that pass each."""

from collections.abc import Sequence

from sqlglot import exp

from onboarding.counts import add_count, count_of
from onboarding.naming import capital, column_sql, filled_in, slug, spelled, without
from onboarding.sketch import Fit, Sketch
from onboarding.survey import Listing, state_listed
from onboarding.things import table_thing
from onboarding.vocabulary import Concept, first_in, named

_YES = {"yes", "y", "true", "1", "да", "истина"}
_NO = {"no", "n", "false", "0", "нет", "ложь", ""}


def add_filters(sketch: Sketch, listings: Sequence[Listing]) -> None:
    shape = sketch.shape
    for name in shape.visible("flag", "dimension"):
        title = without("yes_or_no", shape.table.titles[name]) or spelled(name)
        state = named("states", title)
        yes = sorted(value for value in shape.table.seen[name] if str(value).strip().lower() in _YES)
        is_yes_or_no = {str(value).strip().lower() for value in shape.table.seen[name]} <= _YES | _NO
        if shape.roles[name] == "flag":
            is_set = column_sql(name) if shape.table.kinds[name] == "boolean" else column_sql(name).eq(1)
            if state and state.name == "active" and shape.is_directory:
                _add(sketch, capital(title), is_set, state)
            elif state:
                _add_rate(sketch, is_set, state)
        elif yes and is_yes_or_no and sum(map(shape.table.seen[name].__getitem__, yes)) < shape.table.sampled:
            _add(sketch, capital(title), column_sql(name).isin(*yes), state)
    for listing in (it for it in listings if it.ours not in shape.hidden):
        state, condition = state_listed(listing.table), _is_listed(listing)
        _add(sketch, state.title(shape.language) if state else listing.table.title, condition, state)
        if listing.is_bare:  # The list has no dates or regions to count them by, and this table has.
            add_count(
                sketch, f"{slug(listing.table.thing)}_count", table_thing(listing.table), _count(sketch, condition)
            )


def _is_listed(listing: Listing) -> exp.Expr:
    """With no NULL in the list, so that its negation holds for the other rows."""
    theirs = exp.column(listing.theirs, table="listed", quoted=True)
    source = exp.alias_(listing.table.node.copy(), "listed", table=True)
    return column_sql(listing.ours).isin(query=exp.select(theirs).from_(source).where(theirs.is_(exp.null()).not_()))


def _add(sketch: Sketch, title: str, condition: exp.Expr, state: Concept | None) -> None:
    name = slug(title)
    sketch.put("filters", name, title=title, sql=condition.sql("postgres"))
    sketch.claim_concept("filters", name, state)
    if state and state.name == "active" and sketch.shape.is_directory:
        sketch.card["active"] = name
    if state:
        _add_rate(sketch, condition, state)


def _count(sketch: Sketch, condition: exp.Expr) -> exp.Expr:
    """Of orders, where a row is a line of one."""
    document = sketch.shape.document
    if document is None or document.is_row:
        return exp.Count(this=exp.case().when(condition.copy(), exp.convert(1)))
    return exp.Count(this=exp.Distinct(expressions=[exp.case().when(condition.copy(), column_sql(document.whole_key))]))


def _add_rate(sketch: Sketch, condition: exp.Expr, state: Concept) -> None:
    if state.rate:
        whole = count_of(sketch.shape.document)
        sql = filled_in("100 * :part / :whole", part=_count(sketch, condition), whole=whole)
        name, title = f"{state.name}_rate", capital(first_in(sketch.shape.language, state.rate))
        sketch.put("metrics", name, title=title, sql=sql, unit="%", better=state.better)
        sketch.claim("metrics", name, state.rate, Fit.SAME)

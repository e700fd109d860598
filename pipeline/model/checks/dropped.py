"""A value, named filter or period of the question is missing from the query."""

from collections.abc import Iterator, Sequence
from datetime import date

from sqlglot import exp

from knowledge.cards import Scalar
from knowledge.morphology import lemmas, words
from knowledge.names import Name
from knowledge.tables import Ref, card_sql
from pipeline.link.mentions import Mention
from pipeline.model.checks.literals import comparisons, matches
from pipeline.model.days import ALWAYS, Spans, days, days_read, merged, overlap, tests_of_time, union
from pipeline.model.formulas import metric_tree
from pipeline.model.lineage import Lineage, conjuncts, groups
from pipeline.period import DAY, Period

SHORT_NAME = 3  # Words.
WAY_OUT = 'If those words mean something else here, list them in "unused".'


def dropped_conditions(lineage: Lineage, mentions: Sequence[Mention]) -> Iterator[str]:
    named = union(tuple(mention.period for mention in mentions if mention.period and not is_all_time(mention)))
    said = {hit[:2] for mention in mentions for hit in mention.hits}
    for mention in filter(is_condition, mentions):
        if is_all_time(mention):
            reads = [days_read(scan, lineage) for scan in lineage.scans if scan.card.period != "optional"]
            if reads and ALWAYS not in reads:
                yield f"The question says «{mention.text}», but the query limits the dates. {WAY_OUT}"
        elif mention.period and not _has_period(lineage, mention.period, named):
            span = f"{mention.period.first} to {mention.period.last} inclusive"
            yield f"The question says «{mention.text}», {span}, but the query's dates differ. {WAY_OUT}"
        elif not mention.period and not _has_condition(lineage, mention, said):
            yield f"The question says «{mention.text}», but the query has no such condition. {WAY_OUT}"


def is_condition(mention: Mention) -> bool:
    """Nearly any word is somewhere in a long stored text, so a part counts only as the start of a short name."""
    if mention.kind != "value":
        return mention.kind in ("period", "filter", "flag")
    return any(
        hit.fit == "whole" or (hit.fit == "start" and len(words(str(hit.value))) <= SHORT_NAME) for hit in mention.hits
    )


def is_all_time(mention: Mention) -> bool:
    return mention.period is not None and (mention.period.first, mention.period.last) == (date.min, date.max)


def _has_condition(lineage: Lineage, mention: Mention, said: set[tuple[Ref, Scalar]]) -> bool:
    """`said` are all the stored values that the question names."""
    used = {column.name for column in lineage.tree.find_all(exp.Column)}
    if any(_columns(name, lineage) <= used for name in mention.names):
        return True
    # "Transaction" may be a stored value, and yet stand here for the table or the column of that name.
    read = " ".join((*used, *(scan.card.table for scan in lineage.scans))).replace("_", " ")
    if mention.kind == "value" and all(lemmas(word) & lemmas(read) for word in words(mention.text)):
        return True
    # A code or a truth value can be tested in many ways, and a text only by being spelt out.
    if any(hit.column.name.lower() in used for hit in mention.hits if not isinstance(hit.value, str)):
        return True
    # "Men and women" leaves nobody out, so a row for each needs no condition.
    for ref in {hit.column for hit in mention.hits if hit.column.name.lower() in used}:
        if (values := lineage.context.knowledge.values.of(ref)) and all((ref, value) in said for value in values):
            return True
    return any(
        mention.text.lower() in literal.name.lower()
        or any(matches(test, literal, hit.value, True) for hit in mention.hits)
        for test, _, literal in comparisons(lineage.tree)
    )


def _columns(name: Name, lineage: Lineage) -> set[str]:
    tables = lineage.context.knowledge.tables
    tree: exp.Expr | None = exp.column(name.ref.name)
    if name.kind == "filter":
        tree = card_sql(tables[name.ref.table].card.filters[name.ref.name].sql)
    elif name.kind == "metric":
        tree = metric_tree(name.ref, tables)
    return {column.name.lower() for column in tree.find_all(exp.Column)} if tree else set()


def _has_period(lineage: Lineage, period: Period, named: Spans) -> bool:
    """`named` are all the days that the question names."""
    tests = [test for test, _, _ in tests_of_time(lineage)]
    if not tests:
        # A table with no dates may hold a year, a month or an age as a plain number or name.
        said = {str(period.first.year), str(period.last.year), *words(period.words)}
        return any(said.intersection(words(literal.name)) for literal in lineage.tree.find_all(exp.Literal))
    if not all(days(test, lineage) for test in tests):
        return True  # Not every condition is understood, so nothing is certain.
    found = [dated for test in tests for dated in merged(conjuncts(_whole_condition(test)), lineage)[0]]
    spans = union(*(dated.spans for dated in found))
    # Today may have no data yet, and later days have none.
    asked = Period(period.first, max(period.first, min(period.last, lineage.context.today - DAY)))
    if overlap(spans, (asked,)) == (asked,):
        around = next(span for span in named if overlap((span,), (period,)))
        return _tells_days_apart(lineage) or _cuts_at_both_ends(around, tests, lineage)
    if any(dated.scan.card.period == "snapshot" and overlap(dated.spans, (period,)) for dated in found):
        return True
    # "Before May" and "after May" are bounded by the period without covering it.
    return any(
        (span.first == date.min and (period.first - span.last).days == 1)
        or (span.last == date.max and (span.first - period.last).days == 1)
        for span in spans
    )


def _tells_days_apart(lineage: Lineage) -> bool:
    """Then it may read more days than were named, as a growth rate or a moving average must."""
    keys = [key for scope in lineage.scopes for key in groups(scope.expression)]
    keys += lineage.tree.find_all(exp.Window)
    return any(lineage.column(ref).role == "time" for key in keys for _, ref in lineage.roots(key))


def _cuts_at_both_ends(period: Period, tests: Sequence[exp.Expr], lineage: Lineage) -> bool:
    spans = [span for test in tests if (dated := days(test, lineage)) for span in dated.spans]
    midnights = {span.first.toordinal() for span in spans} | {span.last.toordinal() + 1 for span in spans}
    starts = period.first == date.min or period.first.toordinal() in midnights
    return starts and (period.last >= lineage.context.today or period.last.toordinal() + 1 in midnights)


def _whole_condition(test: exp.Expr) -> exp.Expr:
    while isinstance(test.parent, exp.And | exp.Paren):
        test = test.parent
    return test

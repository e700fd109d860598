"""The grammar's actions that build tests: a figure against a limit."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.link.mentions import Kind, Mention
from pipeline.link.numbers import multiplier
from pipeline.parse.clause import Clause, Limit, Noun, Peers, Test
from pipeline.parse.phrases import as_tuple, completion, events, is_completion
from pipeline.parse.problems import NotUnderstood, require
from pipeline.parse.setting import Setting
from pipeline.query import At, Condition, Figure, In, Measure, Set, count_of_rows
from pipeline.query.targets import fact_of, is_plan

OPPOSITES = {">": "<=", "<": ">=", ">=": "<"}


def sign(setting: Setting, word: Mention) -> Test:
    return Test(word.kind.value, quantity=word.detail)


def opposite_sign(setting: Setting, word: Mention) -> Test:
    return Test(OPPOSITES[word.kind], quantity=word.detail)


def limit(setting: Setting, number: Mention, unit: Mention | None = None) -> Limit:
    assert number.number is not None
    require(not unit or unit.detail, number)
    return Limit(number.number, number, unit.detail if unit else "")


def bounded(
    setting: Setting,
    limit: Limit,
    sign: Test | None = None,
    word: Mention | None = None,
    inclusive: Mention | None = None,
    figure: Figure | None = None,
    noun: Noun | None = None,
    whole: Figure | None = None,
) -> Test:
    test = sign or Test({Kind.OR_MORE: ">=", Kind.OR_LESS: "<="}[word.kind] if word else "=")
    operator = test.operator[0] + "=" if inclusive else test.operator
    require(not noun or noun.count)
    if whole and is_plan(whole, setting.knowledge):  # "Under 80% of the plan".
        figure, whole = completion(setting, whole), None
    return replace(test, operator=operator, limit=limit, figure=noun.count if noun else figure, whole=whole)


def at_least(setting: Setting, limit: Limit) -> Test:
    return Test(">=", limit, is_change=True)


def signed(setting: Setting, word: Mention, figure: Figure) -> Test:
    return Test({"below": "<", "above": ">", "zero": "="}[word.detail], Limit(0), figure)


def repeated(setting: Setting, sign: Test, word: Mention) -> Test:
    return replace(sign, limit=Limit(1 if word.detail == "once" else 2), figure=events(setting))


def between(setting: Setting, low: Limit, high: Limit) -> tuple[Test, Test]:
    """In "from 20 to 40 thousand", both ends are thousands."""
    scaled = low.number * multiplier(high.word.text)
    low = replace(low, number=scaled if scaled <= high.number else low.number, unit=low.unit or high.unit)
    require(low.number <= high.number, low.word)
    return Test(">=", low), Test("<=", high)


def against(setting: Setting, sign: Test, other: Mention | Condition | Figure, same: object = None) -> Test:
    figure = same if isinstance(same, Figure) else None
    if isinstance(other, Mention) and other.kind == Kind.EVERYWHERE:
        return replace(sign, limit=Peers(everywhere=True), figure=figure)
    return replace(sign, limit=Set((other,)) if isinstance(other, Condition) else other, figure=figure)


def against_peers(
    setting: Setting,
    sign: Test,
    how: Mention,
    figure: Figure | None = None,
    peers: Noun | None = None,
    other: Mention | None = None,
) -> Test:
    return replace(sign, limit=Peers(how, peers, bool(other)), figure=figure)


def about(setting: Setting, figure: Figure, test: Test | Sequence[Test]) -> tuple[Test, ...]:
    require(not any(it.figure or it.is_absence for it in as_tuple(test)))
    return tuple(replace(it, figure=figure) for it in as_tuple(test))


def meets_plan(setting: Setting, figure: Figure, word: Mention | None = None, denied: Mention | None = None) -> Test:
    """The figure is a plan, or the percentage of a plan that is met."""
    knowledge, operator = setting.knowledge, {"over": ">", "under": "<"}.get(word.detail if word else "", ">=")
    operator = OPPOSITES[operator] if denied else operator
    if not isinstance(figure, Measure) or figure.how != "metric":
        raise NotUnderstood
    if word and is_plan(figure, knowledge) and (fact := fact_of(figure.ref, knowledge)):
        return Test(operator, figure, Measure(fact))
    require(is_completion(figure, setting))
    return Test(operator, Limit(100), figure)


def absent(
    setting: Setting, figure: Figure | None = None, noun: Noun | None = None, word: Mention | None = None
) -> Test:
    """Sales may be zero where a return cancels them, so "no sales" is no rows at all."""
    if figure is None or figure == setting.metrics[0]:
        figure = count_of_rows(setting.scope.table)
    require(figure.is_zero_when_empty(setting.knowledge))
    return Test("=", Limit(0), figure, is_absence=True)


def lack(setting: Setting, deed: Figure | Mention | None = None) -> None:
    require(not isinstance(deed, Figure) or [deed] == setting.metrics[:1])


def lapsed(setting: Setting, word: Mention) -> Clause:
    """Those that have rows in the question's period, and none in this one."""
    assert word.period
    rows = count_of_rows(setting.scope.table)
    some, none = Test(">", Limit(0), rows), Test("=", Limit(0), At(rows, In((word.period,))))
    return Clause(tests=(replace(some, is_absence=True), replace(none, is_absence=True)))

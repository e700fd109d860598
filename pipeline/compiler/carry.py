"""Whether a message follows up the last question, and what it inherits if it does."""

from dataclasses import replace

from knowledge.tables import Ref
from pipeline.compiler.nature import is_directory
from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.sentence import Sentence
from pipeline.context import Context
from pipeline.link.mentions import NOUNS, RANKING, Mention, Reading
from pipeline.query.flat import Query

POINTING_BACK = {"remove", "back", "first_question", "previous_question"}


def clauses(reading: Reading) -> list[Reading]:
    """The message and then its corrections («за апрель, ой, за май»), without what it takes back («а не город»)."""
    found: list[list[Mention]] = [[]]
    rest = list(reading)
    while rest:
        match [mention.kind for mention in rest[:4]]:
            case ["rather_than", "dimension", "value", *_]:
                del rest[:3]
            case ["rather_than", "dimension" | "grain", "dimension" | "grain"] if not found[-1]:
                rest = [replace(rest[0], kind="correction"), replace(rest[2], lead=frozenset({"by"}))]
            case ["dimension" | "grain", "rather_than", "dimension" | "grain"] if not found[-1]:
                rest = [replace(rest[1], kind="correction"), replace(rest[0], lead=frozenset({"by"}))]
            case ["rather_than", _, *others] if found[-1] or others:
                del rest[:2]
            case ["not", wrong, "further", right] if wrong == right:  # «Не апрель, а май».
                del rest[:2]
            case ["not", wrong, right] if wrong == right and rest[0].detail == "plain" and "comma" in rest[2].lead:
                del rest[:2]  # «Не апрель, май», but «кроме апреля, мая».
            case ["not", "dimension"] if "comma" in rest[0].lead:  # "I meant the plan, not the segment".
                rest.clear()
            case ["correction", *_] if any(mention.kind != "correction" for mention in found[-1]):
                found.append([rest.pop(0)])
            case _:
                found[-1].append(rest.pop(0))
    return [tuple(clause) for clause in found]


def is_marked(reading: Reading) -> bool:
    """Whether it sounds like a follow-up: «а…», «и…», «нет, …», «только…», "… instead"."""
    return bool(reading) and (
        reading[0].kind in ("further", "correction", "only", "compare", "why")
        or "and" in reading[0].lead
        or reading[-1].kind == "further"
    )


def follows_up(reading: Reading, alone: Query | None, context: Context) -> bool:
    """`alone` is what the message means by itself, if anything. A complete question inherits nothing."""
    kinds = {mention.kind for mention in reading}
    has_figure = bool(kinds & {"metric", "measure"})
    has_subject = has_figure or any(mention.kind in NOUNS and "by" not in mention.lead for mention in reading)
    narrowed = bool(kinds & {"value", "filter", "flag"}) or bool(alone and alone.conditions)
    if "anew" in kinds:
        return False
    if kinds & POINTING_BACK or not has_subject:
        return True
    if has_figure and "period" in kinds:
        return any(mention.kind == "same" and not mention.lead for mention in reading[:2])
    if kinds & {"same", "add"} or reading[0].kind == "only":
        return is_marked(reading) or reading[0].kind in ("same", "add") or not (alone and narrowed)
    if not alone:
        return is_marked(reading) or not has_figure
    if context.knowledge.tables[alone.table].card.period != "required":
        return is_marked(reading) and not (narrowed and (has_figure or "dimension" in kinds)) and "total" not in kinds
    if alone.periods:
        return is_marked(reading)
    return is_marked(reading) or kinds <= {"metric", "unit", "form"} or (not has_figure and bool(kinds & set(RANKING)))


def may_follow_up(reading: Reading, alone: Query, base: Query) -> bool:
    """Where a table needs no period, another of its metrics by itself is as likely a follow-up as a new question."""
    bare = all(mention.kind in ("metric", "measure", "unit") and not mention.lead for mention in reading)
    return bare and alone.table == base.table and alone.figures != base.figures


def carried(base: Query, sentence: Sentence) -> Query:
    """The earlier query as the sentence's table has it. A part that cannot come along is never dropped in silence."""
    scope, tables = sentence.scope, sentence.scope.tables
    if scope.table == base.table:
        return base

    def own(ref: Ref, kind: str = "column") -> Ref:
        if not (found := scope.own(ref, kind)):
            raise NotUnderstood
        return found

    # The sales of May do not make «а сколько магазинов?» a question about stores opened in May.
    dated = scope.card.time and is_directory(scope.table, tables) == is_directory(base.table, tables)
    regrouped = any(mention.kind in NOUNS and "by" in mention.lead for mention in sentence.mentions)
    return replace(
        base,
        table=scope.table,
        groups=() if regrouped else tuple(map(own, base.groups)),
        conditions=tuple(replace(condition, ref=own(condition.ref, condition.kind)) for condition in base.conditions),
        periods=base.periods if dated else (),
        compared=base.compared and bool(dated),
        grain=base.grain if dated else None,
        time=None,
        share=base.share
        and scope.own(
            base.share,
            "filter" if any(c.kind == "filter" and c.ref == base.share for c in base.conditions) else "column",
        ),
    )

"""A card's like-for-like filter says two things: which rows are comparable, and that their growth is asked for."""

from dataclasses import replace

from knowledge.knowledge import Knowledge
from knowledge.scope import find_filter
from knowledge.tables import Ref
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import Clause
from pipeline.parse.problems import require
from pipeline.parse.setting import Setting
from pipeline.query import FilterKey, Query


def names_like_for_like(word: Mention, knowledge: Knowledge) -> bool:
    return word.kind == Kind.FILTER and any(_is_like_for_like(it.ref, knowledge) for it in word.names)


def _is_like_for_like(ref: Ref, knowledge: Knowledge) -> bool:
    found = find_filter(knowledge.tables, ref)
    return bool(found and found.like_for_like)


def with_growth(clause: Clause, setting: Setting) -> Clause:
    """As if the message also said "change in per cent on last year". A baseline or a unit that it does say stays."""
    base, knowledge = setting.base or Query(), setting.knowledge
    # It waited for its period, as growth cannot be said without one.
    conditions = (*clause.where, *(() if base.when.periods else base.where))
    filters = (it.key.ref for it in conditions if isinstance(it.key, FilterKey) and not it.negated)
    # "How many like-for-like stores" only counts the comparable ones.
    if not any(_is_like_for_like(it, knowledge) for it in filters) or (clause.counted and not clause.chooses_rows):
        return clause
    named = [it for it in clause.words if names_like_for_like(it, knowledge)]
    # "Revenue and like-for-like" are two figures over different rows, and a share of them is no growth.
    require(not any("and" in it.links_before for it in named if clause.named) and not clause.share, *named)
    if not (clause.periods or base.when.periods) and setting.scope.card.period == "required":
        return clause if clause.named or base.show else replace(clause, figures=tuple(setting.metrics[:1]))
    word = (named or clause.words)[0]

    def implied(kind: Kind, detail: str = "") -> tuple[Mention]:
        return (Mention(kind, word.text, word.start, word.end, detail=detail),)

    return replace(
        clause,
        marks=clause.marks if clause.said(Kind.CHANGE) else (*clause.marks, *implied(Kind.CHANGE)),
        baselines=clause.baselines or implied(Kind.OVER, "year"),
        units=clause.units or implied(Kind.UNIT, "percent"),
    )

"""Questions to offer. Each is put through the parser first, so it is sure to work."""

from collections.abc import Iterator
from itertools import islice, zip_longest

from knowledge.cards import Named
from knowledge.morphology import inflect, is_russian
from knowledge.scope import Scope
from knowledge.tables import Ref, without_copies
from knowledge.vocabulary import vocabulary
from pipeline.language.texts import Texts
from pipeline.link import stock_readings
from pipeline.parse import parse
from pipeline.parse.problems import Ambiguous, NotUnderstood, Unanswerable
from pipeline.turn.context import Context

READABLE = range(2, 31)  # How many values make a breakdown that fits a phone.

say = Texts("pipeline.stages")


def suggestions(context: Context, limit: int = 4) -> tuple[str, ...]:
    """Questions of different kinds about different tables."""
    tables = sorted(without_copies(context.knowledge.tables).values(), key=lambda table: -len(table.card.metrics))[
        :limit
    ]
    drafts = [list(_drafts(context.knowledge.scope(table.card.table), context)) for table in tables]
    rotated = [own[at % len(own) :] + own[: at % len(own)] for at, own in enumerate(drafts) if own]
    mixed = [question for row in zip_longest(*rotated) for question in row if question]
    mixed = sorted(mixed, key=lambda question: not _speaks(question, context.language))
    return tuple(islice((question for question in mixed if _works(question, context)), limit))


def first_questions(context: Context, limit: int = 4) -> tuple[str, ...]:
    """For someone who has asked nothing yet, the briefing comes first."""
    others = suggestions(context, limit - 1)
    return (say("sample_briefing", context.language), *others) if context.knowledge.tables else others


def by(column: Named, language: str) -> str:
    name = _name(column, language)
    return say("by_column", language, column=inflect(name, "datv", "plur") if is_russian(name) else _lowered(name))


def _drafts(scope: Scope, context: Context) -> Iterator[str]:
    card, language = scope.card, context.language
    refs = [*scope.prefer, *(Ref(scope.table, name) for name in scope.tables[scope.table].columns)]
    splits = [
        scope.tables[ref.table].columns[ref.name] for ref in refs if len(context.knowledge.values.of(ref)) in READABLE
    ]
    period = say("sample_period", language) if card.period == "required" else ""
    splits.sort(key=lambda split: not _speaks(_name(split, language), language))
    for metric in sorted(card.metrics.values(), key=lambda metric: not _speaks(_name(metric, language), language))[:2]:
        name = _name(metric, language)
        name = name[0].upper() + name[1:]
        yield from (f"{name} {_lowered(by(split, language))} {period}".strip() for split in splits[:1])
        yield f"{name} {period}".strip()
        if card.time and card.period != "snapshot":
            year = say("sample_year", language) if period else ""
            yield f"{name} {_lowered(say('by_month', language))} {year}".strip()


def _name(thing: Named, language: str) -> str:
    """Its title, or a synonym in the user's alphabet."""
    return next((name for name in thing.names if _speaks(name, language)), thing.title)


def _speaks(name: str, language: str) -> bool:
    return name[0].lower() in vocabulary().alphabets[language]


def _lowered(text: str) -> str:
    return text if text[1:2].isupper() else text[0].lower() + text[1:]


def _works(text: str, context: Context) -> bool:
    try:
        parse(stock_readings(text, context), context, None, {})
    except (NotUnderstood, Ambiguous, Unanswerable):
        return False
    return True

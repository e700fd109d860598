"""Which of a table's dates a period is of: «открытые в 2024», «по дате отгрузки», «закрыли в мае»."""

from dataclasses import replace

from sqlglot import exp

from knowledge.morphology import lemmas
from knowledge.tables import Ref, card_sql
from pipeline.compiler.nature import is_count, is_directory
from pipeline.compiler.problems import NotRoutine
from pipeline.compiler.sentence import Sentence, touching
from pipeline.link.mentions import NOUNS, Mention
from pipeline.query.flat import Query

STEM = 5  # Letters that «закрыли» and «закрытие» share at least.


def read_date_column(sentence: Sentence, query: Query, periods: list[Mention]) -> Query:
    """With no period or grain, a date is a column to show."""
    grained = sentence.has("grain", "every")
    mention = next(iter(sentence.free("time")), None)
    if not mention:
        if periods and _counts_directory(sentence):
            raise NotRoutine(*periods)
        return _implied(sentence, query) if periods or grained else query
    ref = sentence.ref(mention)
    time = None if ref == Ref(query.table, sentence.scope.card.time or "") else ref
    shown = sentence.has("when") or (not query.figures and "with" in mention.lead)
    counts = bool(query.figures) and ("by" in mention.lead or ("verb" in mention.traits and not time))
    if shown or not (periods or grained or counts):
        return query
    if periods and periods[-1].end < mention.start and "preposition" in mention.lead:
        raise NotRoutine(mention)  # "Cancelled on the booking date" sets one date against another.
    # Beside a period, «по дате выдачи» says which date it is of, unless that is so already.
    moves_period = bool(periods or query.periods) and query.time != time
    by_day = "by" in mention.lead and not grained and not moves_period
    sentence.claim(mention)
    return replace(query, time=time, grain="day" if by_day else query.grain)


def _counts_directory(sentence: Sentence) -> bool:
    """«Сколько курьеров было в мае» is not about those hired in May."""
    scope = sentence.scope
    date = scope.tables[scope.table].columns.get(scope.card.time or "")
    nouns, events = lemmas(" ".join(scope.card.names)), lemmas(" ".join(date.names) if date else "")
    said = lemmas(" ".join(mention.text for mention in sentence.figures))
    counted = (
        bool(date and said & nouns)
        and not said & events
        and all(is_count(f, scope.tables) for f in sentence.figures.values())
    )
    return counted and is_directory(scope.table, scope.tables) and not sentence.has("happen", "filter", "value")


def _implied(sentence: Sentence, query: Query) -> Query:
    """A status that has a date of its own: «закрыли в мае» means that date, and «закрытые заявки за май» may."""
    scope = sentence.scope
    own = Ref(query.table, scope.card.time or "")
    columns = scope.tables[query.table].columns
    dates = [Ref(query.table, name) for name, column in columns.items() if column.role == "time" and name != own.name]
    for condition in (condition for condition in query.conditions if not condition.negated):
        said = [mention for mention, ref in sentence.conditions.items() if ref == condition.ref]
        for mention, date in ((mention, date) for mention in said for date in dates):
            if not _is_dated_by(sentence, mention, date):
                continue
            described = (noun := sentence.after(mention)) and noun.kind in (*NOUNS, "metric") and touching(noun)
            choices = {sentence.title(ref): ref for ref in ([own, date] if described and own.name else [date])}
            if sentence.choose(mention.text, choices) == own:
                return query
            # What was shipped in May may have been delivered since.
            kept = tuple(other for other in query.conditions if other != condition or len(condition.values) > 1)
            return replace(query, time=date, conditions=kept)
    return query


def _is_dated_by(sentence: Sentence, mention: Mention, date: Ref) -> bool:
    if mention.kind == "filter":
        ref = sentence.conditions[mention]
        test = card_sql(sentence.scope.tables[ref.table].card.filters[ref.name].sql)
        if isinstance(test, exp.Is) and test.args.get("negate") and test.this.name == date.name:
            return True
    if mention.kind in NOUNS or not ("verb" in mention.traits or mention.text.endswith("ed")):
        return False
    titled = lemmas(" ".join(sentence.scope.column(date).names))
    return any(word[:STEM] == other[:STEM] for word in lemmas(mention.text) for other in titled)

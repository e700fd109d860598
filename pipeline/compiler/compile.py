"""A message becomes a Query: the likeliest reading that one of the tables can account for in full."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from pipeline.compiler.carry import carried, clauses, follows_up, is_marked, may_follow_up
from pipeline.compiler.paraphrase import paraphrased
from pipeline.compiler.problems import Ambiguous, NotRoutine, NotUnderstood, Unanswerable, Unknown, choose
from pipeline.compiler.rules import apply_rules
from pipeline.compiler.sense import check_sense
from pipeline.compiler.sentence import Sentence
from pipeline.compiler.wording import summary
from pipeline.context import Context
from pipeline.link.mentions import Reading
from pipeline.link.readings import readings
from pipeline.link.scope import scope_of
from pipeline.plan import Form
from pipeline.query.flat import Query

READING = "?"  # What a clarification is about when it offers whole questions.
Problem = NotUnderstood | Ambiguous | Unanswerable


@dataclass(frozen=True)
class Compiled:
    query: Query
    form: Form | None
    base: Query | None  # The query that the message changed.
    reading: Reading


def compile_message(
    text: str, context: Context, base: Query | None = None, picks: Mapping[str, str] | None = None
) -> Compiled:
    return compile_readings(readings(text, context, [base.table] if base else ()), context, base, picks or {})


def compile_readings(
    ranked: Iterator[tuple[int, Reading]], context: Context, base: Query | None, picks: Mapping[str, str]
) -> Compiled:
    found: dict[Query, Compiled] = {}
    problems: list[Problem] = []
    settled: int | None = None  # The cost of the first reading that made sense.
    for cost, reading in ranked:
        if settled is not None and cost > settled:
            break
        try:
            compiled = _compile(paraphrased(reading, context.knowledge, base), context, base, picks)
            found.setdefault(compiled.query, compiled)
            settled = cost
        except Unknown as problem:
            problems = problems or [problem]
            break
        except (NotRoutine, Ambiguous, Unanswerable) as problem:
            problems = [problem] if settled is None else problems
            settled = cost
        except NotUnderstood as problem:
            problems.append(problem)
    if not found:
        raise problems[0]
    return choose(READING, {summary(query, context): compiled for query, compiled in found.items()}, picks)


def _compile(reading: Reading, context: Context, base: Query | None, picks: Mapping[str, str]) -> Compiled:
    first, *corrections = clauses(reading)
    fresh: Query | NotUnderstood
    try:
        fresh = _read(first, context, None, picks)
    except NotUnderstood as problem:
        fresh = problem
    except Ambiguous:
        if not (base and follows_up(first, None, context)):
            raise
        fresh = NotUnderstood()
    if base and follows_up(first, fresh if isinstance(fresh, Query) else None, context):
        try:
            query = _read(first, context, base, picks)
        except NotUnderstood:
            if is_marked(first) or not isinstance(fresh, Query) or not _is_complete(fresh, context):
                raise
            query, base = fresh, None
    elif isinstance(fresh, Query):
        query = _either(fresh, first, context, base, picks) if base and may_follow_up(first, fresh, base) else fresh
        base = None if query is fresh else base
    else:
        raise fresh
    for correction in corrections:
        base, query = query, _read(correction, context, query, picks)
    if query == base and all(mention.kind in ("further", "same", "which", "only", "add") for mention in reading):
        raise NotUnderstood  # It asks for something, and the last answer again is not that.
    forms = [mention.detail for mention in reading if mention.kind == "form"]
    return Compiled(query, cast(Form, max(forms, key=lambda form: form != "chart")) if forms else None, base, reading)


def _either(fresh: Query, reading: Reading, context: Context, base: Query, picks: Mapping[str, str]) -> Query:
    try:
        followed = _read(reading, context, base, picks)
    except NotUnderstood:
        return fresh
    return choose(READING, {summary(query, context): query for query in (followed, fresh)}, picks)


def _is_complete(query: Query, context: Context) -> bool:
    undated = context.knowledge.tables[query.table].card.period != "required"
    return bool(query.periods) or (undated and bool(query.figures))


def _read(reading: Reading, context: Context, base: Query | None, picks: Mapping[str, str]) -> Query:
    """The query over the table that fits best. Tables that fit equally well are offered to the user."""
    problems: list[Problem] = []
    for tier in _tiers(reading, context, base):
        fitting: dict[str, Query | Problem] = {}
        for table in tier:
            sentence = Sentence(reading, scope_of(context.knowledge, table), context, picks, follows=bool(base))
            try:
                query = apply_rules(sentence, carried(base, sentence) if base else Query(table))
                check_sense(query, context.knowledge)
                fitting[sentence.scope.card.title] = sentence.doubts[0] if sentence.doubts else query
            except NotRoutine:
                raise
            except NotUnderstood as problem:
                problems.append(problem)
            except Unanswerable as problem:
                fitting[sentence.scope.card.title] = problem
        if fitting:
            chosen = choose(" / ".join(fitting), fitting, picks)
            if not isinstance(chosen, Query):
                raise chosen
            return chosen
    raise problems[0] if problems else NotUnderstood()


def _tiers(reading: Reading, context: Context, base: Query | None) -> Sequence[Sequence[str]]:
    """The tables to try, likeliest first."""
    tables = context.knowledge.tables
    metrics = [mention for mention in reading if mention.kind == "metric"]
    metrics = [mention for mention in metrics if not mention.detail] or [
        m for m in metrics if not (base and "preposition" in m.lead)
    ]
    if base and (not metrics or any(mention.kind in ("add", "remove") for mention in reading)):
        measures = [name.ref.table for mention in reading if mention.kind == "measure" for name in mention.names]
        return [[base.table], [table for table in dict.fromkeys(measures) if table != base.table]]
    if metrics:
        # Orders and their lines may both have a «Выручка». Where either fits, it is the orders' own.
        titles = {name.ref.table: tables[name.ref.table].card.metrics[name.ref.name].title for name in metrics[0].names}
        ranks = {
            table: (
                table != (base and base.table),
                sum(titles.get(other) == title for other in scope_of(context.knowledge, table).paths),
            )
            for table, title in titles.items()
        }
        return [[table for table in ranks if ranks[table] == rank] for rank in sorted(set(ranks.values()))]
    named = [
        {name.ref.table for name in m.names} | {hit.column.table for hit in m.hits}
        for m in reading
        if m.names or m.hits
    ]
    within = [
        table
        for table in tables
        if named and all(not owners.isdisjoint(scope_of(context.knowledge, table).paths) for owners in named)
    ]
    kinds = {mention.kind for mention in reading}
    if not named and "unit" in kinds:
        within = list(tables)
    measured = {name.ref.table for mention in reading if mention.kind == "measure" for name in mention.names}
    about_events = (
        "time" not in kinds
        and not measured
        and bool(kinds & {"period", "top", "highest", "lowest", "best", "worst", "share"})
    )

    def unlikeliness(table: str) -> tuple[int, ...]:
        """With no metric named, events come from the table with the most metrics, and things from their directory."""
        card = tables[table].card
        if about_events:
            return (card.period == "optional", -len(card.metrics))
        return (
            bool(measured) and table not in measured,
            card.period != "optional",
            -sum(table in owners for owners in named),
            0 if measured else -len(card.metrics),
        )

    return [
        [table for table in within if unlikeliness(table) == rank] for rank in sorted(set(map(unlikeliness, within)))
    ]

"""Mentions become a Query. No word is skipped, and two ways to read a message are a question to the user.

grammar.txt says which phrases there are, and chart_parser.py finds them. The parts of a parse fill a `Clause`, roles.py
settles what each is for, and compose.py turns the clause into changes to the empty query or to the last one.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from pipeline.link.mentions import Kind, Mention, Reading
from pipeline.link.readings import readings
from pipeline.parse import conditions, limits, phrases
from pipeline.parse.chart_parser import Budget, OutOfBudget, ParseChart
from pipeline.parse.clause import Clause
from pipeline.parse.compose import compose
from pipeline.parse.problems import READING, Ambiguous, NotUnderstood, Unanswerable, choose, require
from pipeline.parse.setting import Setting, say
from pipeline.parse.topic import clauses, follows_up, is_marked, tables_for
from pipeline.query import Query, Unfit
from pipeline.query.wording import Words
from pipeline.turn.context import Context

ASKING = (Kind.FURTHER, Kind.WHICH, Kind.WHO, Kind.ONLY, Kind.ADD, Kind.TOTAL, Kind.THESE, Kind.HOW_MUCH)
COMPOSING = 6  # The steps of the budget that putting a parse together takes, for each mention.


@dataclass(frozen=True)
class Parsed:
    query: Query
    base: Query | None  # The query that the message changed.
    reading: Reading
    is_sure: bool = True  # Every word is in its first sense.


class _Attempt(NamedTuple):
    query: Query
    base: Query | None
    doubts: tuple[Ambiguous, ...]


def parse_text(text: str, context: Context, base: Query | None = None) -> Parsed:
    tables = [base.frame(context.knowledge).home] if base else []
    return parse(readings(text, context, tables), context, base, {})


def parse(
    ranked: Iterable[tuple[int, Reading]], context: Context, base: Query | None, picks: Mapping[str, str]
) -> Parsed:
    """Takes the likeliest readings that make sense. Raises NotUnderstood, Ambiguous or Unanswerable."""
    parser, problems = _Parser(context, picks, Budget()), list[NotUnderstood]()
    found: dict[Query, tuple[_Attempt, Reading]] = {}
    least = settled = None
    for cost, reading in ranked:
        least = cost if least is None else least
        if settled is not None and cost > settled:
            break
        if cost == least:
            _require_known(reading, context)
        try:
            for attempt in parser.message(reading, base):
                found.setdefault(attempt.query, (attempt, reading))
                settled = cost
        except NotUnderstood as problem:
            problems.append(problem)
        except OutOfBudget:
            raise NotUnderstood from None
    if not found:
        raise next((it for it in problems if it.unfit), problems[0])
    words = Words(context.knowledge, context.language)
    attempt, reading = choose(READING, {words.summary(query): it for query, it in found.items()}, picks)
    if attempt.doubts:
        raise attempt.doubts[0]
    return Parsed(attempt.query, attempt.base, reading, settled == least and all(map(_is_exact, reading)))


def _require_known(reading: Reading, context: Context) -> None:
    unknown = [word for word in reading if word.kind in (Kind.UNKNOWN, Kind.UNSUPPORTED)]
    if unknown or not reading:
        raise NotUnderstood(*unknown)
    if impossible := [word for word in reading if word.kind == Kind.IMPOSSIBLE]:
        raise Unanswerable(say("impossible_date", context.language, date=impossible[0].text))


def _is_exact(word: Mention) -> bool:
    return "loose" not in word.traits and (not word.hits or any(hit.fit == "whole" for hit in word.hits))


@dataclass(frozen=True)
class _Parser:
    context: Context
    picks: Mapping[str, str]
    budget: Budget

    def message(self, reading: Reading, base: Query | None) -> list[_Attempt]:
        first, *corrections = clauses(reading)
        attempts = self._opening(first, base)
        for correction in corrections:
            earlier = attempts[0]
            attempts = [it._replace(base=earlier.base) for it in self._clause(correction, earlier.query)]
        return attempts

    def _opening(self, reading: Reading, base: Query | None) -> list[_Attempt]:
        if not base or not follows_up(reading, self.context.knowledge):
            return self._clause(reading, None)
        try:
            attempts = self._clause(reading, base)
        except NotUnderstood:
            if is_marked(reading) or not any(word.names for word in reading):
                raise
            return self._clause(reading, None)
        # It asks for something, and the last answer again is not that.
        require(attempts[0].query != base or not all(word.kind in ASKING for word in reading))
        return attempts

    def _clause(self, reading: Reading, base: Query | None) -> list[_Attempt]:
        problems: list[NotUnderstood] = []
        for tier in tables_for(reading, self.context.knowledge, base):
            attempts: list[_Attempt] = []
            for table in tier:
                try:
                    attempts += self._attempts(
                        reading, Setting(self.context, self.context.knowledge.scope(table), base, self.picks)
                    )
                except NotUnderstood as problem:
                    problems.append(problem)
            if attempts:
                return attempts
        raise problems[0] if problems else NotUnderstood()

    def _attempts(self, reading: Reading, setting: Setting) -> Iterator[_Attempt]:
        """The cheapest parses that make a query."""
        settled, problems = None, []
        for cost, parts in ParseChart(reading, partial(_act, setting), self.budget).covers():
            if settled is not None and cost > settled:
                return
            self.budget.spend(COMPOSING * len(reading))
            clause = sum((part.value for part in parts), Clause(words=reading))
            try:
                query, doubts = setting.collecting_doubts(partial(compose, clause))
            except NotUnderstood as problem:
                problems.append(problem)
            except Unfit as unfit:
                problems.append(NotUnderstood(unfit=unfit))
            else:
                settled = cost
                yield _Attempt(query, setting.base, (*(it for part in parts for it in part.doubts), *doubts))
        if settled is None:
            raise problems[0]


def _act(setting: Setting, name: str, slots: Mapping[str, Any]) -> tuple[Any, tuple[Ambiguous, ...]]:
    action = getattr(phrases, name, None) or getattr(limits, name, None) or getattr(conditions, name)
    return setting.collecting_doubts(partial(action, **slots))

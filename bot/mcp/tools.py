"""What an assistant can do. Each tool sends one reply, as a command in the chat does."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from bot.conversation import questions
from bot.conversation.exchange import Exchange
from bot.state.sessions import Sent
from knowledge.cards import Metric, Named, Strict
from knowledge.morphology import tokens
from knowledge.tables import Ref, Table
from pipeline.query.wording import Words
from pipeline.spec import BadSpec, Spec, guide, resolve
from pipeline.spec.names import ROWS
from pipeline.turn.dialog import Topic
from pipeline.turn.reply import Reply
from warehouse.protocol import Result, Row

MOST_VALUES = 20
DETAILED_TABLES = 20  # With more, a table's columns are listed only when it is named.


class Listing(Strict):
    table: str | None = Field(None, description="List only this table.")


class Search(Strict):
    text: str = Field(description="A name as people say it, in any inflection and with any typo.")
    column: str | None = Field(None, description="Search only this column, written as table.name.")


class Question(Strict):
    question: str = Field(min_length=1, description="In Russian or English.")


async def list_names(exchange: Exchange, listing: Listing) -> None:
    tables = (await exchange.context()).knowledge.tables
    if listing.table and listing.table not in tables:
        exchange.send(Reply("decline", f"There is no such table. There are: {', '.join(tables)}."))
        return
    shown = [tables[listing.table]] if listing.table else list(tables.values())
    is_whole = len(shown) <= DETAILED_TABLES
    rows = [row for table in shown for row in _names_in(table) if is_whole or row[1] in ("table", "metric")]
    text = f"Today is {exchange.today}." + ("" if is_whole else " Name a table to see its columns and filters.")
    exchange.send(Reply("answer", text, result=Result(("name", "kind", "title", "unit", "meaning", "synonyms"), rows)))


async def find_value(exchange: Exchange, search: Search) -> None:
    exchange.check_length(search.text)
    knowledge, words = (await exchange.context()).knowledge, tokens(search.text)
    column = Ref.parse(search.column) if search.column else None
    if column and not knowledge.values.of(column):
        exchange.send(Reply("decline", "That is not a dimension with values. list_names gives the dimensions."))
        return
    found = knowledge.values.find(words, knowledge.tables).get((0, len(words)), [])
    hits = [hit for hit in found if column in (None, hit.column)]
    hits.sort(key=lambda hit: (hit.fit != "whole", hit.unlikeness))
    text = "These values match." if hits else "No value matches. These are spelled most like it."
    hits = hits or knowledge.values.nearest(search.text, column, limit=5)
    rows: list[Row] = list(dict.fromkeys((".".join(hit.column), hit.value) for hit in hits))
    exchange.send(
        Reply("answer", text, result=Result(("column", "value"), rows[:MOST_VALUES], cut=len(rows) > MOST_VALUES))
    )


async def ask(exchange: Exchange, asked: Question) -> None:
    exchange.check_length(asked.question)
    exchange.adopt_language()
    await questions.ask(exchange, exchange.incoming.texts)


async def run_query(exchange: Exchange, spec: Spec) -> None:
    context, topics = await exchange.context(), exchange.session.dialog.topics
    try:
        query = resolve(spec, context, topics[-1].query if topics else None)
    except BadSpec as problem:
        exchange.asked = spec.model_dump_json(exclude_defaults=True)
        exchange.send(Reply("decline", str(problem)))
        return
    question = Words(context.knowledge, context.language).summary(query)
    await questions.ask(exchange, (), Sent(question=question, topic=Topic(question, query, planner="model")))


@dataclass(frozen=True)
class Tool:
    run: Callable[[Exchange, Any], Awaitable[None]]
    arguments: type[Strict | Spec]
    description: str


def tools() -> dict[str, Tool]:
    return {
        "list_names": Tool(
            list_names, Listing, "Lists what can be asked: the tables with their metrics, columns and filters."
        ),
        "find_value": Tool(find_value, Search, "Finds how a city, a product or another value is stored, and where."),
        "ask": Tool(
            ask,
            Question,
            "Answers a business question in words, by the company's own definitions. An incomplete question follows up "
            'the last one. If the reply\'s kind is "clarify", ask again with one of its options as the question.',
        ),
        "run_query": Tool(run_query, Spec, f"Runs a typed query over the names from list_names.\n\n{guide()}"),
    }


def _names_in(table: Table) -> Iterator[Row]:
    card = table.card

    def row(name: str, kind: str, thing: Named, unit: str = "") -> Row:
        formula = (thing.sql or thing.formula) if isinstance(thing, Metric) else None
        meaning = " ".join(filter(None, [thing.description, formula and f"= {formula}"]))
        return f"{card.table}.{name}", kind, thing.title, unit, meaning, ", ".join(thing.names[1:])

    joins = [f"Has the columns of {join.table} too." for join in card.joins]
    yield card.table, "table", card.title, "", " ".join([card.description, *card.hints, *joins]).strip(), ""
    yield from (row(name, "metric", metric, metric.unit) for name, metric in card.metrics.items())
    yield f"{card.table}.{ROWS}", "metric", "Number of rows", "", "", ""
    yield from (row(name, column.role, column, column.unit) for name, column in table.columns.items())
    yield from (row(name, "filter", condition) for name, condition in card.filters.items())

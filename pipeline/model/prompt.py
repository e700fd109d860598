"""The messages that the model is sent. What changes least comes first, so that servers can cache it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from heapq import nsmallest
from importlib.resources import files
from string import Template

from sqlglot import Tokenizer, exp

from knowledge.cards import Named, Scalar
from knowledge.knowledge import Knowledge
from knowledge.tables import Ref, card_sql
from knowledge.values import Hit
from pipeline.context import Context
from pipeline.dialog import Topic
from pipeline.link.mentions import Mention
from pipeline.model.client import Message
from pipeline.model.formulas import for_engine, metric_tree
from pipeline.model.selection import Selection

LANGUAGES = {"ru": "Russian", "en": "English"}
LISTED_TABLES = 40
LISTED_COLUMNS = 25  # Up to so many columns that were not selected are still listed by name.
LISTED_VALUES = 8  # A column with no more values than this shows them all.
SAMPLES = 2
LINKED_VALUES = 6
LONGEST_VALUE = 120


def understand_messages(text: str, topics: Sequence[Topic], context: Context) -> list[Message]:
    titles = [table.card.title for table in context.knowledge.tables.values()]
    system = _template("understand").substitute(tables=_listed(titles, LISTED_TABLES))
    earlier = [f"Earlier question {number}: {_quoted(topic.question)}" for number, topic in enumerate(topics, 1)]
    return [("system", system), ("user", "\n".join([*earlier, f"Message: {_quoted(text)}"]))]


def write_messages(question: str, mentions: Sequence[Mention], selection: Selection, context: Context) -> list[Message]:
    knowledge = context.knowledge
    lines = [line for key in selection.tables for line in _table(key, selection, context)]
    if selection.others:
        others = [f"{key} ({knowledge.tables[key].card.title})" for key in selection.others]
        lines.append(f"\nOther tables: {_listed(others, LISTED_TABLES)}")
    for example in selection.examples:
        asked = f" (asked on {example.asked_on})" if example.asked_on else ""
        lines += [f"\nExample{asked}: {_quoted(example.question)}", _engine_sql(example.sql, knowledge)]
    lines.append(f"\nToday: {context.today:%Y-%m-%d, %A}. User's language: {LANGUAGES[context.language]}.")
    if linked := [line for mention in mentions if (line := _linked(mention, selection, context))]:
        lines += ["Linked:", *dict.fromkeys(linked)]
    lines.append(f"Question: {_quoted(question)}")
    return [("system", _template("write").substitute(dialect=knowledge.dialect)), ("user", "\n".join(lines).strip())]


def _table(key: str, selection: Selection, context: Context) -> Iterator[str]:
    knowledge = context.knowledge
    table = knowledge.tables[key]
    card = table.card
    period = {"required": ", period required", "snapshot": ", snapshot", "optional": ""}[card.period]
    yield f"\nTable {_sql(table.node.copy(), knowledge.dialect)}{_beside(table.node.name, card)}"
    facts = [f"Date: {card.time}{period}."] if card.time else []
    facts += [f"Key: {', '.join(card.key)}."] if card.key else []
    for join in card.joins:
        pairs = " AND ".join(f"{ours} = {join.table}.{theirs}" for ours, theirs in join.pairs.items())
        # Or the model would limit the lookup by its own date too, and lose rows.
        undated = join.table in selection.tables and knowledge.tables[join.table].card.period == "required"
        facts.append(f"Many-to-one: {pairs}{f' (joined so, {join.table} needs no period)' if undated else ''}.")
    yield from filter(None, [" ".join(facts)])
    rest = []
    for name, column in table.columns.items():
        spelled = _column_sql(name, knowledge.dialect)
        if Ref(key, name) not in selection.columns:
            rest.append(spelled)
            continue
        about = _beside(name, column)
        sampled = context.switches.values and Ref(key, name) in selection.sampled
        yield f"- {spelled} {table.kinds[name]}{about}{_values(Ref(key, name), knowledge) if sampled else ''}"
    if rest:
        yield f"Also: {', '.join(rest)}" if len(rest) <= LISTED_COLUMNS else f"{len(rest)} other columns"
    for name, metric in card.metrics.items():
        if Ref(key, name) in selection.metrics:
            tree = metric_tree(Ref(key, name), knowledge.tables)
            formula = _engine_sql(tree.sql("postgres"), knowledge) if tree else _across(Ref(key, name), knowledge)
            yield f"Metric {_about(metric)}{f' [{metric.unit}]' if metric.unit else ''} = {formula}"
    for name, condition in card.filters.items():
        if Ref(key, name) in selection.filters:
            yield f"Filter {_about(condition)} = {_engine_sql(condition.sql, knowledge)}"
    yield from (f"Hint: {hint}" for hint in card.hints)


def _across(ref: Ref, knowledge: Knowledge) -> str:
    """A formula over the metrics of several tables, which are shown by their titles."""
    tree = exp.paren(card_sql(knowledge.tables[ref.table].card.metrics[ref.name].formula or ""))
    for part in list(tree.find_all(exp.Column)):
        key = part.table or ref.table
        part.replace(exp.var(f"[{key}: {knowledge.tables[key].card.metrics[part.name].title}]"))
    return tree.unnest().sql("postgres")


def _about(thing: Named) -> str:
    return ". ".join(filter(None, (thing.title, " ".join(thing.description.split()))))


def _beside(name: str, thing: Named) -> str:
    """Nothing where a drafted title only repeats the name."""
    return "" if _about(thing).lower() == name.lower().replace("_", " ") else f": {_about(thing)}"


def _values(ref: Ref, knowledge: Knowledge) -> str:
    counts = knowledge.values.of(ref)
    aliases = knowledge.tables[ref.table].columns[ref.name].aliases
    few = len(counts) <= LISTED_VALUES
    common = nsmallest(LISTED_VALUES if few else SAMPLES, counts, key=lambda value: (-counts[value], str(value)))
    shown = [_literal(v) + (f" ({aliases[v][0]})" if aliases.get(v) and len(str(v)) < 4 else "") for v in common]
    return f" [{', '.join(shown)}{'' if few else ', …'}]" if shown else ""


def _linked(mention: Mention, selection: Selection, context: Context) -> str | None:
    tables = context.knowledge.tables
    meaning = ""
    if period := mention.period:
        first, last = ("…" if day in (date.min, date.max) else day for day in (period.first, period.last))
        meaning = str(first) if first == last else f"{first} to {last} inclusive"
    elif mention.hits and mention.kind == "value" and context.switches.values:
        hits = [hit for hit in mention.hits if hit.column.table in selection.tables] or list(mention.hits)
        meaning = _hits(hits)
        columns = {hit.column.name for hit in hits if hit.fit == "whole"}
        preferred = [name for key in selection.tables for name in tables[key].card.prefer if name in columns]
        if preferred and len(columns) > 1:
            meaning += f"; {preferred[0]} unless the question names the column"
    elif mention.kind == "unknown" and len(mention.text) > 3 and context.switches.values:
        hits = context.knowledge.values.nearest(mention.text, cutoff=80)
        meaning = f"spelt like {_hits(hits)}" if hits else ""
    elif mention.names and mention.kind != "table":
        meanings = []
        for kind, ref in (name for name in mention.names if name.ref.table in selection.tables):
            card = tables[ref.table].card
            formulas: dict[str, Mapping[str, Named]] = {"metric": card.metrics, "filter": card.filters}
            thing = formulas.get(kind, tables[ref.table].columns).get(ref.name)
            if thing and thing.title.lower() != mention.text.lower():
                meanings.append(f"{kind} {thing.title}" if kind in ("metric", "filter") else ref.name)
        meaning = " or ".join(sorted(set(meanings)))
    return f"{_quoted(mention.text)}: {meaning}" if meaning else None


def _hits(hits: Sequence[Hit]) -> str:
    ranked = sorted(hits, key=lambda hit: (hit.fit != "whole", hit.unlikeness, hit.column.name, str(hit.value)))
    best = [hit for hit in ranked if (hit.fit == "whole") == (ranked[0].fit == "whole")]
    found = list(dict.fromkeys(f"{hit.column.name} = {_literal(hit.value)}" for hit in best))
    return ("" if ranked[0].fit == "whole" else "part of ") + _listed(found, LINKED_VALUES, " or ")


def _listed(items: Sequence[str], limit: int, separator: str = ", ") -> str:
    return separator.join([*items[:limit], *([f"{len(items) - limit} more"] if len(items) > limit else [])])


def _literal(value: Scalar) -> str:
    """On one line, so that a stored text cannot pose as a part of the prompt."""
    if isinstance(value, str):
        value = re.sub(r"[^\S ]", lambda space: json.dumps(space[0])[1:-1], value)
        value = value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}…"
    return exp.convert(value).sql()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _engine_sql(text: str, knowledge: Knowledge) -> str:
    return _sql(for_engine(card_sql(text), knowledge), knowledge.dialect)


@cache
def _column_sql(name: str, dialect: str) -> str:
    return _sql(exp.column(name, quoted=True), dialect)


def _sql(tree: exp.Expr, dialect: str) -> str:
    for name in tree.find_all(exp.Identifier):
        if name.quoted and re.fullmatch("[a-z][a-z0-9_]*", name.name) and not _is_keyword(name.name):
            name.set("quoted", False)
    return tree.sql(dialect, copy=False)


def _is_keyword(name: str) -> bool:
    return name.upper() in Tokenizer.KEYWORDS or name in ("user", "group", "order", "check", "to")


@cache
def _template(name: str) -> Template:
    return Template((files("pipeline.model") / "prompts" / f"{name}.md").read_text("utf-8").strip())

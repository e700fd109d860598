"""The messages that the model is sent. What changes least comes first, so that servers can cache it."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from heapq import nsmallest
from importlib.resources import files
from string import Template

from sqlglot import Tokenizer, exp

from knowledge.cards import Example, Named, Scalar
from knowledge.knowledge import Knowledge
from knowledge.period import GRAINS
from knowledge.tables import Ref, card_sql
from knowledge.values import Hit
from pipeline.link.mentions import Mention
from pipeline.model.client import Message
from pipeline.model.samples import plain_examples
from pipeline.model.selection import Selection
from pipeline.model.shapes import Answer, Raw, Typed
from pipeline.planners.examples.refilling import query_of
from pipeline.query import Query
from pipeline.query.wording import Words
from pipeline.rawsql.formulas import for_engine, metric_tree
from pipeline.spec import BadSpec, guide, name_lists, spec_of
from pipeline.spec.words import period_text
from pipeline.turn.context import Context
from pipeline.turn.dialog import Topic

LANGUAGES = {"ru": "Russian", "en": "English"}
LISTED_TABLES = 40
TABLES_WITH_METRICS = 6  # Of those that are not shown. A metric's name is all that a query needs of its table.
LISTED_NAMES = 200  # Of the columns, metrics or filters of one table that were not selected.
LISTED_METRICS = 15
LISTED_VALUES = 8  # A column with no more values than this shows them all.
SAMPLES = 2
LINKED_VALUES = 6
LONGEST_VALUE = 120


def prompt(
    text: str, mentions: Sequence[Mention], topics: Sequence[Topic], selection: Selection, context: Context
) -> list[Message]:
    """`topics` are the dialog's questions, ending with the one that the message may follow up."""
    knowledge = context.knowledge
    rules = Template((files("pipeline.model") / "prompt.md").read_text("utf-8").strip())
    messages: list[Message] = [("system", rules.substitute(guide=guide(), dialect=knowledge.dialect))]
    lines = [line for key in selection.tables for line in _table(key, selection, context)]
    lines += _other_tables(selection.others, knowledge)
    # Far from the message, or a small model copies this date in place of the period.
    lines.append(f"\nToday: {context.today:%Y-%m-%d, %A}. User's language: {LANGUAGES[context.language]}.\n")
    for asked, reply in _exchanges(selection, context):
        messages += [
            ("user", "\n".join([*lines, *asked]).strip()),
            ("assistant", Answer(reply=reply).model_dump_json()),
        ]
        lines = []
    lines += _dialog(topics, context)
    lines += _message(text, [line for mention in mentions if (line := _linked(mention, selection, context))])
    return [*messages, ("user", "\n".join(lines).strip())]


def _exchanges(selection: Selection, context: Context) -> Iterator[tuple[list[str], Typed | Raw]]:
    """The plain examples, and then the approved ones, with the nearest last."""
    for links, reply in plain_examples(selection, context):
        yield _message(" ".join(links), [f"{_quoted(said)}: {it}" for said, it in links.items() if it]), reply
    for example in reversed(selection.examples):
        heading = f"Approved example, asked on {example.asked_on}." if example.asked_on else "Approved example."
        yield [heading, *_message(example.question, [])], _reply_of(example, context)


def _reply_of(example: Example, context: Context) -> Typed | Raw:
    with suppress(BadSpec):
        if query := query_of(example, context):
            return Typed(action="query", **dict(spec_of(query)))
    return Raw(action="sql", sql=_engine_sql(example.sql, context.knowledge))


def _message(text: str, links: Sequence[str]) -> list[str]:
    return [*(["Linked:", *dict.fromkeys(links)] if links else []), f"Message: {_quoted(text)}"]


def usable_names(selection: Selection, knowledge: Knowledge) -> dict[str, list[str]]:
    """All the names that the prompt lists, for the reply's schema."""
    names = name_lists(knowledge, selection.tables)
    others = selection.others[:TABLES_WITH_METRICS]
    names["figure"] += [f"{key}.{name}" for key in others for name in _first_metrics(key, knowledge)]
    return names


def _first_metrics(key: str, knowledge: Knowledge) -> dict[str, Named]:
    return dict(list(knowledge.tables[key].card.metrics.items())[:LISTED_METRICS])


def _other_tables(others: Sequence[str], knowledge: Knowledge) -> Iterator[str]:
    if others:
        yield "\nOther tables, whose metrics take the keys above where they have them:"
    for key in sorted(others[:TABLES_WITH_METRICS]):
        metrics = ", ".join(f"{name} ({it.title})" for name, it in _first_metrics(key, knowledge).items())
        yield f"{key} ({knowledge.tables[key].card.title}){': ' * bool(metrics)}{metrics}"
    if rest := others[TABLES_WITH_METRICS:]:
        yield _listed([f"{key} ({knowledge.tables[key].card.title})" for key in rest], LISTED_TABLES)


def _dialog(topics: Sequence[Topic], context: Context) -> Iterator[str]:
    yield from (f"Earlier question: {_quoted(topic.question)}" for topic in topics[:-1] if topic.question)
    for last in (topic for topic in topics[-1:] if topic.question):
        yield f"Last question: {_quoted(last.question)}"
        if last.query:
            summary = Words(context.knowledge, context.language).summary(last.query)
            yield f"Its query: {_slots(last.query) or _quoted(summary)}"
        elif last.sql:
            yield f"Its SQL: {_quoted(last.sql)}"


def _slots(query: Query) -> str | None:
    with suppress(BadSpec):
        return spec_of(query).model_dump_json(exclude_defaults=True)
    return None


def _table(key: str, selection: Selection, context: Context) -> Iterator[str]:
    knowledge = context.knowledge
    table = knowledge.tables[key]
    card = table.card
    period = {"required": ", period required", "snapshot": ", snapshot", "optional": ""}[card.period]
    spelled = _sql(table.node.copy(), knowledge.dialect)
    yield f"\nTable {key}{f' (in SQL, {spelled})' if spelled != key else ''}{_beside(table.node.name, card)}"
    facts = [f"Date: {card.time}{period}."] if card.time else []
    facts += [f"Dated by {card.dated_by}."] if card.dated_by else []
    facts += ["It keeps versions: a query reads only those in force."] if card.versions else []
    facts += [f"Key: {', '.join(card.key)}."] if card.key else []
    for join in card.joins:
        pairs = " AND ".join(f"{ours} = {join.table}.{theirs}" for ours, theirs in join.pairs.items())
        # Or the model would limit the lookup by its own date too, and lose rows.
        undated = join.table in selection.tables and knowledge.tables[join.table].card.period == "required"
        facts.append(f"Many-to-one: {pairs}{f' (joined so, {join.table} needs no period)' if undated else ''}.")
    yield from filter(None, [" ".join(facts)])
    if table.copy_of in selection.tables:
        yield f"It is {table.copy_of} in this role, with the same columns and filters."
        return
    yield from _formulas(key, selection, knowledge)
    rest = []
    for name, column in table.columns.items():
        spelled = _sql(exp.column(name, quoted=True), knowledge.dialect) if not _is_plain(name) else name
        if Ref(key, name) not in selection.columns:
            rest.append(spelled)
            continue
        about = _beside(name, column)
        sampled = context.switches.values and Ref(key, name) in selection.sampled
        yield f"- {spelled} {table.kinds[name]}{about}{_values(Ref(key, name), knowledge) if sampled else ''}"
    if rest:
        yield f"Also: {_listed(rest, LISTED_NAMES, ' ')}"
    yield from (f"Hint: {hint}" for hint in card.hints)


def _formulas(key: str, selection: Selection, knowledge: Knowledge) -> Iterator[str]:
    """Those that were not selected go by name and title alone."""
    card = knowledge.tables[key].card
    for name, metric in card.metrics.items():
        if Ref(key, name) in selection.metrics:
            tree = None if metric.sql else metric_tree(Ref(key, name), knowledge.tables)
            sql = tree.sql("postgres") if tree else metric.sql
            formula = _engine_sql(sql, knowledge) if sql else metric.formula
            yield f"Metric {key}.{name}{_beside(name, metric)}{f' [{metric.unit}]' if metric.unit else ''} = {formula}"
    for name, condition in card.filters.items():
        if Ref(key, name) in selection.filters:
            yield f"Filter {key}.{name}{_beside(name, condition)} = {_engine_sql(condition.sql, knowledge)}"
    sections: list[tuple[str, Mapping[str, Named], frozenset[Ref]]] = [
        ("metrics", card.metrics, selection.metrics),
        ("filters", card.filters, selection.filters),
    ]
    for section, entries, selected in sections:
        if rest := [f"{name} ({it.title})" for name, it in entries.items() if Ref(key, name) not in selected]:
            yield f"Other {section}: {_listed(rest, LISTED_NAMES)}"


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
        meaning = period_text(period)
    elif mention.kind == "every" or (mention.kind == "grain" and "by" in mention.links_before):
        meaning = f"@{mention.detail}" if mention.detail in GRAINS else ""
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
        named = (it.ref for it in mention.names if it.ref.table in selection.tables and it.kind != "entity")
        meaning = _listed(sorted(set(_short_names(named).values())), LINKED_VALUES, " or ")
    return f"{_quoted(mention.text)}: {meaning}" if meaning else None


def _hits(hits: Sequence[Hit]) -> str:
    ranked = sorted(hits, key=lambda hit: (hit.fit != "whole", hit.unlikeness, hit.column.name, str(hit.value)))
    best = [hit for hit in ranked if (hit.fit == "whole") == (ranked[0].fit == "whole")]
    names = _short_names(hit.column for hit in best)
    found = list(dict.fromkeys(f"{names[hit.column]} = {_literal(hit.value)}" for hit in best))
    return ("" if ranked[0].fit == "whole" else "part of ") + _listed(found, LINKED_VALUES, " or ")


def _short_names(refs: Iterable[Ref]) -> dict[Ref, str]:
    """A name that several tables have is given once, without a table."""
    distinct = set(refs)
    uses = Counter(ref.name for ref in distinct)
    return {ref: ref.name if uses[ref.name] > 1 else ".".join(ref) for ref in distinct}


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
    written = knowledge.derived(_written_sql)
    if text not in written:
        written[text] = _sql(for_engine(card_sql(text), knowledge), knowledge.dialect)
    return written[text]


def _written_sql(knowledge: Knowledge) -> dict[str, str]:
    return {}


def _sql(tree: exp.Expr, dialect: str) -> str:
    for name in tree.find_all(exp.Identifier):
        if name.quoted and _is_plain(name.name):
            name.set("quoted", False)
    return tree.sql(dialect, copy=False)


def _is_plain(name: str) -> bool:
    is_keyword = name.upper() in Tokenizer.KEYWORDS or name in ("user", "group", "order", "check", "to")
    return bool(re.fullmatch("[a-z][a-z0-9_]*", name)) and not is_keyword

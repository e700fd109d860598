"""Chooses the part of the cards, and the examples, that a question needs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from sqlglot import exp

from knowledge.cards import Example
from knowledge.morphology import lemma, words
from knowledge.retrieval import Retriever
from knowledge.tables import Ref, Tables, reachable, shared_sql
from pipeline.link import link, link_stock
from pipeline.link.mentions import Mention
from pipeline.rawsql.formulas import metric_tree, with_parts
from pipeline.turn.context import Context

SMALL = 150  # Cards with no more columns than this, in all, are shown whole.
NARROW = 25  # A table with no more columns than this is not worth picking from.
RETRIEVED = 8  # Columns, metrics and filters found by similarity, besides those that the question names.
FEW_FORMULAS = 4
EXAMPLES = 2
UNKNOWN_WORDS = 12  # Each is searched for by itself too.
RELATED = 0.25  # The least similarity that says anything.
CLOSE = 0.5
MASKS = {"value": "X", "period": "T", "number": "N"}


@dataclass(frozen=True)
class Selection:
    tables: Sequence[str]
    columns: frozenset[Ref]
    metrics: frozenset[Ref]
    filters: frozenset[Ref]
    sampled: frozenset[Ref]  # Columns whose values are worth showing.
    others: Sequence[str]  # The tables left out, likeliest first.
    examples: Sequence[Example]


async def select(
    question: str,
    mentions: Sequence[Mention],
    context: Context,
    retriever: Retriever,
    following: Sequence[str] = (),
    wanted: str = "",
) -> Selection:
    """`following` are the last question's tables. With what the model `wanted`, tables are shown whole."""
    tables = context.knowledge.tables
    examples = await nearest_examples(question, mentions, context, retriever)
    if not context.switches.columns or sum(len(table.columns) for table in tables.values()) <= SMALL:
        return _whole(list(tables), tables, examples)

    queries = [masked(question, mentions), *filter(None, [wanted])]
    mentions = (*mentions, *link(wanted, context)) if wanted else mentions
    queries += [mention.text for mention in mentions if mention.kind == "unknown"][:UNKNOWN_WORDS]
    scores = await retriever.columns(context.knowledge, [query.lower() for query in dict.fromkeys(queries)])
    similar = [name for name, score in scores.items() if score >= RELATED]
    ranked = list(dict.fromkeys((*(name.ref.table for name in scores), *tables)))

    chosen = _cover(mentions, ranked, tables, following)
    by_hints = [found for hint in _hints(chosen or ranked[:2], question, tables) for found in link_stock(hint, context)]
    by_hints = [found for found in by_hints if found.kind == "metric"]
    chosen = _cover(by_hints, ranked, tables, chosen) or ranked[:2]
    for name in similar[:RETRIEVED]:
        near = [other for other in similar if scores[other] == scores[name]]
        if scores[name] >= CLOSE and not any(other.ref.table in _reach(chosen, tables) for other in near):
            chosen.append(name.ref.table)
    meant = [name.ref for mention in mentions for name in mention.names if name.kind == "metric"]
    parts = [part for ref in meant if ref.table in chosen for part in with_parts(ref, tables)]
    chosen += [part.table for part in parts]
    if wanted:
        asked = [key for key in tables if key.lower() in re.findall(r"[\w.]+", wanted.lower())]
        whole = _whole(_connected([*chosen, *asked, *_reach(chosen, tables)], tables), tables, examples)
        return replace(whole, others=[key for key in ranked if key not in whole.tables and not tables[key].copy_of])

    named = [name for mention in (*mentions, *by_hints) for name in mention.names]
    found = list(islice((name for name in similar if name.ref.table in _reach(chosen, tables)), RETRIEVED))
    held = [hit.column for mention in mentions for hit in mention.hits]
    # A wide lookup table is shown only for what the chosen tables lack.
    present = {name for key in chosen for name in tables[key].columns}
    lookups = [ref.table for ref in (*held, *(name.ref for name in (*named, *found))) if ref.name not in present]
    lookups += [join.table for key in chosen for join in tables[key].card.joins if _is_narrow(join.table, tables)]
    shown = _connected([*chosen, *(key for key in lookups if key in _reach(chosen, tables))], tables)

    def of_kind(*kinds: str) -> set[Ref]:
        return {name.ref for name in (*named, *found) if name.kind in kinds and name.ref.table in shown}

    metrics, filters = of_kind("metric") | {*parts}, of_kind("filter")
    for key in chosen:
        card = tables[key].card
        metrics.update(Ref(key, name) for name in list(card.metrics)[: 1 if len(card.metrics) > FEW_FORMULAS else None])
    topical = of_kind("dimension", "flag", "measure", "time", "id")
    topical.update(
        Ref(key, name)
        for key in shown
        for name in tables[key].columns
        if _is_narrow(key, tables) and (key in chosen or name not in present)
    )
    examples = [
        example for example in examples if _table_names(example) <= {tables[k].node.name.lower() for k in shown}
    ]
    columns = {*topical, *held, *_required(shown, metrics, filters, examples, tables)}
    others = [key for key in ranked if key not in shown and not tables[key].copy_of]
    return Selection(
        shown, frozenset(columns), frozenset(metrics), frozenset(filters), frozenset(topical), others, examples
    )


async def nearest_examples(
    question: str, mentions: Sequence[Mention], context: Context, retriever: Retriever
) -> list[Example]:
    if not context.switches.examples or not context.knowledge.examples:
        return []

    def mask(example: Example) -> str:
        return masked(example.question, link_stock(example.question, context))

    if context.switches.masking:
        scores = await retriever.examples(context.knowledge, masked(question, mentions), mask)
    else:
        scores = await retriever.examples(context.knowledge, question)
    return [example for example, score in scores.items() if score >= RELATED][:EXAMPLES]


def masked(text: str, mentions: Sequence[Mention]) -> str:
    """Without its values and periods, so that questions are compared by what they ask."""
    for mention in sorted(mentions, key=lambda mention: -mention.start):
        if mention.kind in MASKS:
            text = text[: mention.start] + MASKS[mention.kind] + text[mention.end :]
    return text


def _whole(shown: Sequence[str], tables: Tables, examples: Sequence[Example]) -> Selection:
    columns = frozenset(Ref(key, name) for key in shown for name in tables[key].columns)
    metrics = frozenset(Ref(key, name) for key in shown for name in tables[key].card.metrics)
    filters = frozenset(Ref(key, name) for key in shown for name in tables[key].card.filters)
    return Selection(shown, columns, metrics, filters, columns, (), examples)


def _cover(mentions: Sequence[Mention], ranked: Sequence[str], tables: Tables, start: Sequence[str]) -> list[str]:
    """Few tables that hold all that is mentioned. A metric or a table must be there itself, the rest a join away."""
    chosen = list(start)
    homes = [
        (mention.kind, {name.ref.table for name in mention.names} | {hit.column.table for hit in mention.hits})
        for mention in mentions
    ]
    for kind, keys in sorted(homes, key=lambda home: (home[0] not in ("metric", "table"), len(home[1]))):
        if keys and not keys.intersection(chosen if kind in ("metric", "table") else _reach(chosen, tables)):
            chosen.append(max((key for key in ranked if key in keys), key=lambda key: sum(key in h for _, h in homes)))
    return chosen


def _is_narrow(key: str, tables: Tables) -> bool:
    return len(tables[key].columns) <= NARROW


def _reach(chosen: Iterable[str], tables: Tables) -> list[str]:
    return [found for key in chosen for found in reachable(tables, key)]


def _connected(keys: Sequence[str], tables: Tables) -> list[str]:
    """With the tables that lie between them, in the cards' order."""
    shown = set(keys)
    for pair in combinations(dict.fromkeys(keys), 2):
        reach = [reachable(tables, key) for key in pair]
        paths = [path for paths in reach for key, path in paths.items() if key in pair and path]
        shown.update(join.table for path in paths for join in path)
        if not paths and not reach[0].keys() & reach[1].keys():
            shown.update(key for key, table in tables.items() if {*pair} <= {j.table for j in table.card.joins})
    return [key for key in tables if key in shown]


def _hints(chosen: Sequence[str], question: str, tables: Tables) -> Iterator[str]:
    """The hints that share a word with the question: they may define it by another table's metric."""
    asked = _long_lemmas(question)
    return (hint for key in chosen for hint in tables[key].card.hints if asked & _long_lemmas(hint))


def _long_lemmas(text: str) -> set[str]:
    return {lemma(word) for word in words(text) if len(word) > 2}


def _table_names(example: Example) -> set[str]:
    tree = shared_sql(example.sql)
    return {table.name.lower() for table in tree.find_all(exp.Table)} - {
        c.alias.lower() for c in tree.find_all(exp.CTE)
    }


def _required(
    shown: Sequence[str], metrics: set[Ref], filters: set[Ref], examples: Sequence[Example], tables: Tables
) -> Iterator[Ref]:
    """The columns that dates, keys, entities, joins, formulas, hints and examples rest on."""
    for key in shown:
        card = tables[key].card
        trees = [
            *(tree for ref in metrics if ref.table == key and (tree := metric_tree(ref, tables))),
            *(shared_sql(card.filters[ref.name].sql) for ref in filters if ref.table == key),
            *(shared_sql(example.sql) for example in examples),
        ]
        names = {column.name.lower() for tree in trees for column in tree.find_all(exp.Column)}
        names.update(re.findall(r"\w+", " ".join(card.hints).lower()))
        yield from (Ref(key, name) for name in tables[key].columns if name.lower() in names)
        times = [name for name, column in tables[key].columns.items() if column.role == "time"]
        entities = (name for entity in card.entities.values() for name in (entity.key, entity.name))
        yield from (Ref(key, name) for name in (*times, *card.key, *entities) if name)
        for join in card.joins:
            yield from (Ref(key, name) for name in join.pairs)
            yield from (Ref(join.table, name) for name in join.pairs.values())

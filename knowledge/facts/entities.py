"""The things that a table's rows belong to: its own rows, those of its directories, and the ids that it counts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sqlglot import exp

from knowledge.cards import Card, Entity, Metric
from knowledge.conditions import column_sql
from knowledge.facts.probes import Probe, day_of
from knowledge.facts.words import is_sign
from knowledge.morphology import forms, is_russian, lemma, lemmas, words
from knowledge.scan import Counts, Scan
from knowledge.scope import Scope
from knowledge.tables import Ref, Table, Tables, shared_sql
from knowledge.vocabulary import vocabulary

_NAMESAKES = 2  # How many rows may have one name, on average.
_TRIED_ROWS = 2000


async def with_entities(tables: Tables, scans: Mapping[str, Scan], probe: Probe) -> Tables:
    own = {
        name: _with(table, _own_rows(table.card, tables[table.copy_of or name].card, scans[name].values))
        for name, table in tables.items()
    }
    copied = {name: _with(table, _copies(table.card, own)) for name, table in own.items()}
    return {name: _with(table, await _counted(Scope(copied, name), probe)) for name, table in copied.items()}


def _with(table: Table, found: Iterable[Entity]) -> Table:
    """A column is the key of one entity at most, and the first to name it stands."""
    entities = dict(table.card.entities)
    for entity in found:
        if all(entity.key != known.key for known in entities.values()):
            entities.setdefault(entity.key, entity)
    return replace(table, card=table.card.changed((), entities=entities))


def _own_rows(card: Card, written: Card, values: Mapping[str, Counts]) -> Iterator[Entity]:
    """The copy that a join with a role reads is named by the same column as the `written` card of its table."""
    if len(card.key) != 1 or card.key[0] == card.time:
        return
    [key], columns = card.key, card.visible
    called = [name for name in _called_as_the_table(written) if _tells_rows_apart(name, written, values)]
    names = [name for name in columns if _is_called_a_name(name, written) and _tells_rows_apart(name, written, values)]
    label = next((name for name in (*called, *names) if name != key), None)
    nouns = [*(columns[called[0]].names if called and card is written else [_singular(card.title)]), *card.names]
    yield _entity(nouns, key=key, name=label, event=card.kind == "events")


def _called_as_the_table(card: Card) -> Iterator[str]:
    nouns = lemmas(" ".join(card.names))
    for name, column in card.visible.items():
        if column.role in ("dimension", "id") and all(forms(word) & nouns for word in words(column.title)):
            yield name


def _is_called_a_name(name: str, card: Card) -> bool:
    column = card.visible[name]
    is_called_so = name.casefold().endswith("name") or any(is_sign("name", it) for it in words(column.title)[:1])
    return column.role in ("dimension", "id") and is_called_so


def _tells_rows_apart(name: str, card: Card, values: Mapping[str, Counts]) -> bool:
    """ "Service" in a table of services rendered names a kind of row, and not one row."""
    counts = values.get(name, {})
    return card.period == "optional" and sum(counts.values()) <= _NAMESAKES * len(counts)


def _copies(card: Card, tables: Tables) -> Iterator[Entity]:
    """A table that repeats another's key and name holds the same entity, and needs no join to show it."""
    here = {column.same_as: name for name, column in card.visible.items()}
    for other in tables.values():
        for entity in other.card.entities.values():
            key, name = (it and here.get(other.columns[it].same_as) for it in (entity.key, entity.name))
            # Two tables may each call their own key "Number" and their own name "Name".
            if key and name and card.key != (key,):
                yield entity.model_copy(update={"key": key, "name": name})


async def _counted(scope: Scope, probe: Probe) -> list[Entity]:
    table, found = scope.tables[scope.table], []
    for key, metrics in _distinct_counts(table.card).items():
        if table.columns[key].role in ("id", "dimension") and not scope.entity(Ref(scope.table, key)):
            of_column = [" ".join(_bare(name, "code")) for name in table.columns[key].names]
            of_metrics = [_counted_noun(name) for metric in metrics for name in metric.names]
            # "Loyalty card number" counts customers, and "Traffic" counts receipts.
            nouns = [*of_column, *of_metrics] if " " not in of_column[0] else [*of_metrics, *of_column]
            nouns = [_singular(next(filter(None, nouns), table.columns[key].title)), *nouns]
            found.append(_entity(nouns, key=key, event=await _is_event(key, nouns[0], table, probe)))
    return found


def _distinct_counts(card: Card) -> dict[str, list[Metric]]:
    """Each column that a metric counts, with the metrics that are nothing but that count."""
    counted: dict[str, list[Metric]] = {}
    for metric in card.metrics.values():
        tree = shared_sql(metric.sql or "NULL")
        for count in tree.find_all(exp.Count):
            match count.this.expressions if isinstance(count.this, exp.Distinct) else None:
                case [exp.Column(table="") as column] if not count.find_ancestor(exp.Query):
                    counted.setdefault(column.name, []).extend([metric] if count is tree else [])
    return counted


async def _is_event(key: str, noun: str, table: Table, probe: Probe) -> bool:
    """Whether none of the first things is seen on two days. With no answer from the data, the noun decides."""
    if time := table.card.time:
        thing, day, source = column_sql(table, key), day_of(table, time), table.node
        first = exp.select(thing).from_(source.copy()).where(thing.is_(exp.null()).not_()).limit(_TRIED_ROWS)
        rows = exp.select(exp.Literal.number(1)).from_(source.copy()).where(thing.isin(query=first))
        lasting = rows.group_by(thing).having(exp.Min(this=day) < exp.Max(this=day.copy())).limit(1)
        if (found := await probe.rows(table, lasting)) is not None:
            return not found
    return any(is_sign("event", word) for word in words(noun))


def _counted_noun(name: str) -> str:
    """ "Orders" of "Number of unique orders"."""
    counting = {form for phrase in vocabulary().of_class("number_of") for form in lemmas(phrase)}
    return " ".join(word for word in _bare(name, "distinct") if not forms(word) & counting)


def _bare(name: str, sign: str) -> list[str]:
    return [word for word in words(name) if not is_sign(sign, word)]


def _singular(noun: str) -> str:
    """Only a single word is put in its dictionary form: the words of a Russian phrase govern each other."""
    *rest, last = noun.split() or [noun]
    singular = noun if rest and is_russian(noun.lower()) else " ".join([*rest, lemma(last.lower())])
    return singular[:1].upper() + singular[1:]


def _entity(nouns: Iterable[str], **keys: object) -> Entity:
    title, *synonyms = dict.fromkeys(filter(None, nouns))
    return Entity.model_validate({"title": title, "synonyms": synonyms, **keys})

"""What admins add from the chat, laid over the card files."""

from collections.abc import Iterable, Mapping
from typing import Literal

import structlog
from pydantic import Field

from knowledge.cards import Card, CardError, Named, Scalar, Strict
from knowledge.expressions import match
from knowledge.knowledge import Knowledge
from knowledge.loading import MAX_BYTES, parse_card
from knowledge.tables import Ref, Tables, without_copies

log = structlog.get_logger()

Section = Literal["table", "metrics", "filters", "columns"]


class SentCard(Strict):
    """A whole card. It takes the place of the file for the same table."""

    kind: Literal["card"] = "card"
    file: str
    text: str

    @classmethod
    def read(cls, file: str, content: bytes) -> "SentCard":
        """CardError unless the content has a card's shape."""
        if len(content) > MAX_BYTES:
            raise CardError(file, "", f"larger than {MAX_BYTES // 2**20} MB")
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise CardError(file, f"byte {error.start}", "save the file as UTF-8 text") from None
        parse_card(text, file)
        return cls(file=file, text=text)

    @property
    def card(self) -> Card:
        return parse_card(self.text, self.file)

    @property
    def table(self) -> str:
        return self.card.table


class Synonym(Strict):
    kind: Literal["synonym"] = "synonym"
    table: str
    section: Section
    name: str = ""
    word: str = Field(min_length=1)

    def applied(self, card: Card) -> Card | None:
        if self.section == "table":
            return card.model_copy(update={"synonyms": _with(card.synonyms, self.word)})
        if not (name := match(self.name, named := sections(card)[self.section])):
            return None
        changed = named[name].model_copy(update={"synonyms": _with(named[name].synonyms, self.word)})
        return card.model_copy(update={self.section: {**getattr(card, self.section), name: changed}})


class Alias(Strict):
    kind: Literal["alias"] = "alias"
    table: str
    column: str
    value: Scalar
    word: str = Field(min_length=1)

    def applied(self, card: Card) -> Card | None:
        if not (name := match(self.column, card.visible)):
            return None
        aliases = card.visible[name].aliases
        value = next((known for known in aliases if str(known) == str(self.value)), self.value)
        aliases = {**aliases, value: _with(aliases.get(value, ()), self.word)}
        changed = card.visible[name].model_copy(update={"aliases": aliases})
        return card.model_copy(update={"columns": {**card.columns, name: changed}})


class Redefinition(Strict):
    """New SQL for a metric."""

    kind: Literal["metric"] = "metric"
    table: str
    name: str
    sql: str

    def applied(self, card: Card) -> Card | None:
        if not (name := match(self.name, card.metrics)):
            return None
        metric = card.metrics[name].model_copy(update={"sql": self.sql, "formula": None})
        # A rollup still holds the figure as it was defined before.
        rollups = tuple(
            rollup.model_copy(update={"metrics": {key: sql for key, sql in rollup.metrics.items() if key != name}})
            for rollup in card.rollups
        )
        return card.model_copy(update={"metrics": {**card.metrics, name: metric}, "rollups": rollups})


Addition = SentCard | Synonym | Alias | Redefinition


def lay_over(cards: Mapping[str, Card], additions: Iterable[Addition]) -> dict[str, Card]:
    """The latest sent card of each table, then every smaller addition whose target is still there."""
    result, changes = dict(cards), []
    for addition in additions:
        if isinstance(addition, SentCard):
            card = addition.card
            result.pop(match(card.table, result) or "", None)
            result[card.table] = card
        else:
            changes.append(addition)
    for change in changes:
        if (table := match(change.table, result)) and (changed := change.applied(result[table])):
            result[table] = changed
        else:
            log.warning("addition_ignored", addition=repr(change), cause="what it names is no longer in the cards")
    return result


def sections(card: Card) -> dict[Section, Mapping[str, Named]]:
    """Everything in a card that users can name."""
    return {"table": {"": card}, "metrics": card.metrics, "filters": card.filters, "columns": card.visible}


def synonyms_for(target: str, word: str, tables: Tables) -> list[Synonym]:
    """`word` for whatever `target` names: a title, a synonym, a key in a card, or `table.key`."""
    return [
        Synonym(table=table, section=section, name=name, word=word)
        for table in without_copies(tables)
        for section, entries in sections(tables[table].card).items()
        for name, named in entries.items()
        if _fold(target) in map(_fold, (*named.names, name or table, f"{table}.{name}"))
    ]


def aliases_for(value: str, word: str, knowledge: Knowledge) -> list[Alias]:
    """`word` for a stored value, in every dimension that holds it."""
    return [
        Alias(table=table, column=name, value=stored, word=word)
        for table in without_copies(knowledge.tables)
        for name, column in knowledge.tables[table].columns.items()
        if column.role == "dimension"
        for stored in knowledge.values.of(Ref(table, name))
        if _fold(str(stored)) == _fold(value)
    ]


def _fold(text: str) -> str:
    return text.strip().casefold().replace("ё", "е")


def _with(words: tuple[str, ...], word: str) -> tuple[str, ...]:
    return words if word in words else (*words, word)

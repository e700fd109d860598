"""The keys that say what the data is: each is checked, and the names in it are spelled as their targets are."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from knowledge.cards import NOT_THE_SAME, Card, CardError, Column, Entity, Finding, Versions
from knowledge.expressions import Invalid, blame, card_named, match, pick
from knowledge.tables import paths_from

_MEASURES_ONLY = ("aggregate", "better", "balance", "unit_column", "fraction")
_LABELS_ONLY = ("calendar", "direction", "case_sensitive")


def with_checked_facts(card: Card, cards: Mapping[str, Card]) -> Card:
    """Raises CardError. A hidden column drops an entity or a `same_as`; in any other key it is an error."""
    return _Checker(card, cards).checked()


@dataclass(frozen=True)
class _Checker:
    card: Card
    cards: Mapping[str, Card]
    remarks: list[Finding] = field(default_factory=list)

    def checked(self) -> Card:
        card = self.card
        dated_by = self._dated_by()
        self._check_dates(is_dated=bool(card.time or dated_by))
        with blame(card, "active"):
            active = card.active and pick(card.active, card.filters, "a filter of this card")
        columns = {name: self._column(name, column) for name, column in card.visible.items()}
        entities = {name: kept for name, it in card.entities.items() if (kept := self._entity(f"entities.{name}", it))}
        return card.changed(
            self.remarks,
            dated_by=dated_by,
            active=active,
            sparse=tuple(self._own("sparse", name, "dimension", "id") for name in card.sparse),
            versions=card.versions and self._versions(card.versions),
            entities=entities,
        ).with_entries(
            columns=columns,
            filters={
                name: {"same_as": self._same("filters", name, it.same_as, lambda other: other.filters)}
                for name, it in card.filters.items()
            },
            metrics={name: {"plan_of": self._plan_of(name, it.plan_of)} for name, it in card.metrics.items()},
        )

    def _fail(self, key: str, cause: str) -> CardError:
        return CardError(self.card.file, key, cause)

    def _own(self, key: str, written: str, *roles: str) -> str:
        with blame(self.card, key):
            name = pick(written, self.card.visible, "a visible column of this card")
            if self.card.visible[name].role not in roles:
                raise Invalid(f"{name} should have the role {' or '.join(roles)}")
        return name

    def _is_hidden(self, key: str, written: str, owner: Card) -> bool:
        if is_hidden := bool(match(written, owner.columns)) and not match(written, owner.visible):
            self.remarks.append(Finding(self.card.file, key, f"is left out: {written} is hidden"))
        return is_hidden

    def _dated_by(self) -> str | None:
        if (written := self.card.dated_by) is None:
            return None
        if self.card.time:
            raise self._fail("dated_by", "is in place of `time`; keep one of the two")
        joined = paths_from(self.cards, self.card.table).keys() - {self.card.table}
        with blame(self.card, "dated_by"):
            table = card_named(written.split("."), joined) or pick(written, joined, "a table that this one joins")
            if not self.cards[table].time:
                raise Invalid(f"{table} has no `time`")
        return table

    def _check_dates(self, *, is_dated: bool) -> None:
        card = self.card
        need_a_date = {
            "period": card.period != "optional",
            "max_days": card.max_days,
            "grain": card.grain != "day",
            "sparse": card.sparse,
            **{f"columns.{name}.balance": it.balance for name, it in card.visible.items()},
            **{f"columns.{name}.calendar": it.calendar for name, it in card.visible.items()},
            **{f"filters.{name}.calendar": it.calendar for name, it in card.filters.items()},
        }
        if not is_dated and (key := next((key for key, is_set in need_a_date.items() if is_set), None)):
            raise self._fail(key, "needs `time`, the date column")
        if card.complete_until and not card.time:
            raise self._fail("complete_until", "needs `time`, the date column")
        if card.sparse and card.period != "snapshot" and not any(it.balance for it in card.visible.values()):
            raise self._fail("sparse", "is only for a table with `period: snapshot` or a `balance` column")

    def _versions(self, versions: Versions) -> Versions:
        if versions.until and versions.through:
            raise self._fail("versions", "takes `until` or `through`, not both")
        if not (versions.current or versions.until or versions.through):
            raise self._fail("versions", "needs `until`, `through` or `current`, to tell which version holds")
        named = versions.model_dump(exclude_none=True)
        roles = {key: "flag" if key == "current" else "time" for key in named}
        return Versions(**{key: self._own(f"versions.{key}", name, roles[key]) for key, name in named.items()})

    def _entity(self, key: str, entity: Entity) -> Entity | None:
        if self._is_hidden(key, entity.key, self.card):
            return None
        own = self._own(f"{key}.key", entity.key, "id", "dimension")
        name = None
        if entity.name and not self._is_hidden(f"{key}.name", entity.name, self.card):
            name = self._own(f"{key}.name", entity.name, "dimension", "id")
        return entity.model_copy(update={"key": own, "name": None if name == own else name})

    def _column(self, name: str, column: Column) -> dict[str, object]:
        is_measure, is_label = column.role == "measure", column.role in ("dimension", "id", "flag")
        for key in _MEASURES_ONLY if not is_measure else ():
            if getattr(column, key):
                raise self._fail(f"columns.{name}.{key}", "is only for a measure")
        for key in _LABELS_ONLY if not is_label else ():
            if getattr(column, key):
                raise self._fail(f"columns.{name}.{key}", "is only for a dimension, a flag or an id")
        units = column.unit_column and self._own(f"columns.{name}.unit_column", column.unit_column, "dimension", "id")
        return {"unit_column": units, "same_as": self._same("columns", name, column.same_as, lambda it: it.visible)}

    def _same(
        self, section: str, name: str, written: str | None, entries: Callable[[Card], Collection[str]]
    ) -> str | None:
        if written is None or written == NOT_THE_SAME:
            return written
        with blame(self.card, f"{section}.{name}.same_as"):
            table, other = self._qualified(written)
            if table == self.card.table:
                raise Invalid(f"should be table.name of another card, or {NOT_THE_SAME}")
            if section == "columns" and self._is_hidden(f"{section}.{name}.same_as", other, self.cards[table]):
                return NOT_THE_SAME
            return f"{table}.{pick(other, entries(self.cards[table]), f'among the visible {section} of {table}')}"

    def _plan_of(self, name: str, written: str | None) -> str | None:
        if written is None:
            return None
        with blame(self.card, f"metrics.{name}.plan_of"):
            table, other = self._qualified(written)
            fact = pick(other, self.cards[table].metrics, f"a metric of {table}")
            if (table, fact) == (self.card.table, name):
                raise Invalid("a metric cannot be its own plan")
        return f"{table}.{fact}"

    def _qualified(self, written: str) -> tuple[str, str]:
        owner, _, name = written.rpartition(".")
        if not owner:
            return self.card.table, name
        return card_named(owner.split("."), self.cards) or pick(owner, self.cards, "a table with a card"), name

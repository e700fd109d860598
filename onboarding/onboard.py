"""From tables to card files: profile, find keys and joins, draft, and merge with what is already written."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from knowledge.cards import Card, CardError
from knowledge.catalog import locate, unreadable
from knowledge.expressions import Invalid, match
from knowledge.loading import card_files, parse_card, read_cards
from onboarding import card_file
from onboarding.dbt import Entry, with_dbt
from onboarding.declared import Declared, declared_in_catalogue
from onboarding.drafting import Draft, draft_card
from onboarding.keys import Target, find_joins, find_key, likely_links, referred_card
from onboarding.model import reword
from onboarding.profile import Profile, profile
from onboarding.roles import why_hidden
from pipeline.model.client import Client
from pipeline.model.replies import ModelError
from warehouse.protocol import QueryFailed, QueryTimedOut, Warehouse


class Memory(BaseModel):
    """The last draft of a card, kept beside it: the next run tells the analyst's edits by it."""

    format: Literal[1] = 1
    card: Draft
    declared: Declared

    @staticmethod
    def path(card: Path) -> Path:
        return card.parent / ".drafts" / f"{card.stem}.json"

    @classmethod
    def of(cls, card: Path) -> "Memory | None":
        try:
            return cls.model_validate_json(cls.path(card).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None


@dataclass(frozen=True)
class Change:
    path: Path
    before: str  # Empty for a new card.
    after: str
    memory: Memory | None  # None for a card that was written by hand.
    notes: tuple[str, ...] = ()

    def write(self) -> None:
        if self.after != self.before:
            _replace(self.path, self.after)
        if self.memory:
            _replace(Memory.path(self.path), self.memory.model_dump_json())


@dataclass(frozen=True)
class Onboarding:
    warehouse: Warehouse
    folder: Path
    dbt: Mapping[str, Entry] = field(default_factory=dict)
    model: Client | None = None
    language: str = "en"  # Of what the model drafts.
    progress: Callable[[str], None] = lambda step: None  # Called before each of a table's two steps.

    async def changes(self, tables: Mapping[str, Declared]) -> list[Change]:
        """What would be written for these tables, each with what its file told of it. Writes nothing."""
        cards = read_cards(self.folder) if card_files(self.folder) else {}
        profiles = {}
        for name, given in tables.items():
            self.progress(f"Reading {name}")
            known = match(name, cards)
            table = await self._profile(known or name, given, cards.get(known or ""))
            profiles[table.name] = table
        keys = {name: await self._key(table, profiles) for name, table in profiles.items()}
        targets = await self._targets(cards, profiles, keys)
        changes: list[Change] = []
        for name, table in profiles.items():
            self.progress(f"Drafting {name}")
            path = self.folder / cards[name].file if name in cards else self._free_path(name, changes)
            changes.append(await self._change(path, table, keys[name], targets))
        if arrived := {name: target for name, target in targets.items() if name not in cards}:
            older = [card for name, card in cards.items() if name not in profiles]
            changes += [change for card in older if (change := await self._relinked(card, arrived, targets))]
        return changes

    async def _profile(self, name: str, given: Declared, card: Card | None) -> Profile:
        memory = card and Memory.of(self.folder / card.file)
        try:
            node, kinds = await locate(name, self.warehouse)
            declared = with_dbt(await declared_in_catalogue(node, self.warehouse), node.name, kinds, self.dbt)
            declared = replace(declared, title=given.title, titles=given.titles, units=given.units)
            declared = declared.over(memory.declared) if memory else declared
            return await profile(name, node, kinds, declared, self.warehouse)
        except (Invalid, QueryFailed, QueryTimedOut) as error:
            raise CardError("", "", unreadable(name, error)) from None

    async def _key(self, table: Profile, profiles: Mapping[str, Profile]) -> tuple[str, ...]:
        links = (link for other in profiles.values() for link in other.declared.references)
        referenced = [link.theirs for link in links if referred_card(link.table, profiles) == table.name]
        return await find_key(table, referenced, self.warehouse)

    async def _targets(
        self, cards: Mapping[str, Card], profiles: Mapping[str, Profile], keys: Mapping[str, tuple[str, ...]]
    ) -> dict[str, Target]:
        """A card that is already written has the last word on its key."""
        found = {name: Target(it.node, keys[name], it.kinds) for name, it in profiles.items() if name not in cards}
        for name, card in cards.items():
            try:
                node, kinds = await locate(name, self.warehouse)
            except (Invalid, QueryFailed):
                continue
            found[name] = Target(node, tuple(match(column, kinds) or "" for column in card.key), kinds)
        return {name: target for name, target in sorted(found.items()) if target.key and all(target.key)}

    async def _change(self, path: Path, table: Profile, key: Sequence[str], targets: Mapping[str, Target]) -> Change:
        visible = [column for column in table.kinds if not why_hidden(table, column)]
        if not visible and not path.exists():
            return Change(path, "", "", None, ("Every column looks personal, or holds no plain values.",))
        draft = draft_card(table, key, await find_joins(table, visible, key, targets, self.warehouse))
        before = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        card = card_file.read_card(before) if before else card_file.new_card(draft)
        listed = set(card["columns"]) if before else set()
        last = Memory.of(path)
        if before:
            card_file.update(card, last.card if last else None, draft)
        added = [name for name in card["columns"] if name not in listed]
        hidden = {name: why_hidden(table, name) or "new" for name in added if card["columns"][name].get("hidden")}
        for name, why in hidden.items():
            card_file.remark(card["columns"], name, why)
        doubtful = [name for name in added if name not in hidden and card["columns"][name].get("aggregate") == "ask"]
        notes, examples = _notes(hidden, doubtful), ""
        if self.model:
            try:
                examples = await reword(card, added, table.declared, self.model, self.language, is_new=not before)
            except ModelError as error:
                notes.append(f"The model's drafts are missing: {error}")
        after = card_file.as_text(card, before) + examples
        parse_card(after, path.name)
        memory = Memory(card=draft, declared=table.declared) if last or not before else None
        return Change(path, before, after, memory, tuple(notes))

    async def _relinked(
        self, card: Card, arrived: Mapping[str, Target], targets: Mapping[str, Target]
    ) -> Change | None:
        """An earlier draft gains the joins that it would have had, had these tables come first."""
        path = self.folder / card.file
        if not (memory := Memory.of(path)):
            return None
        is_declared = any(referred_card(link.table, arrived) for link in memory.declared.references)
        name = card.table.rpartition(".")[2]
        if not is_declared and not any(likely_links(name, card.visible, card.key, it) for it in arrived.values()):
            return None
        try:
            table = await self._profile(card.table, Declared(), card)
        except CardError:
            return None
        if not await find_joins(table, card.visible, card.key, arrived, self.warehouse):
            return None
        return await self._change(path, table, await self._key(table, {}), targets)

    def _free_path(self, table: str, changes: Sequence[Change]) -> Path:
        stem = re.sub(r"[^\w.-]+", "_", table).strip("._").lower() or "table"
        taken = {change.path for change in changes}
        paths = (self.folder / f"{stem}{f'_{number}' if number > 1 else ''}.yaml" for number in count(1))
        return next(path for path in paths if path not in taken and not path.exists())


def _notes(hidden: Mapping[str, str], doubtful: Sequence[str]) -> list[str]:
    notes = [
        f"Hidden ({reason}): {', '.join(name for name, why in hidden.items() if why == reason)}."
        for reason in dict.fromkeys(hidden.values())
    ]
    if doubtful:
        notes.append(f"Users choose a sum or an average until you set `aggregate`: {', '.join(doubtful)}.")
    return notes


def _replace(path: Path, text: str) -> None:
    """A bot that reloads meanwhile sees the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.tmp")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path.resolve())

"""Descriptions, keys, relationships and marks of personal data from a dbt schema.yml."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from knowledge.cards import CardError
from knowledge.expressions import match
from knowledge.loading import parse_yaml
from onboarding.declared import Declared, Reference

_PERSONAL = {"pii", "contains_pii", "sensitive"}


class Entry(BaseModel):
    """A model, a source, a source's table or a column: dbt describes them all alike."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str
    alias: str | None = None
    identifier: str | None = None
    description: str | None = None
    tags: list[str] | str | None = None
    meta: dict[str, Any] | None = None
    config: dict[str, Any] | None = None
    tests: list[str | dict[str, Any]] | None = None
    data_tests: list[str | dict[str, Any]] | None = None
    columns: list["Entry"] | None = None
    tables: list["Entry"] | None = None

    @property
    def text(self) -> str:
        """A description that is a Jinja call, such as doc(), means nothing outside dbt."""
        return "" if "{{" in (self.description or "") else self.description or ""

    @property
    def is_personal(self) -> bool:
        config = self.config or {}
        tags, meta = self.tags or config.get("tags") or [], self.meta or config.get("meta") or {}
        marks = [*([tags] if isinstance(tags, str) else tags), *(key for key in meta if meta[key])]
        return any(str(mark).lower() in _PERSONAL for mark in marks)

    def test(self, name: str) -> dict[str, Any] | None:
        """The arguments of a test, if the column has it."""
        for test in (*(self.tests or ()), *(self.data_tests or ())):
            if name in (tests := {test: None} if isinstance(test, str) else test):
                arguments = given if isinstance(given := tests[name], dict) else {}
                return dict(arguments.get("arguments") or arguments)
        return None


class _File(BaseModel):
    models: list[Entry] | None = None
    seeds: list[Entry] | None = None
    snapshots: list[Entry] | None = None
    sources: list[Entry] | None = None


def read_dbt(paths: Iterable[Path]) -> dict[str, Entry]:
    """By the table's name in the warehouse."""
    found: dict[str, Entry] = {}
    for path in paths:
        file = _read(path)
        sourced = [table for source in file.sources or () for table in source.tables or ()]
        entries = [*sourced, *(file.seeds or ()), *(file.snapshots or ()), *(file.models or ())]
        if not entries:
            raise CardError(str(path), "", "describes no models, seeds, snapshots or sources")
        found |= {it.identifier or it.alias or (it.config or {}).get("alias") or it.name: it for it in entries}
    return found


def with_dbt(declared: Declared, table: str, stored: Collection[str], dbt: Mapping[str, Entry]) -> Declared:
    if not (name := match(table, dbt)):
        return declared
    columns = {known: it for it in dbt[name].columns or () if (known := match(it.name, stored))}
    links = [
        Reference((column,), (target[-1],), (str(test["field"]),))
        for column, it in columns.items()
        if (test := it.test("relationships"))
        and "field" in test
        and (target := re.findall(r"""['"]([^'"]+)['"]""", str(test.get("to"))))
    ]
    return replace(
        declared,
        comment=dbt[name].text or declared.comment,
        comments={**declared.comments, **{column: it.text for column, it in columns.items() if it.text}},
        personal=frozenset(column for column, it in columns.items() if it.is_personal),
        keys=(*declared.keys, *((column,) for column, it in columns.items() if it.test("unique") is not None)),
        references=(*declared.references, *links),
    )


def _read(path: Path) -> _File:
    try:
        return _File.model_validate(parse_yaml(path.read_bytes(), str(path), yaml.CSafeLoader) or {})
    except ValidationError as error:
        first = error.errors()[0]
        raise CardError(str(path), ".".join(map(str, first["loc"])), f"not a dbt file: {first['msg']}") from None

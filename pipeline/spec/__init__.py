"""A query as flat JSON, for a model or another program to fill in. Nothing here calls a model.

Names are the cards' own, as `table.name`. Values and periods are words, for the value index and the period parser.
"""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from knowledge.knowledge import Knowledge
from pipeline.spec.names import name_lists
from pipeline.spec.reading import resolve
from pipeline.spec.shapes import BadSpec, Spec
from pipeline.spec.strict import StrictSchemas
from pipeline.spec.writing import spec_of

__all__ = ["BadSpec", "Spec", "guide", "name_lists", "resolve", "spec_of", "spec_schema"]


def spec_schema(knowledge: Knowledge, tables: Iterable[str] | None = None) -> dict[str, Any]:
    """A strict JSON schema with the role's own names: those of these tables, or else of all."""
    return StrictSchemas().of(Spec, name_lists(knowledge, tables))


def guide() -> str:
    """How to fill in a spec. Some servers enforce a schema without showing it, so this describes all of it."""
    return (files("pipeline.spec") / "guide.md").read_text("utf-8").strip()

"""The cards' titles and synonyms, found by what people type."""

from typing import NamedTuple

from knowledge.tables import Ref


class Name(NamedTuple):
    kind: str  # "table", "metric", "filter" or a column's role.
    ref: Ref


class Names: ...

"""Puts the parts of a level side by side. They are stacked with UNION ALL and folded by key.

Unlike a join, this keeps a group that one part lacks, and it matches empty labels with each other.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlglot import exp

from pipeline.query.keys import Key
from pipeline.query.sql import trees
from pipeline.query.sql.rows import PRESENT, Rows, ref, rows_of
from warehouse.protocol import Kind

if TYPE_CHECKING:
    from pipeline.query.sql.lowering import Lowering
    from pipeline.query.sql.members import Members

IS_ROW = "is_row"


@dataclass(frozen=True)
class Part:
    rows: Rows
    kinds: Mapping[str, Kind]  # Of the values that it brings.
    gives_rows: bool  # Otherwise it is coarser, such as a total, and its values are spread over the others' rows.


def stacked(parts: Sequence[Part], members: Members | None, lowering: Lowering, keys: Sequence[Key]) -> Rows:
    if len(parts) == 1 and not members:
        return parts[0].rows
    names = lowering.key_names(keys)
    kinds: dict[str, Kind] = {name: kind for part in parts for name, kind in part.kinds.items()} | {PRESENT: "integer"}
    coarse = [part for part in parts if not part.gives_rows]
    marks = [IS_ROW] if coarse else []

    def layer(rows: Rows, is_row: bool = True) -> exp.Select:
        columns: list[tuple[str, exp.Expr]] = [(name, ref(name) if name in rows.keys else exp.null()) for name in names]
        columns += [(name, ref(name) if name in rows.values else _blank(kind)) for name, kind in kinds.items()]
        return rows.output([*columns, *((mark, trees.number(is_row)) for mark in marks)])

    layers = [layer(part.rows) for part in parts if part.gives_rows]
    if members:
        seen = None
        if members.seen_keys:
            step = lowering.step(_union(layers), "seen")
            seen = rows_of(exp.to_table(step), names, kinds)
            layers = [layer(seen)]
        layers.append(layer(members.rows(seen)))
    layers += [layer(part.rows, is_row=False) for part in coarse]
    union = rows_of(_union(layers).subquery(lowering.alias("parts"), copy=False), [*names, *marks], kinds)
    folded = union.grouped([*names, *marks], {name: exp.Max(this=ref(name)) for name in kinds})
    if not coarse:
        return folded
    spread = {
        name: trees.window(exp.Max(this=ref(name)), map(ref, part.rows.keys)) for part in coarse for name in part.kinds
    }
    rows = folded.nested(lowering.alias("folded")).adding(spread).nested(lowering.alias("spread"))
    return replace(rows.filtered(ref(IS_ROW).eq(1)), keys={name: rows.keys[name] for name in names})


def _union(layers: Sequence[exp.Select]) -> exp.Query:
    return exp.union(*layers, distinct=False, copy=False) if len(layers) > 1 else layers[0]


def _blank(kind: Kind) -> exp.Expr:
    """A typed NULL, since PostgreSQL takes two bare ones in a row for text."""
    if kind in ("integer", "number"):
        return trees.only_if(exp.false(), trees.number(0))
    return exp.cast(exp.null(), kind)

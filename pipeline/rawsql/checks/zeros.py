"""A total over no rows is turned into 0, which would pass for a figure."""

from collections.abc import Iterator

from sqlglot import exp

from pipeline.rawsql.lineage import Lineage, aggregates, groups, own


def made_up_zeros(lineage: Lineage) -> Iterator[str]:
    if not isinstance(lineage.tree, exp.Select) or groups(lineage.tree):
        return
    for column in lineage.tree.selects:
        fallback = column.unalias()
        # A total of some of the rows may well be a true 0.
        partial = any(own(fallback, exp.If)) or any(own(fallback, exp.Filter))
        if isinstance(fallback, exp.Coalesce) and any(aggregates(fallback.this)) and not partial:
            yield "COALESCE around the result would show a figure where there is no data. Leave it NULL."

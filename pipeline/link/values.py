"""Which stored values a mention stands for, as seen from one table."""

from collections.abc import Iterable, Sequence

from knowledge.scope import Scope
from knowledge.tables import Ref
from knowledge.values import Hit
from pipeline.link.mentions import Mention


def hits_in(scope: Scope, mention: Mention, column: Ref | None = None) -> list[Hit]:
    """Its values in the scope, or in one column. A value that is named whole rules out those named in part."""
    reached = (hit for hit in mention.hits if hit.column.table in scope.paths)
    owned = [hit._replace(column=own) for hit in reached if (own := scope.column(hit.column))]
    hits = [hit for hit in owned if column in (None, hit.column)]
    hits = _wholes(hits) or hits
    closest: dict[Ref, int] = {}
    for hit in hits:
        closest[hit.column] = min(hit.unlikeness, closest.get(hit.column, hit.unlikeness))
    return list({(hit.column, hit.value): hit for hit in hits if hit.unlikeness == closest[hit.column]}.values())


def preferred(scope: Scope, columns: Iterable[Ref]) -> list[Ref]:
    """The first of these columns in the cards' `prefer`, or else all of them."""
    choices = list(dict.fromkeys(columns))
    return next(([ref] for ref in scope.prefer if ref in choices), choices)


def _wholes(hits: Sequence[Hit]) -> list[Hit]:
    """ "Sunny" is all of "Sunny City" but its generic word, and as good a start of "Sunny Beach"."""
    wholes, starts = ([hit for hit in hits if hit.fit == fit] for fit in ("whole", "start"))
    shortened = {hit.column for hit in wholes if any(hit[:2] == start[:2] for start in starts)}
    rivals = {hit.column for hit in starts if hit.column in shortened and all(hit[:2] != own[:2] for own in wholes)}
    return [hit for hit in wholes if hit.column not in rivals] + [hit for hit in starts if hit.column in rivals]

"""What every part of a query has in common: it is a frozen tree that can be walked and rewritten."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeVar, cast

N = TypeVar("N", bound="Node")


@dataclass(frozen=True)
class Node:
    """Nodes are stored under their class and field names, so never rename one, and give a new field a default."""

    def children(self) -> Iterator["Node"]:
        for value in vars(self).values():
            yield from (item for item in (value if type(value) is tuple else (value,)) if isinstance(item, Node))

    def find_all(self, kind: Callable[..., N], skipping: type["Node"] | None = None) -> Iterator[N]:
        """Every node of a kind in the tree, outermost first. Nodes of the kind `skipping` are not looked into."""
        if isinstance(self, cast(type[N], kind)):  # Not annotated as a type, which mypy would want to be concrete.
            yield self
        for child in self.children():
            if not (skipping and isinstance(child, skipping)):
                yield from child.find_all(kind, skipping)

    def rewritten(self, rule: Callable[["Node"], "Node"], skipping: type["Node"] | None = None) -> Self:
        """A copy in which `rule` has been applied to every node, innermost first."""

        def visit(value: Any) -> Any:
            if type(value) is tuple:
                return tuple(map(visit, value))
            is_open = isinstance(value, Node) and not (skipping and isinstance(value, skipping))
            return value.rewritten(rule, skipping) if is_open else value

        parts = {field.name: visit(getattr(self, field.name)) for field in fields(self)}
        return cast(Self, rule(replace(self, **parts)))

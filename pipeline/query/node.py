"""What every part of a query has in common: it is a frozen tree that can be walked and rewritten."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar, cast

N = TypeVar("N", bound="Node")


@dataclass(frozen=True)
class Node:
    """Nodes are stored under their class and field names, so never rename one, and give a new field a default."""

    def children(self) -> Iterator["Node"]:
        for name in self.__dataclass_fields__:
            if isinstance(value := getattr(self, name), Node):
                yield value
            elif type(value) is tuple:
                yield from [item for item in value if isinstance(item, Node)]

    def find_all(self, kind: Callable[..., N], skipping: type["Node"] | None = None) -> Iterator[N]:
        """Every node of a kind in the tree, outermost first. Nodes of the kind `skipping` are not looked into."""
        if isinstance(self, cast(type[N], kind)):  # Not annotated as a type, which mypy would want to be concrete.
            yield self
        for child in self.children():
            if not (skipping and isinstance(child, skipping)):
                yield from child.find_all(kind, skipping)

    def rewritten(self, rule: Callable[["Node"], "Node"], skipping: type["Node"] | None = None) -> Self:
        """The tree with `rule` applied to every node, innermost first. What it leaves alone is not copied."""

        def visit(value: Any) -> Any:
            if type(value) is tuple:
                items = tuple(map(visit, value))
                return value if all(map(operator.is_, items, value)) else items
            is_open = isinstance(value, Node) and not (skipping and isinstance(value, skipping))
            return value.rewritten(rule, skipping) if is_open else value

        parts = ((name, getattr(self, name)) for name in self.__dataclass_fields__)
        changed = {name: new for name, old in parts if (new := visit(old)) is not old}
        return cast(Self, rule(replace(self, **changed) if changed else self))

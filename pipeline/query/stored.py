"""Nodes as JSON, for dialogs, buttons, digests and examples. Each is an object that names its class."""

from collections.abc import Iterator
from dataclasses import MISSING, fields
from datetime import date
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from knowledge.period import Period
from knowledge.tables import Ref
from pipeline.query.edits import Edit
from pipeline.query.node import Node
from pipeline.query.query import Query


def to_json(value: Any) -> Any:
    """A field that has its default is left out."""
    if isinstance(value, Node | Period):
        return {"node": type(value).__name__} | {name: to_json(part) for name, part in _stated(value)}
    if isinstance(value, Ref):
        return {"node": "Ref", **value._asdict()}
    if isinstance(value, date):
        return {"node": "Date", "iso": value.isoformat()}
    return list(map(to_json, value)) if isinstance(value, tuple) else value


def from_json(data: Any) -> Any:
    """Raises ValueError."""
    if isinstance(data, list):
        return tuple(map(from_json, data))
    if not isinstance(data, dict):
        return data
    makers: dict[str, Any] = {"Ref": Ref, "Period": Period, "Date": lambda iso: date.fromisoformat(iso)}
    makers |= {kind.__name__: kind for kind in _kinds(Node)}
    try:
        return makers[data["node"]](**{name: from_json(part) for name, part in data.items() if name != "node"})
    except (KeyError, TypeError) as error:
        raise ValueError(f"not a stored query: {error}") from None


def notation(value: Any) -> str:
    """A short form for people, such as `Query(show=[Measure(sales.revenue)], by=[TimeKey(month)])`."""
    if isinstance(value, Period):
        return str(value.first) if value.days == 1 else f"{value.first}..{value.last}"
    if isinstance(value, Node):
        required = {field.name for field in fields(value) if field.default is MISSING}
        parts = (notation(part) if name in required else f"{name}={notation(part)}" for name, part in _stated(value))
        return f"{type(value).__name__}({', '.join(parts)})"
    if isinstance(value, Ref):
        return ".".join(filter(None, value))
    return f"[{', '.join(map(notation, value))}]" if isinstance(value, tuple) else str(value)


def _stated(value: Node | Period) -> Iterator[tuple[str, Any]]:
    in_order = sorted(fields(value), key=lambda field: bool(field.kw_only))
    return (
        (field.name, getattr(value, field.name)) for field in in_order if getattr(value, field.name) != field.default
    )


def _kinds(kind: type[Node]) -> Iterator[type[Node]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _kinds(subclass)


StoredQuery = Annotated[Query, PlainValidator(from_json), PlainSerializer(to_json)]
StoredEdits = Annotated[tuple[Edit, ...], PlainValidator(from_json), PlainSerializer(to_json)]

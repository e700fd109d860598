"""From an engine's name for a type to the few kinds that askmart tells apart."""

from sqlglot import exp
from sqlglot.errors import SqlglotError

from warehouse.protocol import Kind

Type = exp.DType

_KINDS: tuple[tuple[Kind, set[Type]], ...] = (
    ("boolean", {Type.BOOLEAN}),
    ("other", {Type.BIT, Type.TIME, Type.TIMETZ}),
    ("date", {Type.DATE, Type.DATE32}),
    ("timestamp", exp.DataType.TEMPORAL_TYPES),
    ("integer", exp.DataType.INTEGER_TYPES),
    ("number", exp.DataType.REAL_TYPES),
    ("text", exp.DataType.TEXT_TYPES | {Type.BPCHAR, Type.FIXEDSTRING, Type.ENUM, Type.ENUM8, Type.ENUM16}),
)


def kind_of(type_name: str, dialect: str) -> Kind:
    try:
        parsed = exp.DataType.build(type_name, dialect=dialect)
    except SqlglotError:
        return "other"
    if parsed.this == Type.LOWCARDINALITY:
        parsed = parsed.expressions[0]
    return next((kind for kind, types in _KINDS if parsed.this in types), "other")

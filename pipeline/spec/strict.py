"""JSON schemas in the subset that every model server enforces."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, WithJsonSchema
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

MOST_NAMES = 850  # OpenAI takes 1,000 values in all the enums of a schema, and the shapes have some of their own.


def named(*lists: str) -> WithJsonSchema:
    """Marks a text as one of the names in these lists, which `StrictSchemas.of` is given."""
    return WithJsonSchema({"type": "string", "lists": list(lists)})


class StrictSchemas:
    """Every field is required, and there are no defaults or extra keys. A shape takes milliseconds, so it is kept.

    Only the lists of names are references, since llama.cpp cannot follow one that is nested in another. Where there
    are too many names, any text passes.
    """

    def __init__(self) -> None:
        self._built: dict[tuple[type[BaseModel], frozenset[str]], dict[str, Any]] = {}

    def of(self, shape: type[BaseModel], names: Mapping[str, Sequence[str]] | None = None) -> dict[str, Any]:
        lists = {key: list(own) for key, own in (names or {}).items() if own}
        lists = lists if sum(map(len, lists.values())) <= MOST_NAMES else {}
        if (key := (shape, frozenset(lists))) not in self._built:
            self._built[key] = _flat_schema(*key)
        enums = {name: {"type": "string", "enum": own} for name, own in lists.items()}
        return self._built[key] | ({"$defs": enums} if enums else {})


def _flat_schema(shape: type[BaseModel], lists: frozenset[str]) -> dict[str, Any]:
    schema = shape.model_json_schema(schema_generator=_Strict)
    shapes = schema.pop("$defs", {})

    def inlined(node: Any) -> Any:
        if not isinstance(node, dict):
            return list(map(inlined, node)) if isinstance(node, list) else node
        if "$ref" in node:
            return inlined(shapes[node["$ref"].rpartition("/")[2]])
        if isinstance(node.get("lists"), list):
            options = [{"$ref": f"#/$defs/{key}"} for key in node["lists"] if key in lists]
            return {"anyOf": options} if len(options) > 1 else options[0] if options else {"type": "string"}
        return {key: inlined(value) for key, value in node.items()}

    return dict(inlined(schema))


class _Strict(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def literal_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "string", "enum": schema["expected"]}

    def tagged_union_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        own = super().model_schema(schema)
        kept = {key: own[key] for key in ("type", "properties", "required") if key in own}
        return kept | {"additionalProperties": False}

"""Finds the reply among whatever else a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Shape = TypeVar("Shape", bound=BaseModel)

REASONING_ENDS = re.compile(r"</(?:think|thinking|reasoning)>|\[/THINK]", re.IGNORECASE)
REASONING_STARTS = re.compile(r"<(?:think|thinking|reasoning)>|\[THINK]", re.IGNORECASE)
OBJECT_STARTS = re.compile(r"""\{\s*["']""")
FENCED = re.compile(r"```(?:\w*sql\w*|duckdb|clickhouse|trino)?\s*((?:SELECT|WITH)\b.*?)```", re.IGNORECASE | re.DOTALL)
DECODER = json.JSONDecoder(strict=False)  # Models put raw line breaks into SQL strings.


class ModelError(Exception):
    """The message is for operators and for the model, never for users."""


class ModelDown(ModelError):
    """The endpoint cannot be reached, or answers with an error."""


class ModelTimedOut(ModelDown):
    """The endpoint did not reply by the deadline."""


class BadReply(ModelError):
    """The reply does not hold exactly one object of the shape that was asked for."""


def read_reply(text: str, shape: type[Shape]) -> Shape:
    # Some servers put the opening tag into the prompt, and a reply that broke off has no closing one.
    answer = REASONING_STARTS.split(REASONING_ENDS.split(text)[-1])[0]
    objects = list(_objects(answer)) or [{"sql": sql} for sql in FENCED.findall(answer)]
    if not objects:
        raise BadReply("The reply holds no JSON object.")
    # One of several could be a draft, and there is no telling which.
    if any(other != objects[0] for other in objects):
        raise BadReply("The reply holds several JSON objects. Give only the final one.")
    try:
        return shape.model_validate({key: value for key, value in objects[0].items() if _given(shape, key, value)})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise BadReply(f"The JSON object does not fit: {'; '.join(faults)}.") from None


def without_fences(sql: str) -> str:
    return found[1].strip() if (found := FENCED.fullmatch(sql.strip())) else sql


def _given(shape: type[BaseModel], key: str, value: object) -> bool:
    """A null in a field that has a default means the default."""
    return value is not None or (key in shape.model_fields and shape.model_fields[key].is_required())


def _objects(text: str) -> Iterator[dict[str, Any]]:
    position = 0
    while start := OBJECT_STARTS.search(text, position):
        try:
            found, position = DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise BadReply(f"The reply is not valid JSON: {error}.") from None
        yield found

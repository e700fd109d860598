"""What the model is asked to reply with. prompt.md explains the fields."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from pipeline.model.replies import without_fences
from pipeline.rawsql.describe.headings import Titled
from pipeline.spec import Spec
from pipeline.spec.shapes import Shape


class _Action(Shape):
    action: Literal["query", "why"]


class Typed(Spec, _Action):
    pass


class Raw(Shape):
    action: Literal["sql"]
    sql: str
    question: str = ""
    columns: tuple[Titled, ...] = ()
    form: Literal["", "text", "bar", "line", "pie", "table"] = ""
    sentence: str = ""
    all_time: bool = False

    _unfenced = field_validator("sql")(without_fences)


class Choice(Shape):
    label: str
    question: str


class Question(Shape):
    action: Literal["ask"]
    text: str
    options: tuple[Choice, ...] = ()


class Other(Shape):
    action: Literal["more", "missing", "chat", "forbidden"]
    text: str = ""


class Answer(Shape):
    """OpenAI wants an object at the root of a schema, so the choice is one level down."""

    reply: Annotated[Typed | Raw | Question | Other, Field(discriminator="action")]

    @model_validator(mode="before")
    @classmethod
    def _wrapped(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "reply" in data:
            return data
        return {"reply": {"action": "sql" if "sql" in data else "query"} | data}

"""What a button asks for. Each request is whole in itself, so nothing is held in memory between presses."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from onboarding.files import Reading


class Load(BaseModel):
    kind: Literal["load"] = "load"
    file: str  # Under the folder of uploads.
    reading: Reading = Reading(ask=True)


class Answer(BaseModel):
    kind: Literal["answer"] = "answer"
    tables: tuple[str, ...]
    answers: dict[str, str] = {}
    then: Literal["ask", "finish", "confirm"] = "ask"


class Remove(BaseModel):
    kind: Literal["remove"] = "remove"
    table: str
    is_confirmed: bool = False


class Keep(BaseModel):
    kind: Literal["keep"] = "keep"


Request = Load | Answer | Remove | Keep
REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="kind")])

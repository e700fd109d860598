"""What the model is asked to reply with. The prompts explain the fields."""

from typing import Literal

from pydantic import BaseModel


class Understood(BaseModel):
    verdict: Literal["data", "chat", "forbidden"]
    question: str = ""


class Titled(BaseModel):
    title: str
    unit: str = ""


class Choice(BaseModel):
    label: str
    question: str


class Written(BaseModel):
    action: Literal["query", "more", "decline", "clarify"]
    sql: str = ""
    columns: list[Titled] = []
    form: Literal["", "text", "bar", "line", "pie", "table"] = ""
    text: str = ""
    options: list[Choice] = []
    unused: list[str] = []
    all_time: bool = False

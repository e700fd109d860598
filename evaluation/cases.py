"""Files of cases: conversations, or Spider and BIRD style lists of questions with their SQL."""

import json
import random
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

import charset_normalizer
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator


class EvaluationError(Exception):
    """Something that the operator gave is wrong. The message says what."""


class Step(BaseModel):
    """One turn of a case."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    say: tuple[str, ...] = ()
    press: str | None = None
    expect: Literal["answer", "clarify", "decline"]
    sql: tuple[str, ...] = ()  # Any of them is right.
    ordered: bool | None = False  # None leaves it to the gold query's ORDER BY.
    match: Literal["numbers"] | None = None
    option: str = ""
    format: Literal["text", "chart", "table"] | None = None

    @field_validator("say", "sql", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return (value,) if isinstance(value, str) else value

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if bool(self.press) == any(text.strip() for text in self.say):
            raise ValueError("a turn needs either `say` or `press`")
        if self.expect == "answer" and not any(self.sql):
            raise ValueError("a turn that expects an answer needs `sql`")
        return self

    @property
    def text(self) -> str:
        return self.press or "\n".join(self.say)


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    level: str = "cases"
    turns: tuple[Step, ...] = Field(min_length=1)
    db: str = ""
    today: date | None = None
    predicted: str | None = None  # Ready-made SQL to score in place of the bot's.


class _Question(BaseModel):
    """A line of a list, under the names that the public benchmarks use."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(validation_alias=AliasChoices("question_id", "id"))
    db: str = Field("", validation_alias=AliasChoices("db", "db_id", "db_name"))
    level: str = Field("cases", validation_alias=AliasChoices("system", "level", "hardness", "difficulty", "category"))
    question: str = Field(min_length=1)
    hint: str = Field("", validation_alias=AliasChoices("evidence", "instructions"))
    # Spider's own files keep a parsed form under `sql`, so that name comes last.
    sql: str = Field(min_length=1, validation_alias=AliasChoices("query", "SQL", "gold", "sql"))
    sql_variants: tuple[str, ...] = ()
    ordered: bool | None = None
    today: date | None = None
    predicted: str | None = None

    def as_case(self) -> Case:
        say, golds = f"{self.question}\n{self.hint}".strip(), tuple(dict.fromkeys((self.sql, *self.sql_variants)))
        step = Step(say=(say,), expect="answer", sql=golds, ordered=self.ordered)
        return Case(id=self.id, level=self.level, turns=(step,), db=self.db, today=self.today, predicted=self.predicted)


def read_cases(path: Path) -> list[Case]:
    cases: dict[str, Case] = {}
    for number, (where, entry) in enumerate(_entries(path), 1):
        if not isinstance(entry, dict):
            raise EvaluationError(f"{path}, {where}: a case must be a JSON object")
        # A system that gave no SQL has still been asked.
        fields = {"id": number} | {k: v or "" if k == "predicted" else v for k, v in entry.items()}
        fields = {key: value for key, value in fields.items() if value is not None}
        try:
            case = Case.model_validate(fields) if "turns" in fields else _Question.model_validate(fields).as_case()
        except ValidationError as error:
            first = error.errors()[0]
            key, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
            raise EvaluationError(f"{path}, {where}: {key}: {cause}") from None
        if "system" in entry and "id" in entry:
            case = case.model_copy(update={"id": f"{case.level}/{case.id}"})
        if cases.setdefault(case.id, case) is not case:
            raise EvaluationError(f"{path}, {where}: the id {case.id!r} is used twice")
    if not cases:
        raise EvaluationError(f"{path} holds no cases")
    return list(cases.values())


def with_predictions(cases: Sequence[Case], path: Path) -> list[Case]:
    """One query for each case, in order: a line each as Spider has them, or a JSON object or list as BIRD does."""
    text = _text(path)
    if text.lstrip().startswith(("{", "[")):
        given = _json(text, path)
        queries = list(given.values() if isinstance(given, dict) else given)
    else:
        queries = text.rstrip().splitlines()
    if len(queries) != len(cases) or any(len(case.turns) > 1 for case in cases):
        raise EvaluationError(f"{path} has {len(queries)} queries for {len(cases)} cases; each case needs one turn")
    predicted = (str(query or "").partition("\t----- bird -----")[0].strip() for query in queries)
    return [
        case.model_copy(update={"predicted": sql.removesuffix(f"\t{case.db}")})
        for case, sql in zip(cases, predicted, strict=True)
    ]


def select(cases: Sequence[Case], levels: Collection[str], sample: int | None, seed: int) -> list[Case]:
    """The cases of these levels, or a sample of them, in the file's order."""
    known = dict.fromkeys(case.level for case in cases)
    if unknown := [level for level in levels if level not in known]:
        raise EvaluationError(f"no case has the level {unknown[0]!r}; there are {', '.join(known)}")
    chosen = [case for case in cases if not levels or case.level in levels]
    # Only random() is promised to give the same numbers in every version of Python.
    draw = random.Random(seed).random
    return [chosen[at] for at in sorted(sorted(range(len(chosen)), key=lambda _: draw())[:sample])]


def _entries(path: Path) -> Iterator[tuple[str, Any]]:
    text = _text(path)
    if text.lstrip().startswith("["):
        yield from ((f"item {number}", entry) for number, entry in enumerate(_json(text, path), 1))
    else:
        lines = enumerate(text.split("\n"), 1)
        yield from ((f"line {number}", _json(line, path, number)) for number, line in lines if line.strip())


def _text(path: Path) -> str:
    match = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16"], threshold=1).best()
    if match is None:
        raise EvaluationError(f"{path} must be saved as UTF-8")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"{path}, line {first_line + error.lineno - 1}"
        raise EvaluationError(f"{where}: not a JSON list, nor one JSON object a line: {error.msg}") from None

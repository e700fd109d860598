"""The fields of a spec, which guide.md explains. Figures and sets are referred to by name, so nothing is recursive."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pipeline.spec.strict import named

FIGURE_NAMES = tuple(f"f{number}" for number in range(1, 10))
LAST = "last"  # The set of the last answer's rows.

KeyName = Annotated[str, named("key")]
FigureName = Annotated[str, named("figure", "defined")]
AnyName = Annotated[str, named("figure", "defined", "key")]
NewName = Annotated[str, named("defined")]
Slot = Literal["show", "by", "period", "where", "keep", "top"]
Op = Literal[
    "is", "is_not", "yes", "no", ">", ">=", "<", "<=", "contains", "lacks", "during", "empty", "filled", "in", "not_in"
]  # fmt: skip


class BadSpec(Exception):
    """Says what is wrong in English, for whoever filled in the spec."""


class Shape(BaseModel):
    """It is lenient where a server does not enforce the schema, but an unknown field may hold a condition."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _null_is_the_default(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class Where(Shape):
    key: KeyName
    op: Op
    values: list[str] = []


class Keep(Shape):
    figure: AnyName
    op: Literal[">", ">=", "<", "<=", "=", "<>", "beyond"]
    to: str


class Ranking(Shape):
    by: AnyName
    order: Literal["highest", "lowest"]
    size: int | float | None = None
    per: list[KeyName] = []
    cut: Literal["rows", "percent", "reach", "within"] = "rows"
    skip: int = 0


class Summary(Shape):
    kind: Literal["sum", "avg", "min", "max", "median", "percentile", "count"]
    name: NewName
    of: AnyName
    per: list[KeyName] = []
    keep: list[Keep] = []
    top: Ranking | None = None
    percentile: float | None = None


class Moved(Shape):
    kind: Literal["at"]
    name: NewName
    of: AnyName
    period: list[str] = []
    back: str = ""
    all: list[KeyName] = []
    where: list[Where] = []


class Compared(Shape):
    kind: Literal["difference", "change", "share", "ratio"]
    name: NewName
    of: AnyName
    to: AnyName


class Cumulated(Shape):
    kind: Literal["running", "running_by_size"]
    name: NewName
    of: FigureName


class Smoothed(Shape):
    kind: Literal["moving"]
    name: NewName
    of: FigureName
    points: int
    reaches_back: bool = True


class Banded(Shape):
    kind: Literal["band"]
    name: NewName
    of: AnyName
    cuts: list[float]
    labels: list[str]


Definition = Annotated[Summary | Moved | Compared | Cumulated | Smoothed | Banded, Field(discriminator="kind")]


class Slots(Shape):
    show: list[AnyName] = []
    by: list[KeyName] = []
    period: list[str] = []
    where: list[Where] = []
    keep: list[Keep] = []
    top: Ranking | None = None
    date: KeyName | None = None


class _SetName(Shape):
    name: str


class NamedSet(Slots, _SetName):
    pass


class Spec(Slots):
    figures: list[Definition] = []
    sets: list[NamedSet] = []
    same: list[Slot] = []

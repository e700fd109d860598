"""A card in the making, whose entries still compete for their synonyms."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from sqlglot import exp

from onboarding.memory import Draft
from onboarding.naming import slug
from onboarding.shape import Shape
from onboarding.vocabulary import Concept

Section = Literal["table", "entities", "metrics", "filters", "columns"]


class Fit(IntEnum):
    """How well a word names an entry, best first."""

    TITLE = 0
    OWN = 1  # Another spelling of its own name.
    SAME = 2  # Another word for the same concept.
    NEAR = 3  # A word for something close, or for what it is a kind of.
    FAR = 4


class Claim(NamedTuple):
    section: Section
    name: str
    word: str
    fit: Fit


@dataclass
class Sketch:
    shape: Shape
    card: Draft
    claims: list[Claim] = field(default_factory=list)
    sums: dict[str, str] = field(default_factory=dict)  # A column, and the metric that adds it up.
    revenue: str | None = None  # A metric, as are the plans.
    plans: list[str] = field(default_factory=list)

    def name_sum(self, column: str) -> str:
        """`amount` and `total_amount` would both be summed by `total_amount`."""
        name = f"total_{slug(column).removeprefix('total_')}"
        while name in self.card["metrics"]:
            name = f"total_{name}"
        self.sums[column] = name
        return name

    def put(self, section: Section, name: str, /, **keys: Any) -> None:
        """Empty keys are left out."""
        self.card[section][name] = {key: value for key, value in keys.items() if value}

    def claim(self, section: Section, name: str, words: Iterable[str], fit: Fit) -> None:
        self.claims += [Claim(section, name, word, fit) for word in words if word]

    def claim_concept(self, section: Section, name: str, concept: Concept | None, *, is_exact: bool = True) -> None:
        if concept:
            self.claim(section, name, concept.words, Fit.SAME if is_exact else Fit.NEAR)
            self.claim(section, name, concept.near, Fit.NEAR if is_exact else Fit.FAR)

    def retitle(self, column: str, title: str) -> None:
        """Also retitles the column's sum. The words that they had are now only near."""
        entry = self.card["columns"][column]
        metrics = {name: it for name, it in self.card["metrics"].items() if it["title"] == entry["title"]}
        for each in (entry, *metrics.values()):
            each["title"] = title
        places = {("columns", column), *(("metrics", name) for name in metrics)}
        self.claims = [
            it._replace(fit=max(it.fit, Fit.NEAR)) if (it.section, it.name) in places else it for it in self.claims
        ]


def summed(sql: exp.Expr) -> str:
    return exp.Sum(this=sql.copy()).sql("postgres")

"""What a benchmark gives."""

import operator
from dataclasses import dataclass
from typing import Literal

HOLDS = {"≤": operator.le, "≥": operator.ge}


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    sign: Literal["≤", "≥"]
    target: float
    unit: str
    detail: str

    @property
    def holds(self) -> bool:
        return bool(HOLDS[self.sign](self.value, self.target))

    def __str__(self) -> str:
        value, target = f"{self.value:.2f}{self.unit}", f"{self.sign} {self.target:g}{self.unit}"
        return f"{'ok' if self.holds else 'MISSED':7}{self.what:44}{value:>10}  {target:10}{self.detail}"

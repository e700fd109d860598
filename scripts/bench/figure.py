"""What a benchmark gives."""

import operator
from dataclasses import dataclass
from typing import Literal

HOLDS = {"≤": operator.le, "≥": operator.ge}
HEADER = "| Line | What | Measured | Target | Behind it |\n|---|---|---|---|---|"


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

    def row(self, line: str) -> str:
        """For the table in docs/performance.md."""
        value = f"{self.value:,.{2 if self.value < 10 else 1}f}{self.unit}{'' if self.holds else ', **missed**'}"
        return f"| `{line}` | {self.what} | {value} | {self.sign} {self.target:g}{self.unit} | {self.detail} |"

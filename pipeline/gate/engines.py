"""How each engine reads names."""

import string
from dataclasses import dataclass
from typing import Literal

from sqlglot import exp

# Most engines fold only these letters: `Выручка` and `выручка` are two names.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True)
class Engine:
    folds: Literal["unquoted", "all", "none"]  # The names whose letter case does not count.
    schema: str | None  # Where a table with no schema is looked for.
    any_letter: bool = False  # It folds every alphabet.
    aliases_anywhere: bool = False  # Not only ORDER BY and GROUP BY can name an output column.
    whole_rows: bool = False  # A table's name is also a value: its row.
    quoted_text: bool = False  # "Text" that names no column is a string.

    def key(self, name: exp.Identifier | str) -> str:
        """Equal for two names that the engine takes for one. A string is a name as the engine stores it."""
        text, quoted = (name, True) if isinstance(name, str) else (name.name, name.quoted)
        if self.folds == "none" or (self.folds == "unquoted" and quoted):
            return text
        return text.lower() if self.any_letter else text.translate(_LOWER)


ENGINES = {
    "postgres": Engine("unquoted", "public", whole_rows=True),
    "duckdb": Engine("all", "main", aliases_anywhere=True, whole_rows=True),
    "sqlite": Engine("all", "main", aliases_anywhere=True, quoted_text=True),
    "trino": Engine("all", None, any_letter=True),
    "clickhouse": Engine("none", None, aliases_anywhere=True),
}

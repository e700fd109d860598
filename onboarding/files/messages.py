"""What the user is told about a file, in their language, and what they can say about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from pipeline.language.texts import Texts

say = Texts("onboarding.files")

Mark = Literal["point", "comma"]
Order = Literal["dmy", "mdy", "ymd"]


class Note:
    """A sentence from `texts/` with its fields."""

    def __init__(self, key: str, /, **fields: object) -> None:
        self.key, self.fields = key, fields

    def text(self, language: str) -> str:
        fields = {name: it.text(language) if isinstance(it, Note) else it for name, it in self.fields.items()}
        return say(self.key, language, **fields)


class Choice(NamedTuple):
    """One way to settle a doubt: a button in a chat, and an option in a terminal."""

    label: Note
    option: str  # A field of Reading.
    value: str | int


class FileError(Exception):
    """The file cannot be loaded as it is. As a string, it says where, why and which options settle it."""

    def __init__(self, cause: Note, *choices: Choice, hint: str = "", places: Sequence[Note] = ()) -> None:
        self.cause, self.choices, self.places = cause, choices, places
        self.hint = hint  # For a terminal: an option whose value only the user knows.
        options = (f"{choice.label.text('en')}: --{choice.option} {_as_typed(choice)}." for choice in choices)
        super().__init__(" ".join(filter(None, (self.text("en"), *options, hint))))

    def within(self, place: Note) -> "FileError":
        return FileError(self.cause, *self.choices, hint=self.hint, places=(place, *self.places))

    def text(self, language: str) -> str:
        where = ", ".join(place.text(language) for place in self.places)
        return f"{where}: {self.cause.text(language)}" if where else self.cause.text(language)


@dataclass(frozen=True)
class Reading:
    """What the user says about a file that can be read in more than one way."""

    encoding: str | None = None
    decimal: Mark | None = None
    dates: Order | None = None
    header: int | None = None  # The line with the column names; 0 if there is none.
    sheets: tuple[str, ...] = ()
    empty: tuple[str, ...] = ()  # Cells to read as empty.
    text: tuple[str, ...] = ()  # Columns to keep as they are written.
    totals: Literal["drop", "keep"] | None = None
    year: int | None = None  # Of months that are named without one.
    wide: bool = False  # Leave a column for each month as it is.
    replace: str | None = None  # The table whose place the file takes.
    extend: str | None = None  # The table that the file's rows are added to.
    overlap: Literal["replace", "keep"] | None = None  # For rows of the extended table that the file lacks.
    ask: bool = False  # Whether to stop at a file that looks like a newer export of a loaded table.

    def settled(self, option: str, value: str | int) -> "Reading":
        known = getattr(self, option)
        change: dict[str, Any] = {option: (*known, value) if isinstance(known, tuple) else value}
        return replace(self, **change)


def listed(lines: Sequence[int]) -> str:
    """Line numbers for a note."""
    return ", ".join(map(str, lines[:5])) + (f"… ({len(lines)})" if len(lines) > 5 else "")


def _as_typed(choice: Choice) -> str:
    return repr(choice.value) if choice.option in ("empty", "text") else str(choice.value)

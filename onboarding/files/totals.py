"""Rows that add up other rows, and so would count them twice."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Literal

from onboarding.files.messages import Choice, FileError, Mark, Note, Reading, listed
from onboarding.files.numbers import as_number, marks_shown
from onboarding.files.sheet import Cell, Row

_WORD = r"(общий итог|итого?|всего|(grand |sub-?)?totals?)"
_SURE = re.compile(rf"({_WORD}|sum|сумма)\W*|(итого|всего по|subtotal|total for)\b.*|.* итог", re.IGNORECASE)
_MAYBE = re.compile(rf"{_WORD}\b.*|.* {_WORD}\W*", re.IGNORECASE)  # Products and firms have such names too.

WORDS = "итог|всего|total|sum|сумма"  # Every label of a total has one of these in it.

Figures = dict[int, Decimal]  # By column, without zeros.
# For a sample of a large file. Given the columns' decimal marks and some lines, it sums the rows that are not in the
# sample: those before each of the lines and after the one before it.
Unsampled = Callable[[Mapping[int, Mark], Sequence[int]], Mapping[int, Figures]]


def without_totals(
    body: Sequence[Row], reading: Reading, notes: list[Note], unsampled: Unsampled | None = None
) -> Sequence[Row]:
    if reading.totals == "keep" or not body:
        return body
    marks = decimal_marks(body, reading)
    figures, labels = figures_of(body, marks), [total_label(row) for row in body]
    naming = naming_columns([row for row, label in zip(body, labels, strict=True) if not label])
    gaps = [sum(not row.at(index) for index in naming) for row in body]
    suspects = [row.line for row, label, gap in zip(body, labels, gaps, strict=True) if label or 0 < gap == len(naming)]
    is_in_doubt = suspects or _has_outsize_end(figures)
    between = unsampled(marks, [*suspects, body[-1].line]) if unsampled and is_in_doubt else {}
    whole = add_up([*(own for own, label in zip(figures, labels, strict=True) if not label), *between.values()])
    kept: list[Row] = []
    dropped: list[int] = []
    running: Figures = {}
    starts: list[tuple[int, Figures]] = [(0, {})]  # Where a group may have begun, and the sums up to there.
    for at, (row, own, label, gap) in enumerate(zip(body, figures, labels, gaps, strict=True)):
        running = add_up([running, between[row.line]]) if row.line in between else running
        nameless = 0 < gap == len(naming)
        groups = []
        if label or nameless:
            groups = [_less(running, before) for count, before in starts if len(kept) - count > (not label)]
        if label:
            groups.append(whole)
        elif at in (0, len(body) - 1) and len(body) > (2 if nameless else 4):
            groups.append(_less(whole, own))
        verdict = _verdict(own, groups, label, gaps=bool(gap) or all(labels), nameless=nameless)
        if verdict == "total" or (verdict == "unsure" and reading.totals == "drop"):
            dropped.append(row.line)
            starts = [*starts[:1], *starts[1:][-200:], (len(kept), running)]
        elif verdict == "unsure":
            raise doubt("maybe_total", row)
        else:
            kept.append(row)
            running = add_up([running, own])
    if dropped:
        notes.append(Note("totals", lines=listed(dropped)))
    return kept


def _has_outsize_end(figures: Sequence[Figures]) -> bool:
    """Whether the first or the last row of a sample is large enough to be a total under an unknown label."""
    middle = add_up(figures[1:-1])
    return any(
        abs(it) * 2 >= abs(middle.get(i, Decimal())) for own in (figures[0], figures[-1]) for i, it in own.items()
    )


def doubt(key: str, row: Row) -> FileError:
    choices = Choice(Note("drop_totals"), "totals", "drop"), Choice(Note("keep_totals"), "totals", "keep")
    return FileError(Note(key, cells=row.start), *choices, places=[Note("in_line", line=row.line)])


def agreeing(stated: Figures, added: Figures) -> int:
    """In how many columns a row holds these sums."""
    return sum(_close(value, added.get(index)) for index, value in stated.items())


def _verdict(
    own: Figures, groups: Sequence[Figures], label: str, *, gaps: bool, nameless: bool
) -> Literal["total", "unsure", "data"]:
    """A row is left out unasked only if both its look and its figures say that it is a total."""
    agreed = max((agreeing(own, group) for group in groups), default=0)
    if _SURE.fullmatch(label):
        return "total" if agreed or (gaps and not own) else "unsure"
    if label and gaps:
        return "total" if agreed else "unsure"
    if nameless and agreed:
        return "total" if agreed == len(own) else "unsure"
    return "unsure" if agreed * 2 > len(own) or (agreed and gaps) else "data"


def naming_columns(rows: Sequence[Row]) -> list[int]:
    """Where a row of data says what it is about. A total has a gap there, or its own word."""
    return [index for index, cells in enumerate(_columns(rows)) if sum(map(_is_name, cells)) > len(rows) / 2]


def _is_name(cell: Cell) -> bool:
    return bool(cell) and not as_number(cell)


def total_label(row: Row) -> str:
    texts = [cell for cell in row.cells if isinstance(cell, str) and 2 < len(cell) < 80]
    return next(filter(_SURE.fullmatch, texts), "") or next(filter(_MAYBE.fullmatch, texts[:1]), "")


def _columns(rows: Sequence[Row]) -> list[list[Cell]]:
    return [[row.at(index) for row in rows] for index in range(max((len(row.cells) for row in rows), default=0))]


def decimal_marks(rows: Sequence[Row], reading: Reading) -> dict[int, Mark]:
    """The likeliest mark of each column that has numbers."""
    columns = enumerate(map(set, _columns(rows)))
    return {i: reading.decimal or min(marks_shown(it), default="point") for i, it in columns if any(map(as_number, it))}


def figures_of(rows: Sequence[Row], marks: Mapping[int, Mark]) -> list[Figures]:
    return [
        {i: figure.value for i, mark in marks.items() if (figure := as_number(row.at(i)).get(mark)) and figure.value}
        for row in rows
    ]


def add_up(rows: Sequence[Figures]) -> Figures:
    total: Figures = {}
    for row in rows:
        for index, value in row.items():
            total[index] = total.get(index, 0) + value
    return total


def _less(total: Figures, part: Figures) -> Figures:
    return {index: value - part.get(index, 0) for index, value in total.items()}


def _close(stated: Decimal, added: Decimal | None) -> bool:
    """Allows for a total that was added up before its rows were rounded."""
    return added is not None and abs(stated - added) <= abs(stated) / 10_000

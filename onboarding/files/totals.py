"""Rows that add up other rows, and so would count them twice."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from onboarding.files.numbers import as_number, marks_shown
from onboarding.files.sheet import Cell, FileError, Reading, Row, listed, written

_WORD = r"(общий итог|итого?|всего|(grand |sub-?)?totals?)"
_SURE = re.compile(rf"({_WORD}|sum|сумма)\W*|(итого|всего по|subtotal|total for)\b.*|.* итог", re.IGNORECASE)
_MAYBE = re.compile(rf"{_WORD}\b.*|.* {_WORD}\W*", re.IGNORECASE)  # Products and firms have such names too.

Figures = dict[int, Decimal]  # By column, without zeros.


def without_totals(body: Sequence[Row], reading: Reading, notes: list[str]) -> Sequence[Row]:
    if reading.totals == "keep" or not body:
        return body
    columns = [[row.at(index) for row in body] for index in range(max(len(row.cells) for row in body))]
    figures = _figures(columns, reading)
    labels = [_label(row) for row in body]
    plain = [at for at, label in enumerate(labels) if not label]
    # Where a row of data says what it is about, a total has a gap or its own word.
    naming = [i for i, cells in enumerate(columns) if sum(_is_name(cells[at]) for at in plain) > len(plain) / 2]
    whole = _sum([figures[at] for at in plain])
    kept: list[Row] = []
    dropped: list[int] = []
    running: Figures = {}
    starts: list[tuple[int, Figures]] = [(0, {})]  # Where a group may have begun, and the sums up to there.
    for at, (row, own, label) in enumerate(zip(body, figures, labels, strict=True)):
        gaps = sum(not row.at(index) for index in naming)
        nameless = bool(naming) and gaps == len(naming)
        groups = []
        if label or nameless:
            groups = [_less(running, before) for count, before in starts if len(kept) - count > (not label)]
        if label:
            groups.append(whole)
        elif at in (0, len(body) - 1) and len(body) > (2 if nameless else 4):
            groups.append(_less(whole, own))
        verdict = _verdict(own, groups, label, gaps=bool(gaps), nameless=nameless)
        if verdict == "total" or (verdict == "unsure" and reading.totals == "drop"):
            dropped.append(row.line)
            starts = [*starts[:1], *starts[1:][-200:], (len(kept), running)]
        elif verdict == "unsure":
            raise FileError(
                f"line {row.line} ({', '.join(map(written, row.filled[:4]))}) may be a total of other rows or a row "
                "of data. Leave such rows out with --totals drop, or load them with --totals keep."
            )
        else:
            kept.append(row)
            running = _sum([running, own])
    if dropped:
        notes.append(f"Left out the totals on {listed(dropped)}.")
    return kept


def _verdict(
    own: Figures, groups: Sequence[Figures], label: str, *, gaps: bool, nameless: bool
) -> Literal["total", "unsure", "data"]:
    """A row is left out unasked only if both its look and its figures say that it is a total."""
    agreed = max((sum(_close(value, group.get(i)) for i, value in own.items()) for group in groups), default=0)
    if _SURE.fullmatch(label):
        return "total" if agreed or (gaps and not own) else "unsure"
    if label and gaps:
        return "total" if agreed else "unsure"
    if nameless and agreed:
        return "total" if agreed == len(own) else "unsure"
    return "unsure" if agreed * 2 > len(own) or (agreed and gaps) else "data"


def _is_name(cell: Cell) -> bool:
    return bool(cell) and not as_number(cell)


def _label(row: Row) -> str:
    texts = [cell for cell in row.cells if isinstance(cell, str) and 2 < len(cell) < 80]
    return next(filter(_SURE.fullmatch, texts), "") or next(filter(_MAYBE.fullmatch, texts[:1]), "")


def _figures(columns: Sequence[Sequence[Cell]], reading: Reading) -> list[Figures]:
    rows: list[Figures] = [{} for _ in columns[0]]
    for index, cells in enumerate(columns):
        mark = reading.decimal or min(marks_shown(set(cells)), default="point")
        for row, cell in zip(rows, cells, strict=True):
            if (figure := as_number(cell).get(mark)) and figure.value:
                row[index] = figure.value
    return rows


def _sum(rows: Sequence[Figures]) -> Figures:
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

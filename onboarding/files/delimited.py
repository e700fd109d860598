"""The cells of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO

import charset_normalizer

from onboarding.files.messages import FileError, Note
from onboarding.files.sheet import ODD_SPACES, Row, Sheet, tidy

MAX_BYTES = 2 * 2**30
CHUNK_BYTES = 2**20
# A short file fits dozens of code pages equally well, so only those that Russian and English users save in compete.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1251", "cp1252", "cp866"]
SEPARATORS = "\t;|,"  # The comma is last, as it is the likeliest to be part of a value.
# In the plain copy of a large file, these control characters part the cells and stand for a line break in a cell.
CELL_END, LINE_BREAK, UNUSED = "\x1f", "\x1e", "\x1d"
_ENCODING_HINT = "It has another encoding: --encoding NAME"


def read_delimited(path: Path, encoding: str | None, notes: list[Note]) -> Sheet:
    with _opened(path, encoding, notes) as (file, separator, start):
        rows = (as_row(line, fields) for line, fields in _records(chain(start, file), separator, 1))
        return Sheet(path.stem, [row for row in rows if any(row.cells)], separator)


def write_plain_copy(
    path: Path, copy: Path, encoding: str | None, notes: list[Note], progress: Callable[[float], None]
) -> str:
    """Writes each record on its own line number, in UTF-8 and without quotes. Returns the file's separator."""
    with _opened(path, encoding, notes) as (file, separator, start), copy.open("w", encoding="utf-8") as plain:
        line, text = 1, "".join(start)
        while text:
            text = text.replace(CELL_END, " ").replace(LINE_BREAK, " ").replace(UNUSED, " ")
            text = _unquoted(text, file, separator, line) if '"' in text else text.replace(separator, CELL_END)
            for space in ODD_SPACES:  # They part the thousands on every line, and are quickest to replace here.
                text = text.replace(space, " ")
            plain.write(text)
            line += text.count("\n")
            progress(file.buffer.tell() / path.stat().st_size)
            text = file.read(CHUNK_BYTES) + file.readline()
    return separator


def as_row(line: int, fields: list[str]) -> Row:
    return Row(line, [tidy(field) for field in fields])


def _unquoted(text: str, rest: TextIO, separator: str, first_line: int) -> str:
    """The last record may go on past the text, and is then finished from the rest of the file."""
    lines, plain = io.StringIO(text), []
    for _, fields in _records(chain(lines, rest), separator, first_line):
        record = CELL_END.join(fields)
        plain.append(record.replace("\n", LINE_BREAK) + "\n" * record.count("\n") if "\n" in record else record)
        if lines.tell() == len(text):
            break
    return "\n".join(plain) + "\n"


def _records(lines: Iterable[str], separator: str, first_line: int) -> Iterator[tuple[int, list[str]]]:
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), first_line
    try:
        for fields in reader:
            yield line, fields
            line = first_line + reader.line_num
    except csv.Error as error:
        raise FileError(Note("bad_quotes", error=error), places=[Note("in_line", line=line)]) from None


@contextmanager
def _opened(path: Path, encoding: str | None, notes: list[Note]) -> Iterator[tuple[TextIO, str, list[str]]]:
    """The file, its separator, and the first lines, which were read to find it."""
    if path.stat().st_size > MAX_BYTES:
        raise FileError(Note("too_large", megabytes=MAX_BYTES // 2**20))
    if not encoding:
        with path.open("rb") as data:
            encoding = _encoding(data, notes)
    try:
        with path.open(encoding=encoding) as file:
            text = (file.read(65536) + file.readline()).removeprefix("\ufeff")
            declared = re.match(r'"?sep=(.)"?(?=\n)', text, re.IGNORECASE)
            text = text[declared.end() :] if declared else text
            separator = declared[1] if declared else max(SEPARATORS, key=lambda each: _regularity(text[:65536], each))
            yield file, separator, list(io.StringIO(text))
    except (LookupError, UnicodeError) as error:
        raise FileError(Note("wrong_encoding", encoding=encoding, error=error), hint=_ENCODING_HINT) from None


def _encoding(file: BinaryIO, notes: list[Note]) -> str:
    """Judged by the first stretch that is not plain ASCII."""
    while (data := file.read(CHUNK_BYTES)) and data.isascii() and b"\0" not in data:
        pass
    data += file.readline(CHUNK_BYTES)
    data += file.read(len(data) % 2 if b"\0" in data else 0)  # A line of UTF-16 may end a byte later.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1)
    # Text in a code page is never valid UTF-8 by chance, however much likelier it looks.
    match = min(matches, key=lambda each: each.encoding != "utf_8" or "\0" in str(each)[:20], default=None)
    if match is None:
        raise FileError(Note("unknown_encoding"), hint=_ENCODING_HINT)
    if not match.encoding.startswith("utf"):
        notes.append(Note("read_as", encoding=match.encoding))
    return match.encoding


def _regularity(sample: str, separator: str) -> int:
    """How many lines the separator splits into the same number of cells."""
    rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

"""The cells of a text file."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

import charset_normalizer

from onboarding.files.sheet import FileError, Row, Sheet, tidy

MAX_BYTES = 200 * 2**20
# A short file fits dozens of code pages equally well, so only those that Russian and English users save in compete.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1251", "cp1252", "cp866"]
SEPARATORS = "\t;|,"  # The comma is last, as it is the likeliest to be part of a value.


def read_delimited(path: Path, encoding: str | None, notes: list[str]) -> Sheet:
    if path.stat().st_size > MAX_BYTES:
        raise FileError(f"it is larger than {MAX_BYTES // 2**20} MB. Save it as Parquet, which has no limit.")
    text = _decoded(path.read_bytes(), encoding, notes).removeprefix("\ufeff")
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text, re.IGNORECASE)
    if declared:
        text = text[declared.end() :]
    separator = declared[1] if declared else max(SEPARATORS, key=lambda each: _regularity(text[:65536], each))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for fields in reader:
            if any(cells := [tidy(field) for field in fields]):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(
            f"line {line} cannot be split into cells ({error}). "
            "A value that starts with a quote must end with one, and quotes inside it must be doubled."
        ) from None
    return Sheet(path.stem, rows, separator)


def _decoded(data: bytes, encoding: str | None, notes: list[str]) -> str:
    if encoding:
        try:
            return data.decode(encoding)
        except (LookupError, UnicodeError) as error:
            raise FileError(f"it cannot be read with --encoding {encoding}: {error}.") from None
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1)
    # Text in a code page is never valid UTF-8 by chance, however much likelier it looks.
    match = min(matches, key=lambda each: each.encoding != "utf_8" or "\0" in str(each)[:20], default=None)
    if match is None:
        raise FileError("it is not text in a known encoding. Name the encoding with --encoding.")
    if not match.encoding.startswith("utf"):
        notes.append(f"Read as {match.encoding}. If the text looks wrong, name another with --encoding.")
    return str(match)


def _regularity(sample: str, separator: str) -> int:
    """How many lines the separator splits into the same number of cells."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

"""Where an answer's file goes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

import structlog

log = structlog.get_logger()


class NotSaved(Exception):
    """The disk is full or cannot be written to, so the answer must do without its file."""


@contextmanager
def new_file(folder: Path, title: str, suffix: str) -> Iterator[Path]:
    """A path to write to, named so that its reader can tell it from other downloads and nobody can guess it."""
    words = "-".join(re.findall(r"\w+", title))[:40].strip("-")
    path = folder / f"{words or 'askmart'}-{token_hex(6)}{suffix}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield path
    except OSError as error:
        log.error("file_not_saved", folder=str(folder), cause=error.strerror)
        with suppress(OSError):
            path.unlink()
        raise NotSaved from error

"""Where an answer's file goes."""

import re
from pathlib import Path
from secrets import token_hex


def new_path(folder: Path, title: str, suffix: str) -> Path:
    """Named so that its reader can tell it from other downloads, and nobody can guess it."""
    folder.mkdir(parents=True, exist_ok=True)
    words = "-".join(re.findall(r"\w+", title))[:40].strip("-")
    return folder / f"{words or 'askmart'}-{token_hex(6)}{suffix}"

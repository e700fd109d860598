"""Commands and buttons that people put in words: "what can you do?", or "yes" to an offer."""

import re
from pathlib import Path

import yaml

PHRASES: dict[str, dict[str, str]] = yaml.safe_load(Path(__file__).with_name("typed.yaml").read_bytes())


def plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower().replace("ё", "е")))


def meant_by(text: str) -> str | None:
    """The name of the command or the button's action that the whole message stands for."""
    said, phrases = plain(text), (each for language in PHRASES.values() for each in language.items())
    return next((name for name, pattern in phrases if re.fullmatch(pattern, said)), None)

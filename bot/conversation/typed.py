"""Commands and buttons that people put in words: «что ты умеешь?», or «да» to an offer."""

import re

from bot.texts import say
from pipeline.texts import LANGUAGES


def meant_by(text: str) -> str | None:
    """The name of the command or the button's action that the whole message stands for."""
    plain = " ".join(re.findall(r"\w+", text.lower().replace("ё", "е")))
    phrases = (each for language in LANGUAGES for each in say.entry("typed_words", language).items())
    return next((name for name, pattern in phrases if re.fullmatch(pattern, plain)), None)

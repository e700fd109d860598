"""Which language a message is written in."""

from functools import cache

from knowledge.morphology import words
from knowledge.vocabulary import vocabulary
from pipeline.language.texts import LANGUAGES


def detect(text: str) -> str | None:
    """None where it cannot be told: a code, or a brand alone.

    Names and jargon cross languages, so small words decide. Without any, only non-Latin letters do.
    """
    known, small, typed = vocabulary(), _small_words(), words(text)
    spelled = {
        language: [
            word for word in typed if word[0] in known.alphabets[language] and (len(word) > 1 or not word.isascii())
        ]
        for language in LANGUAGES
    }
    own = {language: sum(not word.isascii() for word in found) for language, found in spelled.items()}
    scores = {language: own[language] + 2 * sum(word in small for word in found) for language, found in spelled.items()}
    opens = {language: bool(scores[language]) and found[0] == typed[0] for language, found in spelled.items()}
    best = max(LANGUAGES, key=lambda language: (scores[language] + opens[language], len(spelled[language])))
    return best if scores[best] or len(spelled[best]) > 1 else None


@cache
def _small_words() -> set[str]:
    known = vocabulary()
    return {phrase for phrase, _ in known.words if len(phrase) > 1 or not phrase.isascii()} | known.calendar.keys()

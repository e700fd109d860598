"""Titles bent to fit a sentence. A text asks for the form it needs, so its grammar stays in its own language's file."""

import re

from knowledge.morphology import gender, head_noun, inflect, is_russian

GENDERS = ("masc", "femn", "neut", "plur")


class Phrase(str):
    """A field of a text, which understands these format specifications:

    - `{title:lower}` for the middle of a sentence, and `{titles:list}` for several there;
    - `{title:plur}`, `{title:gent plur}` and so on, by pymorphy's names of cases, also in lower case;
    - `{title:a/b/c/d}` gives the word that agrees with it: masculine, feminine, neuter or plural.
    """

    def __format__(self, spec: str) -> str:
        text = str(self)
        if not (spec and text):
            return text
        if "/" in spec:
            return spec.split("/")[GENDERS.index(gender(text) or "masc")]
        if spec == "list":
            return ", ".join(map(lowered, text.split(", ")))
        if spec == "lower":
            return lowered(text)
        if not is_russian(text.split()[0].lower()):
            return lowered(_english_plural(text) if spec == "plur" else text)
        if not (own := gender(text)):
            return f"«{text}»"
        bent = inflect(text, *spec.split())
        # An adjective alone cannot tell that its noun is a thing, and so keeps its form in the accusative.
        is_thing = spec == "accs" and own != "femn" and bent.lower().split()[-1] == text.lower().split()[-1]
        return lowered(text if is_thing else bent)


def lowered(text: str) -> str:
    """An abbreviation keeps its capitals."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_plural(phrase: str) -> bool:
    return gender(phrase) == "plur" if is_russian(phrase) else bool(re.fullmatch(r"\w+[^s]s", phrase))


def _english_plural(phrase: str) -> str:
    words = phrase.split()
    at = head_noun(words) or 0
    if not re.search(r"[^s]s$|\W$", words[at]):
        words[at] = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(ss|x|ch|sh)$", r"\1e", words[at])) + "s"
    return " ".join(words)

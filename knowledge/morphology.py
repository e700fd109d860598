"""Words of Russian and English: splitting, dictionary forms, grammar and sound."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import pymorphy3

from knowledge.vocabulary import vocabulary

_TOKEN = re.compile(
    r"""\d{4}-\d\d(?:-\d\d)?(?!\d)                                  # an ISO date
      | \d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d) | \d+,\d\d?(?![\d,])     # 4,000 and 3,2
      | \d+(?:[./]\d+)*
      | [^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’`\xad\u200b-\u200d\u2060\ufeff](?=[^\W\d_]))*
      | [<>]=? | [%$€£₽=≥≤+&]""",
    re.VERBOSE,
)
_PLAIN = re.compile("[0-9a-zA-Zа-яА-Я]+")  # Nearly every word: it has nothing to normalise but its case.
_CYRILLIC = re.compile("[а-я]")
_CASE_ENDING = re.compile("(?<=...)(ами|ах|ам|ов|ом|ой|ем|[аеуыияю])$")
_ENGLISH_ENDINGS = (
    ("ies", "y"),
    ("ied", "y"),
    ("es", ""),
    ("s", ""),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("isation", "ization"),
)
_ASPECTS = (("авать", "ать"), ("ывать", "ать"), ("ывать", "ыть"), ("ять", "ить"))
_VERBAL_NOUNS = (
    ("ть", "ние"),
    ("ть", "тие"),
    ("ить", "ение"),
    ("ить", "енность"),
    ("ить", "ка"),
    ("ить", "а"),
    ("овать", "а"),
    ("овать", "ация"),
)
_ADJECTIVES = (("ский", ""), ("ской", ""), ("ковский", "кв"), ("овый", ""), ("ный", ""), ("чный", "к"))
_VERBS = {"VERB", "INFN", "PRTF", "PRTS"}
_LATIN = str.maketrans(
    dict(zip("абвгдезийклмнопрстуфыэ", "abvgdeziiklmnoprstufie", strict=True))
    | {"ж": "zh", "х": "h", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "sh", "ъ": "", "ь": "", "ю": "iu", "я": "ia"}
)
_SOUNDS = (
    *(
        ("shch|sch", "sh"),
        ("kh", "h"),
        ("ph", "f"),
        ("ck|q|c(?![hei])", "k"),
        ("c(?!h)", "s"),
        ("x", "ks"),
        ("wh?", "v"),
    ),
    *(("ay", "ei"), ("ee", "i"), ("oo", "u"), ("(?<=[^aeiou])yo", "e"), ("[yj]", "i"), ("ie", "e"), (r"(.)\1", r"\1")),
)


class Token(NamedTuple):
    word: str  # Normalised.
    start: int
    end: int
    gap: str  # The spaces and punctuation before it.


def tokens(text: str) -> tuple[Token, ...]:
    found: list[Token] = []
    for match in _TOKEN.finditer(text):
        gap = text[found[-1].end if found else 0 : match.start()]
        found.append(Token(_normal(match[0]), match.start(), match.end(), gap))
    return tuple(found)


def words(text: str) -> tuple[str, ...]:
    return tuple(map(_normal, _TOKEN.findall(text)))


@lru_cache(maxsize=100_000)
def forms(word: str) -> frozenset[str]:
    """The word and everything that it may be a form of."""
    found = {word}
    if is_russian(word):
        for parse in _parses(word):
            found.update(_dictionary_forms(parse))
        if not is_word(word):
            found.add(stem(word))
    elif not word.endswith("ss"):
        stems = (word.removesuffix(ending) + rest for ending, rest in _ENGLISH_ENDINGS if word.endswith(ending))
        found.update(stem for stem in stems if len(stem) > 2)
    spellings = vocabulary().spellings
    return frozenset(found | {spellings[form] for form in found if form in spellings})


def stem(word: str) -> str:
    """Without what looks like a Russian case ending."""
    return _CASE_ENDING.sub("", word)


def verbal_nouns(word: str) -> frozenset[str]:
    """The nouns that may name a Russian verb's action: «закрытие» ("closing") for «закрыли» ("closed")."""
    verbs = forms(word) if "verb" in grammar(word) else ()
    return frozenset(
        verb.removesuffix(end) + noun for verb in verbs for end, noun in _VERBAL_NOUNS if verb.endswith(end)
    )


def base_nouns(word: str) -> list[str]:
    """The nouns that a Russian adjective may be made from: «ипотека» ("a mortgage") for «ипотечный»."""
    stems = (lemma(word).removesuffix(end) + rest for end, rest in _ADJECTIVES if lemma(word).endswith(end))
    return [stem + end for stem in stems for end in ("", "а", "ь", "и")] if "adjective" in grammar(word) else []


def head_noun(phrase: Sequence[str]) -> int | None:
    """The place of the noun that a title is about."""
    if not is_russian(phrase[0]):
        return phrase.index("of") - 1 if "of" in phrase[1:] else len(phrase) - 1
    return next(
        (at for at, word in enumerate(phrase) if any(parse.tag.POS == "NOUN" for parse in _parses(word)[:1])), None
    )


def lemmas(text: str) -> frozenset[str]:
    return frozenset(form for word in words(text) for form in forms(word))


def lemma(word: str) -> str:
    """The likeliest dictionary form."""
    if is_russian(word):
        return _normal(_parses(word)[0].normal_form)
    return re.sub("(?<=..[^s])s$", "", re.sub("(?<=..)ies$", "y", re.sub("(?<=ss)es$", "", word)))


@lru_cache(maxsize=20_000)
def grammar(word: str) -> frozenset[str]:
    """What is certain of a word's number, part of speech and case."""
    if not is_russian(word):
        known = {"adjective": vocabulary().adjectives, "verb": vocabulary().verbs}
        parts = (part for part, listed in known.items() if word in listed)
        return frozenset({"singular" if lemma(word) == word else "plural", *parts})
    parses = _parses(word)
    numbers, part = {parse.tag.number for parse in parses}, parses[0].tag.POS
    cases = {parse.tag.case for parse in parses}
    holds = {
        "singular": numbers == {"sing"},
        "plural": numbers == {"plur"},
        "verb": part in _VERBS,
        "adjective": part == "ADJF",
        "participle": part == "PRTF",
        "future": parses[0].tag.tense == "futr",
        "imperative": parses[0].tag.mood == "impr",
        "oblique": "nomn" not in cases and not cases.isdisjoint(("gent", "datv", "ablt", "loct")),
        "instrumental": next((parse.tag.case for parse in parses if parse.tag.case), None) == "ablt",
    }
    return frozenset(trait for trait, true in holds.items() if true)


@lru_cache(maxsize=20_000)
def inflect(phrase: str, *grammemes: str) -> str:
    """A Russian noun phrase in another case or number. What follows its first noun stays as it is."""
    parts = phrase.split()
    for index, word in enumerate(parts):
        parse = next((parse for parse in _parses(word.lower()) if parse.tag.case == "nomn"), None)
        if word.isupper() or not parse or not (inflected := parse.inflect(set(grammemes))):
            break
        parts[index] = inflected.word
        if parse.tag.POS == "NOUN":
            break
    return " ".join(parts)


@lru_cache(maxsize=20_000)
def gender(phrase: str) -> str | None:
    """ "masc", "femn", "neut" or "plur" for a Russian noun phrase in the nominative, and None for any other text."""
    for word in phrase.split():
        if word.isupper() and is_russian(word.lower()):
            return "masc"
        tag = next((parse.tag for parse in _parses(word.lower().rstrip(",")) if parse.tag.case == "nomn"), None)
        if not tag or tag.POS == "NOUN":
            return tag and ("plur" if tag.number == "plur" else str(tag.gender or "masc"))
    return None


def is_russian(word: str) -> bool:
    return bool(_CYRILLIC.search(word))


def is_word(word: str) -> bool:
    """Whether a dictionary has it, so that it cannot be a typo."""
    if is_russian(word):
        return bool(_analyzer().word_is_known(word))
    import simplemma  # Its dictionary is slow to load, and only a suspected typo needs it.

    return simplemma.is_known(word, lang="en")


@lru_cache(maxsize=100_000)
def sound(word: str) -> str:
    """A spelling that is the same for a name in Cyrillic and in Latin letters."""
    spelled = word.translate(_LATIN)
    for pattern, replacement in _SOUNDS:
        spelled = re.sub(pattern, replacement, spelled)
    return spelled


def _normal(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word.lower()
    word = unicodedata.normalize("NFKC", word).casefold()
    bare = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", word))
    return re.sub("['’`\u0301\xad\u200b-\u200d\u2060\ufeff]", "", unicodedata.normalize("NFC", bare)).replace("ё", "е")


def _dictionary_forms(parse: Any) -> set[str]:
    if parse.tag.POS == "COMP":  # "Bigger" is not taken for "big", and below, "best" is not taken for "good".
        return set()
    if "Supr" in parse.tag:
        return {_normal(form.word) for form in parse.lexeme if {"Supr", "masc", "sing", "nomn"} in form.tag}
    normal = _normal(parse.normal_form)
    if normal == "быть" and parse.tag.POS == "PRTF":  # «Бывший» ("former") is an adjective, and no form of "to be".
        return {parse.inflect({"masc", "sing", "nomn"}).word}
    if parse.tag.POS not in _VERBS:
        return {normal}
    plain = normal.removesuffix("ся")
    return {normal, plain} | {plain.removesuffix(long) + short for long, short in _ASPECTS if plain.endswith(long)}


@lru_cache(maxsize=20_000)
def _parses(word: str) -> list[Any]:
    return list(_analyzer().parse(word))


@cache
def _analyzer() -> Any:
    return pymorphy3.MorphAnalyzer()

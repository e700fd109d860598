"""Finds stored phrases in a message, whatever the endings, the alphabet or a slip of the finger."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice, takewhile

from rapidfuzz.distance import OSA

from knowledge.morphology import Token, forms, is_russian, is_word, sound, stem, verbal_nouns
from knowledge.word_forms import WordsByForm

SHORTEST_TYPO = 5
SHORTEST_DOUBLE_TYPO = 10
LONGEST_CLIP = 3


class Likeness(IntEnum):
    """How a typed word relates to a stored one, closest first."""

    FORM = 0  # The same word, or an inflection of it.
    RELATIVE = 1  # Two inflections of one word.
    SOUND = 2
    DERIVED = 3  # A verb for a noun.
    TYPO = 4


class Phrases:
    """A phrase is its normalised words, joined by spaces."""

    def __init__(self, phrases: Iterable[str], likenesses: Iterable[Likeness] = Likeness) -> None:
        self.sorted = sorted(phrases)
        self._likenesses = frozenset(likenesses)
        self._words = set(chain.from_iterable(map(str.split, self.sorted)))
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        alphabetic = sorted(filter(str.isalpha, self._words))
        self._forms = WordsByForm(alphabetic)
        for word in alphabetic:
            if len(word) > 2 and Likeness.SOUND in self._likenesses:
                self._by_sound[sound(word)].append(word)
        self.like = lru_cache(maxsize=10_000)(self._like)

    def walk(self, tokens: Sequence[Token], start: int) -> Iterator[tuple[int, str, int]]:
        """Each run of tokens from `start` that is or begins a phrase: its end, stored words and unlikeness."""
        paths = [("", 0)]
        for end in range(start, len(tokens)):
            if not paths or (end > start and "\n" in tokens[end].gap):
                return
            steps = [
                (f"{path} {word}".lstrip(), unlike + likeness)
                for path, unlike in paths
                for word, likeness in (self.like(tokens[end].word) or self._continuing(path, tokens[end].word)).items()
            ]
            paths = [(path, unlike) for path, unlike in steps if next(self.beginning(path), None)]
            yield from ((end + 1, path, unlike) for path, unlike in paths)

    def beginning(self, words: str) -> Iterator[str]:
        """The phrases that are these words or begin with them."""
        onwards = (self.sorted[at] for at in range(bisect_left(self.sorted, words), len(self.sorted)))
        return takewhile(lambda phrase: phrase == words or phrase.startswith(f"{words} "), onwards)

    def _continuing(self, path: str, typed: str) -> Mapping[str, Likeness]:
        """Inside a name, a word that no dictionary inflects is known by its stem, whatever its case ending."""
        if not path or len(typed) < 3 or not is_russian(typed) or Likeness.RELATIVE not in self._likenesses:
            return {}
        following = (phrase[len(path) :].split()[:1] for phrase in islice(self.beginning(path), 20))
        return {
            word: Likeness.RELATIVE
            for own in following
            for word in own
            if word[:-1] == typed[:-1] and word[-1] in "аяьй"
        }

    def _like(self, typed: str) -> Mapping[str, Likeness]:
        own = sorted(forms(typed))
        found = {word: Likeness.FORM for word in own if word in self._words}
        if Likeness.RELATIVE in self._likenesses:
            found = {word: Likeness.RELATIVE for form in own for word in self._forms.words(form)} | found
        if not typed.isalpha():
            return found
        heard = (word for form in (*own, stem(typed)) for word in self._by_sound.get(sound(form), ()))
        found = {word: Likeness.SOUND for word in heard if is_russian(word) != is_russian(typed)} | found
        if Likeness.DERIVED in self._likenesses:
            nouns = (word for noun in sorted(verbal_nouns(typed)) for word in self._forms.words(noun))
            found = dict.fromkeys(nouns, Likeness.DERIVED) | found
        if found or len(typed) < SHORTEST_TYPO or Likeness.TYPO not in self._likenesses:
            return found
        slips = {word: Likeness.TYPO for form in self._near(typed) for word in self._forms.words(form)}
        if not slips and Likeness.DERIVED in self._likenesses and is_russian(typed):
            slips = dict.fromkeys(self._clipped(stem(typed)), Likeness.TYPO)
        return {} if slips and is_word(typed) else slips

    def _clipped(self, start: str) -> list[str]:
        """Slang cuts the end off a word."""
        at = bisect_left(self.sorted, start)
        found = [it for it in self.sorted[at : at + 5] if it.startswith(start) and " " not in it]
        return found if len(start) >= SHORTEST_TYPO and found and len(found[0]) - len(start) <= LONGEST_CLIP else []

    def _near(self, typed: str) -> list[str]:
        allowed = 2 if len(typed) >= SHORTEST_DOUBLE_TYPO else 1
        pairs = [(own, form) for own in sorted(forms(typed)) for form in self._forms.nearest(own)]
        distances = [
            (OSA.distance(own, form), form) for own, form in pairs if min(len(own), len(form)) >= SHORTEST_TYPO
        ]
        least = min((distance for distance, _ in distances), default=0)
        return [form for distance, form in distances if distance == least <= allowed]

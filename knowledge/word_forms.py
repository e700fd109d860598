"""Stored words, found by any of their dictionary forms."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from knowledge.fuzzy import Fuzzy
from knowledge.morphology import forms, is_russian, is_word

MOST_GUESSED_AHEAD = 2000  # Guessing the forms of this many words takes about half a second.
SHARED_START = 3  # Inflection changes a word's ending, so a long word shares its first letters with all its forms.
SHORTEST_DEFERRED = 6


class WordsByForm:
    """The forms of a Russian word that no dictionary has, such as a brand, must be guessed, which is slow.

    If there are many such words, their guessing is deferred until a form with the same first letters is looked up.
    """

    def __init__(self, words: Sequence[str]) -> None:
        """The words must be sorted."""
        unknown = [word for word in words if len(word) >= SHORTEST_DEFERRED and is_russian(word) and not is_word(word)]
        self._deferred = unknown if len(unknown) > MOST_GUESSED_AHEAD else []
        self._by_form: dict[str, list[str]] = defaultdict(list)
        for word in sorted(set(words).difference(self._deferred)):
            for form in forms(word):
                self._by_form[form].append(word)
        self._spellings = Fuzzy(sorted({*self._by_form, *self._deferred}))

    def words(self, form: str) -> list[str]:
        """The words that have this form, sorted."""
        deferred = (word for word in self._deferred_like(form) if form in forms(word))
        return sorted((*self._by_form.get(form, ()), *deferred))

    def nearest(self, text: str) -> list[str]:
        """The forms that are spelled most like a text. Those of a deferred word count only if that word is near."""
        near = self._spellings.nearest(text, 8, cutoff=70)
        guessed = (form for word in near if word in self._deferred_like(word) for form in sorted(forms(word)))
        return list(dict.fromkeys((*near, *guessed)))

    def _deferred_like(self, form: str) -> Sequence[str]:
        if len(form) < SHARED_START:
            return ()
        start = form[:SHARED_START]
        return self._deferred[bisect_left(self._deferred, start) : bisect_left(self._deferred, f"{start}\uffff")]

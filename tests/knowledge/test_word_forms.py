"""Deferring the guesses about unknown words changes how long indexing takes, and not what is found."""

import random

import pytest

from knowledge import word_forms
from knowledge.morphology import forms
from knowledge.phrases import Likeness, Phrases

DICE = random.Random(1)
SYLLABLES = [consonant + vowel for consonant in "бклмрт" for vowel in "аио"]
STEMS = sorted({"".join(DICE.choices(SYLLABLES, k=3)) + DICE.choice("нкр") for _ in range(60)})
STORED = [stem + DICE.choice(["", "а", "ы", "ский", "ская", "ово"]) for stem in STEMS] + ["молоко", "людей", "cola"]
TYPED = [stem + ending for stem in STEMS for ending in ("", "е", "ом", "ского", "ской", "ове")] + ["молока", "человек"]


@pytest.fixture
def ahead_and_deferred(monkeypatch):
    ahead = Phrases(STORED)
    monkeypatch.setattr(word_forms, "MOST_GUESSED_AHEAD", 0)
    return ahead, Phrases(STORED)


def test_inflections_find_the_same_words(ahead_and_deferred):
    ahead, deferred = (
        {(typed, word): like for typed in TYPED for word, like in phrases.like(typed).items() if like < Likeness.TYPO}
        for phrases in ahead_and_deferred
    )
    assert deferred == ahead and len(ahead) > len(STORED)


def test_a_typo_finds_the_word_with_or_without_its_ending(ahead_and_deferred):
    slips = [(word, f"{form[0]}щ{form[2:]}") for word in STORED[:-3] for form in (word, word[:-1])]
    ahead, deferred = ({pair for pair in slips if pair[0] in it.like(pair[1])} for it in ahead_and_deferred)
    assert deferred >= ahead and len(ahead) > len(STORED)


def test_only_words_with_the_same_start_are_guessed(monkeypatch):
    guessed = []
    monkeypatch.setattr(word_forms, "MOST_GUESSED_AHEAD", 0)
    monkeypatch.setattr(word_forms, "forms", lambda word: guessed.append(word) or forms(word))
    assert word_forms.WordsByForm(["бокатуры", "талимора", "талирона"]).words("талимора") == ["талимора"]
    assert guessed == ["талимора", "талирона"]

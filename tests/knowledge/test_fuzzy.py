import random

from rapidfuzz import fuzz, process

from knowledge import fuzzy


def test_narrowing_finds_what_a_scan_does():
    dice = random.Random(3)
    words = ["".join(dice.choices("абвгдеиклмнопрстabcde", k=dice.randint(4, 9))) for _ in range(4000)]
    strings = ["", "я", *(" ".join(dice.sample(words, 2)) for _ in range(2 * fuzzy.PIECE))]
    index = fuzzy.Fuzzy(strings)
    for string in (*dice.sample(strings, 50), strings[fuzzy.PIECE - 1], strings[fuzzy.PIECE], strings[-1]):
        at = dice.randrange(len(string))
        typed = string[:at] + string[at + 1 :]
        [best] = index.nearest(typed, 1)
        assert fuzz.ratio(typed, best) == process.extractOne(typed, strings, scorer=fuzz.ratio)[1]
    assert index.nearest("я", 1) == ["я"]
    assert index.nearest("", 1) == []

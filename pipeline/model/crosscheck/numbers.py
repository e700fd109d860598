"""A number is dropped or added, or a comparison or a ranking is turned round."""

from collections.abc import Iterator
from math import isclose

from knowledge.morphology import words
from pipeline.link.mentions import Mention
from pipeline.model.crosscheck.facts import Facts, Ranking, value_text
from pipeline.model.crosscheck.message import ASCENDING, DESCENDING, NEGATIONS, RANKING, SIGNS, Message

NEUTRAL = (0, 1, 50, 100)  # They come of "none", "the best", "median" and "met the plan".
FROM_THE_TOP = ("top", "most", "nth")  # Unless another word says otherwise.
TURNING = ("best", "worst", "flip", "change", "top", "when")
USUAL_TOP = 10  # "The top stores", with no number.


def differing_numbers(message: Message, facts: Facts) -> Iterator[str]:
    said = [it.number for it in message.possible if it.number is not None]
    said += [float(word) for word in words(message.text) if word.isdecimal()]
    known = (*said, *message.earlier.numbers, *NEUTRAL)
    added = [] if facts.is_raw else [it for it in facts.numbers if not any(_is_alike(it, other) for other in known)]
    for mention in message.sure("number"):
        before = message.before(mention)
        if not _is_used(mention, message, facts):
            is_bound = before and before.kind in (*SIGNS, *RANKING) and not facts.has_unread_dates
            if mention.number not in (0, 1, 100) and (is_bound or added or not message.has_unknown_words):
                yield f"The message says «{mention.text}», but the query has no such number."
    has_no_number = not said and message.has(*RANKING)
    if not message.has_unknown_words and not message.has("period", "earlier"):
        yield from (
            f"The query has the number {number:g}, which the message does not."
            for number in added
            if not (has_no_number and number <= USUAL_TOP)
        )


def differing_direction(message: Message, facts: Facts) -> Iterator[str]:
    """With several rankings or several such words, there is no telling which goes with which."""
    said = message.sure(*DESCENDING, *ASCENDING, "best", "worst") or message.sure(*FROM_THE_TOP)
    if len(facts.rankings) != 1 or len({it.kind for it in said}) > 1 or message.has("not"):
        return
    (ranking,) = facts.rankings
    if not said:
        usual = {it.descending for it in message.last.rankings if message.is_fragment} or {True}
        may_turn = message.has_unknown_words or message.has(*ASCENDING, *DESCENDING, *TURNING)
        if ranking.descending not in usual and not may_turn:
            yield "The query ranks from the other end, which the message does not ask for."
    elif _wants_descending(said[0], ranking, message, facts) == (not ranking.descending):
        yield f"The message says «{said[0].text}», but the query ranks from the other end."


def _wants_descending(word: Mention, ranking: Ranking, message: Message, facts: Facts) -> bool | None:
    changes = {it.detail for it in message.sure("change")}
    if word.detail in ("age", "worst", "best", "plain") or (changes and not ranking.by_change):
        return None
    if ranking.by_change:
        is_plain = len(changes & {"up", "down"}) == 1 and word.kind in ("highest", "max", "top")
        return "up" in changes if is_plain else None
    if message.has_unknown_words and not _names_ranked_figure(word, ranking, message):
        return None
    if word.kind in (*DESCENDING, *ASCENDING):
        return word.kind in DESCENDING
    if word.kind in FROM_THE_TOP or not ranking.measure:
        return True if word.kind in FROM_THE_TOP else None
    better = getattr(ranking.measure.entry(message.context.knowledge), "better", None)
    return (word.kind == "best") == (better != "lower")


def _names_ranked_figure(word: Mention, ranking: Ranking, message: Message) -> bool:
    """ "The most" may go with an unknown word, as in "the most unprofitable", unless the figure comes right after."""
    following = [it for it in message.sure("metric", "measure") if message.before(it) is word]
    refs = {name.ref for mention in following for name in mention.names}
    return bool(ranking.measure and ranking.measure.ref in refs) or word.kind in ("best", "worst")


def _is_used(mention: Mention, message: Message, facts: Facts) -> bool:
    numbers = [it.number for it in message.around(mention) if it.number is not None]
    texts = {*map(value_text, numbers), *(value_text(it.text) for it in message.around(mention))}
    if any(text in (test.value or "") for test in facts.tests for text in texts):
        return True
    # It may be a part of a date or of a length of time that the linker did not put together.
    dates = {part for it in facts.periods for day in (it.first, it.last) for part in (day.day, day.year)}
    is_length = any(it.kind == "grain" and message.before(it) is mention for it in message.likely)
    is_date = message.has_unknown_words and bool(dates.intersection(numbers))
    is_swapped_out = message.has("rather_than", "not") and bool(message.last.numbers.intersection(numbers))
    is_in_query = any(_is_alike(number, other) for number in numbers for other in facts.numbers)
    return is_in_query or is_date or is_swapped_out or (is_length and not facts.rankings)


def _is_alike(one: float, other: float) -> bool:
    """A fall of 10% may be written as -10, 0.1, 0.9 or 90, and six o'clock as 360 minutes."""
    one, other = abs(one), abs(other)
    ways = [*(way for it in (one, one / 100) for way in (it, 1 + it, 1 - it)), one * 60, one * 100]
    ways = [one, *ways] if other != int(other) else [one, one * 60]
    return any(isclose(way, other) for way in ways) or isclose(other * 60, one)


def differing_signs(message: Message, facts: Facts) -> Iterator[str]:
    """A sign is held against the comparisons with the number after it, or else against those of two figures."""
    if ("<", 0) in facts.comparisons - message.earlier.comparisons and not message.has("unknown"):
        yield from [] if message.has(*SIGNS, "change") else ["The query tests for less than 0, which is not asked."]
    yield from _missed_or_met(message, facts)
    if message.has(*NEGATIONS, "change") or "absence" in facts.features:
        return
    for word in message.sure(*SIGNS):
        after = next(
            (it for it in message.best if message.before(it) is word and it.links_before <= {"preposition"}), None
        )
        operators = {operator[0] for operator, limit in facts.comparisons if after and limit == after.number}
        if word.detail not in ("age", "better") and operators and operators <= {"<", ">"} - {word.kind[0]}:
            yield f"The message says «{word.text}», but the query compares the other way."


def _missed_or_met(message: Message, facts: Facts) -> Iterator[str]:
    """Meeting a plan is 100% or more, and a lone "not" before it turns that round."""
    if message.has(*SIGNS, "unknown") or facts.is_raw or "absence" in facts.features:
        return
    operators = {operator[0] for operator, limit in facts.comparisons if limit == 100}
    negations = [it for it in message.best if it.kind in NEGATIONS]
    for mention in message.sure("meet", "metric"):
        is_negated = negations == [message.before(mention)]
        is_said = is_negated or (mention.kind == "meet" and not negations)
        if is_said and operators == {">" if is_negated != (mention.detail == "under") else "<"}:
            yield f"The message says «{mention.text}», but the query compares the other way."

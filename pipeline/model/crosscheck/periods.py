"""A period is dropped, added or changed."""

from collections.abc import Iterable, Iterator
from datetime import date

from knowledge.morphology import words
from knowledge.period import DAY, Distance, Period, distance_of, moved_back
from pipeline.link.mentions import Mention
from pipeline.model.crosscheck.facts import Facts
from pipeline.model.crosscheck.message import COMPARING, OF_TIME, REMOVALS, Message
from pipeline.query import Back
from pipeline.rawsql.days import overlap, union
from pipeline.spec.words import period_text

ALL_TIME = Period(date.min, date.max)
YEARS = (Distance(months=12), Distance(days=364))
YEAR_BACK = {Back(1, "year"), Back(12, "month"), Back(4, "quarter"), Back(52, "week")}


def differing_periods(message: Message, facts: Facts) -> Iterator[str]:
    said = [(mention, mention.period) for mention in message.sure("period") if mention.period]
    is_redefined = message.is_prose and overlap(_spans(facts.periods), _spans(period for _, period in said))
    if facts.has_unread_dates or is_redefined:
        return
    said = [it for it in said if not (_holds_number(it[0], message, facts) or _refers_back(it[0], message))]
    unmet = [pair for pair in said if not any(_is_met(it, message, facts) for it in message.covering(pair[0]))]
    added = sorted((it for it in facts.stated_periods if not _has_source(it, message, facts)), key=period_text)
    # Beside unknown words and a period that is read, another may only be an aside: "leave April out of it".
    if added or not message.has_unknown_words or (len(unmet) == len(said) and not _is_pieced(message, facts)):
        for mention, period in unmet:
            yield f"The message says «{mention.text}», {period_text(period)}, but the query's dates differ."
    may_have_words = bool(said) or message.has(*OF_TIME, "number") or facts.is_raw or added == [ALL_TIME]
    if added and not unmet and not (message.has_unknown_words and may_have_words):
        yield f"The query reads {period_text(added[0])}, which the message does not name."
    if _asks_for_year_before(message) and not facts.is_raw and not _goes_back_a_year(message, facts):
        yield "The message compares with a year earlier, but the query does not."


def _holds_number(mention: Mention, message: Message, facts: Facts) -> bool:
    """In "in the first quarter three receipts", the query has taken the word "three" for a number."""
    numbers = [it.number for it in message.around(mention) if it.number is not None and not it.text.isdecimal()]
    return any(number in facts.numbers for number in numbers if number > 1)


def _spans(periods: Iterable[Period | None]) -> tuple[Period, ...]:
    return union(tuple(filter(None, periods)))


def _cuts(periods: Iterable[Period]) -> set[int]:
    """The midnights that bound them."""
    return {cut for period in periods for cut in (period.first.toordinal(), period.last.toordinal() + 1)}


def _is_pieced(message: Message, facts: Facts) -> bool:
    """The query may join or narrow the periods that the linker found, as in "the days of last week from Monday"."""
    said = [mention.period for mention in message.sure("period")]
    return len(said) > 1 and bool(overlap(_spans(facts.periods), _spans(said)))


def _is_met(mention: Mention, message: Message, facts: Facts) -> bool:
    period, today = mention.period, message.context.today
    if not period:
        return False
    if not facts.periods:
        is_latest = facts.reads_balance and period.last >= today - DAY
        return period.days == ALL_TIME.days or is_latest or _is_held_as_text(mention, period, facts)
    if period.days == ALL_TIME.days:
        return facts.reads_all_time or ALL_TIME in facts.periods
    is_taken_out = message.has(*REMOVALS) and Period(period.first, period.last) in message.last.periods
    if is_taken_out or _counts_from_other(mention, message, facts):
        return True
    spans, cuts = _spans(facts.periods), _cuts(facts.periods)
    asked = Period(period.first, max(period.first, min(period.last, today - DAY)))  # Later days have no data.
    if overlap(spans, (asked,)) == (asked,):
        read = (it.period for it in message.likely if it.period and overlap(spans, (it.period,)))
        named = _spans((*read, period))
        around = next(span for span in named if overlap((span,), (period,)))
        reads_more = (facts.looks_back and facts.is_raw) or (period.days == 1 and message.has("as_of"))
        return reads_more or any(_is_cut_out(it, cuts, today) for it in (period, around))
    if facts.reads_balance and asked.last.toordinal() + 1 in cuts:
        return True
    # "Before May" and "after May" are bounded by the period without covering it, and a change by its two ends.
    is_bound = any(span.is_open and _cuts([span]) & _cuts([period]) for span in spans)
    return is_bound or (message.has(*COMPARING) and (facts.reads_balance or facts.is_raw) and _cuts([period]) <= cuts)


def _is_held_as_text(mention: Mention, period: Period, facts: Facts) -> bool:
    """A table with no dates may hold a year or a month as a plain number or name."""
    said = {str(period.first.year), str(period.last.year), *words(mention.text)}
    held = [*(f"{number:.0f}" for number in facts.numbers), *(test.value or "" for test in facts.tests)]
    return any(said.intersection(words(text)) for text in held)


def _counts_from_other(mention: Mention, message: Message, facts: Facts) -> bool:
    """In a comparison, "last year" is the year before the other period."""
    if not mention.detail or len(message.sure("period")) + bool(message.last.periods) < 2:
        return False
    if any(back.count == 1 and back.unit in (mention.detail, "period") for back in facts.backs):
        return True
    firsts = {period.first for period in facts.periods}
    is_apart = any(before.first in firsts for it in facts.periods if not it.is_open for before in _before(it))
    return is_apart and (message.has(*COMPARING, "against") or message.has_unknown_words)


def _refers_back(mention: Mention, message: Message) -> bool:
    """As in "the best stores of Q1, by the months of this quarter"."""
    before, period = message.before(mention), mention.period
    is_named = any(it.period and it.end <= mention.start for it in message.likely)
    return is_named and bool(before and before.kind == "grain" and period and period.last >= message.context.today)


def _is_cut_out(period: Period, cuts: set[int], today: date) -> bool:
    ends_now = period.last >= today - DAY and max(cuts) >= today.toordinal() and period.days > 1
    return period.first.toordinal() in cuts and (ends_now or period.last.toordinal() + 1 in cuts)


def _has_source(period: Period, message: Message, facts: Facts) -> bool:
    said = [mention.period for mention in message.possible if mention.period]
    dialog = message.last if message.is_fragment and not message.has("back") else message.earlier
    known = [*said, *dialog.periods]
    if message.has(*COMPARING, "against", "relative", "why") or message.has_unknown_words:
        known += [moved for own in known if not own.is_open for moved in _before(own)]
    today, cuts = message.context.today.toordinal(), _cuts(known)
    is_recent = any(it.last.toordinal() >= today - 1 for it in known) or message.has("now")
    if is_recent or (facts.reads_balance and not said):
        cuts |= {today, today + 1, max(today, period.last.toordinal() + 1)}
    if (facts.reads_balance and period.days == 1) or (message.has("as_of") and message.has_unknown_words):
        return bool(_cuts([period]) & cuts)
    return _cuts([period]) <= cuts or (period.is_open and bool(_cuts([period]) & _cuts(said)))


def _before(period: Period) -> Iterator[Period]:
    distances = (*YEARS, distance_of(period.grain) if period.grain else Distance(days=period.days))
    return (moved_back(period, distance) for distance in distances if period.first.year > 2 + period.days / 365)


def _asks_for_year_before(message: Message) -> bool:
    is_year = (it.detail == "year" for it in message.sure("earlier", "over"))
    return any(is_year) and not message.has("number")


def _goes_back_a_year(message: Message, facts: Facts) -> bool:
    """With one period and no dialog, "a year ago" may be that period itself."""
    later = [it for it in (*facts.periods, *message.earlier.periods) if not it.is_open and it.first.year > 1]
    firsts = {period.first for period in facts.periods}
    is_apart = any(moved_back(period, year).first in firsts for period in later for year in YEARS)
    is_alone = len(facts.periods) < 2 and not message.last.periods and not message.has("period")
    return is_apart or is_alone or bool(facts.backs & YEAR_BACK)

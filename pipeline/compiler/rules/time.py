"""Periods, comparisons of two, and grains: «за май», «к прошлому году», «по неделям»."""

from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import cast

from knowledge.morphology import lemmas
from knowledge.vocabulary import vocabulary
from pipeline.compiler.problems import NotRoutine, NotUnderstood, Unanswerable
from pipeline.compiler.rules.dates import read_date_column
from pipeline.compiler.sentence import Sentence, listed
from pipeline.link.mentions import NOUNS, RANKING, Mention
from pipeline.link.periods import read_period
from pipeline.period import Grain, Period, Shift, earlier, whole
from pipeline.present import formats
from pipeline.query.flat import Query

COMPARING = ("compare", "against", "change", "year_before", "period_before")
LONGEST_DAILY_TREND = 62
GRAINS: tuple[Grain, ...] = ("week", "month", "year")


def read_periods(sentence: Sentence, query: Query) -> Query:
    for impossible in sentence.free("impossible"):
        raise Unanswerable(sentence.say("impossible_date", date=impossible.text))
    said = sentence.take("period") or _elliptic(sentence, query)
    if said and (same := [word for word in sentence.free("same") if word.detail == "period"]):
        raise NotRoutine(*same, *said)  # «В прошлом году в том же месяце» is not that whole year.
    if said and sentence.scope.card.period == "snapshot":
        sentence.take("as_of")
    if sentence.take("now") and not said:
        query = replace(query, periods=(), compared=False)
    query = read_date_column(sentence, query, said)
    if sentence.take("why"):
        sentence.take("change")  # Which way it went is for the data to say.
    if sentence.free(*COMPARING):
        return _read_comparison(sentence, query, said)
    periods = _listed_periods(sentence, query, said)
    if len(periods) == 1 and query.compared and query.periods[1].shift:
        return replace(query, periods=(periods[0], earlier(periods[0], query.periods[1].shift)))
    return replace(query, periods=periods, compared=False) if periods else query


def read_grain(sentence: Sentence, query: Query) -> Query:
    grains = sentence.take("every")
    ranked = sentence.has(*RANKING)
    for mention in sentence.free("grain"):
        asked = ranked and ("preposition" not in mention.lead or sentence.before(mention, *RANKING))
        if (
            "by" in mention.lead
            or sentence.before(mention, "which")
            or asked
            or ("and" in mention.lead and sentence.groups)
        ):
            grains.append(mention)
            sentence.claim(mention)
        elif not query.periods and sentence.scope.card.period == "required":
            sentence.claim(mention)  # «За месяц» does not say which, so the period is asked for.
    if len({mention.detail for mention in grains}) > 1:
        raise NotUnderstood(*grains)
    grain = cast(Grain, grains[0].detail) if grains else None
    if ranked and sentence.take("when"):
        grain = grain or "day"
    forms = {word.detail for word in sentence.free("form")}
    charted = not sentence.follows and bool(forms) and forms <= {"chart", "line"}
    days = sum(period.days for period in query.periods)
    if not grain and (
        sentence.take("trend") or (charted and days > 1 and len(query.periods) == 1 and _is_one_row(query))
    ):
        grain = query.grain or ("day" if 0 < days <= LONGEST_DAILY_TREND else "month")
    sentence.take("trend")
    if grain and len(query.periods) < 2:
        sentence.take("change")
    if grain and not sentence.groups and sentence.has("further", "correction") and not sentence.has("add"):
        query = replace(query, groups=())
    return replace(query, grain=grain or query.grain)


def _elliptic(sentence: Sentence, query: Query) -> list[Mention]:
    """«А за прошлую?» after a week, and «а за второй?» after a quarter."""
    word, context = next(iter(sentence.free("relative")), None), sentence.context
    if not word or sentence.after(word) or len(query.periods) != 1:
        return []
    units = [unit for unit in GRAINS if _is_within(query.periods[0], unit)]
    unit = query.periods[0].grain or (units[0] if len(units) == 1 else None)
    if word.detail == "nth" and unit not in ("quarter", "half"):
        return []
    if not unit or not (period := read_period(f"{word.text} {unit}", context.today, context.language)):
        return []
    sentence.claim(word)
    return [
        replace(
            word, kind="period", period=period, detail=unit, traits=frozenset(["yearless"] * (word.detail == "nth"))
        )
    ]


def _is_within(period: Period, unit: Grain) -> bool:
    """Whether it is a whole week or month, or the start of one."""
    own = whole(unit, period.first)
    return own.first == period.first and period.last <= own.last


def _is_one_row(query: Query) -> bool:
    return not query.groups and not any(len(condition.values) > 1 for condition in query.conditions)


def _listed_periods(sentence: Sentence, query: Query, said: list[Mention]) -> tuple[Period, ...]:
    periods = [mention.period for mention in said if mention.period]
    yearless = [mention for mention in said if "yearless" in mention.traits]
    years = [period.first.year for period in periods if period.grain == "year"]
    if len(said) == 2 and yearless and years and "and" not in said[1].lead and not sentence.has("time"):
        return (_in_year(sentence, yearless[0], years[0]),)  # «Майские продажи за 2024».
    if any(not listed(mention) or sentence.before(mention) is not previous for previous, mention in pairwise(said)):
        raise NotUnderstood(*said)
    if len(said) == 1 and query.periods:
        periods = [_following(sentence, said[0], query.periods[0])]
    return tuple(dict.fromkeys([*(query.periods if sentence.has("add") else ()), *periods]))


def _following(sentence: Sentence, mention: Mention, previous: Period) -> Period:
    """After «за май 2023», «а за апрель» may be of that year or the latest one."""
    choices = [mention.period or previous]
    if "yearless" in mention.traits and str(previous.first.year % 100) in previous.words:
        choices.append(_in_year(sentence, mention, previous.first.year))
    # «А за предыдущий месяц» may count from today or from that one.
    if mention.detail == previous.grain and lemmas(mention.text) & vocabulary().of_class("relative preceding"):
        choices.append(_shifted(previous, "previous", keep=False))
        choices = choices[choices[0].first == previous.first :]
    earlier_ones = (period for period in choices[1:] if period.first < choices[0].first)
    return _asked(sentence, mention.text, [choices[0], *earlier_ones])


def _in_year(sentence: Sentence, mention: Mention, year: int) -> Period:
    period = read_period(f"{mention.text} {year}", sentence.context.today, sentence.context.language)
    if not period:
        raise NotUnderstood(mention)
    return period


def _read_comparison(sentence: Sentence, query: Query, said: list[Mention]) -> Query:
    shifting = sentence.take("year_before", "period_before")
    shifts: list[Shift] = ["year" if word.kind == "year_before" else "previous" for word in shifting]
    periods = [mention.period for mention in said if mention.period]
    for word, period in zip(shifting, periods or query.periods, strict=False):
        if word.detail and not (_is_within(period, cast(Grain, word.detail)) and period.grain in (word.detail, None)):
            raise NotRoutine(word)  # «Месяц к месяцу» over a year is a series.
    several = len(query.figures) > 1 or any(len(condition.values) > 1 for condition in query.conditions)
    if not sentence.has("compare", "against", "change") and shifts and not said and query.periods:
        return replace(
            query, periods=(_shifted(query.periods[0], shifts[0], keep=False),), compared=False
        )  # «А год назад?»
    against_earlier = shifts or (sentence.has("compare", "against") and not sentence.conditions)
    if sentence.follows and query.periods and len(said) + len(shifts) == 1 and against_earlier:
        periods.insert(0, query.periods[0])
    periods = periods or list(query.periods[:1])
    if len(periods) + len(shifts) != 2:
        if sentence.has("change") and len(periods) == 1 and not sentence.has("grain", "every", "trend"):
            periods.append(
                _asked(
                    sentence,
                    sentence.take("change")[0].text,
                    [_shifted(periods[0], "previous"), _shifted(periods[0], "year")],
                )
            )
        elif len(periods) > 2 or several or sentence.free(*NOUNS, "grain", "every", "trend") or not periods:
            sentence.take("compare", *(("change",) if query.figures and not periods else ()))
            return replace(query, periods=tuple(periods), compared=False) if said else query
        else:
            raise NotUnderstood(*sentence.free(*COMPARING))
    elif shifts:
        periods.append(_shifted(periods[0], shifts[0]))
    else:
        periods[1] = _counterpart(sentence, periods[0], said[-1])
    if periods[0].first == periods[1].first and periods[0].last == periods[1].last:
        raise NotUnderstood(*said)
    if sentence.has("change") and (
        sentence.has(*RANKING) or any("by" not in noun.lead for noun in sentence.free(*NOUNS))
    ):
        raise NotRoutine(*sentence.free("change"))  # «Какие категории выросли» selects by the change.
    sentence.take(*COMPARING)
    sentence.claim(*(word for word in sentence.free("unit") if word.detail == "percent"))
    return replace(query, periods=tuple(sorted(periods, key=lambda period: period.first, reverse=True)), compared=True)


def _counterpart(sentence: Sentence, first: Period, mention: Mention) -> Period:
    """Beside May, «с прошлым годом» is last May and «с прошлым месяцем» is April."""
    literal, today = mention.period or first, sentence.context.today
    if literal.last == today and literal.first < first.first:
        raise NotUnderstood(mention)  # «С 1 квартала» in a comparison is "with", not "since".
    if mention.detail and mention.detail == first.grain and first.first >= literal.first:
        return _shifted(first, "previous") if first.first == literal.first else literal
    if mention.detail and mention.detail == first.grain and first.last < today:
        return _asked(sentence, mention.text, [_shifted(first, "previous"), literal])
    if mention.detail == "year" and first == replace(first, first=whole("year", today).first, last=today):
        return _asked(sentence, mention.text, [_shifted(first, "year"), literal])
    return _shifted(first, "year") if mention.detail == "year" else literal


def _shifted(period: Period, shift: Shift, keep: bool = True) -> Period:
    if period.first.year < 1000 or period.last == date.max:
        raise NotUnderstood
    return earlier(period, shift) if keep else replace(earlier(period, shift), shift=None)


def _asked(sentence: Sentence, about: str, periods: list[Period]) -> Period:
    return sentence.choose(about, {formats.period(period, sentence.context.language): period for period in periods})

"""An alert in the user's words: what it watches for, what has happened, and how often that was lately."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from babel.dates import format_date

from knowledge.period import Period
from pipeline.alerts.alert import Alert
from pipeline.alerts.checking import Event, Observed
from pipeline.language import formats
from pipeline.language.texts import Texts
from pipeline.query import Back, Move, Threshold, Versus
from pipeline.query.figures.versus import POINTS
from pipeline.query.wording import Words

MOST_LINES = 10
MOST_PERIODS = 5
SIGNS = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least", "=": "equal"}

say = Texts("pipeline.alerts")


def reading(alert: Alert, words: Words) -> str:
    query, language = alert.query, words.language
    span = say(f"{'since' if alert.so_far else 'for'}_{alert.grain}", language)
    tests = [_test(test, span, alert, words) for test in query.keep]
    if alert.unusual:
        figures = ", ".join(figure.title(words) for figure in query.show)
        tests = [say(f"unusual_{alert.unusual}", language, figures=figures, span=span)]
    members = [say("any_member", language, keys=words.titles(query.by))] if query.by else []
    return " · ".join([say("and", language).join(tests), *members, *(it.phrase(words) for it in query.where)])


def terms(alert: Alert, language: str) -> str:
    """When it is checked."""
    return say("terms_so_far" if alert.so_far else "terms_day" if alert.grain == "day" else "terms", language)


def report(alert: Alert, events: Sequence[Event], words: Words, most: int = MOST_LINES) -> str:
    """A paragraph for each of the latest periods, with the furthest moves first."""
    periods = [(period, list(group)) for period, group in groupby(events, lambda event: event.period)]
    shown, language = periods[-MOST_PERIODS:], words.language
    most = max(3, most // len(shown))
    paragraphs = []
    if earlier := periods[:-MOST_PERIODS]:
        dates = ", ".join(formats.period(period, language) for period, _ in earlier)
        paragraphs.append(say("also_on", language, periods=dates))
    for period, group in shown:
        group.sort(key=lambda event: _mildness(event, alert))
        listed = group if len(group) == most + 1 else group[:most]
        lines = [line for event in listed for line in _lines(event, alert, words)]
        more = [say("and_more", language, count=len(group) - most)] if listed != group else []
        paragraphs.append("\n".join([_dated(period, language), *lines, *more]))
    return "\n\n".join(paragraphs)


def record(alert: Alert, events: Sequence[Event], checks: int, days: Period, words: Words) -> str:
    """How often it would have fired in so many checks, and the last time that it would have."""
    language, fired = words.language, len({event.period for event in events})
    period = formats.period(days, language)
    if not fired:
        return say("never_fired", language, period=period)
    lines = [say("fired", language, count=fired, checks=checks, period=period)]
    lines += [say("too_often", language)] if fired > checks / 2 > 1 else []
    last = report(alert, [event for event in events if event.period == events[-1].period], words, most=3)
    return f"{' '.join(lines)} {say('last_time', language)}\n{last}"


def _test(test: Threshold, span: str, alert: Alert, words: Words) -> str:
    figure, limit, language = test.figure, test.limit, words.language
    if test.is_about_having_rows:
        return f"{_capital(test.phrase(words))} {span}"
    is_change = isinstance(figure, Versus) and figure.how in ("change", "difference")
    if is_change and isinstance(figure, Versus) and isinstance(limit, int | float) and (way := _way(test, limit)):
        against = _other(figure.other, alert, words) if isinstance(figure.other, Move) else figure.other.title(words)
        size = words.number(abs(limit), figure)
        size = say("by_at_least" if "=" in test.operator else "by_more_than", language, size=size) if limit else ""
        return say(way, language, figure=figure.figure.title(words), span=span, size=size, against=against)
    if test.operator not in SIGNS:
        return f"{test.phrase(words)} {span}"
    if isinstance(limit, int | float):
        other, sign = words.number(limit, figure), SIGNS[test.operator]
    else:
        other = _other(limit, alert, words) if isinstance(limit, Move) else limit.title(words)
        sign = f"{SIGNS[test.operator]}_other"
    return say(sign, language, figure=figure.title(words), span=span, limit=other)


def _way(test: Threshold, limit: float) -> str | None:
    if test.operator == "beyond":
        return "changes"
    if test.operator in ("<", "<=") and limit <= 0:
        return "falls"
    return "rises" if test.operator in (">", ">=") and limit >= 0 else None


def _other(move: Move, alert: Alert, words: Words) -> str:
    is_weekday = alert.grain == "day" and move == Back(1, "week")
    return say("same_weekday", words.language) if is_weekday else move.phrase(words)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _dated(period: Period, language: str) -> str:
    weekday = format_date(period.first, ", EEEE", locale=language) if period.days == 1 else ""
    return formats.period(period, language) + weekday


def _lines(event: Event, alert: Alert, words: Words) -> Iterator[str]:
    if not event.observed:  # Only a test for having no rows shows no figure.
        yield f"• {event.member or _capital(alert.query.keep[0].phrase(words))}"
    has_one_figure = len(alert.query.keep or alert.query.show) == 1
    for it in event.observed:
        title = "" if event.member and has_one_figure else it.figure.title(words)
        yield f"• {' · '.join(filter(None, [event.member, title]))}: {_figures(it, alert, words)}"


def _figures(it: Observed, alert: Alert, words: Words) -> str:
    value = words.number(it.value, it.figure)
    if it.baseline is None:
        return value
    baseline = float(f"{it.baseline:.3g}") if alert.unusual else it.baseline  # An estimate has no kopecks.
    key = "against_usual" if alert.unusual else "against"
    text = say(key, words.language, value=value, baseline=words.number(baseline, it.figure))
    if it.figure.unit(words.knowledge) in ("%", POINTS):
        change = formats.number(round(it.value - it.baseline, 2), words.say("points"), words.language, signed=True)
    elif it.baseline:
        change = formats.number(100 * (it.value - it.baseline) / abs(it.baseline), "%", words.language, signed=True)
    else:
        return text
    return f"{text} ({change})"


def _mildness(event: Event, alert: Alert) -> float:
    if not event.observed:
        return 0
    it = event.observed[0]
    if it.baseline is not None:
        return -abs(it.value - it.baseline) / (abs(it.baseline) or 1)
    return it.value if alert.query.keep[0].operator in ("<", "<=") else -it.value

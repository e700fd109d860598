"""Reads «присылай это каждый понедельник в 9:00». The words are in texts/, and every one must be accounted for."""

import re
from collections import defaultdict
from datetime import time
from functools import cache

from bot.digests.schedule import EVERY_DAY, WORKDAYS, Schedule
from bot.texts import say
from pipeline.texts import LANGUAGES

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SPANS = {"workdays": WORKDAYS, "weekend": (5, 6)} | {name: (number,) for number, name in enumerate(DAYS)}
REPEATS = {"day", "week", "month", "monthday", "first", "morning", "evening", *SPANS}
EDGE = r"(?!(?<=[^\W\d])[^\W\d]|(?<=\d)\d)"  # Neither inside a word nor inside a number: "7pm" is two.
USUAL_HOUR, EVENING_HOUR = 9, 18


class Unclear(Exception):
    """A wish to subscribe whose schedule cannot be read."""


def wants_to_stop(text: str) -> bool:
    """Only as the whole message: «отмени рассылку» must not catch a question about cancelled mailings."""
    stop = "|".join(say.entry("unsubscribe_words", language) for language in LANGUAGES)
    rest, found = re.subn(rf"\b(?:{stop})\b", "", _plain(text))
    return bool(found) and _is_understood(rest)


def read_schedule(text: str) -> Schedule | None:
    """None if the text is not about subscribing."""
    text = _plain(text)
    if not _words("subscribe", "send").search(text):
        return None
    found: defaultdict[str, list[str]] = defaultdict(list)
    for match in _words().finditer(text):
        found[str(match.lastgroup)].append(match[0])
    if _is_understood(text) and found.keys() & REPEATS:
        return _schedule(found)
    # «Send sales by day» is a question, but «send this every other week» is a schedule that we lack.
    if "subscribe" in found:
        raise Unclear
    return None


def _plain(text: str) -> str:
    return text.lower().replace("ё", "е")


def _is_understood(text: str) -> bool:
    return not re.search(r"\w", _words().sub("", text))


def _schedule(found: dict[str, list[str]]) -> Schedule:
    weekdays = tuple(sorted({day for name, days in SPANS.items() if name in found for day in days}))
    monthdays = [_numbers(each)[0] for each in found.get("monthday", ())] or [1] * ("first" in found)
    if monthdays or "month" in found:
        if weekdays or "week" in found or len(monthdays) > 1 or not all(1 <= day <= 31 for day in monthdays):
            raise Unclear
        return Schedule(_time(found), monthday=monthdays[0] if monthdays else 1)
    return Schedule(_time(found), weekdays or ((0,) if "week" in found else EVERY_DAY))


def _time(found: dict[str, list[str]]) -> time:
    clocks = found.get("clock", [])
    if not clocks:
        return time(EVENING_HOUR if "evening" in found else USUAL_HOUR)
    hour, minute = [*_numbers(clocks[0]), 0][:2]
    if len(clocks) > 1 or hour > 23 or minute > 59:
        raise Unclear
    if hour < 12 and (found.keys() & {"pm", "evening"} or ("night" in found and hour > 6)):
        hour += 12
    elif hour == 12 and found.keys() & {"am", "night"}:
        hour = 0
    return time(hour, minute)


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


@cache
def _words(*kinds: str) -> re.Pattern[str]:
    """A named group for each kind of word, in all languages. Where two kinds match, the one listed first wins."""
    entries = [say.entry("schedule_words", language) for language in LANGUAGES]
    groups = (f"(?P<{kind}>{'|'.join(entry[kind] for entry in entries)})" for kind in kinds or entries[0])
    return re.compile(f"{EDGE}(?:{'|'.join(groups)}){EDGE}")

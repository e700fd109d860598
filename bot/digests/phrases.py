"""Reads "send this every Monday at 9:00" with the words of words.yaml. Every word must be accounted for."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import time
from pathlib import Path

import yaml

from bot.conversation.typed import plain
from bot.digests.schedule import EVERY_DAY, WORKDAYS, Schedule
from pipeline.alerts.phrases import condition_in

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SPANS = {"workdays": WORKDAYS, "weekend": (5, 6)} | {name: (number,) for number, name in enumerate(DAYS)}
REPEATS = {"day", "week", "month", "monthday", "first", "morning", "evening", *SPANS}
EDGE = r"(?!(?<=[^\W\d])[^\W\d]|(?<=\d)\d)"  # Neither inside a word nor inside a number: "7pm" is two.
USUAL_HOUR, EVENING_HOUR = 9, 18

_LANGUAGES = list(yaml.safe_load(Path(__file__).with_name("words.yaml").read_bytes()).values())
WORDS = {
    name: "|".join(language[name] for language in _LANGUAGES)
    for name, pattern in _LANGUAGES[0].items()
    if isinstance(pattern, str)
}
COUNTS: dict[str, int] = {word: count for language in _LANGUAGES for word, count in language["counts"].items()}
KINDS = {kind: "|".join(language["schedule"][kind] for language in _LANGUAGES) for kind in _LANGUAGES[0]["schedule"]}
VERB = f"{EDGE}(?:{KINDS['subscribe']}|{KINDS['send']}){EDGE}"
WORD = f"{EDGE}(?:{'|'.join(f'(?P<{kind}>{pattern})' for kind, pattern in KINDS.items())}){EDGE}"


class Unclear(Exception):
    """A wish to subscribe whose schedule cannot be read."""


@dataclass(frozen=True)
class Wish:
    schedule: Schedule
    questions: tuple[str, ...] = ()  # Named in the message.
    count: int | None = 1  # With none named: how many of the last answers, or None for all of them.


def wants_to_stop(text: str) -> bool:
    """Only as the whole message: "cancel the mailing" must not catch a question about cancelled mailings."""
    rest, found = re.subn(rf"\b(?:{WORDS['stop']})\b", "", _lower(text))
    return bool(found) and _is_understood(rest)


def wants_to_add(text: str) -> bool:
    return bool(re.fullmatch(WORDS["add"], plain(text)))


def button_number(text: str) -> int | None:
    """The number in "delete 2", typed under a list."""
    return _numbers(text)[0] if re.fullmatch(WORDS["numbered"], plain(text)) else None


def read_wish(text: str) -> Wish | None:
    """None if the text is not about subscribing."""
    lower = _lower(text)
    if not re.search(VERB, lower):
        return None
    found = _kinds(lower)
    if _is_understood(lower) and found.keys() & REPEATS:
        return Wish(_schedule(found), count=_count(found["several"][0]) if "several" in found else 1)
    if condition_in(text):  # "Send me an alert if…"
        return None
    if wish := _with_questions(text, lower):
        return wish
    # "Send sales by day" is a question, but "send this every other week" is a schedule that we lack.
    if "subscribe" in found:
        raise Unclear
    return None


def _with_questions(text: str, lower: str) -> Wish | None:
    """The verb comes before the questions, and the schedule before or after them."""
    words = list(re.finditer(WORD, lower))
    leading = [it for it in words if it.lastgroup != "filler" and _is_understood(lower[: it.end()])]
    start = leading[-1].end() if leading else 0
    trailing = (it.start() for it in words if it.start() > start and re.match(WORDS["opener"], lower[it.start() :]))
    end = next((at for at in trailing if _is_understood(lower[at:])), len(lower))
    before, after = _kinds(lower[:start]), _kinds(lower[end:])
    if not after.keys() & REPEATS and not ("clock" in after and before.keys() & REPEATS):
        end, after = len(lower), {}
    found = _kinds(f"{lower[:start]} {lower[end:]}")
    question = re.sub(rf"^(?:\W+|(?:{WORDS['recipient']})\b)+|[\s,.!]+$", "", text[start:end], flags=re.IGNORECASE)
    # "Send me daily sales" and "send me sales for every day" ask for one answer.
    recurs = "subscribe" in before or re.search(WORDS["every"], f"{lower[:start]} {lower[end:]}")
    if not (before.keys() & {"subscribe", "send"} and found.keys() & REPEATS and recurs) or "several" in found:
        return None
    no_question = rf"^(?:{WORDS['pointer']}|{WORDS['leftover']})\b|\b(?:{WORDS['dangling']})$|^$"
    if re.search(no_question, _lower(question)) or re.search(rf"\b(?:{WORDS['pointer']})\b", lower[:start]):
        return None
    is_list = text[start:].lstrip().startswith(":")
    parts = (re.sub(r"^\s*(?:\d[.)]|[-•])\s", "", it) for it in re.split(r"[;\n]" if is_list else ";", question))
    return Wish(_schedule(found), tuple(filter(None, map(str.strip, parts))))


def _lower(text: str) -> str:
    """Of the same length, so that a place in it is a place in the text."""
    return "".join(letter.lower()[0] for letter in text).replace("ё", "е")


def _kinds(lower: str) -> dict[str, list[str]]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for match in re.finditer(WORD, lower):
        found[str(match.lastgroup)].append(match[0])
    return dict(found)


def _is_understood(lower: str) -> bool:
    return not re.search(r"\w", re.sub(WORD, "", lower))


def _count(several: str) -> int | None:
    return next(iter([*_numbers(several), *filter(None, map(COUNTS.get, several.split()))]), None)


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

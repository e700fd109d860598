"""Finds the next burst among a chat's waiting letters: messages sent in quick succession, read as one question."""

import time
from collections.abc import Sequence
from dataclasses import replace

from bot.messaging.inbox import Letter

LONGEST_BURST = 10


def first_burst(letters: Sequence[Letter], quiet: float) -> Sequence[Letter]:
    """The first letter, with the words that its writer added without a pause."""
    size = 1
    while size < len(letters) and _may_grow(letters[:size]) and _continues(letters[size - 1], letters[size], quiet):
        size += 1
    return letters[:size]


def seconds_open(burst: Sequence[Letter], letters: Sequence[Letter], quiet: float) -> float:
    """For how much longer a fragment could join the burst. Any later letter that has not joined it has closed it."""
    if len(burst) < len(letters) or not _may_grow(burst):
        return 0
    return max(0, min(quiet, burst[-1].received + quiet - time.time()))


def merge(burst: Sequence[Letter]) -> Letter:
    """One letter with all the texts. An edit takes the place of the message that it corrects."""
    latest = {letter.origin: letter.incoming.texts for letter in burst}
    texts = tuple(text for texts in latest.values() for text in texts)
    return replace(burst[0], incoming=replace(burst[0].incoming, texts=texts))


def is_cancelled(letter: Letter, waiting: Sequence[Letter]) -> bool:
    """Whether its writer has since sent /cancel. Commands always finish, so that none is left half done."""
    return _command(letter) is None and any(
        _command(later) == "/cancel" and later.incoming.user == letter.incoming.user for later in waiting
    )


def _may_grow(burst: Sequence[Letter]) -> bool:
    return _is_words(burst[-1]) and len(burst) < LONGEST_BURST


def _continues(last: Letter, letter: Letter, quiet: float) -> bool:
    # A backlog arrives all at once, so the messenger's clock, which counts whole seconds, is checked too.
    return (
        _is_words(letter)
        and letter.incoming.user == last.incoming.user
        and letter.incoming.reply_to in (None, last.incoming.reply_to)
        and letter.received - last.received <= quiet
        and letter.sent - last.sent <= quiet + 1
    )


def _is_words(letter: Letter) -> bool:
    return bool(letter.incoming.texts) and letter.attachment is None and _command(letter) is None


def _command(letter: Letter) -> str | None:
    text = "".join(letter.incoming.texts)
    return text.split()[0].lower() if text.startswith("/") else None

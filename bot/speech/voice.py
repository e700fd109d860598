"""A spoken question: it is transcribed, and then read as if it had been typed."""

import asyncio
import heapq
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest

import structlog

from bot.conversation.exchange import Declined, Exchange
from bot.conversation.messages import Document
from bot.speech import transcription
from knowledge.cards import Named
from knowledge.knowledge import Knowledge
from knowledge.tables import Ref

HINT_CHARS = 500  # Whisper reads the last 224 tokens of a hint, and a Russian token is two or three letters.
VALUES_A_COLUMN = 20

log = structlog.get_logger()


async def transcribe(exchange: Exchange, recording: Document) -> None:
    """Adds what was said to the message's texts, after its caption if it has one."""
    if exchange.services.speech is None:
        raise Declined("no_text")
    if transcription.is_too_long(len(recording.content), await asyncio.to_thread(transcription.seconds_of, recording)):
        raise Declined("voice_too_long", seconds=transcription.MOST_SECONDS)
    await exchange.check_rate()
    names = await asyncio.to_thread(hint, (await exchange.context()).knowledge, exchange.language)
    try:
        heard = await exchange.services.speech.transcribe(recording, names)
    except transcription.BadRecording as error:
        log.warning("recording_refused", error=str(error))
        heard = ""
    # Given silence, Whisper tends to repeat its hint.
    if not re.search(r"\w", heard) or (heard.count(",") > 2 and heard.rstrip(".,") in names):
        await exchange.count_question()
        raise Declined("voice_unclear")
    exchange.heard = heard[: exchange.services.settings.message_chars]
    exchange.incoming = replace(exchange.incoming, texts=(*exchange.incoming.texts, heard))


def hint(knowledge: Knowledge, language: str) -> str:
    """The metrics, dimensions and commonest values that the role sees, taken in turn up to HINT_CHARS."""
    cards = [table.card for table in knowledge.tables.values()]
    columns = [column for card in cards for column in card.visible.values()]
    figures = _names([metric for card in cards for metric in card.metrics.values()], language)
    breakdowns = _names([column for column in columns if column.role == "dimension"], language)
    kept: dict[str, None] = {}
    room = HINT_CHARS
    for name in filter(None, chain(*zip_longest(figures, breakdowns, _values(knowledge, language)))):
        if name not in kept and len(name) + 2 <= room:
            kept[name] = None
            room -= len(name) + 2
    return ", ".join(kept)


def _names(things: list[Named], language: str) -> list[str]:
    found = (next((name for name in thing.names if _is_in_alphabet(name, language)), "") for thing in things)
    return list(dict.fromkeys(filter(None, found)))


def _values(knowledge: Knowledge, language: str) -> Iterator[str]:
    columns = (Ref(name, column) for name, table in knowledge.tables.items() for column in table.card.visible)
    counted = filter(None, map(knowledge.values.of, columns))
    commonest = (heapq.nlargest(VALUES_A_COLUMN, counts, key=counts.__getitem__) for counts in counted)
    values = dict.fromkeys(chain(*zip_longest(*commonest)))
    return (value for value in values if isinstance(value, str) and _is_in_alphabet(value, language))


def _is_in_alphabet(name: str, language: str) -> bool:
    """A hint in another alphabet would make the model write the whole question in that language."""
    return any(map(str.isalpha, name)) and name.isascii() == (language == "en")

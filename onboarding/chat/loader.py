"""From a file in the chat to cards in force. It follows `bot.conversation.uploads.UploadLoader`."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

from bot.conversation.messages import Document
from bot.conversation.uploads import UploadStep
from bot.state.live_config import DataSource
from knowledge.cards import Card, CardError
from knowledge.loading import card_files, read_cards
from onboarding.chat.requests import REQUEST, Answer, Keep, Load, Remove, Request
from onboarding.declared import Declared
from onboarding.files import SUFFIXES, FileError, Loaded, load_files, loaded_tables
from onboarding.onboard import Change, Onboarding
from onboarding.questions import Question, showing
from onboarding.removing import remove
from onboarding.tour import first_questions
from pipeline.language.texts import Texts
from pipeline.model.client import Client

say = Texts("onboarding.chat")

LISTED_NOTES = 8
LISTED_BUTTONS = 20
NAME_BYTES = 200


@dataclass(frozen=True)
class ChatLoader:
    database: Path
    is_disposable: bool  # The database goes with its last table, which brings the demo back.
    cards: Path
    uploads: Path  # Files wait here for the answers about them.
    open_source: Callable[[], AbstractAsyncContextManager[DataSource]]
    model: Client | None = None
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def receive(self, document: Document, language: str) -> Sequence[UploadStep]:
        name = Path(re.sub(r"[\\/\0-\x1f]", " ", document.name).strip())
        if name.suffix.lower() not in SUFFIXES:
            return [UploadStep(say("unknown_format", language), is_refusal=True)]
        stem = name.stem.encode(errors="replace")[:NAME_BYTES].decode(errors="ignore")
        path = Path(mkdtemp(dir=self.uploads)) / f"{stem}{name.suffix}"
        await asyncio.to_thread(path.write_bytes, document.content)
        return await self._run(Load(file=str(path.relative_to(self.uploads))), language)

    async def proceed(self, value: str, language: str) -> Sequence[UploadStep]:
        return await self._run(REQUEST.validate_json(value), language)

    async def tables(self, language: str) -> Sequence[UploadStep]:
        return await self._alone(lambda: self._list(language), language)

    async def _run(self, request: Request, language: str) -> Sequence[UploadStep]:
        match request:
            case Load():
                return await self._alone(lambda: self._load(request, language), language)
            case Answer():
                return await self._alone(lambda: self._answer(request, language), language)
            case Remove():
                return await self._alone(lambda: self._remove(request, language), language)
            case Keep():
                return [UploadStep(say("kept", language))]

    async def _alone(self, work: Callable[[], Awaitable[Sequence[UploadStep]]], language: str) -> Sequence[UploadStep]:
        """One change at a time, and to its end: one that was cancelled halfway would leave a table with no card."""

        async def in_turn() -> Sequence[UploadStep]:
            async with self._turn:
                try:
                    return await work()
                except (FileError, CardError) as error:
                    cause = error.text(language) if isinstance(error, FileError) else error
                    return [UploadStep(say("refused", language, cause=cause), is_refusal=True)]

        return await asyncio.shield(in_turn())

    async def _load(self, request: Load, language: str) -> Sequence[UploadStep]:
        path, is_first = self.uploads / request.file, not self.database.exists()
        if not path.exists():
            return [UploadStep(say("send_again", language), is_refusal=True)]
        try:
            loaded = await asyncio.to_thread(load_files, [path], self.database, request.reading)
        except FileError as error:
            if not error.choices:
                raise
            ways = {it.label: Load(file=request.file, reading=request.reading.settled(*it[1:])) for it in error.choices}
            options = [(label.text(language), way.model_dump_json()) for label, way in ways.items()]
            return [UploadStep(error.text(language), options, is_question=True)]
        path.unlink()
        declared = {each.table: Declared(title=each.title, titles=each.titles, units=each.units) for each in loaded}
        try:
            changes = await self._draft(declared, {}, language)
        finally:
            # A database with no cards would stop the bot from starting.
            if is_first and not card_files(self.cards):
                self.database.unlink()
        if not any(change.after for change in changes):
            return [UploadStep(" ".join(note for change in changes for note in change.notes), is_refusal=True)]
        return [self._report(loaded, changes, language), self._next(tuple(declared), changes, language)]

    async def _answer(self, request: Answer, language: str) -> Sequence[UploadStep]:
        changes = await self._draft(dict.fromkeys(request.tables, Declared()), request.answers, language)
        if request.then == "confirm":
            return [UploadStep(say("shown", language), has_changed=True)]
        return [self._next(request.tables, changes if request.then == "ask" else [], language)]

    async def _draft(self, tables: Mapping[str, Declared], answers: Mapping[str, str], language: str) -> list[Change]:
        async with self.open_source() as source:
            onboarding = Onboarding(
                source.warehouse, self.cards, model=self.model, language=language, model_language=language
            )
            changes = await onboarding.changes(tables, answers)
        for change in changes:
            change.write()
        return changes

    def _report(self, loaded: Sequence[Loaded], changes: Sequence[Change], language: str) -> UploadStep:
        cards, paragraphs, options = self._cards(), [], []
        for each in loaded:
            card = cards.get(each.table)
            hidden = {name: why for it in changes if it.table == each.table for name, why in it.hidden.items()}
            title, notes = card.title if card else each.table, [note.text(language) for note in each.notes]
            lines = [say("loaded", language, file=each.file, title=title, count=each.rows), *notes[:LISTED_NOTES]]
            lines += [say("more_notes", language, count=len(notes) - LISTED_NOTES)] * (len(notes) > LISTED_NOTES)
            for name, why in hidden.items():
                lines.append(say("hidden", language, title=each.titles.get(name, name), why=why))
                show = Answer(tables=(each.table,), answers=showing(each.table, [name]), then="confirm")
                options.append((say("show", language, title=each.titles.get(name, name)), show.model_dump_json()))
            paragraphs.append("\n".join(lines))
        return UploadStep("\n\n".join(paragraphs), options[:LISTED_BUTTONS], has_changed=True)

    def _next(self, tables: tuple[str, ...], changes: Sequence[Change], language: str) -> UploadStep:
        if questions := [question for change in changes if change.table in tables for question in change.questions]:
            return _question(questions, tables, language)
        examples = first_questions([card for name, card in self._cards().items() if name in tables], language)
        return UploadStep(say("ready", language), has_changed=True, examples=examples)

    async def _list(self, language: str) -> Sequence[UploadStep]:
        names, cards = await asyncio.to_thread(loaded_tables, self.database), self._cards()
        titles = {name: cards[name].title if name in cards else name for name in names}
        lines = [f"• {titles[name]} ({files})" for name, files in names.items()]
        options = [
            (say("remove", language, title=titles[name]), Remove(table=name).model_dump_json()) for name in names
        ]
        text = "\n".join([say("tables", language), *lines]) if names else say("no_tables", language)
        return [UploadStep(text, options[:LISTED_BUTTONS])]

    async def _remove(self, request: Remove, language: str) -> Sequence[UploadStep]:
        title = card.title if (card := self._cards().get(request.table)) else request.table
        if not request.is_confirmed:
            ways = {"yes_remove": Remove(table=request.table, is_confirmed=True), "no_keep": Keep()}
            options = [(say(key, language), way.model_dump_json()) for key, way in ways.items()]
            return [UploadStep(say("confirm_removal", language, title=title), options, is_question=True)]
        await asyncio.to_thread(remove, request.table, self.database, self.cards, is_disposable=self.is_disposable)
        return [UploadStep(say("removed", language, title=title), has_changed=True)]

    def _cards(self) -> Mapping[str, Card]:
        return read_cards(self.cards) if card_files(self.cards) else {}


def _question(questions: Sequence[Question], tables: tuple[str, ...], language: str) -> UploadStep:
    """The first of them. The cards already hold the defaults, so the user may stop answering at any point."""
    first = questions[0]
    options = [
        (
            option.label + " ✓" * (option.value == first.default),
            Answer(tables=tables, answers={first.key: option.value}),
        )
        for option in first.options
    ]
    advice = say("default_taken", language)
    if len(questions) > 1:
        options.append((say("take_defaults", language), Answer(tables=tables, then="finish")))
        advice += " " + say("questions_left", language, count=len(questions) - 1)
    text = "\n".join([first.text, *first.samples, "", advice])
    return UploadStep(
        text, [(label, way.model_dump_json()) for label, way in options], is_question=True, has_changed=True
    )

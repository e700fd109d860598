"""From tables to card files: survey, draft, and merge with what is already written."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ruamel.yaml.comments import CommentedMap

from knowledge.cards import Card, CardError
from knowledge.loading import card_files, parse_card, read_cards
from onboarding import card_file
from onboarding.dbt import Entry
from onboarding.declared import Declared
from onboarding.drafting import draft_cards
from onboarding.memory import Draft, Memory
from onboarding.model import propose, reword
from onboarding.naming import texts
from onboarding.privacy import names_of_customers
from onboarding.questions import SHOW, Answers, Interview, Question, key_of
from onboarding.sketch import Sketch
from onboarding.survey import Survey, Surveyor
from pipeline.model.client import Client
from pipeline.model.replies import ModelError
from warehouse.protocol import Warehouse


@dataclass(frozen=True)
class Change:
    path: Path
    before: str  # Empty for a new card.
    after: str
    memory: Memory | None  # None for a card that was written by hand.
    table: str = ""
    questions: tuple[Question, ...] = ()  # Those with no answer yet. The card takes their defaults.
    hidden: Mapping[str, str] = field(default_factory=dict)  # The columns that this run hides, and why.
    notes: tuple[str, ...] = ()

    def write(self) -> None:
        if self.after != self.before:
            _replace(self.path, self.after)
        if self.memory:
            _replace(Memory.path(self.path), self.memory.model_dump_json())


async def fresh_drafts(warehouse: Warehouse, tables: Iterable[str]) -> dict[str, Draft]:
    """The cards that these tables would get if they had none, with every default taken."""
    survey = await Surveyor(warehouse).survey(dict.fromkeys(tables, Declared()))
    interviews = {name: Interview(found.table, "en") for name, found in survey.tables.items()}
    return {name: sketch.card for name, sketch in draft_cards(survey, interviews).items()}


@dataclass(frozen=True)
class Onboarding:
    warehouse: Warehouse
    folder: Path
    dbt: Mapping[str, Entry] = field(default_factory=dict)
    model: Client | None = None
    language: str = "en"  # Of the questions, and of the reasons for hiding.
    progress: Callable[[str], None] = lambda step: None  # Called before each of a table's two steps.
    model_language: str = "en"  # Of the titles that the model drafts.

    async def changes(self, tables: Mapping[str, Declared], answers: Answers | None = None) -> list[Change]:
        """What would be written for these tables, each with what its file told of it. Writes nothing."""
        return await self.draft(await self.survey(tables), answers)

    async def survey(self, tables: Mapping[str, Declared]) -> Survey:
        cards = read_cards(self.folder) if card_files(self.folder) else {}
        return await Surveyor(self.warehouse, cards, self._memories(cards), self.dbt, self.progress).survey(tables)

    async def proposals(self, survey: Survey) -> dict[str, str]:
        """The model's answers to the questions that it has not seen. Each is one that the data allows."""
        found: dict[str, str] = {}
        if self.model:
            for name, interview in self._drafted(survey, {}, {})[1].items():
                new = [it for it in self._open(survey, name, interview) if it.key not in interview.proposals]
                found |= await propose(interview.table, new, self.model)
        return found

    def questions(self, survey: Survey, answers: Answers, proposals: Answers) -> list[Question]:
        """Those that are still open. An answer may open others."""
        interviews = self._drafted(survey, answers, proposals)[1]
        return [question for name, it in interviews.items() for question in self._open(survey, name, it)]

    async def draft(
        self, survey: Survey, answers: Answers | None = None, proposals: Answers | None = None
    ) -> list[Change]:
        """Raises CardError for an answer that fits no question."""
        answers, proposals = answers or {}, await self.proposals(survey) if proposals is None else proposals
        sketches, interviews = self._drafted(survey, answers, proposals)
        _check_answers(answers, interviews.values())
        changes: list[Change] = []
        for name, sketch in sketches.items():
            path = self.folder / survey.cards[name].file if name in survey.cards else self._free_path(name, changes)
            questions = self._open(survey, name, interviews[name])
            change = await self._change(path, sketch, interviews[name], questions, _decided(sketch, answers))
            changes += [change] if name in survey.asked_for or change.after != change.before else []
        return changes

    def _memories(self, cards: Mapping[str, Card]) -> dict[str, Memory]:
        return {name: memory for name, card in cards.items() if (memory := Memory.of(self.folder / card.file))}

    def _drafted(
        self, survey: Survey, answers: Answers, proposals: Answers
    ) -> tuple[dict[str, Sketch], dict[str, Interview]]:
        memories, interviews = self._memories(survey.cards), {}
        for name, found in survey.tables.items():
            last = memories.get(name) or Memory(card={}, declared=Declared())
            given, proposed = (
                {key: value for key, value in each.items() if key.startswith(f"{name}.")}
                for each in (answers, proposals)
            )
            interviews[name] = Interview(found.table, self.language, last.answers | given, last.proposals | proposed)
        return draft_cards(survey, interviews), interviews

    def _open(self, survey: Survey, name: str, interview: Interview) -> list[Question]:
        """No answer could change a card that was written by hand."""
        if name in survey.cards and name not in survey.drafted:
            return []
        return [question for question in interview.asked if not question.allows(interview.answers.get(question.key))]

    async def _change(
        self, path: Path, sketch: Sketch, interview: Interview, questions: Sequence[Question], decided: Collection[str]
    ) -> Change:
        table, draft = sketch.shape.table, sketch.card
        if not sketch.shape.hidden.keys() < draft["columns"].keys() and not path.exists():
            return Change(path, "", "", None, table.name, notes=(interview.say("all_hidden"),))
        before = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        card = card_file.read_card(before) if before else card_file.new_card(draft)
        listed, last = set(card["columns"]) if before else set(), Memory.of(path)
        if before:
            card_file.update(card, last.card if last else None, draft, decided)
        added = [name for name in card["columns"] if name not in listed]
        hidden = self._remarked(card, [*added, *decided], sketch)
        notes, examples = list[str](), ""
        if self.model:
            try:
                examples = await reword(card, added, table.declared, self.model, self.model_language, is_new=not before)
            except ModelError as error:
                notes.append(f"The model's drafts are missing: {error}")
        after = card_file.as_text(card, before) + examples
        parse_card(after, path.name)
        settled = {"answers": dict(interview.answers), "proposals": dict(interview.proposals)}
        memory = Memory(card=draft, declared=table.declared, **settled) if last or not before else None
        return Change(path, before, after, memory, table.name, tuple(questions), hidden, tuple(notes))

    def _remarked(self, card: CommentedMap, columns: Iterable[str], sketch: Sketch) -> dict[str, str]:
        """Those of the columns that are hidden, each with its reason, which the card also gets as a comment."""
        names = [name for name in columns if card["columns"].get(name, {}).get("hidden")]
        reasons = {name: sketch.shape.hidden.get(name, "hidden_new") for name in names}
        for name, reason in reasons.items():
            card_file.remark(card["columns"], name, texts(reason, "en"))
        return {name: texts(reason, self.language) for name, reason in reasons.items()}

    def _free_path(self, table: str, changes: Sequence[Change]) -> Path:
        stem = re.sub(r"[^\w.-]+", "_", table).strip("._").lower() or "table"
        taken = {change.path for change in changes}
        paths = (self.folder / f"{stem}{f'_{number}' if number > 1 else ''}.yaml" for number in count(1))
        return next(path for path in paths if path not in taken and not path.exists())


def _check_answers(answers: Answers, interviews: Collection[Interview]) -> None:
    allowed = {it.key: [option.value for option in it.options] for each in interviews for it in each.asked}
    allowed |= {key_of(it.table.name, "hidden", column): [SHOW] for it in interviews for column in it.table.kinds}
    for key, value in answers.items():
        if key not in allowed:
            raise CardError("", key, "there is no such question or column")
        if value not in allowed[key]:
            raise CardError("", key, f"the answer should be one of: {', '.join(allowed[key])}")


def _decided(sketch: Sketch, answers: Answers) -> list[str]:
    """The columns that these answers show or hide. Otherwise only the analyst does that to a written card."""
    table = sketch.shape.table
    names = names_of_customers(table) if key_of(table.name, "names") in answers else []
    return [name for name in table.kinds if name in names or key_of(table.name, "hidden", name) in answers]


def _replace(path: Path, text: str) -> None:
    """A bot that reloads meanwhile sees the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.tmp")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path.resolve())

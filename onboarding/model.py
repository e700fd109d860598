"""What a model adds to a draft: answers to its questions, and titles, synonyms and examples marked for review."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict
from importlib.resources import files

import structlog
from pydantic import BaseModel
from ruamel.yaml.comments import CommentedMap

from knowledge import expressions
from knowledge.cards import Card
from onboarding.card_file import as_text, remark, styled
from onboarding.declared import Declared
from onboarding.naming import language_of, spelled
from onboarding.profile import Profile
from onboarding.questions import Question, key_of
from pipeline.model.client import Client
from pipeline.model.replies import ModelError

log = structlog.get_logger(__name__)

REVIEW = "review: drafted by the model"
_COLUMNS_PER_CALL = 40


class Naming(BaseModel):
    name: str
    title: str
    synonyms: list[str]


class Sample(BaseModel):
    question: str
    sql: str


class Wording(BaseModel):
    title: str
    description: str
    columns: list[Naming]
    metrics: list[Naming]
    examples: list[Sample]


class Choice(BaseModel):
    key: str
    answer: str


class Choices(BaseModel):
    answers: list[Choice]


async def propose(table: Profile, questions: Sequence[Question], client: Client) -> dict[str, str]:
    """An answer that the data rules out is not among a question's options, and gives way to the default.

    Whether to show names is the owner's choice, and their samples are never sent. A model that fails proposes nothing.
    """
    asked = {it.key: it for it in questions if it.key != key_of(table.name, "names")}
    if not asked:
        return {}
    prompt = (files("onboarding") / "questions.md").read_text("utf-8")
    about = {"table": table.title, "columns": list(table.titles.values()), "questions": [*map(asdict, asked.values())]}
    try:
        reply = await client.ask(Choices, [("system", prompt), ("user", json.dumps(about, ensure_ascii=False))])
    except ModelError as error:
        log.warning("The model proposed no answers", table=table.name, error=str(error))
        return {}
    allowed = {it.key: it.answer for it in reply.answers if it.key in asked and asked[it.key].allows(it.answer)}
    return {key: allowed.get(key, question.default) for key, question in asked.items()}


async def reword(
    card: CommentedMap, columns: Collection[str], declared: Declared, client: Client, language: str, *, is_new: bool
) -> str:
    """Rewords these columns, and all of a new card. Returns the examples, as comments. Raises ModelError.

    An example serves as a confirmed answer, so it stays switched off until the analyst has read it.
    """
    shown = [name for name in columns if not card["columns"][name].get("hidden")]
    prompt = (files("onboarding") / "prompt.md").read_text("utf-8").format(language=language)
    worded = {*declared.titles, *declared.comments}
    examples = ""
    for start in range(0, len(shown), _COLUMNS_PER_CALL):
        is_whole = is_new and start == 0
        asked = {name: card["columns"][name] for name in shown[start : start + _COLUMNS_PER_CALL]}
        table = {key: card.get(key) for key in ("table", "title", "description")}
        table |= {"columns": asked, "metrics": card.get("metrics", {}) if is_whole else {}}
        reply = await client.ask(Wording, [("system", prompt), ("user", json.dumps(table, ensure_ascii=False))])
        for naming in reply.columns:
            if naming.name in asked:
                _rename(card, "columns", naming, keeps_title=naming.name in worded)
        if is_whole:
            for naming in reply.metrics:
                if naming.name in card.get("metrics", ()):
                    _rename(card, "metrics", naming, keeps_title=False)
            _describe(card, reply, declared)
            examples = _commented(reply.examples, Card.model_validate(json.loads(json.dumps(card))))
    return examples


def _rename(card: CommentedMap, section: str, naming: Naming, *, keeps_title: bool) -> None:
    entry = card[section][naming.name]
    others = (other for name, other in card[section].items() if name != naming.name)
    taken = {spelled(word) for other in others for word in _names(other)}
    own = _names(entry)
    offered = [" ".join(word.split()) for word in (naming.title, *naming.synonyms) if spelled(word) not in {"", *taken}]
    names: dict[str, str] = {}
    for word in (*own, *offered) if keeps_title else (*offered, *own):
        names.setdefault(spelled(word), word)
    if offered:
        entry["title"], *synonyms = names.values()
        if language_of(entry["title"]) in entry.get("titles", ()):
            del entry["titles"]
        synonyms = [word for word in synonyms if word not in entry.get("titles", {}).values()]
        if synonyms:
            entry["synonyms"] = styled(synonyms)
        remark(card[section], naming.name, REVIEW)


def _names(entry: CommentedMap) -> list[str]:
    return [entry.get("title", ""), *entry.get("titles", {}).values(), *entry.get("synonyms", ())]


def _describe(card: CommentedMap, reply: Wording, declared: Declared) -> None:
    title, description = " ".join(reply.title.split()), " ".join(reply.description.split())
    if description and "description" not in card:
        card.insert(2, "description", description)
        remark(card, "description", REVIEW)
    if spelled(title) not in {"", spelled(card["title"])} and not (declared.title or declared.comment):
        card.insert(2, "synonyms", styled([card["title"].lower(), *card.pop("synonyms", ())]))
        card["title"] = title
        remark(card, "title", REVIEW)


def _commented(samples: list[Sample], card: Card) -> str:
    usable = []
    for sample in samples:
        try:
            expressions.cards_read(tree := expressions.query(sample.sql), {card.table: card})
        except expressions.Invalid:
            continue
        usable.append({"question": " ".join(sample.question.split()), "sql": tree.sql("postgres", comments=False)})
    if not usable:
        return ""
    lines = ["examples:", *(f"  - {as_text(styled(example)).strip()}" for example in usable)]
    return f"# {REVIEW}; uncomment those that are right\n" + "".join(f"# {line}\n" for line in lines)

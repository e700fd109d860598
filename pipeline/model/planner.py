"""The model's two calls: what is being asked, and the query that answers it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

import structlog

from knowledge.retrieval import RetrievalDown, Retriever
from pipeline.context import Context
from pipeline.dialog import Topic
from pipeline.gate import Approved, Refused, approve, parse
from pipeline.link.mentions import Mention
from pipeline.model.checks import faults
from pipeline.model.checks.dropped import is_condition
from pipeline.model.client import Client, Endpoint, Message
from pipeline.model.describe import describe
from pipeline.model.errors import without_values
from pipeline.model.lineage import Lineage
from pipeline.model.prompt import understand_messages, write_messages
from pipeline.model.replies import BadReply, ModelDown, ModelTimedOut
from pipeline.model.selection import select
from pipeline.model.shapes import Understood, Written
from pipeline.plan import Plan
from pipeline.reply import Option, Reply
from pipeline.texts import Texts
from warehouse.protocol import QueryFailed, Result

Execute = Callable[[Plan, Approved], Awaitable[Result]]

TRIES = 3
OPTIONS = 4
LONGEST_LABEL = 60
LONGEST_QUESTION = 500

log = structlog.get_logger()
say = Texts("pipeline.model")


@dataclass(frozen=True)
class Solved:
    plan: Plan
    approved: Approved
    result: Result


class ModelPlanner:
    """A fault of the model or of retrieval ends in a Reply. Those of the warehouse, but for a rejected query, pass."""

    def __init__(self, endpoint: Endpoint, retriever: Retriever) -> None:
        self.client = Client(endpoint)
        self.retriever = retriever

    async def prepare(self, context: Context) -> None:
        """Loads the libraries and builds the indexes ahead of the first question."""
        await self.client.prepare()
        try:
            await select("?", (), context, self.retriever)
        except RetrievalDown as error:
            log.warning("indexes_not_built", cause=str(error))

    async def understand(self, text: str, topics: Sequence[Topic], context: Context) -> str | Reply:
        """The question in words that stand alone, or why there is none."""
        messages = understand_messages(text, topics, context)
        for _ in range(TRIES):
            try:
                understood = await self.client.ask(Understood, messages, context.meter)
            except BadReply as error:
                messages += _correction("…", str(error))
                continue
            except ModelDown as error:
                return _unavailable(error, text, context)
            if understood.verdict != "data":
                return Reply("decline", say(understood.verdict, context.language), question=text)
            # With nothing to inherit, a rewording could only lose something.
            merged = understood.question if topics else ""
            longest = len(text) + max((len(topic.question) for topic in topics), default=0) + LONGEST_QUESTION
            return " ".join(merged.split())[:longest] or text
        return _given_up(text, context)

    async def solve(
        self, question: str, mentions: Sequence[Mention], context: Context, execute: Execute
    ) -> Solved | Reply:
        try:
            return await self._solve(question, mentions, context, execute)
        except (ModelDown, RetrievalDown) as error:
            return _unavailable(error, question, context)

    async def _solve(
        self, question: str, mentions: Sequence[Mention], context: Context, execute: Execute
    ) -> Solved | Reply:
        messages = await self._messages(question, mentions, context)
        for _ in range(TRIES):
            try:
                written = await self.client.ask(Written, messages, context.meter)
            except BadReply as error:
                messages += _correction("…", str(error))
                continue
            if written.action == "more":
                wider = await self._messages(question, mentions, context, written.text[:LONGEST_QUESTION] or question)
                if wider == messages[: len(wider)]:
                    return _missing("", question, context)
                messages = wider
            elif written.action == "decline":
                return _missing(written.text, question, context)
            elif written.action == "clarify" and written.text.strip():
                return _clarification(written, question)
            elif isinstance(outcome := await _attempt(written, mentions, context, execute), Solved):
                return outcome
            else:
                log.info("query_sent_back")
                messages += _correction(written.model_dump_json(exclude_defaults=True), outcome)
        return _given_up(question, context)

    async def _messages(
        self, question: str, mentions: Sequence[Mention], context: Context, wanted: str = ""
    ) -> list[Message]:
        try:
            async with asyncio.timeout(self.client.endpoint.seconds - context.meter.model_ms / 1000):
                selection = await select(question, mentions, context, self.retriever, wanted)
        except TimeoutError:
            raise ModelTimedOut("the columns and examples were not retrieved by the deadline") from None
        return write_messages(question, mentions, selection, context)


async def _attempt(written: Written, mentions: Sequence[Mention], context: Context, execute: Execute) -> Solved | str:
    """The answer, or what is wrong with the query."""
    waived = [m for m in mentions if _is_among(m, written.unused)]
    binding = [m for m in mentions if m not in waived and (context.switches.values or m.kind != "value")]
    try:
        tree = parse(written.sql, context.knowledge.dialect)
        approved = approve(tree, context.knowledge)
        lineage = Lineage(tree, context)
    except Refused as refusal:
        return str(refusal)
    if found := faults(lineage, binding, all_time=written.all_time):
        return "\n".join(found)
    left_out = [f"«{m.text}»" for m in waived if is_condition(m)]
    plan = replace(
        describe(tree, lineage, "model", written.columns),
        form=written.form or None,
        sentence=written.text,  # The presenter takes it only if it tells every cell and has no figure of its own.
        notes=(say("unused", context.language, words=", ".join(left_out)),) if left_out else (),
    )
    try:
        return Solved(plan, approved, await execute(plan, approved))
    except QueryFailed as error:
        return f"The database rejected the query: {without_values(str(error), written.sql)}"


def _is_among(mention: Mention, phrases: Sequence[str]) -> bool:
    """By the user's words, or by a stored value that they were linked to."""
    texts = {phrase.lower() for phrase in phrases}
    return any(mention.text.lower() in text for text in texts) or any(
        str(hit.value).lower() in texts for hit in mention.hits
    )


def _correction(reply: str, fault: str) -> list[Message]:
    return [("assistant", reply), ("user", f"{fault}\nReply again with the whole JSON object.")]


def _clarification(written: Written, question: str) -> Reply:
    choices = {choice.label.strip()[:LONGEST_LABEL]: choice.question.strip() for choice in written.options}
    options = [
        Option(label, says[: len(question) + LONGEST_QUESTION]) for label, says in choices.items() if label and says
    ]
    return Reply("clarify", written.text.strip()[:LONGEST_QUESTION], tuple(options[:OPTIONS]), question=question)


def _missing(words: str, question: str, context: Context) -> Reply:
    """In our own words: of the model's, only a quotation from the question is shown."""
    words = words.strip(" .\"'«»“”")
    if not words or words.lower() not in question.lower():
        return Reply("decline", say("missing", context.language), question=question, forwardable=True)
    text = say("missing_words", context.language, words=words)
    return Reply("decline", text, question=question, unknown=(words,), forwardable=True)


def _given_up(question: str, context: Context) -> Reply:
    return Reply("decline", say("gave_up", context.language), question=question, forwardable=True)


def _unavailable(error: Exception, question: str, context: Context) -> Reply:
    log.warning("model_failed", cause=str(error))
    return Reply(
        "error", say("late" if isinstance(error, ModelTimedOut) else "down", context.language), question=question
    )

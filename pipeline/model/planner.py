"""One call to the model, and up to two more with what was wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import structlog

from knowledge.retrieval import Retriever
from pipeline.language.texts import Texts
from pipeline.link.mentions import Reading
from pipeline.model.client import Client, Endpoint
from pipeline.model.client import Message as Said
from pipeline.model.crosscheck import Message
from pipeline.model.prompt import prompt, usable_names
from pipeline.model.proposals import Execute, Proposal, in_dialog, propose, run
from pipeline.model.replies import BadReply, ModelDown, ModelTimedOut
from pipeline.model.selection import select
from pipeline.model.shapes import Answer, Other, Question
from pipeline.query import fits
from pipeline.spec import BadSpec
from pipeline.turn.context import Context
from pipeline.turn.dialog import Topic
from pipeline.turn.reply import Option, Reply

TRIES = 3
OPTIONS = 4
LONGEST_LABEL = 60
LONGEST_QUESTION = 500
AGAIN = "Reply again with the whole JSON object."
INSIST = "If your reading is right even so, repeat it unchanged, and the user will be asked to confirm it."

log = structlog.get_logger()
say = Texts("pipeline.model")


@dataclass(frozen=True)
class _Prompt:
    messages: tuple[Said, ...]
    names: dict[str, list[str]]

    def corrected(self, reply: str, *faults: str) -> "_Prompt":
        return replace(self, messages=(*self.messages, ("assistant", reply), ("user", "\n".join(faults))))


class ModelPlanner:
    def __init__(self, endpoint: Endpoint, retriever: Retriever) -> None:
        self.client = Client(endpoint)
        self.retriever = retriever

    async def prepare(self, context: Context) -> None:
        """Loads the libraries and builds the indexes ahead of the first question."""
        await self.client.prepare()
        await select("?", (), context, self.retriever)

    async def solve(
        self,
        text: str,
        readings: Sequence[tuple[int, Reading]],
        topics: Sequence[Topic],
        context: Context,
        execute: Execute,
    ) -> Proposal | Reply:
        """A fault of the model ends in a Reply. Those of the warehouse, but for rejected SQL, pass."""
        topics = [topic for topic in topics if not topic.query or fits(topic.query, context.knowledge)]
        try:
            return await self._solve(in_dialog(text, readings, topics, context), topics, execute)
        except ModelDown as error:
            log.warning("model_failed", cause=str(error))
            return Reply("error", say("late" if isinstance(error, ModelTimedOut) else "down", context.language))

    async def _solve(self, message: Message, topics: Sequence[Topic], execute: Execute) -> Proposal | Reply:
        first = sent = await self._prompt(message, topics)
        context, doubted = message.context, None
        for _ in range(TRIES):
            written = "…"
            try:
                answer = await self.client.ask(Answer, sent.messages, context.meter, sent.names)
                reply, written = answer.reply, answer.model_dump_json(exclude_defaults=True)
                if isinstance(reply, Other) and reply.action == "more":
                    sent = await self._prompt(message, topics, reply.text[:LONGEST_QUESTION] or message.text)
                    if sent != first:
                        continue
                if isinstance(reply, Other | Question):
                    return _without_figures(reply, message)
                proposal = propose(reply, message, topics[-1] if topics else None)
                if not proposal.differences:
                    return await run(proposal, execute)
            except (BadReply, BadSpec) as fault:
                sent = sent.corrected(written, str(fault), AGAIN)
                continue
            if doubted and doubted.reading == proposal.reading:
                break
            doubted, sent = proposal, sent.corrected(written, *proposal.differences, AGAIN, INSIST)
        return doubted or Reply("decline", say("gave_up", context.language), forwardable=True)

    async def _prompt(self, message: Message, topics: Sequence[Topic], wanted: str = "") -> _Prompt:
        context = message.context
        mentions = [it for it in message.best if it in message.likely or it.kind == "unknown"]
        selection = await select(message.text, mentions, context, self.retriever, sorted(message.last.tables), wanted)
        messages = prompt(message.text, mentions, topics, selection, context)
        return _Prompt(tuple(messages), usable_names(selection, context.knowledge))


def _without_figures(reply: Other | Question, message: Message) -> Reply:
    """Of the model's own words, users see only a question, or a quotation from their message."""
    language = message.context.language
    if isinstance(reply, Question):
        if not reply.text.strip():
            raise BadReply('"ask" needs the "text" of its question.')
        choices = {choice.label.strip()[:LONGEST_LABEL]: choice.question.strip() for choice in reply.options}
        longest = len(message.text) + LONGEST_QUESTION
        options = [Option(label, says[:longest]) for label, says in choices.items() if label and says]
        return Reply("clarify", reply.text.strip()[:LONGEST_QUESTION], tuple(options[:OPTIONS]))
    if reply.action in ("chat", "forbidden"):
        return Reply("decline", say(reply.action, language))
    words = reply.text.strip(" .\"'«»“”")
    if not words or words.lower() not in message.text.lower():
        return Reply("decline", say("missing", language), forwardable=True)
    return Reply("decline", say("missing_words", language, words=words), unknown=(words,), forwardable=True)

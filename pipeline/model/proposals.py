"""A model's query or SQL, checked by itself and then against the message."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from knowledge.period import Period
from pipeline.gate import Approved, Refused, approve, parse
from pipeline.link import link
from pipeline.link.mentions import Reading
from pipeline.model.crosscheck import Facts, Message, differences, facts_of, facts_of_sql, read_message
from pipeline.model.crosscheck.periods import ALL_TIME
from pipeline.model.replies import BadReply
from pipeline.model.shapes import Raw, Typed
from pipeline.query import During, In, Node, Query, When
from pipeline.query.wording import Words
from pipeline.rawsql.checks import faults
from pipeline.rawsql.describe import describe
from pipeline.rawsql.errors import without_values
from pipeline.rawsql.lineage import Lineage
from pipeline.spec import resolve
from pipeline.turn.context import Context
from pipeline.turn.dialog import Topic
from pipeline.turn.plan import Plan
from warehouse.protocol import QueryFailed, Result

Execute = Callable[[Plan, Approved], Awaitable[Result]]

LONGEST_QUESTION = 2000


@dataclass(frozen=True)
class Proposal:
    topic: Topic
    reading: str  # What would be counted, in the user's language.
    differences: Sequence[str]  # With any, no figure may be given until the user has confirmed the reading.
    plan: Plan | None = None  # Only raw SQL is planned and run here, since the database's error goes back to the model.
    approved: Approved | None = None
    result: Result | None = None


def in_dialog(text: str, readings: Sequence[tuple[int, Reading]], topics: Sequence[Topic], context: Context) -> Message:
    return read_message(text, readings, context, [_facts(topic, context) for topic in topics if topic.question])


def propose(reply: Typed | Raw, message: Message, last: Topic | None) -> Proposal:
    """Raises BadSpec or BadReply."""
    return _typed(reply, message, last) if isinstance(reply, Typed) else _raw(reply, message, last)


async def run(proposal: Proposal, execute: Execute) -> Proposal:
    """Raises BadReply."""
    if not (proposal.plan and proposal.approved):
        return proposal
    try:
        return replace(proposal, result=await execute(proposal.plan, proposal.approved))
    except QueryFailed as error:
        cause = without_values(str(error), proposal.topic.sql or "")
        raise BadReply(f"The database rejected the query: {cause}") from None


def _typed(reply: Typed, message: Message, last: Topic | None) -> Proposal:
    context = message.context
    query = _with_words(resolve(reply, context, last.query if last else None), message, last)
    facts, reading = facts_of(query, context.knowledge), Words(context.knowledge, context.language).summary(query)
    alone = replace(message, last=Facts(), earlier=Facts())
    follows = last and (reply.same or message.is_fragment or message.last.is_raw or differences(alone, facts))
    question = reading if follows else " ".join(message.text.split())
    explains = reply.action == "why" and (message.has("why", "change") or message.has_unknown_words)
    return Proposal(Topic(question, query, explains=explains, planner="model"), reading, differences(message, facts))


def _with_words(query: Query, message: Message, last: Topic | None) -> Query:
    """A period keeps the words that it was asked in, so that a digest of "yesterday" moves on with the days."""
    dated = When | In | During
    earlier = last.query.find_all(Node) if last and last.query else ()
    known = [period for node in earlier if isinstance(node, dated) for period in node.periods]
    known += [mention.period for mention in message.likely if mention.period]
    said = {(period.first, period.last): period for period in known}

    def worded(node: Node) -> Node:
        if not isinstance(node, dated):
            return node
        return replace(node, periods=tuple(said.get((it.first, it.last), it) for it in node.periods))

    return query.rewritten(worded)


def _raw(reply: Raw, message: Message, last: Topic | None) -> Proposal:
    context = message.context
    try:
        tree = parse(reply.sql, context.knowledge.dialect)
        approved, lineage = approve(tree, context.knowledge), Lineage(tree, context)
    except Refused as refusal:
        raise BadReply(str(refusal)) from None
    is_all_time = any(mention.period and mention.period.days == ALL_TIME.days for mention in message.likely)
    if found := faults(lineage, all_time=is_all_time or (reply.all_time and message.has_unknown_words)):
        raise BadReply("\n".join(found))
    plan = replace(describe(tree, lineage, "model", reply.columns), form=reply.form or None, sentence=reply.sentence)
    question = " ".join(((last and reply.question[:LONGEST_QUESTION]) or message.text).split())
    topic = Topic(question, sql=tree.sql(context.knowledge.dialect), planner="model")
    return Proposal(topic, plan.counted, differences(message, facts_of_sql(lineage)), plan, approved)


def _facts(topic: Topic, context: Context) -> Facts:
    """Of a question that got no answer, only the periods are known."""
    if topic.query:
        return facts_of(topic.query, context.knowledge)
    said = (mention.period for mention in link(topic.question, context))
    facts = Facts(periods=frozenset(Period(it.first, it.last) for it in said if it), is_raw=True)
    with suppress(Refused):
        facts |= facts_of_sql(Lineage(parse(topic.sql, context.knowledge.dialect), context)) if topic.sql else Facts()
    return facts

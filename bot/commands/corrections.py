"""An admin's correction of an answer under review, in words or in SQL.

Behind each of its messages, `topic` is the answer that was given, and `dialog` ends with the answer as corrected.
"""

import json
import re
from dataclasses import replace

from bot.conversation.exchange import Exchange, Press, Row
from bot.conversation.questions import option_rows
from bot.state.sessions import Sent
from knowledge.cards import Example
from knowledge.tables import Ref
from pipeline.gate import Refused, approve, parse
from pipeline.model.replies import without_fences
from pipeline.query import Measure, Query
from pipeline.query.stored import to_json
from pipeline.query.wording import Words
from pipeline.turn.context import Context, Switches
from pipeline.turn.dialog import Dialog, Topic
from pipeline.turn.reply import Reply
from pipeline.turn.request import Request
from warehouse.protocol import QueryFailed, QueryTimedOut, Result, ResultTooLarge
from warehouse.translate import translate

SHOWN_ROWS = 5
CELL_CHARS = 40
# The second half still knows SQL whose first word has a typo.
SQL = re.compile(r"^\W*(select|with\s+\w+\s+as)\b|\bfrom\b.+\bwhere\b.+[=<>]", re.IGNORECASE | re.DOTALL)


async def show_answer(exchange: Exchange, behind: Sent) -> None:
    """With no role's row conditions."""
    topic = behind.topic
    if topic and topic.sql:
        await _try_sql(exchange, behind, parse(topic.sql, (await exchange.context()).knowledge.dialect).sql("postgres"))
    elif topic and not topic.explains:
        await _try_request(exchange, behind, Request((), about=topic))
    else:
        exchange.send(exchange.say("no_sql_yet"), _buttons(exchange, behind), behind=behind)


async def begin(exchange: Exchange, press: Press) -> None:
    exchange.await_reply(exchange.say("send_correction", question=press.sent.question), press.sent)


async def choose(exchange: Exchange, press: Press) -> None:
    await receive(exchange, replace(press, text=press.value))


async def receive(exchange: Exchange, press: Press) -> None:
    """Whatever comes of it, the next message goes on with the correction."""
    text, behind, limit = without_fences(press.text), press.sent, exchange.services.settings.message_chars
    if SQL.search(text):
        await _try_sql(exchange, behind, text)
    elif len(text) > limit:
        _ask_again(exchange, behind, exchange.say("too_long", count=limit))
    else:
        await _try_request(exchange, behind, Request((text,), behind.dialog or Dialog()))
    exchange.session = replace(exchange.session, awaiting=exchange.outgoing[-1].id)


async def report_approval(exchange: Exchange, behind: Sent, example: Example) -> None:
    from pipeline.planners.examples.teaching import redefinition

    context = await _context(exchange, behind)
    exchange.send(f"{exchange.say('approved')} {_coverage(exchange, example, context)}")
    if behind.topic and behind.topic.query and (change := redefinition(behind.topic.query, example, context)):
        metric = context.knowledge.tables[change.table].card.metrics[change.name]
        title = Measure(Ref(change.table, change.name)).title(Words(context.knowledge, context.language))
        text = exchange.say("offer_redefinition", metric=title, old=metric.sql, new=change.sql)
        exchange.send(text, [exchange.button("redefine", change.model_dump_json())])


async def _try_request(exchange: Exchange, behind: Sent, request: Request) -> None:
    context = await _context(exchange, behind)
    turn = await exchange.services.pipeline.answer(request, context)
    if turn.plan and turn.topic and turn.reply.result:
        example = _example(behind, turn.plan.tree.sql("postgres", pretty=True), turn.topic.query)
        _propose(exchange, behind, example, turn.topic, turn.reply.result, context)
    elif turn.reply.kind == "clarify":
        choices = option_rows(turn.reply.options, "choose_correction")
        exchange.send(turn.reply, *choices, behind=replace(behind, dialog=turn.dialog))
    else:
        _ask_again(exchange, behind, turn.reply.text if turn.reply.kind != "answer" else exchange.say("no_sql_yet"))


async def _try_sql(exchange: Exchange, behind: Sent, sql: str) -> None:
    from pipeline.planners.examples.lifting import lifted

    context = await _context(exchange, behind)
    try:
        tree = parse(sql, "postgres")
        written, native = (
            tree.sql("postgres", pretty=True, comments=False),
            translate(tree.copy(), context.knowledge.dialect),
        )
        result = await exchange.services.runner.fetch(approve(native, context.knowledge), context)
    except (Refused, QueryFailed, QueryTimedOut, ResultTooLarge) as error:
        _ask_again(exchange, behind, exchange.say("sql_failed", cause=error))
        return
    query = lifted(tree, context)
    topic = Topic(behind.question, query, None if query else native.sql(context.knowledge.dialect))
    _propose(exchange, behind, _example(behind, written, query), topic, result, context)


def _example(behind: Sent, sql: str, query: Query | None) -> Example:
    stored = json.dumps(to_json(query), ensure_ascii=False) if query else None
    return Example(question=behind.question, sql=sql, query=stored, asked_on=behind.asked_on)


def _propose(
    exchange: Exchange, behind: Sent, example: Example, topic: Topic, result: Result, context: Context
) -> None:
    behind = replace(behind, dialog=Dialog((topic,)), example=example)
    table = (result.columns, *result.rows[:SHOWN_ROWS])
    lines = [
        exchange.say("sql_ran", rows=f"{len(result.rows)}{'+' if result.cut else ''}"),
        *(" | ".join(str(cell)[:CELL_CHARS] for cell in row) for row in table),
        *([Words(context.knowledge, context.language).summary(topic.query)] if topic.query else []),
        "",
        _coverage(exchange, example, context),
    ]
    exchange.send(example.sql, behind=behind, style="code")
    exchange.send("\n".join(lines), _buttons(exchange, behind, "approve"), behind=behind)


def _ask_again(exchange: Exchange, behind: Sent, cause: str) -> None:
    reply = Reply("decline", f"{cause}\n{exchange.say('correct_again')}")
    exchange.send(reply, _buttons(exchange, behind), behind=behind)


def _coverage(exchange: Exchange, example: Example, context: Context) -> str:
    from pipeline.planners.examples.teaching import free_parts

    if (parts := free_parts(example, context)) is None:
        return exchange.say("covers_nothing")
    listed = ", ".join(exchange.say("quoted", words=part) for part in parts)
    sentences = [
        exchange.say("covers_question", question=example.question),
        *([exchange.say("covers_parts", parts=listed)] if parts else []),
        exchange.say("covers_no_more"),
    ]
    return " ".join(sentences)


def _buttons(exchange: Exchange, behind: Sent, *first: str) -> Row:
    assert behind.on_reply
    return [exchange.button(kind, behind.on_reply.value) for kind in (*first, "correct", "reject")]


async def _context(exchange: Exchange, behind: Sent) -> Context:
    """As of the day of the question. An example must name the table itself, since the gate knows no rollup by name."""
    context = await exchange.context()
    return replace(context, today=behind.asked_on or context.today, switches=Switches(rollups=False))

"""Sends a question to the pipeline, and handles the buttons under its reply."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import sqlglot
from pydantic import TypeAdapter

from bot.conversation.exchange import Exchange, Press, Row
from bot.conversation.feedback import propose_synonym
from bot.digests import alerting
from bot.state.sessions import Action, KeptResult, Sent
from bot.store import shared
from pipeline.query.edits import Edit
from pipeline.turn.dialog import Dialog
from pipeline.turn.plan import Form
from pipeline.turn.reply import Option, Reply
from pipeline.turn.request import Request, Shown, Turn
from warehouse import codec

KEPT_CELLS = 1000
KEPT_BYTES = 32 * 2**10
ROW_CHARS = 32  # How many characters of button labels fit across a phone's screen.
OPTION: TypeAdapter[Option] = TypeAdapter(Option)


async def ask(
    exchange: Exchange,
    texts: tuple[str, ...],
    about: Sent | None = None,
    form: Form | None = None,
    edits: tuple[Edit, ...] = (),
) -> None:
    """`about` is the message that the person replied to, or whose button they pressed."""
    services, incoming, session = exchange.services, exchange.incoming, exchange.session
    exchange.asked = "\n".join(texts) or (about.question if about else "")
    await exchange.check_rate()

    dialog, topic, rows = session.dialog, None, session.rows
    if about and about.dialog:
        dialog, rows = about.dialog, None
    elif about and about.topic:
        dialog, topic, rows = replace(dialog, pending=None), about.topic, about.rows
    shown = Shown(rows.sql, codec.load(rows.packed)) if rows else None
    request = Request(texts, dialog, topic, shown, form, services.live.stored.my_values.get(incoming.user, {}), edits)
    turn = await services.pipeline.answer(request, await exchange.context())

    await exchange.until_complete()
    await exchange.count_question()
    if turn.own:
        await shared.remember(services.store, incoming.user, turn.own)
        await services.live.store_changed()
    if turn.synonym:
        await propose_synonym(exchange, turn.synonym)
    if turn.alert:
        exchange.session = replace(session, dialog=turn.dialog)
        await alerting.offer(exchange, turn.alert)
        return
    behind = deliver(exchange, turn)
    if turn.reply.kind != "error":
        exchange.session = replace(session, dialog=turn.dialog, rows=behind.rows if turn.topic else session.rows)


def deliver(exchange: Exchange, turn: Turn, *more: Row) -> Sent:
    reply = turn.reply
    behind = Sent(
        question=reply.question or exchange.asked or "",
        asked_on=exchange.today,
        topic=turn.topic,
        dialog=turn.dialog if reply.kind == "clarify" else None,
        sql=reply.sql,
        rows=_kept(reply) if turn.topic else None,
    )
    rows: list[Row] = [*option_rows(reply.options)]
    if turn.topic:
        rows.append([(exchange.say(f"form_{form}"), Action("form", form)) for form in reply.other_forms])
        votes = [("👍", Action("vote", "up")), ("👎", Action("vote", "down"))]
        rows.append([exchange.button("sql"), *votes] if reply.sql else votes)
    if reply.forwardable:
        rows.append([exchange.button("forward")])
    exchange.send(reply, *rows, *more, behind=behind)
    return behind


def option_rows(options: Sequence[Option], kind: str = "say") -> Iterator[Row]:
    """Short labels share a row."""
    row: list[tuple[str, Action]] = []
    for option in options:
        if row and max(len(option.label), *(len(label) for label, _ in row)) * (len(row) + 1) > ROW_CHARS:
            yield row
            row = []
        action = Action("edit", OPTION.dump_json(option).decode()) if option.edits else Action(kind, option.says)
        row.append((option.label, action))
    yield row


async def choose(exchange: Exchange, press: Press) -> None:
    await ask(exchange, (press.value,), press.sent)


async def edit(exchange: Exchange, press: Press) -> None:
    option = OPTION.validate_json(press.value)
    await ask(exchange, (option.label,), press.sent, edits=option.edits)


async def start_afresh(exchange: Exchange, press: Press) -> None:
    await ask(exchange, (press.value,), Sent(dialog=Dialog(exchange.session.dialog.topics)))


async def redraw(exchange: Exchange, press: Press) -> None:
    await ask(exchange, (), press.sent, cast(Form, press.value))


async def ask_again(exchange: Exchange, press: Press) -> None:
    await ask(exchange, (), press.sent)


async def show_sql(exchange: Exchange, press: Press) -> None:
    dialect = (await exchange.context()).knowledge.dialect
    exchange.send(sqlglot.transpile(press.sent.sql or "", read=dialect, pretty=True)[0], style="code")


def _kept(reply: Reply) -> KeptResult | None:
    result = reply.result
    if not (reply.sql and result) or result.cut or len(result.rows) * len(result.columns) > KEPT_CELLS:
        return None
    packed = codec.dump(result)
    return KeptResult(reply.sql, packed) if len(packed) <= KEPT_BYTES else None

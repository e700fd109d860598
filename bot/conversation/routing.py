"""Which function a command, a button or a message goes to."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.commands import additions, admin, corrections, files, general, review
from bot.conversation import feedback, questions
from bot.conversation.exchange import LASTING, NOTHING, Declined, Exchange, Press
from bot.conversation.typed import meant_by
from bot.digests import confirming, subscribing
from bot.digests.phrases import Unclear, button_number, read_wish, wants_to_add, wants_to_stop
from bot.speech import voice
from bot.state.sessions import Sent
from pipeline.turn.dialog import Dialog

Command = Callable[[Exchange, str], Awaitable[None]]
Handler = Callable[[Exchange, Press], Awaitable[None]]

COMMANDS: dict[str, Command] = {
    "start": general.start,
    "help": general.show_help,
    "tables": general.tables,
    "reset": general.reset,
    "cancel": general.cancel,
    "subscriptions": confirming.list_subscriptions,
}
PHRASES: dict[str, Command] = COMMANDS | {"doubt": general.doubt}
ADMIN_COMMANDS: dict[str, Command] = {
    "reload": admin.reload,
    "files": files.show_all,
    "stats": admin.stats,
    "grant": admin.grant,
    "revoke": admin.revoke,
    "review": review.show_next,
    "examples": review.export,
    "synonym": additions.synonym,
    "alias": additions.alias,
    "additions": additions.show_all,
}
# These names are stored behind buttons that have been sent: do not rename them.
ACTIONS: dict[str, Handler] = {
    "say": questions.choose,
    "ask": questions.start_afresh,
    "edit": questions.edit,
    "form": questions.redraw,
    "again": questions.ask_again,
    "sql": questions.show_sql,
    "vote": feedback.vote,
    "forward": feedback.forward,
    "subscribe": confirming.subscribe,
    "extend": subscribing.extend,
    "dismiss": confirming.dismiss,
    "unsubscribe": confirming.unsubscribe,
}
ADMIN_ACTIONS: dict[str, Handler] = {
    "write_reply": feedback.write_reply,
    "pass_reply": feedback.pass_reply,
    "approve": review.approve,
    "approve_synonym": partial(review.approve_word, additions.synonym),
    "approve_alias": partial(review.approve_word, additions.alias),
    "reject": review.reject,
    "correct": corrections.begin,
    "try_sql": corrections.receive,
    "choose_correction": corrections.choose,
    "redefine": additions.redefine,
    "forget_example": review.forget,
    "undo": additions.undo,
    "upload": files.proceed,
}
NUMBERED = ("unsubscribe", "extend")  # Lists have one of these buttons for each line.
COMMAND = re.compile(r"/([a-z_]+)(?:@\w+)?(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)


async def route(exchange: Exchange) -> None:
    incoming, awaiting = exchange.incoming, exchange.session.awaiting
    exchange.session = replace(exchange.session, awaiting=None)
    if incoming.press is not None:
        await _press(exchange, incoming.press)
    elif incoming.document:
        _admins_only(exchange, "no_files")
        await files.receive(exchange, incoming.document)
    elif incoming.voice:
        await voice.transcribe(exchange, incoming.voice)
        await _text(exchange, incoming.reply_to or awaiting)
    elif not incoming.texts:
        raise Declined("no_text")
    elif command := COMMAND.fullmatch("\n".join(incoming.texts)):
        await _command(exchange, command[1].lower(), command[2] or "")
    else:
        await _text(exchange, incoming.reply_to or awaiting)


async def _command(exchange: Exchange, name: str, argument: str) -> None:
    exchange.check_length(argument)
    if name in ADMIN_COMMANDS:
        _admins_only(exchange)
    elif name not in COMMANDS:
        raise Declined("no_such_command")
    await (COMMANDS | ADMIN_COMMANDS)[name](exchange, argument)


async def _press(exchange: Exchange, data: str) -> None:
    kind, _, value = data.partition(":")
    if kind in LASTING:
        await _act(exchange, kind, Press("", NOTHING, value))
        return
    message_id, _, place = data.rpartition(":")
    sent = await _behind(exchange, message_id)
    action = {str(number): action for number, action in enumerate(sent.actions)}.get(place) if sent else None
    if sent is None or action is None:
        raise Declined("expired")
    # An anonymous admin asks under the group's id, but presses under their own.
    if sent.user not in (exchange.incoming.user, exchange.incoming.group):
        raise Declined("not_yours")
    if sent.rights != exchange.rights.fingerprint and action.kind not in LASTING:
        raise Declined("rights_changed")
    await _act(exchange, action.kind, Press(message_id, sent, action.value))


async def _text(exchange: Exchange, reply_to: str | None) -> None:
    text = "\n".join(exchange.incoming.texts)
    sent = await _behind(exchange, reply_to) if reply_to else None
    if reply_to and sent and sent.on_reply:
        await _act(exchange, sent.on_reply.kind, Press(reply_to, sent, sent.on_reply.value, text))
        return
    exchange.adopt_language()
    exchange.check_length(text)
    # A reply to an expired message starts a new dialog. As a follow-up to the latest question, it would be misread.
    if exchange.incoming.reply_to and sent is None:
        exchange.session = replace(exchange.session, dialog=Dialog(), rows=None)
    if sent and (sent.topic or sent.dialog) and sent.rights != exchange.rights.fingerprint:
        raise Declined("rights_changed")
    if sent and sent.dialog and sent.user != exchange.incoming.user:
        raise Declined("not_your_question")
    meant = "subscriptions" if wants_to_stop(text) else meant_by(text)
    if sent and (place := _typed_button(text, sent)) is not None:
        await _press(exchange, f"{reply_to}:{place}")
    # One word after a clarification may be a value in the data, such as the category "Help".
    elif meant in PHRASES and (" " in text or not exchange.session.dialog.pending):
        await exchange.until_complete()
        await PHRASES[meant](exchange, "")
    else:
        await _subscribe_or_ask(exchange, text, sent)


def _typed_button(text: str, sent: Sent) -> int | None:
    """The place of the button that the words stand for: "yes", "stop sending this", or "remove 2" under a list."""
    kinds = [action.kind for action in sent.actions]
    if (number := button_number(text)) and number <= len(kinds) and kinds[0] == kinds[number - 1] in NUMBERED:
        return number - 1
    meant = "unsubscribe" if wants_to_stop(text) else meant_by(text)
    meant = "extend" if meant == "subscribe" and "extend" in kinds else meant
    return kinds.index(meant) if meant and kinds.count(meant) == 1 else None


async def _subscribe_or_ask(exchange: Exchange, text: str, sent: Sent | None) -> None:
    try:
        wish = read_wish(text)
    except Unclear:
        raise Declined("schedule_unclear") from None
    if wish:
        await subscribing.offer(exchange, wish, sent)
    elif wants_to_add(text):
        await subscribing.offer_addition(exchange, sent)
    else:
        await questions.ask(exchange, exchange.incoming.texts, sent)


async def _behind(exchange: Exchange, message_id: str) -> Sent | None:
    sent = await exchange.services.state.sent(message_id)
    return sent if sent and sent.chat == exchange.incoming.chat else None


async def _act(exchange: Exchange, kind: str, press: Press) -> None:
    await exchange.until_complete()  # Typed words can stand for a button, and an action may write to the store.
    if kind in ADMIN_ACTIONS:
        _admins_only(exchange)
    await (ACTIONS | ADMIN_ACTIONS)[kind](exchange, press)


def _admins_only(exchange: Exchange, refusal: str = "admins_only") -> None:
    if not exchange.rights.admin:
        raise Declined(refusal)

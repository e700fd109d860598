"""Files that admins send to the chat, and /files."""

from collections.abc import Sequence

from bot.commands import additions, admin
from bot.conversation.exchange import Declined, Exchange, Press
from bot.conversation.messages import Document
from bot.conversation.uploads import UploadLoader, UploadStep
from bot.state.sessions import Action, Sent
from pipeline.turn.dialog import Dialog
from pipeline.turn.reply import Reply
from pipeline.turn.request import Request

SHOWN_EXAMPLES = 5


async def receive(exchange: Exchange, document: Document) -> None:
    if document.name.lower().endswith((".yaml", ".yml")):
        await additions.card(exchange, document)
    else:
        await _tell(exchange, await _loader(exchange).receive(document, exchange.language))


async def proceed(exchange: Exchange, press: Press) -> None:
    await _tell(exchange, await _loader(exchange).proceed(press.value, exchange.language))


async def show_all(exchange: Exchange, argument: str) -> None:
    await _tell(exchange, await _loader(exchange).tables(exchange.language))


def _loader(exchange: Exchange) -> UploadLoader:
    if not exchange.services.loader:
        raise Declined("not_a_card")
    return exchange.services.loader()


async def _tell(exchange: Exchange, steps: Sequence[UploadStep]) -> None:
    if any(step.has_changed for step in steps):
        await admin.reload_files(exchange, "loaded_not_in_force")
    for step in steps:
        rows = [[(label, Action("upload", value))] for label, value in step.options]
        rows += [[(question, Action("say", question))] for question in await _answerable(exchange, step.examples)]
        reply = Reply("clarify" if step.is_question else "decline" if step.is_refusal else "answer", step.text)
        # An example's button starts a new question, not a follow-up, because that is how the example was tested.
        exchange.send(reply, *rows, behind=Sent(dialog=Dialog() if step.examples else None))


async def _answerable(exchange: Exchange, questions: Sequence[str]) -> list[str]:
    found: list[str] = []
    for question in questions:
        turn = await exchange.services.pipeline.answer(Request((question,), form="text"), await exchange.context())
        found += [question] * (turn.reply.kind == "answer")
        if len(found) == SHOWN_EXAMPLES:
            break
    return found

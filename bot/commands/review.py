"""/review: only an admin's approval, of a query that has passed the gate and run, makes an example."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.commands import corrections
from bot.commands.examples import as_card_examples, as_cases
from bot.conversation.exchange import Declined, Exchange, Press
from bot.state.sessions import Action, Sent, new_id
from bot.store import review, shared
from knowledge.cards import Example
from pipeline.turn.dialog import Dialog
from pipeline.turn.reply import Reply

LISTED_EXAMPLES = 10


async def show_next(exchange: Exchange, argument: str = "") -> None:
    found = await review.next_waiting(exchange.services.store)
    if found is None:
        exchange.send(exchange.say("nothing_to_review"))
        return
    item, waiting = found
    heading = exchange.say(f"review_{item.verdict}", waiting=waiting, user=item.user_id, question=item.question)
    if item.verdict in ("synonym", "alias"):
        buttons = [(exchange.say("button_approve"), Action(f"approve_{item.verdict}", item.message_id))]
        buttons.append(exchange.button("reject", item.message_id))
        exchange.send(heading, buttons, behind=Sent(question=item.question))
        return
    exchange.send(heading)
    topic = item.topic and replace(item.topic, form=None)
    behind = Sent(
        on_reply=Action("try_sql", item.message_id),
        question=item.question,
        asked_on=item.asked_on,
        topic=topic,
        dialog=Dialog((topic,) if topic else ()),
    )
    await corrections.show_answer(exchange, behind)


async def approve(exchange: Exchange, press: Press) -> None:
    assert press.sent.example
    await _settle(exchange, press.value, press.sent.example)
    await corrections.report_approval(exchange, press.sent, press.sent.example)
    await show_next(exchange)


async def approve_word(add: Callable[[Exchange, str], Awaitable[None]], exchange: Exchange, press: Press) -> None:
    """`add` is the command that an admin could have typed."""
    await add(exchange, press.sent.question)
    await review.mark_approved(exchange.services.store, press.value)
    await show_next(exchange)


async def reject(exchange: Exchange, press: Press) -> None:
    await _settle(exchange, press.value, None)
    exchange.send(exchange.say("rejected"))
    await show_next(exchange)


async def export(exchange: Exchange, argument: str) -> None:
    """With words, lists the examples that hold them; with none, sends them all as files."""
    examples = exchange.services.live.stored.examples
    found = [(key, each) for key, each in examples.items() if argument.casefold() in each.question.casefold()]
    if not found:
        exchange.send(exchange.say("no_examples"))
        return
    if not argument:
        folder = exchange.services.files / new_id()
        folder.mkdir(parents=True)
        files = {
            "examples.yaml": ("examples_for_cards", as_card_examples(examples.values())),
            "cases.jsonl": ("examples_for_evaluation", as_cases(examples, exchange.services.runner.warehouse.dialect)),
        }
        for name, (caption, content) in files.items():
            (folder / name).write_text(content, encoding="utf-8")
            exchange.send(Reply("answer", exchange.say(caption), format="table", file=folder / name))
    latest = found[-LISTED_EXAMPLES:]
    lines = [exchange.say("examples", total=len(found)), *(f"{key}. {each.question}" for key, each in latest)]
    rows = ([(exchange.say("button_remove", number=key), Action("forget_example", str(key)))] for key, _ in latest)
    exchange.send("\n".join(lines), *rows)


async def forget(exchange: Exchange, press: Press) -> None:
    await shared.drop_example(exchange.services.store, int(press.value))
    await exchange.services.live.store_changed()
    exchange.send(exchange.say("example_forgotten"))


async def _settle(exchange: Exchange, item_id: str, example: Example | None) -> None:
    services = exchange.services
    if not await review.settle(services.store, item_id, example, exchange.incoming.user, exchange.now):
        raise Declined("reviewed_already")
    if example:
        await services.live.store_changed()

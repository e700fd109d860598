"""/review: only an admin's approval, of SQL that has passed the gate and run, makes an example."""

from dataclasses import replace
from datetime import date

from bot.commands.examples import as_card_examples, as_cases
from bot.conversation.exchange import Declined, Exchange, Press
from bot.state.sessions import Action, Sent, new_id
from bot.store import review, shared
from bot.store.review import Feedback
from knowledge.cards import Example
from pipeline.gate import Refused, parse
from pipeline.gate import approve as gate
from pipeline.reply import Reply
from pipeline.request import Request
from warehouse.protocol import QueryFailed, QueryTimedOut, ResultTooLarge
from warehouse.translate import translate

SHOWN_ROWS = 5
CELL_CHARS = 40
LISTED_EXAMPLES = 10


async def show_next(exchange: Exchange, argument: str = "") -> None:
    found = await review.next_waiting(exchange.services.store)
    if found is None:
        exchange.send(exchange.say("nothing_to_review"))
        return
    item, waiting = found
    exchange.send(exchange.say(f"review_{item.verdict}", waiting=waiting, user=item.user_id, question=item.question))
    behind = Sent(question=item.question, asked_on=item.asked_on)
    await _propose(exchange, item.message_id, behind, await _planned_sql(exchange, item))


async def correct(exchange: Exchange, press: Press) -> None:
    exchange.await_reply(exchange.say("send_sql", question=press.sent.question), press.sent)


async def try_sql(exchange: Exchange, press: Press) -> None:
    await _propose(exchange, press.value, press.sent, press.text)


async def approve(exchange: Exchange, press: Press) -> None:
    await _settle(exchange, press.value, press.sent.example)


async def reject(exchange: Exchange, press: Press) -> None:
    await _settle(exchange, press.value, None)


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


async def _planned_sql(exchange: Exchange, item: Feedback) -> str | None:
    """The query before the gate, so with no role's row conditions, in PostgreSQL's spelling."""
    if item.topic is None:
        return None
    context = replace(await exchange.context(), today=item.asked_on)
    if item.topic.sql:
        return parse(item.topic.sql, context.knowledge.dialect).sql("postgres")
    turn = await exchange.services.pipeline.answer(Request((), about=replace(item.topic, form=None)), context)
    return turn.plan.tree.sql("postgres") if turn.plan else None


async def _propose(exchange: Exchange, item_id: str, behind: Sent, sql: str | None) -> None:
    behind = replace(behind, on_reply=Action("try_sql", item_id), example=None)
    buttons = [exchange.button("correct", item_id), exchange.button("reject", item_id)]
    if sql is None:
        exchange.send(exchange.say("no_sql_yet"), buttons, behind=behind)
        return
    try:
        example, rows = await _trial(exchange, behind.question, sql, behind.asked_on)
    except (Refused, QueryFailed, QueryTimedOut, ResultTooLarge) as error:
        exchange.send(Reply("decline", exchange.say("sql_failed", cause=error)), buttons, behind=behind)
        return
    exchange.send(example.sql, behind=behind, style="code")
    exchange.send(rows, [exchange.button("approve", item_id), *buttons], behind=replace(behind, example=example))


async def _trial(exchange: Exchange, question: str, sql: str, asked_on: date | None) -> tuple[Example, str]:
    """The example, and the first rows that it gives."""
    context = await exchange.context()
    tree = parse(sql, "postgres")
    example = Example(question=question, sql=tree.sql("postgres", pretty=True, comments=False), asked_on=asked_on)
    approved = gate(translate(tree, context.knowledge.dialect), context.knowledge)
    result = await exchange.services.runner.fetch(approved, context)
    table = (result.columns, *result.rows[:SHOWN_ROWS])
    lines = [" | ".join(str(cell)[:CELL_CHARS] for cell in row) for row in table]
    total = f"{len(result.rows)}{'+' if result.cut else ''}"
    return example, "\n".join([exchange.say("sql_ran", rows=total), *lines])


async def _settle(exchange: Exchange, item_id: str, example: Example | None) -> None:
    services = exchange.services
    if not await review.settle(services.store, item_id, example, exchange.incoming.user, exchange.now):
        raise Declined("reviewed_already")
    if example:
        await services.live.store_changed()
    exchange.send(exchange.say("approved" if example else "rejected"))
    await show_next(exchange)

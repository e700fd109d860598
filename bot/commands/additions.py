"""Synonyms, aliases, metrics and cards that admins send from the chat. Each is checked before it takes effect."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.exchange import Declined, Exchange, Press
from bot.conversation.messages import Document
from bot.runtime.errors import AccessError
from bot.state.sessions import Action
from bot.store import shared
from bot.store.shared import Batch
from knowledge.additions import Addition, Redefinition, SentCard, aliases_for, synonyms_for
from knowledge.cards import CardError
from knowledge.tables import Ref
from pipeline.link.meanings import Meanings, meanings_of

LISTED = 30


async def synonym(exchange: Exchange, argument: str) -> None:
    word, target = _sides(argument, "synonym_usage")
    found = synonyms_for(target, word, (await exchange.context()).knowledge.tables)
    if not found:
        raise Declined("no_such_name", name=target)
    await _add_word(exchange, word, target, found, {Ref(each.table, each.name) for each in found})


async def alias(exchange: Exchange, argument: str) -> None:
    word, value = _sides(argument, "alias_usage")
    knowledge = (await exchange.context()).knowledge
    found = await asyncio.to_thread(aliases_for, value, word, knowledge)
    if not found:
        nearest = ", ".join(dict.fromkeys(str(hit.value) for hit in knowledge.values.nearest(value)))
        raise Declined("no_such_value_near" if nearest else "no_such_value", value=value, nearest=nearest)
    await _add_word(exchange, word, value, found, {each.value for each in found})


async def redefine(exchange: Exchange, press: Press) -> None:
    change = Redefinition.model_validate_json(press.value)
    if change in exchange.services.live.stored.additions():
        raise Declined("reviewed_already")
    await _add(exchange, f"{change.table}.{change.name} = {change.sql}", [change])


async def card(exchange: Exchange, document: Document) -> None:
    from pipeline.card_checks import check

    live, runner = exchange.services.live, exchange.services.runner
    try:
        sent = await asyncio.to_thread(SentCard.read, document.name, document.content)
        knowledge = await (await live.load([*live.stored.additions(), sent])).library.view()
    except (CardError, AccessError) as error:
        raise Declined("not_added", cause=error) from None
    tables = [name for name, table in knowledge.tables.items() if table.card.file == sent.file]
    findings = await check(knowledge, runner.warehouse, tables, runner.limits.seconds)
    report = "\n".join(map(str, findings[:LISTED]))
    if any(finding.fatal for finding in findings):
        raise Declined("not_added", cause=report)
    if findings:
        exchange.send(exchange.say("card_warnings", findings=report))
    await _add(exchange, f"{document.name} ({sent.table})", [sent])


async def show_all(exchange: Exchange, argument: str) -> None:
    batches = exchange.services.live.stored.batches
    found = [(key, batch) for key, batch in batches.items() if argument.casefold() in batch.label.casefold()]
    if not found:
        exchange.send(exchange.say("no_additions"))
        return
    lines = [exchange.say("additions"), *(f"{key}. {batch.label}" for key, batch in found[-LISTED:])]
    if len(found) > LISTED:
        lines.append(exchange.say("more_additions", count=len(found) - LISTED))
    buttons = [(exchange.say("button_remove", number=key), Action("undo", str(key))) for key, _ in found[-LISTED:]]
    exchange.send("\n".join(lines), *(buttons[start : start + 3] for start in range(0, len(buttons), 3)))


async def undo(exchange: Exchange, press: Press) -> None:
    services, key = exchange.services, int(press.value)
    stored = services.live.stored
    if key not in stored.batches:
        raise Declined("undone_already")
    fault = await _fault(exchange, stored.additions(without=key))
    # If the cards are broken either way, undoing may be the only way to mend them.
    if fault and not await _fault(exchange, stored.additions()):
        raise Declined("not_undone", cause=fault)
    await shared.drop_batch(services.store, key)
    await services.live.store_changed()
    exchange.send(exchange.say("undone", label=stored.batches[key].label))


async def _add_word(exchange: Exchange, word: str, target: str, items: Sequence[Addition], meant: Meanings) -> None:
    """The word must be free now, and must be read as it is meant once it is added."""
    live, context = exchange.services.live, await exchange.context()
    sure, loose = meanings_of(word, context)
    if sure - meant or (loose and not loose & meant):
        raise Declined("word_taken", word=word)
    if sure == meant:
        raise Declined("known_already", word=word)
    try:
        knowledge = await (await live.load([*live.stored.additions(), *items])).library.view()
    except (CardError, AccessError) as error:
        raise Declined("not_added", cause=error) from None
    if not meanings_of(word, replace(context, knowledge=knowledge))[0] & meant:
        raise Declined("no_effect", word=word)
    await _store(exchange, f"{word} = {target}", items)


async def _add(exchange: Exchange, label: str, items: Sequence[Addition]) -> None:
    if fault := await _fault(exchange, [*exchange.services.live.stored.additions(), *items]):
        raise Declined("not_added", cause=fault)
    await _store(exchange, label, items)


async def _store(exchange: Exchange, label: str, items: Sequence[Addition]) -> None:
    services = exchange.services
    batch = Batch(label=label, items=tuple(items))
    key = await shared.add_batch(services.store, batch, exchange.incoming.user, exchange.now)
    await services.live.store_changed()
    await exchange.context()  # The admin waits for the indexes, so that the next asker does not.
    exchange.send(exchange.say("added", label=label), [exchange.button("undo", str(key))])


async def _fault(exchange: Exchange, additions: Sequence[Addition]) -> Exception | None:
    try:
        await exchange.services.live.load(additions)
    except (CardError, AccessError) as error:
        return error
    return None


def _sides(argument: str, usage: str) -> tuple[str, str]:
    word, _, target = (side.strip().strip('«»"“”') for side in argument.partition("="))
    if not word or not target:
        raise Declined(usage)
    return word, target

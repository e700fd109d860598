"""Confirming a subscription, and listing and removing subscriptions."""

from dataclasses import replace

from babel.dates import format_datetime

from bot.conversation.exchange import Declined, Exchange, Press, Row
from bot.state.sessions import Action
from bot.store import subscriptions
from bot.store.subscriptions import BODY, Digest, Progress, Subscription, Watch
from pipeline.language import formats
from pipeline.turn.reply import Option, Reply

MOST_SUBSCRIPTIONS = 20  # For one person in one chat.


def confirm(exchange: Exchange, text: str, body: Digest | Watch) -> None:
    choose(exchange, text, [exchange.button("subscribe", BODY.dump_json(body).decode()), exchange.button("dismiss")])


def choose(exchange: Exchange, text: str, *rows: Row) -> None:
    """The next message may stand for one of the buttons."""
    options = tuple(Option(label, label) for row in rows for label, _ in row)
    exchange.session = replace(exchange.session, awaiting=exchange.send(Reply("clarify", text, options), *rows))


async def subscribe(exchange: Exchange, press: Press) -> None:
    services, incoming, body = exchange.services, exchange.incoming, BODY.validate_json(press.value)
    existing = await subscriptions.of(services.store, incoming.chat, incoming.user)
    if any(_subject(each.body) == _subject(body) or each.id == press.message_id for each in existing):
        raise Declined("subscribed_already")
    if len(existing) >= MOST_SUBSCRIPTIONS:
        raise Declined("too_many_subscriptions", limit=MOST_SUBSCRIPTIONS)
    first, text = exchange.now, exchange.say("alert_set")
    if isinstance(body, Digest):
        first = body.schedule.after(exchange.now, services.settings.zone)
        when = format_datetime(first, exchange.say("moment_pattern"), services.settings.zone, exchange.language)
        text = exchange.say("subscribed", first=when)
    added = Subscription(press.message_id, incoming.chat, incoming.user, incoming.local, body, Progress(first))
    await subscriptions.add(services.store, added)
    exchange.send(text)


async def dismiss(exchange: Exchange, press: Press) -> None:
    exchange.send(exchange.say("dismissed"), style="toast")


async def list_subscriptions(exchange: Exchange, argument: str) -> None:
    found = await subscriptions.of(exchange.services.store, exchange.incoming.chat, exchange.incoming.user)
    if not found:
        exchange.send(exchange.say("no_subscriptions"))
        return
    lines, rows = [exchange.say("subscriptions")], []
    for number, each in enumerate(sorted(found, key=lambda each: isinstance(each.body, Watch)), 1):
        lines.append(f"{number}. {described(each, exchange)}")
        rows.append([(exchange.say("button_remove", number=number), Action("unsubscribe", each.id))])
    exchange.session = replace(exchange.session, awaiting=exchange.send("\n".join(lines), *rows))


async def unsubscribe(exchange: Exchange, press: Press) -> None:
    """It needs only the subscription's id, so it works after the message is forgotten or the rights have changed."""
    found = await subscriptions.find(exchange.services.store, press.value)
    if found is None:
        raise Declined("unsubscribed_already")
    if found.user_id not in (exchange.incoming.user, exchange.incoming.group):
        raise Declined("not_yours")
    await subscriptions.remove(exchange.services.store, found.id)
    exchange.send(exchange.say("unsubscribed", title=title(found.body)))


def title(body: Digest | Watch) -> str:
    return body.title if isinstance(body, Watch) else "; ".join(topic.question for topic in body.topics)


def described(subscription: Subscription, exchange: Exchange) -> str:
    body, progress = subscription.body, subscription.progress
    if isinstance(body, Digest):
        return f"{title(body)} — {body.schedule.in_words(exchange.language)}"
    day = formats.moment(progress.checked or body.since, "day", exchange.language)
    return exchange.say("listed_stalled" if progress.stalled else "listed_alert", title=body.title, day=day)


def _subject(body: Digest | Watch) -> object:
    return body.alert if isinstance(body, Watch) else (body.topics, body.schedule)

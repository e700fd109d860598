"""Subscribing to an answer, and listing and removing subscriptions."""

from dataclasses import replace

from babel.dates import format_datetime, get_timezone_location

from bot.conversation.exchange import Declined, Exchange, Press
from bot.digests.schedule import Schedule
from bot.state.sessions import Action, Sent
from bot.store import subscriptions
from bot.store.subscriptions import DIGEST, Digest, Subscription
from bot.texts import say
from pipeline.dialog import Dialog, Topic
from pipeline.present import formats
from pipeline.query import Back, In
from pipeline.query.frame import Frame
from pipeline.reply import Option, Reply
from pipeline.texts import LANGUAGES

MOST_SUBSCRIPTIONS = 20  # For one person in one chat.


async def offer(exchange: Exchange, schedule: Schedule, about: Sent | None) -> None:
    topic = about.topic if about and about.topic else _last_answered(exchange.session.dialog)
    topic = replace(topic, question=_without_dates(topic))
    digest = Digest(topic, schedule, exchange.language, exchange.incoming.group)
    text = exchange.say(
        "confirm_subscription",
        question=topic.question,
        schedule=schedule.in_words(exchange.language),
        zone=get_timezone_location(exchange.services.settings.zone, exchange.language, return_city=True),
    )
    row = [exchange.button("subscribe", DIGEST.dump_json(digest).decode()), exchange.button("dismiss")]
    offered = exchange.send(Reply("clarify", text, tuple(Option(label, label) for label, _ in row)), row)
    exchange.session = replace(exchange.session, awaiting=offered)


def _last_answered(dialog: Dialog) -> Topic:
    """A question that was declined, or still lacks its period, is remembered as a topic too."""
    unfinished = dialog.pending is not None and not dialog.pending.about
    if unfinished or not dialog.topics or not (dialog.topics[-1].query or dialog.topics[-1].sql):
        raise Declined("nothing_to_subscribe")
    return dialog.topics[-1]


def _without_dates(topic: Topic) -> str:
    """After a follow-up a question is worded with exact dates, which a digest of «вчера» would soon outlive."""
    if not topic.query:
        return topic.question
    frame = Frame(when=topic.query.when)
    asked = [*frame.when.periods, *(period for move in topic.query.find_all(In) for period in move.periods)]
    earlier = [period for move in topic.query.find_all(Back) for period in move.applied(frame).when.periods]
    for language in LANGUAGES:
        question = topic.question
        for period in sorted([*asked, *earlier], key=lambda period: -period.days):
            if words := say("earlier_period", language) if period in earlier else period.words:
                question = question.replace(f" {formats.period(period, language)}", f" {words}")
        if question != topic.question:
            return say("why_digest", language, question=question) if topic.explains else question
    return topic.question


async def subscribe(exchange: Exchange, press: Press) -> None:
    services, incoming, digest = exchange.services, exchange.incoming, DIGEST.validate_json(press.value)
    existing = await subscriptions.of(services.store, incoming.chat, incoming.user)
    if any(replace(each.digest, language=digest.language) == digest for each in existing):
        raise Declined("subscribed_already")
    if len(existing) >= MOST_SUBSCRIPTIONS:
        raise Declined("too_many_subscriptions", limit=MOST_SUBSCRIPTIONS)
    first = digest.schedule.after(exchange.now, services.settings.zone)
    await subscriptions.add(
        services.store, Subscription(press.message_id, incoming.chat, incoming.user, incoming.local, first, digest)
    )
    when = format_datetime(first, exchange.say("moment_pattern"), services.settings.zone, exchange.language)
    exchange.send(exchange.say("subscribed", first=when))


async def dismiss(exchange: Exchange, press: Press) -> None:
    exchange.send(exchange.say("dismissed"), style="toast")


async def list_subscriptions(exchange: Exchange, argument: str) -> None:
    found = await subscriptions.of(exchange.services.store, exchange.incoming.chat, exchange.incoming.user)
    if not found:
        exchange.send(exchange.say("no_subscriptions"))
        return
    lines, rows = [exchange.say("subscriptions")], []
    for number, each in enumerate(found, 1):
        lines.append(f"{number}. {each.digest.topic.question} — {each.digest.schedule.in_words(exchange.language)}")
        rows.append([(exchange.say("button_remove", number=number), Action("unsubscribe", each.id))])
    exchange.send("\n".join(lines), *rows)


async def unsubscribe(exchange: Exchange, press: Press) -> None:
    await subscriptions.remove(exchange.services.store, press.value)
    exchange.send(exchange.say("unsubscribed"))

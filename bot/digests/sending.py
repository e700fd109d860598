"""A subscription that has come due, worked out under the rights that its owner has now."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.conversation.exchange import Exchange
from bot.conversation.questions import deliver
from bot.digests import alerting
from bot.state.sessions import Sent
from bot.store.subscriptions import Digest, Progress, Subscription, Watch
from pipeline.turn.dialog import Topic
from pipeline.turn.reply import Reply
from pipeline.turn.request import Request, Turn

MOST_TRIES = 3  # What has failed so often may be what kills the process, so its owner is told instead.


async def compose(exchange: Exchange, subscription: Subscription) -> Progress:
    """Queues its messages, and says where it will stand once they are delivered."""
    body, gives_up = subscription.body, subscription.tries >= MOST_TRIES
    if isinstance(body, Watch):
        if gives_up:
            return alerting.stall(exchange, subscription, body, exchange.say("unexpected"))
        return await alerting.check(exchange, subscription, body)
    exchange.asked = "\n".join(topic.question for topic in body.topics)
    for number, topic in enumerate(body.topics, 1):
        failed = Turn(Reply("error", exchange.say("unexpected")), exchange.session.dialog)
        turn = failed if gives_up else await answer(exchange, Request((), about=topic))
        _send(exchange, subscription.id, _heading(exchange, body, number), topic, turn)
    return put_off(subscription, exchange.now, exchange.services.settings.zone)


def put_off(subscription: Subscription, now: datetime, zone: ZoneInfo) -> Progress:
    """To its next turn. Missed digests are not made up for, and an alert's unchecked days stay unchecked."""
    schedule = subscription.body.schedule if isinstance(subscription.body, Digest) else alerting.MIDNIGHT
    return replace(subscription.progress, next_at=schedule.after(now, zone))


async def answer(exchange: Exchange, request: Request) -> Turn:
    own = exchange.services.live.stored.my_values.get(exchange.incoming.user, {})
    return await exchange.services.pipeline.answer(replace(request, own=own), await exchange.context())


def _heading(exchange: Exchange, digest: Digest, number: int) -> str:
    schedule = digest.schedule.in_words(exchange.language)
    return exchange.say("pack" if digest.more else "digest", schedule=schedule, number=number, of=len(digest.topics))


def _send(exchange: Exchange, subscription_id: str, heading: str, topic: Topic, turn: Turn) -> None:
    stop, session = exchange.button("unsubscribe", subscription_id), exchange.session
    if turn.reply.kind in ("answer", "clarify"):
        headed = replace(turn, reply=replace(turn.reply, text=f"{heading}\n{turn.reply.text}"))
        rows = deliver(exchange, headed, [stop]).rows
        if turn.topic:  # It is now the last answer in the chat, so "why?" means this one.
            exchange.session = replace(session, dialog=session.dialog.with_topic(turn.topic), rows=rows)
    else:
        text = exchange.say("digest_failed", heading=heading, question=topic.question, cause=turn.reply.text)
        behind = Sent(question=topic.question, topic=topic)
        exchange.send(replace(turn.reply, text=text), [exchange.button("again"), stop], behind=behind)

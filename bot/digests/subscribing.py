"""Offers a digest: of the last answers, of questions named in the message, or as one more question of a pack."""

import re
from dataclasses import replace

from babel.dates import get_timezone_location
from pydantic import TypeAdapter

from bot.conversation.exchange import Declined, Exchange, Press
from bot.digests.confirming import choose, confirm, described
from bot.digests.phrases import WORDS, Wish
from bot.digests.schedule import Schedule
from bot.digests.sending import answer
from bot.state.sessions import Action, Sent
from bot.store import subscriptions
from bot.store.subscriptions import Digest
from bot.texts import say
from pipeline.language import formats
from pipeline.language.texts import LANGUAGES
from pipeline.query import Back, In, fits, needs_period
from pipeline.query.frame import Frame
from pipeline.turn.dialog import Topic
from pipeline.turn.request import Request, Turn

MOST_IN_PACK = 6
ADDITION: TypeAdapter[tuple[str, Topic]] = TypeAdapter(tuple[str, Topic])  # A digest's id, and what joins it.


async def offer(exchange: Exchange, wish: Wish, about: Sent | None) -> None:
    if max(len(wish.questions), wish.count or 0) > MOST_IN_PACK:
        raise Declined("pack_too_large", limit=MOST_IN_PACK)
    if wish.questions:
        await exchange.check_rate()
        topics = [topic for text in wish.questions for topic in await _named(exchange, text, wish.schedule)]
        await exchange.until_complete()
        await exchange.count_question()
    else:
        topics = await _last_answered(exchange, about, wish.count or MOST_IN_PACK)
    first, *more = (replace(topic, question=_without_dates(topic)) for topic in topics)
    if len(topics) > MOST_IN_PACK:
        raise Declined("pack_too_large", limit=MOST_IN_PACK)
    text = exchange.say(
        "confirm_pack" if more else "confirm_subscription",
        question=first.question,
        questions="\n".join(f"{number}. {topic.question}" for number, topic in enumerate((first, *more), 1)),
        schedule=wish.schedule.in_words(exchange.language),
        zone=get_timezone_location(exchange.services.settings.zone, exchange.language, return_city=True),
    )
    confirm(exchange, text, Digest(first, wish.schedule, exchange.language, exchange.incoming.group, more=tuple(more)))


async def offer_addition(exchange: Exchange, about: Sent | None) -> None:
    [topic] = await _last_answered(exchange, about, 1)
    topic = replace(topic, question=_without_dates(topic))
    found = await subscriptions.of(exchange.services.store, exchange.incoming.chat, exchange.incoming.user)
    if not (digests := [each for each in found if isinstance(each.body, Digest)]):
        raise Declined("no_digests")
    lines, rows = [exchange.say("confirm_addition", question=topic.question)], []
    for number, each in enumerate(digests, 1):
        lines.append(f"{number}. {described(each, exchange)}")
        action = Action("extend", ADDITION.dump_json((each.id, topic)).decode())
        rows.append([(exchange.say("button_extend", number=number), action)])
    choose(exchange, "\n".join(lines), *rows, [exchange.button("dismiss")])


async def extend(exchange: Exchange, press: Press) -> None:
    subscription_id, topic = ADDITION.validate_json(press.value)
    found = await subscriptions.find(exchange.services.store, subscription_id)
    if not (found and isinstance(found.body, Digest)):
        raise Declined("unsubscribed_already")
    if topic in found.body.topics:
        raise Declined("subscribed_already")
    if len(found.body.topics) >= MOST_IN_PACK:
        raise Declined("pack_too_large", limit=MOST_IN_PACK)
    digest = replace(found.body, more=(*found.body.more, topic))
    await subscriptions.rewrite(exchange.services.store, found.id, digest)
    exchange.send(exchange.say("extended", digest=described(replace(found, body=digest), exchange)))


async def _named(exchange: Exchange, text: str, schedule: Schedule) -> list[Topic]:
    """Words that are not one question may be several, joined by commas or "and"."""
    turn = await _tried(exchange, text, schedule)
    parts = re.split(WORDS["joint"], text, flags=re.IGNORECASE)
    if 1 < len(parts) <= MOST_IN_PACK and turn.reply.kind != "clarify":
        topics = [topic for part in parts if (topic := (await _tried(exchange, part, schedule)).topic)]
        # Read as one question, "a summary and the losses" is only a summary of the losses.
        hides_report = any(topic.report for topic in topics) and not (turn.topic and turn.topic.report)
        if len(topics) == len(parts) and (hides_report or not turn.topic):
            return topics
    if turn.topic:
        return [turn.topic]
    raise Declined("question_ambiguous" if turn.reply.kind == "clarify" else "question_unclear", question=text)


async def _tried(exchange: Exchange, text: str, schedule: Schedule) -> Turn:
    """A question that needs a period gets the one that has just ended whenever the digest comes."""
    turn = await answer(exchange, Request((text,)))
    if turn.reply.kind == "error":
        raise Declined("as_said", text=turn.reply.text)
    if turn.dialog.pending and not turn.dialog.pending.about:
        return await answer(exchange, Request((exchange.say(f"last_{schedule.grain}"),), turn.dialog))
    return turn


async def _last_answered(exchange: Exchange, about: Sent | None, count: int) -> list[Topic]:
    """A question that was declined, or still lacked its period, is remembered as a topic too."""
    if about and about.topic and count == 1:
        return [about.topic]
    dialog = exchange.session.dialog
    unfinished = dialog.pending is not None and (dialog.pending.is_refusal or not dialog.pending.about)
    if unfinished or not dialog.topics or not (dialog.topics[-1].query or dialog.topics[-1].sql):
        raise Declined("nothing_to_subscribe")
    knowledge = (await exchange.context()).knowledge
    earlier = [
        it
        for it in dialog.topics[:-1]
        if it.sql or (it.query and fits(it.query, knowledge) and not needs_period(it.query, knowledge))
    ]
    # A question that was redrawn counts once, in its last form.
    return list({(it.query, it.sql, it.explains, it.report): it for it in (*earlier, dialog.topics[-1])}.values())[
        -count:
    ]


def _without_dates(topic: Topic) -> str:
    """After a follow-up a question is worded with exact dates, which a digest of "yesterday" would soon outlive."""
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

"""A digest that has come due: its question, asked anew under the rights that its owner has now."""

from dataclasses import replace

from bot.conversation.exchange import Exchange
from bot.conversation.questions import deliver
from bot.state.sessions import Sent
from bot.store.subscriptions import Subscription
from pipeline.request import Request


async def send_digest(exchange: Exchange, subscription: Subscription) -> None:
    services, session, topic = exchange.services, exchange.session, subscription.digest.topic
    exchange.asked = topic.question
    request = Request((), about=topic, own=services.live.stored.my_values.get(subscription.user_id, {}))
    turn = await services.pipeline.answer(request, await exchange.context())
    heading = exchange.say("digest", schedule=subscription.digest.schedule.in_words(exchange.language))
    stop = exchange.button("unsubscribe", subscription.id)
    if turn.reply.kind in ("answer", "clarify"):
        headed = replace(turn, reply=replace(turn.reply, text=f"{heading}\n{turn.reply.text}"))
        rows = deliver(exchange, headed, [stop]).rows
        if turn.topic:  # It is now the last answer in the chat, so «почему?» means this one.
            exchange.session = replace(session, dialog=session.dialog.with_topic(turn.topic), rows=rows)
    else:
        text = exchange.say("digest_failed", heading=heading, question=topic.question, cause=turn.reply.text)
        behind = Sent(question=topic.question, topic=topic)
        exchange.send(replace(turn.reply, text=text), [exchange.button("again"), stop], behind=behind)

"""What users put in the review queue: 👍 and 👎, forwarded questions, and their picks for unknown words."""

from hashlib import sha256
from typing import cast

from bot.access import ids
from bot.conversation.exchange import Declined, Exchange, Press
from bot.state.sessions import Action, Asker, Sent
from bot.store import review
from bot.store.review import Feedback, Verdict
from bot.texts import say
from pipeline.turn.reply import Synonym


async def vote(exchange: Exchange, press: Press) -> None:
    await _submit(exchange, press, cast(Verdict, press.value))
    exchange.send(exchange.say(f"thanks_{press.value}"), style="toast")


async def forward(exchange: Exchange, press: Press) -> None:
    services, incoming = exchange.services, exchange.incoming
    if not await _submit(exchange, press, "forwarded"):
        raise Declined("forwarded_already")
    # A question stays in its own messenger: a company may use Mattermost so that nothing goes through Telegram.
    messenger = None if incoming.local else ids.messenger_of(incoming.user)
    admins = sorted(admin for admin in services.live.policy.admins if ids.messenger_of(admin) == messenger)
    behind = Sent(
        on_reply=Action("pass_reply"), question=press.sent.question, asker=Asker(incoming.chat, exchange.language)
    )
    who = f"{incoming.name} ({incoming.user})" if incoming.name else incoming.user
    for admin in admins:
        language = (await services.state.load(admin, admin))[0].language or services.settings.language
        exchange.send(
            say("question_for_admin", language, who=who, question=behind.question),
            [(say("button_write_reply", language), Action("write_reply"))],
            behind=behind,
            to=admin,
        )
    exchange.send(exchange.say("forwarded" if admins else "queued"))


async def propose_synonym(exchange: Exchange, picked: Synonym) -> None:
    """The same pick waits only once, and does not come back after an admin has settled it."""
    pair = f"{picked.word.lower()} = {picked.meaning}"
    key = sha256(pair.encode()).hexdigest()[:32]
    item = Feedback(key, exchange.incoming.user, "alias" if picked.is_value else "synonym", pair, exchange.today)
    await review.submit(exchange.services.store, item, exchange.now)


async def write_reply(exchange: Exchange, press: Press) -> None:
    exchange.await_reply(exchange.say("write_reply", question=press.sent.question), press.sent)


async def pass_reply(exchange: Exchange, press: Press) -> None:
    if asker := press.sent.asker:
        text = say("admin_replied", asker.language, question=press.sent.question, reply=press.text)
        exchange.send(text, to=asker.chat)
        exchange.send(exchange.say("reply_passed"))


async def _submit(exchange: Exchange, press: Press, verdict: Verdict) -> bool:
    sent = press.sent
    item = Feedback(press.message_id, sent.user, verdict, sent.question, sent.asked_on or exchange.today, sent.topic)
    return await review.submit(exchange.services.store, item, exchange.now)

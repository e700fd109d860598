"""Alerts in the chat: one is offered with its record, and then checked as each day is loaded."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

import structlog

from bot.conversation.exchange import Declined, Exchange
from bot.digests.confirming import confirm
from bot.digests.schedule import Schedule
from bot.state.sessions import Action, Sent
from bot.store.subscriptions import Progress, Subscription, Watch
from knowledge.period import DAY, Period, whole
from pipeline.alerts import checking, wording
from pipeline.alerts.alert import Alert
from pipeline.alerts.checking import AlertProbes, Event
from pipeline.gate import Refused
from pipeline.gate.runner import Busy
from pipeline.language import formats
from pipeline.query import Reason, Unfit
from pipeline.query.outcome import check_codes
from pipeline.query.wording import Words
from pipeline.turn.dialog import Topic
from pipeline.turn.reply import Reply
from warehouse.protocol import Result, WarehouseError

MIDNIGHT = Schedule(time(0))
LOOK_EVERY = timedelta(minutes=15)  # While a day is over and not yet loaded.
CATCH_UP = timedelta(days=30)
PATIENCE = timedelta(days=3)  # Silence passes for good news, so a longer wait is told. A weekend without rows is not.

log = structlog.get_logger()


async def offer(exchange: Exchange, alert: Alert) -> None:
    probes, words = await _tools(exchange)
    since, record = exchange.today - DAY, exchange.say("alert_untried")
    try:
        await check_codes(alert.query, Result((), ()), probes)
        if loaded := await checking.loaded_days(alert, probes, _settled(exchange)):
            days, checks = checking.lately(alert, loaded, probes.context)
            since = loaded.last
            if checks:
                found = await checking.events(alert, days, probes, is_new=True)
                record = wording.record(alert, found, checks, days, words)
    except Unfit as unfit:
        raise Declined("alert_refused", cause=_cause(unfit, exchange, words)) from None
    except Busy:
        raise Declined("warehouse_down") from None
    title = wording.reading(alert, words)
    terms = [wording.terms(alert, exchange.language)]
    terms += [exchange.say("alert_fixed_today")] if exchange.services.settings.today else []
    text = exchange.say("confirm_alert", title=title, record=record, terms=" ".join(terms))
    confirm(exchange, text, Watch(alert, title, since, exchange.language, exchange.incoming.group))


async def check(exchange: Exchange, subscription: Subscription, watch: Watch) -> Progress:
    """Tells of the events of all the days that have been loaded since the last check."""
    probes, words = await _tools(exchange)
    alert, checked = watch.alert, subscription.progress.checked or watch.since
    try:
        loaded = await checking.loaded_days(alert, probes, _settled(exchange))
        if not loaded or loaded.last <= checked:
            return _wait(exchange, subscription, watch, "alert_no_data")
        days = Period(max(checked, loaded.last - CATCH_UP) + DAY, loaded.last)
        found = await checking.events(alert, days, probes, is_new=not subscription.progress.checked)
    except Unfit as unfit:
        return stall(exchange, subscription, watch, _cause(unfit, exchange, words))
    except (WarehouseError, Busy, Refused) as error:
        log.warning("alert_not_checked", fault=type(error).__name__)  # An engine's message may quote a row.
        return _wait(exchange, subscription, watch, "alert_no_warehouse")
    if found:
        _tell(exchange, subscription, watch, found, words)
    return Progress(_next_look(exchange, days.last), days.last)


def stall(exchange: Exchange, subscription: Subscription, watch: Watch, cause: str) -> Progress:
    """Says once that the alert cannot be checked. It is tried again every day."""
    if not subscription.progress.stalled:
        text = exchange.say("alert_stalled", title=watch.title, cause=cause)
        exchange.send(Reply("decline", text), [exchange.button("unsubscribe", subscription.id)])
    tomorrow = MIDNIGHT.after(exchange.now, exchange.services.settings.zone)
    return replace(subscription.progress, next_at=tomorrow, stalled=True)


def _wait(exchange: Exchange, subscription: Subscription, watch: Watch, cause: str) -> Progress:
    progress, checked = subscription.progress, subscription.progress.checked or watch.since
    awaited = whole("day" if watch.alert.so_far else watch.alert.grain, checked + DAY).last
    if awaited + PATIENCE < exchange.today:
        day = formats.moment(checked, "day", exchange.language)
        progress = stall(exchange, subscription, watch, exchange.say(cause, day=day))
    return replace(progress, next_at=_next_look(exchange, checked))


def _tell(exchange: Exchange, subscription: Subscription, watch: Watch, found: Sequence[Event], words: Words) -> None:
    query = checking.behind(watch.alert, found[-1])
    topic, session = Topic(words.summary(query), query), exchange.session
    why = exchange.say("button_why")
    more = (exchange.say("form_table"), Action("form", "table")) if query.by else (why, Action("say", why))
    title, report = wording.reading(watch.alert, words), wording.report(watch.alert, found, words)
    text = exchange.say("alert", title=title, report=report)
    behind = Sent(question=topic.question, asked_on=exchange.today, topic=topic)
    exchange.send(text, [more, exchange.button("unsubscribe", subscription.id)], behind=behind)
    exchange.asked = watch.title
    exchange.session = replace(session, dialog=session.dialog.with_topic(topic), rows=None)


def _cause(unfit: Unfit, exchange: Exchange, words: Words) -> str:
    return exchange.say("alert_too_large") if unfit.reason == Reason.TOO_LARGE else words.refusal(unfit)


def _settled(exchange: Exchange) -> date:
    """The last day whose load can be taken as finished, where no card says."""
    settings = exchange.services.settings
    has_passed = settings.today or exchange.now.astimezone(settings.zone).hour >= settings.alert_hour
    return exchange.today - (DAY if has_passed else 2 * DAY)


def _next_look(exchange: Exchange, checked: date) -> datetime:
    now = exchange.now
    if checked >= exchange.today - DAY:
        return MIDNIGHT.after(now, exchange.services.settings.zone)
    return now + LOOK_EVERY - (now - now.replace(minute=0, second=0, microsecond=0)) % LOOK_EVERY


async def _tools(exchange: Exchange) -> tuple[AlertProbes, Words]:
    context = await exchange.context()
    return AlertProbes(context, exchange.services.runner), Words(context.knowledge, context.language)

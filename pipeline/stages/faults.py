"""Turns whatever stops a stage into a reply: the user never sees a raw error."""

from dataclasses import replace

import structlog

from pipeline.gate import Refused
from pipeline.gate.runner import Busy
from pipeline.parse.problems import READING, Ambiguous, NotUnderstood, Unanswerable
from pipeline.query import Unfit
from pipeline.stages.decline import decline
from pipeline.stages.run import LONG_SCAN
from pipeline.stages.work import Work
from pipeline.turn.dialog import Pending
from pipeline.turn.reply import Option, Reply
from warehouse.protocol import QueryTimedOut, ResultTooLarge, WarehouseDown, WarehouseError

STOPS = (Unfit, Ambiguous, Unanswerable, NotUnderstood, Refused, Busy, WarehouseError)
FAULTS = {WarehouseDown: "warehouse_down", QueryTimedOut: "timed_out", Busy: "busy"}

log = structlog.get_logger()


def stopped(work: Work, stop: Exception) -> Work:
    match stop:
        case Ambiguous():
            return _clarified(work, stop)
        case NotUnderstood():
            return decline(replace(work, parse_failure=stop))
        case Unfit():
            return work.ended(Reply("decline", work.words.refusal(stop), forwardable=True))
        case Unanswerable():
            return work.ended(Reply("decline", str(stop), forwardable=True))
        case ResultTooLarge():
            return work.ended(Reply("decline", work.say("too_large")))
    # An engine's message may quote a row, so only its kind is logged.
    log.warning(
        "question_failed",
        fault=type(stop).__name__,
        reason=str(stop) if isinstance(stop, Refused | WarehouseDown) else None,
    )
    return work.ended(
        Reply("error", work.say(FAULTS.get(type(stop), "query_failed")), forwardable=type(stop) not in FAULTS)
    )


def _clarified(work: Work, doubt: Ambiguous) -> Work:
    options = tuple(Option(label, label) for label in doubt.labels)
    if doubt.about == LONG_SCAN:
        text = work.say("long_scan")
    elif doubt.about.startswith(READING) or doubt.about not in work.text:
        text = work.say("which_reading")
    else:
        text = work.say(
            "did_you_mean" if len(options) == 1 else "which_one", words=doubt.about, option=options[0].label
        )
    pending = Pending(work.text, doubt.about, options, tuple(work.picks.items()), work.base)
    return work.ended(Reply("clarify", text, options), replace(work.request.dialog, pending=pending))

"""Takes "tell me if…" for an alert. Whoever holds the conversation confirms it, keeps it and checks it."""

from dataclasses import replace

from pipeline.alerts.phrases import condition_in
from pipeline.alerts.reading import read_alert
from pipeline.alerts.wording import reading
from pipeline.stages.consult import personalise
from pipeline.stages.work import Work
from pipeline.turn.reply import Reply
from pipeline.turn.request import Turn


def recognise_alert(work: Work) -> Work:
    if not condition_in(work.text):
        return work
    own = personalise(work)
    if own.turn or not (condition := condition_in(own.text)):
        return own
    alert = read_alert(condition, work.context, work.base.query if work.base else None, work.picks)
    if not alert:
        return work
    reply = Reply("clarify", reading(alert, work.words), question=work.text)
    return replace(work, turn=Turn(reply, replace(work.request.dialog, pending=None), alert=alert))

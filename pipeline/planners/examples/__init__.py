"""An approved example answers its own question, and the same one with other values, periods or numbers."""

from dataclasses import replace

from pipeline.link import link
from pipeline.planners.examples.matching import matching
from pipeline.stages.work import Work


def recall_example(work: Work) -> Work:
    """The newest example wins."""
    if work.is_planned or not work.context.switches.templates or not work.context.knowledge.examples:
        return work
    text, reading, pending = work.text, work.reading, work.request.dialog.pending
    if pending and not (pending.about or pending.is_refusal) and [mention.kind for mention in reading] == ["period"]:
        text = f"{pending.text} {text}"  # The period that was asked for completes the question.
        reading = link(text, work.context)
    for example, theirs in matching(text, reading, work.context):
        from pipeline.planners.examples.refilling import refilled  # Loaded late, as a routine answer does not need it.

        if found := refilled(example, theirs, reading, work.context):
            query, sql = (None, found) if isinstance(found, str) else (found, None)
            return replace(work, query=query, sql=sql, question=" ".join(text.split()), planner="template")
    return work

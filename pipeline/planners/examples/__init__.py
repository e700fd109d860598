"""An approved example answers its own question, and the same one with other values, periods or numbers."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.link import link
from pipeline.link.mentions import Kind, Mention, Reading
from pipeline.planners.examples.matching import SLOTS, matching
from pipeline.stages.work import Work


def recall_example(work: Work) -> Work:
    """The newest example wins."""
    if not work.context.switches.templates or not work.context.knowledge.examples:
        return work
    for text, reading in _questions(work):
        for example, theirs in matching(text, reading, work.context):
            from pipeline.planners.examples.refilling import refilled  # Loaded late, as most answers do not need it.

            if found := refilled(example, theirs, reading, work.context):
                query, sql = (None, found) if isinstance(found, str) else (found, None)
                return replace(work, query=query, sql=sql, question=" ".join(text.split()), planner="template")
    return work


def _questions(work: Work) -> Iterator[tuple[str, Reading]]:
    """The ways to take the message as a whole question."""
    request, base, pending = work.request, work.base, work.request.dialog.pending
    parts = [mention for mention in work.reading if mention.kind != Kind.FURTHER]
    if work.is_planned:
        yield from _of_digest(work) if not (request.texts or request.form or work.explains) else ()
    elif len(parts) != 1 or parts[0].kind not in SLOTS:
        yield work.text, work.reading
    elif pending and not (pending.about or pending.is_refusal):
        whole = f"{pending.text} {work.text}"  # The period that was asked for completes the question.
        yield whole, link(whole, work.context)
    elif base and base.sql and (swapped := _swapped(base.question, parts[0], work)):
        yield swapped, link(swapped, work.context)


def _of_digest(work: Work) -> Iterator[tuple[str, Reading]]:
    """One that was set up before a correction must follow it too. Its dates are those that it has moved on to."""
    reading, periods = link(work.question, work.context), work.query.when.periods if work.query else ()
    if sum(bool(mention.period) for mention in reading) == len(periods) <= 1:
        yield work.question, tuple(replace(it, period=periods[0]) if it.period else it for it in reading)


def _swapped(question: str, new: Mention, work: Work) -> str | None:
    """SQL cannot be edited as a query can, so "and for April?" is put into the last question's words."""
    columns = {hit.column for hit in new.hits}
    alike = [
        old
        for old in link(question, work.context)
        if old.kind == new.kind and (not columns or any(hit.column in columns for hit in old.hits))
    ]
    is_plain = len(alike) == 1 and new.links_before <= alike[0].links_before | {"filler", "preposition", "and", "comma"}
    return question[: alike[0].start] + new.text + question[alike[0].end :] if is_plain else None

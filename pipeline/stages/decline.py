"""With no planner left: names the words that were not understood, and offers the nearest question that works."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.compiler.carry import is_marked
from pipeline.compiler.compile import compile_message
from pipeline.compiler.problems import Ambiguous, NotUnderstood, Unanswerable
from pipeline.compiler.wording import summary
from pipeline.dialog import Topic
from pipeline.link.mentions import Mention
from pipeline.reply import Option, Reply
from pipeline.stages.work import Work
from pipeline.suggest import suggestions

NEAR = 75  # How alike, from 0 to 100, a value must be to be offered for an unknown word.
MOST_NAMED = 6


def decline(work: Work) -> Work:
    missed = work.passed.mentions if work.passed else ()
    unknown = tuple(dict.fromkeys(mention.text for mention in missed if mention.kind == "unknown"))
    named = ", ".join(
        work.say("quoted", words=text) for text in list(dict.fromkeys(m.text for m in missed))[:MOST_NAMED]
    )
    text = work.say("unknown_words" if unknown else "unplaced_words" if missed else "too_complex", words=named)
    nearest = dict(_nearest(work, missed)) if len(missed) <= MOST_NAMED else {}
    options = [Option(label, says) for label, says in nearest.items()][:3] or [
        Option(q, q) for q in suggestions(work.context, 3)
    ]
    text += f" {work.say('try_nearest' if nearest else 'try_these')}" if options else ""
    # A follow-up to a question that got no answer must not change the one before it.
    dialog = work.request.dialog
    if work.has("metric", "measure") and not is_marked(work.reading):
        dialog = dialog.with_topic(Topic(work.text))
    return work.ended(
        Reply("decline", text, tuple(options), unknown=unknown, forwardable=True), replace(dialog, pending=None)
    )


def _nearest(work: Work, missed: Sequence[Mention]) -> Iterator[tuple[str, str]]:
    """The message with a like value for an unknown word, or without the words, or cut to metric and period."""
    values = work.context.knowledge.values
    swaps = [
        {m: str(hit.value)}
        for m in missed
        if m.kind == "unknown"
        for hit in values.nearest(m.text, limit=2, cutoff=NEAR)
    ]
    texts = [_edited(work.text, dict.fromkeys(missed, "") | swap) for swap in [*swaps, {}]]
    for kinds in (("metric", "value", "period"), ("metric", "period")):
        texts.append(" ".join(mention.text for mention in work.reading if mention.kind in kinds))
    found = 0
    for at, text in enumerate(texts):
        if found and at > len(swaps):
            return
        try:
            query = compile_message(text, work.context).query
        except (NotUnderstood, Ambiguous, Unanswerable):
            continue
        if query.figures:
            found += 1
            yield summary(query, work.context), text


def _edited(text: str, replacements: dict[Mention, str]) -> str:
    for mention in sorted(replacements, key=lambda mention: mention.start, reverse=True):
        text = text[: mention.start] + replacements[mention] + text[mention.end :]
    return " ".join(text.split())

"""With no planner left: names the words that were not understood, and offers questions that keep all the others."""

from dataclasses import replace

from pipeline.link.mentions import Kind
from pipeline.parse.offers import offers
from pipeline.present.suggestions import suggestions
from pipeline.stages.work import Work
from pipeline.turn.dialog import Pending
from pipeline.turn.reply import Option, Reply

MOST_NAMED = 6


def decline(work: Work) -> Work:
    missed = work.parse_failure.mentions if work.parse_failure else ()
    unknown = tuple(dict.fromkeys(word.text for word in missed if word.kind == Kind.UNKNOWN))
    base = work.base.query if work.base else None
    nearest = tuple(offers(work.text, work.reading, work.context, base)) if unknown else ()
    options = nearest or tuple(Option(question, question) for question in suggestions(work.context, 3))
    text = " ".join([_reason(work), *([work.say("try_nearest" if nearest else "try_these")] if options else [])])
    # The last answered question stays the one to follow up. Only a value in reply takes the unknown word's place.
    pending = Pending(work.text, unknown[0] if len(unknown) == 1 else "", nearest, base=work.base, is_refusal=True)
    reply = Reply("decline", text, options, unknown=unknown, forwardable=True)
    return work.ended(reply, replace(work.request.dialog, pending=pending))


def _reason(work: Work) -> str:
    missed = work.parse_failure.mentions if work.parse_failure else ()
    if work.parse_failure and work.parse_failure.unfit:
        return work.words.refusal(work.parse_failure.unfit)
    unsupported = [word for word in missed if word.kind == Kind.UNSUPPORTED]
    texts = list(dict.fromkeys(word.text for word in unsupported or missed if word.text))[:MOST_NAMED]
    named = ", ".join(work.say("quoted", words=text) for text in texts)
    if unsupported:
        return work.say("unsupported", words=named)
    is_unknown = any(word.kind == Kind.UNKNOWN for word in missed)
    return work.say("unknown_words" if is_unknown else "unplaced_words" if texts else "too_complex", words=named)

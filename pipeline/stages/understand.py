"""Makes one message of a burst and of an answer to a clarification, links it, and finds the question it is about."""

from dataclasses import replace

from knowledge.morphology import forms, lemmas, words
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.link import link
from pipeline.link.mentions import Kind, Reading
from pipeline.link.readings import readings
from pipeline.query import ColumnKey, Detail, FilterKey, Measure, Node, Query, Values
from pipeline.stages.work import Work
from pipeline.turn.dialog import Pending, Topic
from pipeline.turn.reply import Option


def merge_messages(work: Work) -> Work:
    request, pending = work.request, work.request.dialog.pending
    text = "" if request.edits else "\n".join(request.texts)
    last = request.about or next(reversed(request.dialog.topics), None)
    if not pending or not text:
        return replace(work, text=text, base=last)
    reading = link(text, work.context)
    if pending.is_refusal:
        return _after_refusal(replace(work, text=text, base=last), pending, reading)
    if option := _chosen(pending, text, reading):
        if not pending.about:
            return replace(work, text=option.says, base=last)
        return replace(
            work, text=pending.text, base=pending.base, picks={**dict(pending.picks), pending.about: option.label}
        )
    kinds = {mention.kind for mention in reading} - {"correction", "further"}
    if (
        not pending.about
        or not kinds
        or kinds & {"metric", "measure", "anew", "back", "unknown", "how_much", "which", "list", "my"}
    ):
        return replace(work, text=text, base=last)
    # Another value in place of the unclear one, or one more fragment of the same question.
    start = min(mention.start for mention in reading if mention.kind in kinds)
    swaps = "value" in kinds and pending.about in pending.text
    text = pending.text.replace(pending.about, text[start:], 1) if swaps else f"{pending.text}\n{text}"
    return replace(work, text=text, base=pending.base, picks=dict(pending.picks))


def _after_refusal(work: Work, refused: Pending, reading: Reading) -> Work:
    if offer := next((option for option in refused.options if work.text in (option.label, option.says)), None):
        return replace(work, text=offer.says, synonym=offer.teaches)
    said = [word for word in reading if word.kind not in (Kind.CORRECTION, Kind.FURTHER)]
    if [word.kind for word in said] == [Kind.VALUE] and refused.about:
        return replace(work, text=refused.text.replace(refused.about, said[0].text, 1), base=refused.base)
    return work


def link_words(work: Work) -> Work:
    topics = work.request.dialog.topics
    queries = (topic.query for topic in (*topics, *filter(None, [work.base])) if topic.query)
    tables = {ref.table for query in queries for ref in _refs(query)}
    work = replace(work, readings=tuple(readings(work.text, work.context, tables)))
    return replace(work, base=_returned_to(work.reading, topics) or work.base)


def _chosen(pending: Pending, text: str, reading: Reading) -> Option | None:
    """By its label, its number, a word that only it has, or "yes" where there is no other."""
    options, typed = pending.options, words(text)
    if exact := [option for option in options if text in (option.label, option.says)]:
        return exact[0]
    if len(options) == 1 and reading and all(mention.kind == "yes" for mention in reading):
        return options[0]
    meant = [
        word
        for mention in reading
        if mention.kind not in ("yes", "correction", "further")
        for word in words(mention.text)
    ]
    holding = [option for option in options if meant and all(forms(word) & lemmas(option.label) for word in meant)]
    if len(holding) == 1 and pending.about:
        return holding[0]
    ordinals = {**vocabulary().ordinals, **{str(number): number for number in range(1, len(options) + 1)}}
    places = [ordinals[form] for form in lemmas(text) if form in ordinals] if len(typed) == 1 else []
    return options[places[0] - 1] if places and places[0] <= len(options) else None


def _refs(query: Query) -> set[Ref]:
    return {node.ref for node in query.find_all(Node) if isinstance(node, Measure | Detail | ColumnKey | FilterKey)}


def _returned_to(reading: Reading, topics: tuple[Topic, ...]) -> Topic | None:
    """ "Back to the losses": the latest question that has the most of what the message names."""
    kinds = {mention.kind for mention in reading}
    if "first_question" in kinds and topics:
        return topics[0]
    if not kinds & {"back", "previous_question"} or len(topics) < 2:
        return None

    def likeness(topic: Topic) -> int:
        if not (query := topic.query):
            return sum(bool(lemmas(m.text) & lemmas(topic.question)) for m in reading if m.names or m.hits)
        refs, values = _refs(query), {value for it in query.find_all(Values) for value in it.values}
        return sum(
            any(name.ref in refs for name in m.names) or any(hit.value in values for hit in m.hits) for m in reading
        )

    best = max(reversed(topics), key=likeness)
    if likeness(best):
        return best
    # It names something that was never asked about, so it starts afresh.
    return Topic("") if "metric" in kinds else topics[-2]

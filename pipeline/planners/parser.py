"""Gives a message to the grammar."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from knowledge.morphology import forms, grammar, lemmas, tokens, words
from knowledge.vocabulary import vocabulary
from pipeline.link import link
from pipeline.link.lattice import MOST_WORDS
from pipeline.link.mentions import Kind, Mention, Reading
from pipeline.parse import parse
from pipeline.parse.problems import READING, Ambiguous, NotUnderstood
from pipeline.parse.topic import follows_up
from pipeline.query import ColumnKey, Condition, Query, Values, When, fits
from pipeline.query.edits import Remove
from pipeline.query.probes import Probes
from pipeline.stages.work import Work
from pipeline.turn.dialog import Topic


async def parse_question(work: Work) -> Work:
    """With a model configured, whatever the grammar is not sure of is left to the model."""
    if work.is_planned:
        return work
    topic, knowledge = work.base, work.context.knowledge
    base = topic.query if topic and topic.query and fits(topic.query, knowledge) else None
    # A follow-up to what is no query here, such as raw SQL, would lose that question's conditions.
    is_cut_off = topic and topic.question and not base and work.reading and follows_up(work.reading, knowledge)
    if not work.context.switches.compiler or is_cut_off or len(words(work.text)) > MOST_WORDS:
        return replace(work, parse_failure=NotUnderstood())
    try:
        parsed = parse(work.readings, work.context, base, work.picks)
    except NotUnderstood as problem:
        return replace(work, parse_failure=problem)
    except Ambiguous as doubt:
        is_about_reading = doubt.about.startswith(READING) or doubt.about not in work.text
        if not (work.model and is_about_reading):
            raise
        return replace(work, parse_failure=NotUnderstood())
    if future := _future_verbs(work.text, parsed.reading):
        return replace(work, parse_failure=NotUnderstood(*future))
    if work.model and not parsed.is_sure and not work.picks:
        return replace(work, parse_failure=NotUnderstood())
    work = replace(work, query=parsed.query, readings=((0, parsed.reading),), question=" ".join(work.text.split()))
    if not (parsed.base and topic):
        return replace(work, explains=work.has(Kind.WHY))
    replaceable = () if work.has(Kind.ONLY, Kind.ADD, Kind.THESE) else _asked_for(parsed.base, topic, work)
    query = await _without_replaced(parsed.query, parsed.base, replaceable, work.probes)
    # A "why" that waited for its period is still a "why".
    explains = work.has(Kind.WHY) or (topic.explains and not parsed.base.when.periods)
    form = work.form or (topic.form if query.by == parsed.base.by else None)
    return replace(work, query=query, question=work.words.summary(query), form=form, explains=explains)


def _asked_for(base: Query, topic: Topic, work: Work) -> Sequence[Condition]:
    """A condition that an admin's example adds to the question stays, whatever comes next."""
    if topic.planner != "template":
        return base.where
    said = {hit.value for mention in link(topic.question, work.context) for hit in mention.hits}
    return [it for it in base.where if isinstance(it, Values) and said.intersection(it.values)]


def _future_verbs(text: str, reading: Reading) -> list[Mention]:
    """ "How much will we sell in July" is a forecast, and not last July. A plan may be asked about in the future."""
    if any("plan" in word.traits for word in reading):
        return []
    verbs = vocabulary().of_class("verb", "happen", "change")
    verbs |= {form for word in reading if word.names for form in lemmas(word.text)}
    split, fillers = tokens(text), vocabulary().of_class("filler")
    # The future tense in a set phrase, such as «буду благодарна» ("I will be grateful"), is only politeness.
    idioms = {it for pair in pairwise(split) if f"{pair[0].word} {pair[1].word}" in fillers for it in pair}
    future = (it for it in split if "future" in grammar(it.word) and forms(it.word) & verbs and it not in idioms)
    return [Mention(Kind.UNSUPPORTED, text[it.start : it.end], it.start, it.end) for it in future]


async def _without_replaced(query: Query, base: Query, replaceable: Sequence[Condition], probes: Probes) -> Query:
    """ "And in Tatarstan?" after "in Samara" replaces the town, although it is another column. A brand would stay."""
    knowledge = probes.context.knowledge
    table = query.frame(knowledge).home
    when = When(query.when.periods if knowledge.tables[table].card.period == "required" else ())

    async def decides(one: Values, other: Condition) -> bool:
        return len(await probes.values(table, other.key, [replace(one, values=one.values[:1])], when, 2)) == 1

    named = [it for it in query.where if isinstance(it, Values) and isinstance(it.key, ColumnKey) and not it.negated]
    for old, new in product((it for it in named if it in replaceable), (it for it in named if it not in base.where)):
        if old in query.where and (await decides(old, new) or await decides(new, old)):
            query = Remove(old).applied(query, knowledge)
    return query

"""«Доля алкоголя в выручке», «структура продаж по сетям», "what percent of sales was on promo"."""

from dataclasses import replace

from knowledge.tables import Ref
from pipeline.compiler import nature
from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.rules.ranking import with_first_metric
from pipeline.compiler.sentence import Sentence, touching
from pipeline.link.mentions import Mention
from pipeline.link.scope import scope_of
from pipeline.query.flat import Query


def read_share(sentence: Sentence, query: Query) -> Query:
    said = sentence.take("share", "of_total")
    percent = [word for word in sentence.free("unit") if word.detail == "percent"]
    sentence.claim(*percent)
    if not said and not percent:
        return _carried(sentence, query)
    if not query.figures:
        query = with_first_metric(sentence, query)
    in_percent = all(nature.unit_of(figure, sentence.scope.tables) == "%" for figure in query.figures)
    if in_percent and len(said) == 1 and sentence.after(said[0]) in sentence.figures:
        return query  # «Процент выполнения плана».
    subjects = _subjects(sentence, query, (said or percent)[0])
    if not subjects:
        raise NotUnderstood(*said, *percent)
    kinds = {condition.ref: condition.kind for condition in query.conditions}
    titled = {sentence.say("share_of", what=sentence.title(ref, kinds.get(ref, ""))): ref for ref in subjects}
    word = (said or percent)[0]
    return replace(query, share=sentence.choose(word.text, titled, sure=not _may_be_rate(sentence, word, subjects[0])))


def _may_be_rate(sentence: Sentence, word: Mention, subject: Ref) -> bool:
    """«Процент возвратов по разделам» is likelier of each one's sales than of all the returns."""
    scope, figure = sentence.scope, sentence.after(word)
    if (
        not figure
        or figure not in sentence.figures
        or not nature.lower_is_better(sentence.figures[figure], scope.tables)
    ):
        return False
    others = (name for name, table in scope.tables.items() if name != scope.table and table.card.period == "required")
    return any(scope_of(sentence.context.knowledge, name).own(subject) for name in others)


def _subjects(sentence: Sentence, query: Query, word: Mention) -> list[Ref]:
    """The conditions or groups that may be the part. Everything else describes the whole."""
    parts = sentence.conditions | sentence.groups
    before, after = sentence.before(word), sentence.after(word)
    names_part = after and after in sentence.conditions and touching(after)  # «% срочных».
    if word.detail == "parts" or (word.kind != "share" and not names_part):
        return list(query.groups) or (
            [] if word.detail == "parts" else list(dict.fromkeys(sentence.conditions.values()))
        )
    figure = min(sentence.figures, key=lambda mention: mention.start, default=None)
    stated = [ref for said, ref in parts.items() if figure and said.start > figure.start and "verb" in said.lead]
    if stated and figure and figure.start > word.start and (after is figure or touching(figure)):
        return stated[:1]  # "What share of sales was on promo".
    if after and after.kind in ("not", "without"):
        after = sentence.after(after)
    if after in parts and after and not (after.lead & {"preposition", "by"} and before in sentence.conditions):
        return [parts[after]]
    if before in sentence.conditions and before and touching(word):
        return [parts[before]]
    attached = [
        ref
        for said, ref in sentence.conditions.items()
        if figure and sentence.before(said) is figure and (touching(said) or said.kind != "value")
    ]
    return list(dict.fromkeys([*attached, *query.groups] or [condition.ref for condition in query.conditions]))


def _carried(sentence: Sentence, query: Query) -> Query:
    """A follow-up that replaces the breakdown keeps the share, now of the new one."""
    if not query.share or query.share in (*query.groups, *(condition.ref for condition in query.conditions)):
        return query
    return replace(query, share=query.groups[0] if len(query.groups) == 1 else None)

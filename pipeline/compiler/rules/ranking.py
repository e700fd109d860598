"""«Топ 5», «худший», «больше всего», «по убыванию»."""

from dataclasses import replace

from knowledge.tables import Ref
from pipeline.compiler import nature
from pipeline.compiler.problems import NotRoutine, NotUnderstood
from pipeline.compiler.sentence import Sentence, touching
from pipeline.link.mentions import NOUNS, RANKING, SORTING, Mention
from pipeline.query.flat import Figure, Query, Ranking

USUAL_TOP = 10


def read_ranking(sentence: Sentence, query: Query) -> Query:
    said = sentence.take(*RANKING, *SORTING)
    earlier = query.ranking
    if not said and not earlier:
        return query
    if (
        not query.groups
        and not query.grain
        and sentence.scope.label
        and sentence.conditions
        and said[:1]
        and said[0].kind == "top"
    ):
        query = replace(query, groups=(sentence.scope.label,))  # «Топ-5 миллионников».
    if not query.figures:
        query = with_first_metric(sentence, query)
    figure = _ranked_figure(sentence, query, said)
    limit = _limit(sentence, said, earlier)
    if limit and (any("each" in mention.lead for mention in sentence.mentions) or _is_total_of_top(sentence, said)):
        raise NotRoutine(*said)
    # «Топ» says how many and «отсортируй» nothing; any other word says which end.
    ends = {_descends(sentence, word, figure) for word in said if word.kind != "top" and word.detail != "plain"}
    if len(ends) > 1:
        raise NotUnderstood(*said)
    descending = ends.pop() if ends else earlier.descending if earlier and (not said or _has_number(sentence)) else True
    return replace(query, ranking=Ranking(figure, descending, limit))


def with_first_metric(sentence: Sentence, query: Query) -> Query:
    scope = sentence.scope
    first = next((Figure(Ref(scope.table, name)) for name in scope.card.metrics), None)
    if not first or (scope.label in query.groups and nature.is_count(first, scope.tables)):
        raise NotUnderstood
    return replace(query, figures=(first,))


def _ranked_figure(sentence: Sentence, query: Query, said: list[Mention]) -> Figure:
    shown = [mention for mention, figure in sentence.figures.items() if figure in query.figures]
    named = [mention for mention in shown if "by" in mention.lead] or [m for m in shown if sentence.before(m) in said]
    named = named or [mention for mention in shown if mention not in sentence.subjects and not sentence.has("add")]
    if named:
        return sentence.figures[min(named, key=lambda mention: mention.start)]
    return query.ranking.by if query.ranking and query.ranking.by in query.figures else query.figures[0]


def _limit(sentence: Sentence, said: list[Mention], earlier: Ranking | None) -> int | None:
    for number in sentence.free("number")[:1]:
        neighbours = [mention for mention in (sentence.before(number), sentence.after(number)) if mention]
        fits = earlier or any(mention in said or mention.kind in (*NOUNS, "grain") for mention in neighbours)
        if (
            fits
            and not _is_quantity(sentence, number)
            and number.number
            and number.number >= 1
            and number.number % 1 == 0
        ):
            sentence.claim(number)
            return int(number.number)
    if all(word.kind in SORTING for word in said) or (earlier and not sentence.groups):
        return earlier.limit if earlier else None
    nouns = [*sentence.groups, *(mention for mention in sentence.mentions if mention.kind in ("grain", "when"))] or said
    if "by" in nouns[0].lead and not sentence.has("which") and not any(word.kind == "top" for word in said):
        raise NotRoutine(*said)  # «Максимальный чек по городам» is one for each.
    single = any("singular" in word.traits and not word.text.isascii() for word in sentence.free("which")) or (
        "singular" in nouns[0].traits
        or nouns[0].kind == "when"
        or any("singular" in word.traits and "adjective" in word.traits and not word.text.isascii() for word in said)
    )
    return 1 if single else USUAL_TOP


def _is_quantity(sentence: Sentence, number: Mention) -> bool:
    following = sentence.after(number)
    return bool(following and following.kind in ("unit", "share") and touching(following))


def _is_total_of_top(sentence: Sentence, said: list[Mention]) -> bool:
    """«Доля топ-10 товаров» and "total sales of the top 10" are one figure, not ten."""
    if not said:
        return False
    kinds = {word.kind for word in sentence.mentions if word.start < said[0].start}
    opens_rows = "comma" not in said[0].lead and any(noun.start > said[0].start for noun in sentence.groups)
    summed = bool(kinds & {"count", "overall"}) or sentence.has("total")
    return "share" in kinds or (summed and opens_rows and sentence.has("number"))


def _has_number(sentence: Sentence) -> bool:
    return sentence.has("number") and not sentence.groups


def _descends(sentence: Sentence, word: Mention, figure: Figure) -> bool:
    if word.kind == "most" and not any(
        "verb" in said.traits and sentence.before(said) is word for said in sentence.figures
    ):
        raise NotUnderstood(word)  # Only «самые продаваемые» names its own figure.
    if ends := {word.kind, word.detail} & {"best", "worst"}:
        return ("best" in ends) != nature.lower_is_better(figure, sentence.scope.tables)
    return word.kind not in ("lowest", "min", "ascending")

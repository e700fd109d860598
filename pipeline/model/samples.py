"""Whole exchanges in the cards' own names. A small model learns the form of a reply from these, not from the rules."""

from collections.abc import Iterator

from knowledge.tables import Ref
from pipeline.link import link_stock
from pipeline.model.selection import Selection
from pipeline.model.shapes import Typed
from pipeline.spec.shapes import Ranking, Where
from pipeline.spec.words import period_text
from pipeline.turn.context import Context

Links = dict[str, str]  # The parts of a message in order, each with what it is linked to, if anything.


def plain_examples(selection: Selection, context: Context) -> Iterator[tuple[Links, Typed]]:
    """A ranking, a breakdown, a condition, a comparison, a series and a total, as far as the shown tables allow."""
    knowledge = context.knowledge
    cards = (knowledge.tables[key].card for key in selection.tables)
    card = max((card for card in cards if card.metrics), key=lambda card: card.period == "required", default=None)
    if not card:
        return
    metrics = [(it.title, f"{card.table}.{name}") for name, it in card.metrics.items()]

    def example(number: int, words: Links, period: str, **slots: object) -> tuple[Links, Typed]:
        title, figure = metrics[number % len(metrics)]
        dates = {it.text: period_text(it.period) for it in link_stock(period, context) if it.period and card.time}
        reply = Typed.model_validate({"action": "query", "show": [figure], "period": [*dates.values()], **slots})
        return {title: figure} | words | dates, reply

    reached = (knowledge.tables[key] for key in knowledge.scope(card.table).paths if key in selection.tables)
    columns = ((Ref(table.card.table, name), it) for table in reached for name, it in table.columns.items())
    if found := next(((ref, it.title) for ref, it in columns if it.role == "dimension"), None):
        key, title, counts = ".".join(found[0]), found[1], knowledge.values.of(found[0])
        top = Ranking(by=metrics[0][1], order="highest", size=3)
        yield example(0, {"of the top 3": "", title: key}, "last month", by=[key], top=top)
        yield example(1, {"by": "", title: key}, "yesterday", by=[key])
        words = (it for it in counts if isinstance(it, str) and it.isalpha() and context.switches.values)
        if value := min(words, default=None):
            where = [Where(key=key, op="is", values=[value])]
            yield example(2, {"for": "", value: f"{key} = '{value}'"}, "last week", where=where)
    if card.time:
        earlier = {"kind": "at", "name": "f1", "of": metrics[0][1], "back": "1 year"}
        change = {"kind": "change", "name": "f2", "of": metrics[0][1], "to": "f1"}
        yield example(0, {"growth, year on year,": ""}, "last quarter", show=["f2"], figures=[earlier, change])
        yield example(1, {"weekly": "@week"}, "this month", by=["@week"])
    yield example(0, {}, "last year")

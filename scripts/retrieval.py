"""Measures what the model is shown for the demo's questions: its size, its columns and its examples.

python -m scripts.retrieval [SENTENCE_TRANSFORMERS_MODEL]    # with no model, lexical vectors
"""

import asyncio
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from sqlglot import exp, parse_one

from askmart import demo
from evaluation.cases import read_cases
from evaluation.trees import similarity
from knowledge.cards import Example
from knowledge.embeddings import Embedder, Lexical, Local
from knowledge.library import load_library
from knowledge.loading import card_files
from knowledge.retrieval import Retriever
from knowledge.tables import Ref
from pipeline.link import link
from pipeline.model.prompt import prompt
from pipeline.model.selection import nearest_examples, select
from pipeline.rawsql.lineage import Lineage
from pipeline.turn.context import Context, Switches
from scripts import services
from warehouse.connect import connect


@dataclass(frozen=True)
class Shown:
    question: str
    characters: int  # Without the rules, which are the same for every question.
    missing: frozenset[Ref]  # Of the gold query's columns.


def demo_questions() -> list[Example]:
    """Those that stand alone and have gold SQL."""
    firsts = (case.turns[0] for case in read_cases(demo.CASES))
    return [Example(question=turn.text, sql=turn.sql[0]) for turn in firsts if turn.sql]


def card_characters() -> int:
    return sum(len(path.read_text("utf-8")) for path in card_files(demo.CARDS))


async def shown_for(case: Example, context: Context, retriever: Retriever) -> Shown:
    mentions = link(case.question, context)
    selection = await select(case.question, mentions, context, retriever)
    _rules, *about_cards = prompt(case.question, mentions, (), selection, context)
    lineage = Lineage(_tree(case), context)
    used = {ref for column in lineage.tree.find_all(exp.Column) if (ref := lineage.origin(column))}
    missing = frozenset(ref for ref in used if ref.table not in selection.tables or ref not in selection.columns)
    return Shown(case.question, sum(len(text) for _, text in about_cards), missing)


async def example_likeness(cases: Sequence[Example], context: Context, retriever: Retriever) -> float:
    """How like the gold query the nearest example's is, from 0 to 1. Each half of the cases teaches the other."""
    scores = []
    for asked, known in ((cases[::2], cases[1::2]), (cases[1::2], cases[::2])):
        taught = replace(context, knowledge=replace(context.knowledge, examples=tuple(known)))
        for case in asked:
            nearest = await nearest_examples(case.question, link(case.question, taught), taught, retriever)
            scores.append(similarity(_shape(case), _shape(nearest[0])) if nearest else 0)
    return mean(scores)


def _tree(case: Example) -> exp.Query:
    tree = parse_one(case.sql, "duckdb")
    assert isinstance(tree, exp.Query)
    return tree


def _shape(case: Example) -> exp.Query:
    """The prompt gives the values and dates, so an example is worth only the rest of its query."""
    tree = _tree(case)
    for literal in list(tree.find_all(exp.Literal)):
        literal.replace(exp.null())
    return tree


async def report(embedder: Embedder, cache: Path) -> None:
    with services.exclusive("demo"):
        warehouse = connect(f"duckdb:///{demo.build(services.CACHE / 'demo')}")
    try:
        knowledge = await (await load_library(demo.CARDS, warehouse, cache)).view()
    finally:
        await warehouse.close()
    context, retriever, cases = Context(knowledge, demo.TODAY, "ru"), Retriever(embedder, cache), demo_questions()
    shown = [await shown_for(case, context, retriever) for case in cases]
    for each in shown:
        if each.missing:
            print(f"{each.question}: lacks {', '.join(sorted('.'.join(ref) for ref in each.missing))}")
    size, cards = mean(each.characters for each in shown), card_characters()
    whole = await shown_for(cases[0], replace(context, switches=Switches(columns=False)), retriever)
    print(f"{embedder.name}, {len(cases)} questions")
    print(f"prompt: {size:,.0f} characters; {size / cards:.1%} of the card files ({cards:,})")
    print(f"  and {size / whole.characters:.1%} of a prompt with every column ({whole.characters:,})")
    print(f"all gold columns retrieved: {mean(not each.missing for each in shown):.1%}")
    for name, masking in (("masked", True), ("unmasked", False)):
        likeness = await example_likeness(cases, replace(context, switches=Switches(masking=masking)), retriever)
        print(f"likeness of the nearest example, {name}: {likeness:.3f}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(report(Local(sys.argv[1]) if sys.argv[1:] else Lexical(), Path(folder)))

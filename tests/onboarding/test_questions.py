"""What onboarding asks, and what its answers do to a card."""

import pytest

from knowledge.cards import CardError
from knowledge.catalog import build_tables
from knowledge.loading import read_cards
from onboarding.declared import Declared
from onboarding.onboard import Onboarding
from onboarding.questions import showing
from onboarding.tour import first_questions
from pipeline.model.client import Client
from tests.support.model_server import ModelServer

FILE = Declared(title="Superstore")


@pytest.fixture
def onboard(shapes, tmp_path):
    async def run(table, answers=None, declared=Declared(), **settings):  # noqa: B008
        changes = await Onboarding(shapes, tmp_path, **settings).changes({table: declared}, answers)
        for change in changes:
            change.write()
        await build_tables(cards := read_cards(tmp_path), shapes)
        return changes[0], cards[table]

    return run


async def test_a_question_has_samples_options_and_a_default_until_it_is_answered(onboard):
    change, card = await onboard("orders", language="ru")
    [question] = change.questions
    assert question.text == "Orders: по какой дате считать период, например «за май»?"
    assert question.samples[1].startswith("Order date: 2024-01-01; ")
    assert (question.default, card.time) == ("order_date", "order_date")

    await onboard("orders", {question.key: "shipped_date"})
    change, card = await onboard("orders")
    assert (change.questions, card.time) == ((), "shipped_date")


@pytest.mark.parametrize(
    ("answer", "role", "first"),
    [("revenue", "measure", "total_dr_w"), ("average", "measure", "total_dr_z"), ("code", "id", "total_dr_z")],
)
async def test_an_answer_says_what_a_number_is(onboard, answer, role, first):
    await onboard("dr_reg")
    _, card = await onboard("dr_reg", {"dr_reg.meaning.DR_W": answer})
    assert (card.visible["DR_W"].role, next(iter(card.metrics))) == (role, first)
    assert "Выручка" in card.metrics[first].names


async def test_another_revenue_takes_the_figures_that_rest_on_it_along(onboard):
    await onboard("order_details")
    _, card = await onboard("order_details", {"order_details.revenue": "unit_price * quantity"})
    assert card.metrics["total_value"].sql == "SUM(unit_price * quantity)"
    assert "discount" not in card.model_dump_json(include={"metrics"})


async def test_customers_names_are_shown_in_a_file_until_its_owner_hides_them(onboard):
    change, card = await onboard("superstore", declared=FILE)
    assert (card.entities["customer"].name, list(change.hidden)) == ("Customer Name", ["Freight"])

    change, card = await onboard("superstore", {"superstore.names": "hide"})
    assert change.hidden == {"Customer Name": "names of private customers"}
    assert card.entities["customer"].name is None
    assert "Ann Lee" not in change.after


async def test_one_step_shows_a_hidden_column(onboard):
    change, _ = await onboard("superstore")
    assert "Ann Lee" not in change.after
    await onboard("superstore", showing("superstore", ["Customer Name"]))
    change, card = await onboard("superstore")
    assert card.entities["customer"].name == "Customer Name"
    assert "private customers" not in change.after


@pytest.mark.parametrize(
    ("answers", "cause"),
    [({"orders.time": "total"}, "one of: shipped_date, order_date"), ({"orders.hidden.x": "show"}, "no such question")],
)
async def test_an_answer_that_fits_nothing_is_refused(onboard, answers, cause):
    with pytest.raises(CardError, match=cause):
        await onboard("orders", answers)


async def test_tables_that_come_one_by_one_get_the_cards_that_they_would_together(onboard, shapes, tmp_path):
    tables = ["employees", "orders", "order_details", "customers", "products", "superstore", "people", "returns"]
    together = await Onboarding(shapes, tmp_path / "together").changes(dict.fromkeys(tables, Declared()))
    for change in together:
        change.write()
    for table in tables:
        await onboard(table)

    def figures(card):
        return {it.title: it.sql or it.formula for it in (*card.metrics.values(), *card.filters.values())}

    for one, other in zip(read_cards(tmp_path).values(), read_cards(tmp_path / "together").values(), strict=True):
        assert (one.key, set(map(str, one.joins)), figures(one)) == (
            other.key,
            set(map(str, other.joins)),
            figures(other),
        )


@pytest.mark.parametrize(
    ("column", "proposed", "default"),
    [("DR_W", "count", "count"), ("DR_W", "sum", "unknown"), ("DR_W", "revenue", "unknown")],
    ids=["fits", "is no option", "does not grow with the quantity"],
)
async def test_a_models_answer_becomes_the_default_if_the_data_allows_it(onboard, column, proposed, default):
    with ModelServer() as server:
        server.script({"answers": [{"key": f"dr_reg.meaning.{column}", "answer": proposed}]})
        await onboard("dr_reg", model=Client(server.endpoint()))
    change, card = await onboard("dr_reg")
    assert [question.default for question in change.questions] == [default]
    assert ("total_dr_w" in card.metrics) == (default == "count")


async def test_the_model_never_sees_the_names_that_it_is_asked_to_keep(onboard):
    with ModelServer() as server:
        server.script({"answers": [{"key": "superstore.names", "answer": "show"}]})
        _, card = await onboard("superstore", model=Client(server.endpoint()))
        assert "Ship Date" in server.prompts[0]
        assert "Ann Lee" not in str(server.prompts)
    assert "Customer Name" not in card.visible


async def test_the_first_questions_are_in_the_askers_language(onboard):
    _, card = await onboard("liquor")
    assert first_questions([card], "ru")[:3] == ["Выручка", "Выручка по месяцам", "Топ-5 магазинов по выручке"]

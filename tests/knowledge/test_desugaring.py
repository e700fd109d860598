"""What the loader turns into computed columns and copies of tables gives the same rows on every engine."""

from datetime import date

import pytest

from knowledge import spellings
from knowledge.cards import CardError
from knowledge.tables import Ref
from pipeline.card_checks import check
from pipeline.gate import Refused, approve
from pipeline.gate.runner import Runner
from pipeline.query import ColumnKey, Measure, Query, Top, Values
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.turn.context import Context
from tests.support.carded import ENGINES, Carded

DATA = """
CREATE TABLE areas (area_id int, area text);
INSERT INTO areas VALUES (1, 'East'), (2, 'West');
CREATE TABLE depots (depot_id int, city text, area_id int, phone text);
INSERT INTO depots VALUES (1, 'Boston', 1, 'a'), (2, 'Denver', 2, 'b'), (3, 'Austin', 2, 'c');
CREATE TABLE moves (from_id int, to_id int, cost int);
INSERT INTO moves VALUES (1, 2, 1), (2, 1, 10), (3, 1, 100);
CREATE TABLE dated (n int, ym int, dmy text, mdy text, iso text, month_text text, y int, m int);
INSERT INTO dated VALUES (20250504, 202505, '04.05.2025', '05/04/2025', '2025-05-04', '2025-05', 2025, 5),
  (0, 0, '', NULL, NULL, '', NULL, NULL);
CREATE TABLE sales (owner text, city text, code text, amount int, weight float8, size float8);
INSERT INTO sales VALUES ('a', 'Boston', 'm', 300, 1, 1), ('a', 'BOSTON', 'M', 200, 2, 1),
  ('a', 'Boston ', 'm', 100, 4, 1),
  ('b', 'Denver', 'm', 400, {nan}, 1), ('b', 'denver', 'm', 1, {infinity}, 1), ('b', 'Тверь', 'm', 7, 8, 1);
CREATE TABLE plans (city text, target int);
INSERT INTO plans VALUES ('boston', 5), ('ТВЕРЬ', 6);
"""
MOVES = """
table: areas
title: Areas
key: [area_id]
columns: {area_id: {role: id}, area: {title: Area, role: dimension}}
---
table: depots
title: Depots
key: [depot_id]
joins: [{table: areas, using: area_id}]
filters: {eastern: {title: Eastern, sql: "areas.area = 'East'"}}
columns: {depot_id: {role: id}, city: {title: City, role: dimension}, phone: {role: id}}
---
table: moves
title: Moves
joins:
  - {table: depots, using: {from_id: depot_id}, role: {title: Sender, name: sender, direction: from}}
  - {table: depots, using: {to_id: depot_id}, role: {title: Receiver, direction: to}}
metrics: {sent: {title: Sent east, sql: "SUM(CASE WHEN sender.city = 'Boston' THEN cost END)"}}
columns: {cost: {role: measure}}
"""
BOTH_ENDS = """
SELECT sender.city, moves_to_id.city, cost FROM moves LEFT JOIN depots AS sender ON sender.depot_id = from_id
LEFT JOIN depots AS moves_to_id ON moves_to_id.depot_id = to_id
"""
SALES = """
table: sales
title: Sales
metrics: {shouted: {sql: "SUM(CASE WHEN city = 'BOSTON' THEN amount END)"}}
filters: {prefix: {sql: "city LIKE 'BOS%'"}}
columns:
  owner: {role: dimension}
  city: {role: dimension, aliases: {BOSTON: [Beantown]}}
  code: {role: dimension, case_sensitive: true}
  amount: {role: measure}
  weight: {role: measure}
  size: {role: measure}
---
table: plans
title: Plans
columns: {city: {role: dimension}, target: {role: measure}}
"""


@pytest.fixture(scope="module", params=ENGINES)
async def carded(request, tmp_path_factory, make_database):
    odd = (
        {"nan": "NULL", "infinity": "9e999"}
        if request.param == "sqlite"
        else {"nan": "'NaN'", "infinity": "'Infinity'"}
    )
    yield (made := Carded.of(DATA.format(**odd), tmp_path_factory.mktemp("sugar"), request.param, make_database))
    await made.warehouse.close()


async def test_each_role_of_a_table_has_columns_of_its_own(carded):
    knowledge = await carded.load(MOVES)
    scope, sender, receiver = knowledge.scope("moves"), Ref("sender", "city"), Ref("moves_to_id", "city")
    assert [scope.column(ref) for ref in (sender, receiver, Ref("depots", "city"))] == [sender, receiver, None]
    assert scope.column(Ref("sender_areas", "area")) == Ref("sender_areas", "area")
    column = knowledge.tables["moves_to_id"].columns["city"]
    assert (column.names, column.direction) == (("Receiver city", "City"), "to")
    assert knowledge.tables["sender"].card.filters["eastern"].sql == """"sender_areas"."area" = 'East'"""
    assert set(knowledge.values.of(receiver)) == {"Boston", "Denver", "Austin"}
    expected = [("Austin", "Boston", 100), ("Boston", "Denver", 1), ("Denver", "Boston", 10)]
    assert await carded.rows(BOTH_ENDS, knowledge) == expected
    assert not [it for it in await check(knowledge, carded.warehouse) if "not listed" not in it.cause]


async def test_a_role_is_an_entity_with_the_name_of_its_table_and_is_inflected(carded):
    russian = MOVES.replace("title: Depots", "title: Склады").replace("title: City", "title: Склад")
    copy = (await carded.load(russian.replace("title: Sender", "title: Отправитель"))).tables["sender"]
    [entity] = copy.card.entities.values()
    assert (entity.title, entity.name, copy.columns["city"].title) == ("Отправитель", "city", "Склад отправителя")


async def test_a_query_groups_by_one_role_and_filters_by_the_other(carded):
    context, runner = Context(await carded.load(MOVES), date(2025, 6, 1), "en"), Runner(carded.warehouse)
    cost, to_boston = Measure(Ref("moves", "cost"), "sum"), Values(ColumnKey(Ref("moves_to_id", "city")), ("Boston",))
    by = (ColumnKey(Ref("sender", "city")), ColumnKey(Ref("sender_areas", "area")))
    plan = await plan_query(Query((cost,), by, where=(to_boston,), top=Top(cost, 2, False)), Probes(context, runner))
    result = await runner.fetch(approve(plan.tree, context.knowledge), context)
    assert list(result.rows) == [("Boston", "East", 0), ("Denver", "West", 10)]


async def test_a_role_cannot_take_the_name_of_a_table(carded):
    with pytest.raises(CardError, match=r"joins\.0\.role\.name: areas already names a table"):
        await carded.load(MOVES.replace("name: sender", "name: areas"))


async def test_rights_over_a_table_hold_for_its_copies(carded):
    knowledge = await carded.load(MOVES, hidden=["depots.phone"], tables=["moves", "depots"])
    assert set(knowledge.tables) == {"moves", "depots", "sender", "moves_to_id"}
    with pytest.raises(Refused):
        await carded.rows("SELECT phone FROM depots AS sender", knowledge)
    assert set((await carded.load(MOVES, tables=["moves"])).tables) == {"moves"}
    # Either end could be meant, so the moves are not shown at all.
    assert set((await carded.load(MOVES, rows={"city": "Boston"})).tables) == {"depots"}


async def test_rows_are_limited_through_one_role(carded):
    knowledge = await carded.load(MOVES, rows={"sender_areas.area": "West"})
    assert await carded.rows("SELECT SUM(cost) FROM moves", knowledge) == [(110,)]
    assert await carded.rows("SELECT city FROM depots AS sender", knowledge) == [("Austin",), ("Denver",)]
    for other in ("depots", "depots AS moves_to_id"):
        with pytest.raises(Refused):
            await carded.rows(f"SELECT city FROM {other}", knowledge)


async def test_dates_in_numbers_text_and_parts(carded):
    formats = {"n": "YYYYMMDD", "dmy": "DD.MM.YYYY", "mdy": "MM/DD/YYYY", "iso": "YYYY-MM-DD"}
    formats |= {"ym": "YYYYMM", "month_text": "YYYY-MM"}
    columns = "".join(f"{name}: {{role: time, format: {layout}}}, " for name, layout in formats.items())
    card = f"{{table: dated, title: D, time: t, columns: {{{columns}t: {{role: time, parts: {{year: Y, month: m}}}}}}}}"
    knowledge = await carded.load(card)
    assert knowledge.tables["dated"].card.grain == "month"
    rows = await carded.rows(f"SELECT {', '.join(formats)}, t FROM dated", knowledge)
    days = [tuple(day and date.fromisoformat(str(day)) for day in row) for row in rows]
    assert set(days) == {(None,) * 7, (*[date(2025, 5, 4)] * 4, *[date(2025, 5, 1)] * 3)}
    assert await carded.rows("SELECT COUNT(*) FROM dated WHERE n >= DATE '2025-05-04'", knowledge) == [(1,)]


async def test_spellings_are_one_value_in_every_table(carded):
    knowledge = await carded.load(SALES)
    sales = knowledge.tables["sales"]
    assert knowledge.values.of(Ref("sales", "city")) == {"Boston": 3, "Denver": 2, "Тверь": 1}
    totals = await carded.rows("SELECT city, SUM(amount) FROM sales GROUP BY city", knowledge)
    assert totals == [("Boston", 600), ("Denver", 401), ("Тверь", 7)]
    assert await carded.rows("SELECT city FROM plans", knowledge) == [("Boston",), ("Тверь",)]
    of_card = f"SELECT {sales.card.metrics['shouted'].sql} FROM sales WHERE {sales.card.filters['prefix'].sql}"
    assert await carded.rows(of_card, knowledge) == [(600,)]
    assert sales.columns["city"].aliases == {"Boston": ("Beantown",)}
    assert [sales.columns[name].sql for name in ("owner", "code")] == [None, None]


async def test_a_role_learns_no_spelling_from_rows_that_it_cannot_see(carded):
    knowledge = await carded.load(SALES, rows={"owner": "a"})
    assert "denver" not in knowledge.tables["sales"].card.model_dump_json().lower()
    assert await carded.rows("SELECT city, SUM(amount) FROM sales GROUP BY city", knowledge) == [("Boston", 600)]


async def test_too_many_spellings_are_folded_by_the_engine(carded, monkeypatch):
    monkeypatch.setattr(spellings, "MAX_VARIANTS", 1)
    knowledge = await carded.load(SALES)
    assert "CASE" not in knowledge.tables["sales"].columns["city"].sql
    assert knowledge.values.of(Ref("sales", "city"))["BOSTON"] == 3
    assert await carded.rows("SELECT SUM(amount) FROM sales WHERE city = 'BOSTON'", knowledge) == [(600,)]


async def test_spellings_of_a_key_stay_apart_and_are_reported(carded):
    knowledge = await carded.load(SALES.replace("title: Sales", "title: Sales\nkey: [city]"))
    assert knowledge.tables["sales"].columns["city"].sql is None
    assert any("stay two values" in it.cause for it in await check(knowledge, carded.warehouse))


async def test_nan_and_infinity_are_empty(carded):
    knowledge = await carded.load(SALES)
    assert await carded.rows("SELECT SUM(weight), MAX(weight), COUNT(weight) FROM sales", knowledge) == [(15, 8, 4)]
    assert knowledge.tables["sales"].columns["size"].sql is None

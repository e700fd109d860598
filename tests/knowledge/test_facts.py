"""What the loader works out where a card is silent."""

import pytest

from knowledge.cards import CardError
from knowledge.facts import with_stated_facts
from knowledge.loading import parse_card
from knowledge.morphology import tokens
from knowledge.names import Name
from knowledge.tables import Ref
from knowledge.validation import resolve
from tests.support.carded import Carded

DATA = """
CREATE TABLE shops AS FROM (VALUES (1, 'Alder', DATE '2020-01-01'), (2, 'Alder', DATE '2021-01-01'))
  t(id, shop_name, opened);
CREATE TABLE sales AS
SELECT d::DATE AS day, n AS shop_id, 'Alder' AS shop, strftime(d, '%Y%m%d') || n AS basket_id, n AS card_no,
  5 AS amount, dayname(d) AS wd, dayname(d + INTERVAL (n) DAY) AS due_wd, isodow(d) > 5 AS is_weekend,
  isodow(d) > 5 OR day(d) = 1 AS weekend_rate, strftime(d, '%Y-%m') AS month, monthname(d) AS mon, n + 8 AS hour,
  n AS work_hours, 'Rome' AS origin, 'Rome' AS destination, 'Peru' AS origin_country
FROM generate_series(DATE '2024-04-01', DATE '2025-05-31', INTERVAL 1 DAY) t(d), range(1, 3) r(n);
"""
SHOPS = """
table: shops
title: Shops
key: [id]
time: opened
columns: {id: {role: id}, shop_name: {title: Shop, role: dimension}, opened: {role: time}}
"""
SALES = """
table: sales
title: Sales
time: day
joins: [{table: shops, using: {shop_id: id}}]
metrics:
  baskets: {title: Number of baskets, sql: COUNT(DISTINCT basket_id)}
  buyers: {title: Покупатели, sql: COUNT(DISTINCT card_no)}
filters:
  rest: {sql: is_weekend}
  monday: {sql: "EXTRACT(ISODOW FROM day) = 1"}
  may_monday: {sql: "wd = 'Monday' AND mon = 'May'"}
  big_monday: {sql: "wd = 'Monday' AND amount > 1"}
columns:
  day: {role: time}
  shop_id: {role: id}
  shop: {title: Shop, role: dimension}
  basket_id: {role: id}
  card_no: {title: Номер карты лояльности, role: id}
  amount: {role: measure}
""" + "".join(
    f"  {name}: {{role: {'flag' if 'weekend' in name else 'dimension'}}}\n"
    for name in (
        *("wd", "due_wd", "is_weekend", "weekend_rate", "month", "mon", "hour", "work_hours"),
        *("origin", "destination", "origin_country"),
    )
)


@pytest.fixture(scope="module")
async def shop(tmp_path_factory):
    carded = Carded.of(DATA, tmp_path_factory.mktemp("facts"))
    yield await carded.load(f"{SHOPS}\n---\n{SALES}")
    await carded.warehouse.close()


def loaded(*texts):
    cards = [parse_card(text, f"{number}.yaml") for number, text in enumerate(texts)]
    return with_stated_facts(resolve({card.table: card for card in cards}))


def card(table, columns="id: {role: id}", rest=""):
    return f"{{table: {table}, columns: {{{columns}}}, {rest if 'title:' in rest[:6] else f'title: {table}, {rest}'}}}"


def test_a_column_that_restates_the_date_is_known_by_its_data(shop):
    card = shop.tables["sales"].card
    assert {name: it.calendar for name, it in (card.visible | card.filters).items() if it.calendar} == {
        **{"wd": "weekday", "is_weekend": "weekend", "weekend_rate": "date", "month": "date", "mon": "month"},
        **{"hour": "hour", "rest": "weekend", "monday": "weekday", "may_monday": "date"},
    }


def test_entities_come_from_keys_copies_and_counted_ids(shop):
    found = {
        (name, it.title): (it.key, it.name, it.event)
        for name, table in shop.tables.items()
        for it in table.card.entities.values()
    }
    assert found == {
        ("shops", "Shop"): ("id", "shop_name", False),
        ("sales", "Shop"): ("shop_id", "shop", False),
        ("sales", "Basket"): ("basket_id", None, True),
        ("sales", "Покупатель"): ("card_no", None, False),
    }
    names = [name for match in shop.names.find(tokens("покупателей")) for name in match.names]
    assert Name("entity", Ref("sales", "card_no")) in names


def test_only_a_pair_of_columns_has_directions(shop):
    found = {name: it.direction for name, it in shop.tables["sales"].columns.items() if it.direction}
    assert found == {"origin": "from", "destination": "to"}


@pytest.mark.parametrize(
    ("ours", "same"),
    [
        ("x: {title: CITY, role: id}", {"x"}),
        ("x: {title: Town, role: id, same_as: B.City}", {"x"}),
        ("x: {title: City, role: id, same_as: none}", set()),
        ("x: {title: City, role: id}, y: {title: City, role: id}", set()),
        ("x: {title: City, role: id}, city: {title: City, role: id}", {"city"}),
        ("x: {title: City, role: id}, y: {title: Town, role: id, same_as: b.city}", {"y"}),
    ],
)
def test_which_columns_are_the_same_thing(ours, same):
    cards = loaded(card("a", ours), card("b", "city: {title: City, role: id}"))
    assert {name for name, it in cards["a"].visible.items() if it.same_as == cards["b"].visible["city"].same_as} == same


def test_a_join_pairs_columns_before_titles_do_and_two_joins_to_one_table_pair_none():
    shops = card("shops", rest="key: id")
    once = loaded(shops, card("a", "id: {role: id}, s: {role: id}", "joins: [{table: shops, using: {s: id}}]"))
    assert once["a"].visible["s"].same_as == once["shops"].visible["id"].same_as != once["a"].visible["id"].same_as
    joins = "joins: [{table: shops, using: {s: id}}, {table: shops, using: {t: id}}]"
    twice = loaded(shops, card("a", "s: {role: id}, t: {role: id}", joins))
    assert len({it.same_as for own in twice.values() for it in own.visible.values()}) == 3


@pytest.mark.parametrize(
    ("table", "date", "lines_have_a_date", "kind"),
    [
        ("orders", "created_at", False, "events"),
        ("заказы", "дата", True, "events"),
        ("repairs", "done_on", False, "events"),
        ("shops", "open_date", False, "directory"),
        ("shops", "d", True, "directory"),
        ("order_types", "valid_from", False, "directory"),
    ],
)
def test_orders_date_their_lines_and_a_directory_does_not(table, date, lines_have_a_date, kind):
    head = card(table, f"id: {{role: id}}, {date}: {{role: time}}", f"key: id, time: {date}")
    rest = f"joins: [{{table: {table}, using: id}}]" + ", time: t" * lines_have_a_date
    cards = loaded(head, card("parts", "id: {role: id}, t: {role: time}, cost: {role: measure}", rest))
    assert (cards[table].kind, cards["parts"].kind) == (kind, "events")
    assert cards["parts"].dated_by == (table if kind == "events" and not lines_have_a_date else None)


def test_staff_are_not_dated_by_their_department():
    departments = card("departments", "id: {role: id}, d: {role: time}", "key: id, time: d")
    columns, rest = "n: {role: id}, id: {role: id}, pay: {role: measure}", "joins: [{table: departments, using: id}]"
    cards = loaded(departments, card("staff", columns, f"key: n, {rest}"))
    assert [(it.kind, it.dated_by) for it in cards.values()] == [("directory", None)] * 2


@pytest.mark.parametrize(
    ("title", "neighbour", "fact"),
    [
        ("План выручки", "Скидки", "sales.m"),
        ("План по выручке", "Скидки", "sales.m"),
        ("Revenue target", "Discounts", "sales.m"),
        ("План выручки", "Факт выручки", "plans.other"),
        ("Budget", "Actual", "plans.other"),
        ("Выполнение плана", "Факт", None),
        ("Plan completion", "Actual", None),
        ("План затрат", "Факт выручки", None),
    ],
)
def test_a_plan_is_known_by_its_name(title, neighbour, fact):
    metrics = f"metrics: {{m: {{title: {title}, sql: COUNT(*)}}, other: {{title: {neighbour}, sql: COUNT(*)}}}}"
    sales = card("sales", rest="metrics: {m: {title: Выручка, synonyms: revenue, sql: COUNT(*)}}")
    assert loaded(sales, card("plans", rest=metrics))["plans"].metrics["m"].plan_of == fact


@pytest.mark.parametrize(
    ("column", "metric", "facts"),
    [
        ("title: Amount", "sql: COUNT(*)", ("sum", "", "higher")),
        ("title: Цена", "sql: COUNT(*)", ("ask", "", "higher")),
        ("title: Delivery time", "sql: AVG(x), unit: min", ("avg", "min", "lower")),
        ("title: Price", "sql: SUM(x), unit: $, better: lower", ("sum", "$", "lower")),
        ("title: Продажи без возвратов, aggregate: ask", "sql: SUM(x)", ("ask", "", "higher")),
        ("title: Refunds, fraction: true", "sql: COUNT(*)", ("ask", "%", "lower")),
    ],
)
def test_a_measure_has_an_aggregate_a_unit_and_a_better_end(column, metric, facts):
    own = loaded(card("a", f"x: {{role: measure, {column}}}", f"metrics: {{m: {{{metric}}}}}"))["a"].visible["x"]
    assert (own.aggregate, own.unit, own.better) == facts


@pytest.mark.parametrize(
    ("ours", "theirs", "key"),
    [
        (card("b", rest="week_starts: monday"), "week_starts: sunday", "week_starts"),
        (card("b", rest="fiscal_year: {starts: 4, named_by: start}"), "fiscal_year: {starts: 4}", "fiscal_year"),
        (card("b", "x: {role: id, same_as: a.id}, y: {role: id, same_as: a.id}"), "", "columns.y.same_as"),
    ],
)
def test_cards_that_contradict_each_other_are_refused(ours, theirs, key):
    with pytest.raises(CardError) as caught:
        loaded(card("a", rest=theirs), ours)
    assert (caught.value.file, caught.value.key) == ("1.yaml", key)

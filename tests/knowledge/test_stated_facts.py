"""The keys that say what the data is: under a role that cannot see what they name, and against the data."""

import pytest

from knowledge.collisions import collisions
from pipeline.card_checks import check
from tests.support.carded import Carded

DATA = """
CREATE TABLE orders AS FROM (VALUES (1, DATE '2025-05-01'), (2, DATE '2025-05-02')) t(order_id, day);
CREATE TABLE lines AS FROM (VALUES (1, 7, 'Tea', 'USD', 5, 0.1), (2, 8, 'Jam', 'EUR', 6, 0.2))
  t(order_id, sku, product, currency, amount, discount);
CREATE TABLE stock AS FROM (VALUES (DATE '2025-05-01', 7, 'Tea', 3, 1, 'Mon'),
  (DATE '2025-06-01', 7, 'Tea', 4, 1, 'Mon'))
  t(day, sku, product, level, inflow, tag);
CREATE TABLE clients AS FROM (VALUES (1, DATE '2024-01-01', DATE '2025-01-01', true),
  (1, DATE '2025-01-01', NULL, true))
  t(id, valid_from, valid_to, is_live);
"""
CARDS = """
table: orders
title: Orders
key: [order_id]
time: day
fiscal_year: {starts: 4}
columns: {order_id: {role: id}, day: {role: time}}
---
table: lines
title: Lines
dated_by: ORDERS
joins: [{table: orders, using: order_id}]
entities: {goods: {key: SKU, name: product}}
metrics: {revenue: {sql: SUM(amount)}, double: {formula: revenue * 2}, sold: {sql: COUNT(*)}}
columns:
  order_id: {role: id}
  sku: {role: id}
  product: {role: dimension}
  currency: {role: dimension}
  amount: {role: measure, unit_column: Currency}
  discount: {role: measure, fraction: true}
---
table: stock
title: Stock
time: day
grain: month
sparse: [sku]
metrics: {aim: {sql: SUM(inflow), plan_of: lines.Revenue}}
columns:
  day: {role: time}
  sku: {role: id}
  product: {role: dimension}
  level: {role: measure, balance: true}
  inflow: {role: measure}
  tag: {role: dimension, calendar: date}
---
table: clients
title: Clients
key: [id]
versions: {since: valid_from, until: Valid_To}
active: live
filters: {live: {sql: is_live}}
columns: {id: {role: id}, valid_from: {role: time}, valid_to: {role: time}, is_live: {role: flag}}
"""


@pytest.fixture(scope="module")
async def carded(tmp_path_factory):
    yield (made := Carded.of(DATA, tmp_path_factory.mktemp("stated")))
    await made.warehouse.close()


async def test_names_are_spelled_as_their_targets_and_true_cards_pass_the_check(carded):
    knowledge = await carded.load(CARDS)
    lines, stock, clients = (knowledge.tables[name].card for name in ("lines", "stock", "clients"))
    named = lines.dated_by, lines.entities["goods"].key, lines.visible["amount"].unit_column, clients.versions.until
    assert (*named, stock.metrics["aim"].plan_of) == ("orders", "sku", "currency", "valid_to", "lines.revenue")
    assert await check(knowledge, carded.warehouse) == []


@pytest.mark.parametrize(
    ("hidden", "gone"),
    [
        ("currency", {"lines.amount", "lines.revenue", "lines.double"}),
        ("stock.day", {"stock.level"}),
        ("stock.sku", {"stock.level"}),
        ("valid_to", {"clients"}),
        ("is_live", {"clients.live"}),
        ("lines.sku", set()),
        ("lines.product", set()),
        ("orders.day", set()),
    ],
)
async def test_a_role_loses_what_would_be_wrong_and_keeps_no_name_of_it(carded, hidden, gone):
    def things(knowledge):
        cards = {name: table.card for name, table in knowledge.tables.items()}
        return {*cards, *(f"{n}.{own}" for n, it in cards.items() for own in (*it.visible, *it.metrics, *it.filters))}

    whole, seen = await carded.load(CARDS), await carded.load(CARDS, hidden=[hidden])
    lost = things(whole) - things(seen)
    assert {it for it in lost if not it.endswith(hidden) and it.partition(".")[0] not in gone - {it}} == gone
    for name, table in seen.tables.items():
        own = [it.partition(".")[2] for it in lost if it.startswith(f"{name}.")]
        assert not [it for it in (*lost, *own) if f'"{it}"' in table.card.model_dump_json(exclude={"grain"})]


async def test_lines_without_their_orders_have_no_date_and_keep_the_calendar(carded):
    seen = await carded.load(CARDS, tables=["lines"])
    assert (seen.scope("lines").time, seen.tables["lines"].card.dated_by, seen.calendar.fiscal_month) == (None, None, 4)
    required = CARDS.replace("dated_by:", "period: required\ndated_by:")
    assert "lines" not in (await carded.load(required, hidden=["orders.day"])).tables


@pytest.mark.parametrize(
    ("old", "new", "key", "cause"),
    [
        ("grain: month", "grain: year", "grain", "several dates"),
        (
            "inflow: {role: measure",
            "inflow: {sql: level * 10, fraction: true, role: measure",
            "columns.inflow.fraction",
            "3,500%",
        ),
        ("sparse: [sku]", "entities: {it: {key: sku, event: true}}", "entities.it.event", "several days"),
        (
            "tag: {role: dimension, calendar: date}",
            "tag: {role: id, sql: level, calendar: day_of_month}",
            "columns.tag.calendar",
            "one day of month",
        ),
        ("since: valid_from, until: Valid_To", "since: valid_to, until: valid_from", "versions", "1 rows have"),
        ("until: Valid_To", "current: is_live", "key", "among the current versions"),
        (
            "currency: {role: dimension",
            "currency: {sql: \"NULLIF(currency, 'EUR')\", role: dimension",
            "columns.amount.unit_column",
            "no currency",
        ),
        ("tag: {", "tag: {title: currency, ", "columns.tag", "shares no value"),
    ],
)
async def test_the_check_reports_a_key_that_the_data_contradicts(carded, old, new, key, cause):
    findings = await check(await carded.load(CARDS.replace(old, new)), carded.warehouse)
    assert [it for it in findings if it.key == key and cause in it.cause], findings


NAMESAKES = """
table: orders
title: Orders
key: [order_id]
prefer: [day]
columns: {order_id: {role: id}, day: {role: time}}
---
table: stock
title: Stock
key: [sku]
columns: {sku: {role: id}, day: {title: Counted on, role: time}}
---
table: lines
title: Lines
joins: [{table: stock, using: sku}, {table: orders, using: order_id}]
metrics: {euros: {title: Euro, sql: SUM(CASE WHEN is_euro THEN amount END)}, sold: {title: Order id, sql: SUM(amount)}}
columns:
  order_id: {role: id}
  sku: {role: id}
  amount: {role: measure}
  is_euro: {title: Euro, role: flag, sql: currency = 'EUR'}
"""


async def test_a_preferred_column_is_the_one_that_its_own_card_means(carded):
    assert (await carded.load(NAMESAKES)).scope("lines").prefer == [("orders", "day")]


async def test_a_metric_may_share_a_name_with_its_flag_and_with_no_other_column(carded):
    assert [it.key for it in collisions((await carded.load(NAMESAKES)).tables)] == ["columns.order_id"]

"""Each law of the language on tables that break a careless answer. The figures are worked out from traps.sql."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import duckdb
import pytest
import yaml

from knowledge.period import Period
from knowledge.tables import Ref
from pipeline import query as q
from pipeline.gate import approve
from pipeline.gate.runner import Runner
from pipeline.query.edits import Add, Flip, Put, Remove, Swap, These, edited
from pipeline.query.outcome import check_codes, count_zeros
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from tests.support.shop.compare import rows_of
from tests.support.shop.queries import column, metric
from warehouse.connect import connect

HERE, TODAY = Path(__file__).parent, date(2025, 6, 19)


def days(first, last=None):
    return Period(date.fromisoformat(f"2025-{first}"), date.fromisoformat(f"2025-{last or first}"))


def total(name, how="sum"):
    return q.Measure(Ref.parse(name), how)


def ask(*show, by=(), when=None, where=(), keep=(), top=None):
    return q.Query(show, tuple(by), q.When((when,) if when else ()), tuple(where), tuple(keep), top)


def only(name, *values):
    return [q.Values(column(name), values)]


MAY, JUNE, THIS_MONTH, YESTERDAY = days("05-01", "05-31"), days("06-01", "06-30"), days("06-01", "06-19"), days("06-18")
REVENUE, PLAN, SHOP, CITY = metric("sales.revenue"), metric("plans.plan"), column("shops.shop"), column("shops.city")
OREL, MONTH, DAY = only("shops.city", "Orel"), q.TimeKey("month"), q.TimeKey("day")
PRICE, ORDER, ORDERS = total("lines.price"), column("lines.order_id"), total("lines.order_id", "distinct")
LATE, WORST = column("orders.is_late"), ask(REVENUE, by=[SHOP], when=YESTERDAY, top=q.Top(REVENUE, 1, False))

# A query, its rows, and a word that its notes must have.
LAWS = {
    "a shop with no refunds keeps its net": (
        ask(metric("sales.net"), by=[SHOP], when=MAY),
        [["Beta", 15190], ["Gamma", 5890], ["Alpha", 2760]],
    ),
    "a month after the last refund has a net": (ask(metric("sales.net"), when=JUNE, where=OREL), [[3600]]),
    "a whole answer with no rows has no figure": (
        ask(metric("sales.net"), when=MAY, where=only("shops.city", "")),
        [[None]],
    ),
    "the worst shop sold nothing": (WORST, [["Beta", 0]]),
    "nothing is less than 150": (
        ask(by=[SHOP], when=YESTERDAY, keep=[q.Threshold(REVENUE, "<", 150)]),
        [["Alpha"], ["Beta"]],
    ),
    "a fall to nothing is a change": (
        ask(q.Versus(REVENUE, q.Back()), by=[SHOP], when=YESTERDAY),
        [["Gamma", 0], ["Alpha", 0], ["Beta", -500]],
    ),
    "days before the data are unknown": (ask(q.Versus(REVENUE, q.Back(2, "year")), when=MAY), [[None]]),
    "this month meets as many days of May": (
        ask(q.Versus(REVENUE, q.In((MAY,))), when=THIS_MONTH, where=OREL),
        [[3600 - 3420]],
        "loaded",
    ),
    "May is cut when June is the other side": (ask(q.Versus(REVENUE, q.In((JUNE,))), when=MAY, where=OREL), [[-180]]),
    "this month meets as many days of last year": (
        ask(q.Versus(REVENUE, q.Back(1, "year")), when=THIS_MONTH, where=OREL),
        [[3600 - 3060]],
    ),
    "a plan beside its fact is cut": (ask(REVENUE, PLAN, when=JUNE, where=OREL), [[3600, 4500]], "loaded"),
    "a plan alone is whole": (ask(PLAN, when=JUNE, where=OREL), [[7500]]),
    "a plan in its fact's own table is cut": (ask(metric("plan_and_fact.completion"), when=JUNE), [[90]]),
    "and is whole alone": (ask(metric("plan_and_fact.plan"), when=JUNE), [[300]]),
    "a monthly row is taken whole, and says so": (
        ask(metric("budget.budget"), when=days("05-03", "05-07")),
        [[3100]],
        "whole",
    ),
    "a monthly plan beside its fact is prorated": (
        ask(REVENUE, metric("budget.budget"), when=JUNE),
        [[13900, 18000]],
        "prorated",
    ),
    "a period does not filter a directory": (ask(metric("shops.count"), REVENUE, when=MAY), [[3, 23870]]),
    "a directory alone has its own date": (ask(metric("shops.count"), when=Period(date(2021, 1, 1), TODAY)), [[2]]),
    "per day divides by calendar days": (
        ask(q.Across("avg", (DAY,), REVENUE), when=days("06-17", "06-30"), where=only("shops.shop", "Beta")),
        [[250]],
    ),
    "a week starts on the card's day": (
        ask(REVENUE, by=[q.TimeKey("week")], when=days("06-07", "06-08"), where=OREL),
        [[date(2025, 6, 1), 200], [date(2025, 6, 8), 200]],
    ),
    "a fiscal year starts in the card's month": (
        ask(REVENUE, by=[q.TimeKey("year", fiscal=True)], when=days("03-31", "04-02"), where=OREL),
        [[date(2024, 4, 1), 180], [date(2025, 4, 1), 380]],
    ),
    "a balance is read on the last day, and a flow on all": (
        ask(total("movements.level"), total("movements.received"), when=MAY),
        [[62, 93]],
    ),
    "a member that misses the day is named": (ask(total("balances.balance"), when=MAY), [[1500]], "Reserve"),
    "currencies are not added": (ask(total("invoices.total"), when=MAY), [["JPY", 15000], ["USD", 250]]),
    "spellings are one value": (
        ask(total("invoices.total"), by=[column("invoices.town")], where=only("invoices.currency", "USD")),
        [["Boston", 300], ["Denver", 250]],
    ),
    "a stored query finds its value under another spelling": (
        ask(total("invoices.discount", "max"), where=only("invoices.town", "BOSTON")),
        [[50]],
    ),
    "a fraction is asked and shown in per cent": (
        ask(total("invoices.discount", "avg"), where=[q.Bound(column("invoices.discount"), ">", 20)]),
        [[40]],
    ),
    "NaN does not win": (
        ask(total("sensor.output"), by=[column("sensor.line")], top=q.Top(total("sensor.output"), 1)),
        [["L2", 7]],
    ),
    "a receiver": (ask(total("transfers.cost"), where=only("receivers.place", "Boston")), [[110]]),
    "is not a sender": (ask(total("transfers.cost"), where=only("senders.place", "Boston")), [[1]]),
    "only current versions count": (ask(total("customers.credit")), [[120]]),
    "or those at the period's end": (ask(total("customers.credit"), when=days("04-01", "04-30")), [[30]]),
    "an order meets the version of its day": (
        ask(q.count_of_rows("orders"), by=[column("customers.segment")]),
        [["Small", 3], ["Large", 1]],
    ),
    "and so do its lines": (ask(PRICE, by=[column("customers.segment")]), [["Small", 1260], ["Large", 90]]),
    "lines take their order's date": (ask(PRICE, when=MAY), [[350]]),
    "a bound is on the order's total": (
        ask(PRICE, when=MAY, where=[q.Total(ORDER, q.Threshold(PRICE, ">", 100))]),
        [[260]],
    ),
    "per customer averages totals": (ask(q.Across("avg", (column("orders.customer_id"),), PRICE), when=MAY), [[175]]),
    "a share of orders counts orders": (
        ask(q.Versus(ORDERS, q.All((LATE,)), "share"), where=[q.Holds(LATE)]),
        [[25]],
    ),
    "a word in many values": (ask(PRICE, where=[q.Contains(column("lines.drink"), "vodka")]), [[230]]),
    "the last orders, with their details": (
        ask(q.Detail(Ref("orders", "customer_id")), by=[ORDER], top=q.Top(q.Detail(Ref("orders", "ordered")), 2)),
        [[4, 2], [3, 1]],
    ),
}
REFUSALS = {
    q.Reason.UNKNOWN_NAME: ask(metric("sales.gone")),
    q.Reason.NOTHING_ASKED: ask(when=MAY),
    q.Reason.UNREACHABLE: ask(REVENUE, by=[column("lines.drink")]),
    q.Reason.NO_DATES: ask(total("sensor.output"), when=MAY),
    q.Reason.NO_TIME_OF_DAY: ask(REVENUE, by=[q.CalendarKey("hour")]),
    q.Reason.WRONG_TYPE: ask(total("shops.city")),
    q.Reason.TOO_FINE: ask(metric("budget.budget"), by=[q.TimeKey("week")]),
    q.Reason.BALANCE_OVER_TIME: ask(q.Running(total("balances.balance")), by=[DAY]),
    q.Reason.NOT_ADDITIVE: ask(q.Versus(metric("sales.typical"), q.All((SHOP,)), "share"), by=[SHOP]),
    q.Reason.UNLIKE_UNITS: ask(q.Versus(REVENUE, metric("sales.units"))),
    q.Reason.NEEDS_PERIOD: ask(q.Versus(REVENUE, q.Back(1, "year"))),
    q.Reason.NEEDS_KEY: ask(REVENUE, top=q.Top(REVENUE, 3)),
    q.Reason.NEEDS_TIME_KEY: ask(q.Moving(REVENUE, 7), by=[SHOP]),
    q.Reason.KEY_NOT_SHOWN: ask(REVENUE, by=[SHOP], top=q.Top(REVENUE, 1, per=(CITY,))),
    q.Reason.BAD_NUMBER: ask(REVENUE, by=[SHOP], top=q.Top(REVENUE, 10**23)),
    q.Reason.TOO_LARGE: ask(*(q.At(REVENUE, q.Back(count, "day")) for count in range(1, 200)), when=MAY),
}


@pytest.fixture(scope="module")
async def probes(tmp_path_factory, make_knowledge):
    folder = tmp_path_factory.mktemp("traps")
    with duckdb.connect(folder / "traps.duckdb") as database:
        database.execute((HERE / "traps.sql").read_text(encoding="utf-8"))
    for table, card in yaml.safe_load((HERE / "traps.yaml").read_bytes()).items():
        (folder / f"{table}.yaml").write_text(yaml.safe_dump({"table": table, "title": table, **card}))
    warehouse = connect(f"duckdb:///{folder / 'traps.duckdb'}")
    yield Probes(Context(await make_knowledge(warehouse, folder), TODAY, "en"), Runner(warehouse))
    await warehouse.close()


async def answer(query, probes):
    return await rows_of(query, probes.runner, probes.context.knowledge, TODAY)


async def planned_and_run(query, probes):
    plan = await plan_query(query, probes)
    return plan, await probes.runner.fetch(approve(plan.tree, probes.context.knowledge), probes.context)


@pytest.mark.parametrize("law", LAWS)
async def test_law(law, probes):
    query, wanted, *words = LAWS[law]
    plan, rows = await answer(query, probes)
    assert rows == [[pytest.approx(cell) if isinstance(cell, int) else cell for cell in row] for row in wanted]
    assert all(word in " ".join(plan.notes) for word in words)


@pytest.mark.parametrize("reason", REFUSALS)
def test_refusal_has_a_reason_that_a_user_can_read(reason, probes):
    knowledge = probes.context.knowledge
    with pytest.raises(q.Unfit) as refused:
        q.check(REFUSALS[reason], knowledge)
    assert refused.value.reason == reason
    assert all(Words(knowledge, language).refusal(refused.value).endswith(".") for language in ("ru", "en"))


async def test_zeros_at_the_bottom_are_counted_and_can_be_left_out(probes):
    assert await count_zeros(*await planned_and_run(WORST, probes), probes) == 1
    with_rows = Add(q.Threshold(q.count_of_rows("sales"), ">", 0)).applied(WORST, probes.context.knowledge)
    assert (await answer(with_rows, probes))[1] == [["Alpha", 100]]


async def test_a_code_with_no_rows_is_told_from_one_that_does_not_exist(probes):
    real, unreal = (ask(REVENUE, when=YESTERDAY, where=only("sales.shop_id", 1, code)) for code in (2, 9))
    await check_codes(real, (await planned_and_run(real, probes))[1], probes)
    with pytest.raises(q.Unfit, match="'9'"):
        await check_codes(unreal, (await planned_and_run(unreal, probes))[1], probes)


BEST = ask(REVENUE, by=[SHOP], when=MAY, top=q.Top(REVENUE, 1))


@pytest.mark.parametrize(
    ("edits", "wanted"),
    [
        ([Flip()], [["Alpha", 2790]]),
        ([Add(CITY)], [["Orel", "Gamma", 5890], ["Tver", "Beta", 15190]]),
        ([Add(*only("shops.city", "Tver")), Add(*OREL)], [["Gamma", 5890]]),
        ([Add(replace(*only("shops.shop", name), negated=True)) for name in ("Beta", "Gamma")], [["Alpha", 2790]]),
        ([Add(*OREL), Remove(*OREL)], [["Beta", 15190]]),
        ([Swap(SHOP, CITY)], [["Tver", 17980]]),
        ([Swap(REVENUE, metric("refunds.refunded"))], [["Alpha", 30]]),
        ([These(SHOP), Put("when", q.When((days("06-17"),))), Put("show", (PLAN,))], [["Beta", 250]]),
    ],
)
async def test_edit(edits, wanted, probes):
    assert (await answer(edited(BEST, edits, probes.context.knowledge), probes))[1] == wanted

"""Random queries about the shop, from all the nodes. Many do not fit its cards, and the checks must say so."""

from datetime import date, timedelta

from knowledge.period import Period
from knowledge.tables import Ref
from pipeline import query as q


def column(name):
    return q.ColumnKey(Ref.parse(name))


def metric(name):
    return q.Measure(Ref.parse(name))


STORE, CITY, CATEGORY = column("stores.store"), column("stores.city"), column("sales.category")
ORDER, CUSTOMER, PROMO = column("sales.order_id"), column("sales.customer_id"), column("sales.is_promo")
REVENUE, AMOUNT, SOLD_AT = metric("sales.revenue"), Ref("sales", "amount"), Ref("sales", "sold_at")
LARGE = q.FilterKey(Ref("sales", "large"))
TIMES = [q.TimeKey(grain) for grain in ("day", "week", "month", "month", "quarter", "half", "year")]
COLUMNS = [STORE, STORE, CITY, CITY, CATEGORY, CATEGORY, CUSTOMER, PROMO, LARGE, column("sales.weekday_name")]
COLUMNS += [q.CalendarKey("weekday"), q.CalendarKey("weekend"), q.CalendarKey("hour", SOLD_AT)]
AMOUNTS = [REVENUE, REVENUE, *map(metric, ["sales.promo_revenue", "sales.net", "refunds.refunded"])]
MEASURES = [
    *AMOUNTS,
    *map(metric, ["sales.orders", "sales.customers", "sales.average_order", "sales.density", "stock.on_hand"]),
    *(q.Measure(AMOUNT, how, 25) for how in ("avg", "min", "max", "percentile")),
    q.Measure(Ref("sales", "weight"), "sum"),
    q.count_of_rows("sales"),
]
DECEMBER = Period(date(2024, 12, 1), date(2024, 12, 31))
PERIODS = [Period(date(2025, 3, 1), date(2025, 3, 31)), Period(date(2025, 2, 1), date(2025, 2, 28)), DECEMBER]
PERIODS += [Period(date(2025, 1, 1), date(2025, 3, 19)), Period(date(2024, 10, 1), date(2024, 11, 30))]


def some_period(rng):
    first = date(2024, 10, 20) + timedelta(rng.randrange(145))
    return rng.choice([*PERIODS, *[Period(first, first + timedelta(rng.choice([0, 2, 6, 20])))] * 4])


def some_condition(rng, sets=True):
    negated = rng.random() < 0.25
    best = q.Query(by=(STORE,), when=q.When((DECEMBER,)), top=q.Top(REVENUE, 2, rng.random() < 0.7))
    simple = [
        q.Values(CITY, rng.choice([("Bath",), ("york", None), ("Leeds", "Hull", "Bath")]), negated=negated),
        q.Values(CATEGORY, rng.choice([("tea",), ("tea", "Ёлки")]), negated=negated),
        q.Values(q.CalendarKey("weekday"), (1, 5), negated=negated),
        q.Holds(rng.choice([PROMO, LARGE, q.CalendarKey("weekend")]), negated=negated),
        q.Contains(CATEGORY, rng.choice(["ёл", "E", "%"]), negated=negated),
        q.Bound(q.ColumnKey(AMOUNT), rng.choice([">", "<="]), 25, negated=negated),
        q.Bound(q.CalendarKey("day_of_month"), "<=", 10),
        q.Bound(q.CalendarKey("time_of_day", SOLD_AT), ">=", 14 * 60 + 30),
        q.During(column("stores.opened"), (Period(date(2021, 1, 1), date(2024, 12, 31)),), negated=negated),
    ]
    total = q.Total(rng.choice([ORDER, CUSTOMER]), q.Threshold(REVENUE, ">", 70), negated=negated)
    return rng.choice(simple + [q.Among(STORE, best, negated=negated), total] * sets)


def some_move(rng, keys):
    back = rng.choice([q.Back(1, "month"), q.Back(1, "week"), q.Back(3, "day"), q.Back(5, "month")])
    whole = q.All((rng.choice(keys or [CITY, PROMO]),))
    return rng.choice([back, back, q.In((DECEMBER,)), q.Set((some_condition(rng, sets=False),)), whole, whole])


def some_test(rng, keys, depth=1):
    figure = some_figure(rng, keys, depth, windows=False)
    limit = rng.choice([0, 0, 2, 30.5, 150.5, some_move(rng, keys)])
    operator = rng.choice([">", ">", "<", "<", ">=", "<=", "beyond"])
    is_none = rng.random() < 0.15
    return q.Threshold(q.count_of_rows("sales"), "=", 0) if is_none else q.Threshold(figure, operator, limit)


def some_top(rng, keys, depth=1):
    cut = rng.choice(["rows", "rows", "rows", "percent", "reach", "within"])
    size = rng.choice([None, 1, 2, 3]) if cut == "rows" else rng.choice([21, 79])
    by = rng.choice([*[some_figure(rng, keys, depth, windows=False)] * 5, *(key for key in keys if key in TIMES)])
    per = tuple(keys[:-1]) if rng.random() < 0.5 else ()
    return q.Top(by, size, rng.random() < 0.5, per, cut, int(cut == "rows" and size == 1 and rng.random() < 0.3))


def some_figure(rng, keys, depth, windows=True):
    kind = rng.choice(
        ["measure", "at", "versus", "versus", "plan", "across", "across", *["running", "moving"] * windows]
    )
    if not depth or kind == "measure":
        return rng.choice(MEASURES)
    if kind == "plan":
        return q.Versus(REVENUE, metric("targets.plan"), rng.choice(["share", "difference"]))
    if kind == "across":
        units = (rng.choice([STORE, STORE, CITY, CUSTOMER, ORDER, CATEGORY, TIMES[0], TIMES[0], TIMES[2]]),)
        how = rng.choice(["count", "count", "sum", "avg", "avg", "min", "max", "percentile"])
        keep = (some_test(rng, list(units), 0),) if rng.random() < 0.4 else ()
        top = some_top(rng, list(units), 0) if windows and rng.random() < 0.3 else None
        return q.Across(how, units, some_figure(rng, list(units), depth - 1, windows=False), keep, top, 75)
    inner = some_figure(rng, keys, depth - 1, windows=False)
    if kind == "running":
        return q.Running(inner, "time" if set(keys) & set(TIMES) else "size")
    if kind == "moving":
        return q.Moving(rng.choice(MEASURES), rng.choice([2, 3]), rng.random() < 0.6)
    if kind == "at":
        return q.At(inner, some_move(rng, keys))
    return q.Versus(inner, some_move(rng, keys), rng.choice(["difference", "change", "share", "ratio"]))


def some_query(rng):
    keys = list(dict.fromkeys(rng.sample(COLUMNS, rng.choice([0, 1, 1, 2]))))
    keys += [rng.choice(TIMES[:4] if rng.random() < 0.8 else TIMES)] * (rng.random() < 0.45 and len(keys) < 2)
    show = [some_figure(rng, keys, rng.choice([1, 1, 2])) for _ in range(rng.choice([1, 1, 2]))]
    extras = [q.Band(show[0], (20.5, 100.5), ("low", "middle", "high")), metric("stores.store_count")]
    show += [rng.choice([*extras, q.Detail(Ref("stores", "square_metres"))])] * (rng.random() < 0.15)
    return q.Query(
        tuple(dict.fromkeys(show)),
        tuple(keys),
        q.When((some_period(rng),)),
        tuple(some_condition(rng) for _ in range(rng.choice([0, 0, 1, 2]))),
        (some_test(rng, keys),) if keys and rng.random() < 0.25 else (),
        some_top(rng, keys) if keys and rng.random() < 0.3 else None,
    )

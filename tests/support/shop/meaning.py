"""What docs/queries.md says a query means, worked out row by row. It shares only the node classes with the product.

Where SQL groups and stacks, this asks for one figure of one row at a time: a row is a set of conditions, and a move
changes them.
"""

import operator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from fractions import Fraction
from functools import cache
from itertools import product

from dateutil.relativedelta import relativedelta

from knowledge.period import Period
from pipeline import query as q
from tests.support.shop.data import days, records

TABLES = records()
STOCK_DAYS = sorted({row["day"] for row in TABLES["stock"]})
OF_STORE = {"store_id", "store", "city", "opened", "square_metres"}
DAY = timedelta(1)
OPERATORS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
OPERATORS |= {"<>": operator.ne, "beyond": lambda value, limit: abs(value) > limit}
ZERO_WHEN_EMPTY = {"revenue", "promo_revenue", "orders", "customers", "net", "refunded", "plan", "on_hand"}
ZERO_WHEN_EMPTY |= {"store_count", "area"}
OPERANDS = {
    "net": [("sales", "revenue"), ("refunds", "refunded")],
    "density": [("sales", "revenue"), ("stores", "area")],
}


@dataclass(frozen=True)
class Place:
    """The rows behind one cell of an answer."""

    first: date
    last: date
    where: tuple
    loaded: tuple  # The first and the last day with any fact of the query.
    home: str
    keys: tuple = ()
    fixed: tuple = ()  # Pairs of a key and the row's value in it.
    back: tuple = ()  # Pairs of a time key and the months and days by which it looks back.

    def without(self, keys):
        def others(pairs):
            return tuple(pair for pair in pairs if pair[0] not in keys)

        kept = tuple(key for key in self.keys if key not in keys)
        return replace(self, keys=kept, fixed=others(self.fixed), back=others(self.back))

    def at(self, keys, values):
        added = tuple(key for key in keys if key not in self.keys)
        return replace(
            self, keys=self.keys + added, fixed=tuple((dict(self.fixed) | dict(zip(keys, values, strict=True))).items())
        )

    def freed(self, keys):
        """Still split by these keys, but not at any one value of them."""
        added = tuple(key for key in keys if key not in self.keys)
        return replace(self, keys=self.keys + added, fixed=tuple(pair for pair in self.fixed if pair[0] not in keys))


def answer(query):
    """The rows, each as its key values and the values of `query.show`."""
    query = with_like_stretches(query)
    place = start(query)
    members = chosen(query.by, place, list(query.show), query.keep, query.top)
    if not query.by and not any(has_rows(figure, place) for figure in query.show):
        return None
    return [
        [*(label(value) for value in member), *(value_of(figure, place.at(query.by, member)) for figure in query.show)]
        for member in members
    ]


def with_like_stretches(query):
    """March is loaded up to the 18th, so it is compared with the first 18 days of December."""

    def cut(node):
        side = {q.Versus: "other", q.Threshold: "limit"}.get(type(node))
        if side and isinstance(getattr(node, side), q.In) and getattr(node, "how", "") != "share":
            return replace(node, **{side: q.In((Period(date(2024, 12, 1), date(2024, 12, 18)),))})
        return node

    (period,) = query.when.periods
    has_flows = {it.ref.table for it in query.measures} - {"stock", "stores"}
    if (
        not has_flows
        or period.first != date(2025, 3, 1)
        or period.last.day < 19
        or query.rewritten(cut, q.Condition) == query
    ):
        return query
    return replace(query.rewritten(cut, q.Condition), when=q.When((replace(period, last=date(2025, 3, 18)),)))


def label(value):
    return value[0] if isinstance(value, tuple) else value


def start(query):
    own = [table for measure in query.find_all(q.Measure, q.Condition) for table in tables_of(measure)]
    read = {table for measure in query.find_all(q.Measure) for table in tables_of(measure)} - {"stores"}
    dates = [row["day"] for table in (read - {"targets"} or read) for row in TABLES[table]]
    loaded, (period,) = (min(dates), max(dates)), query.when.periods
    nodes = list(query.find_all(q.Node, q.Condition))
    per_day = any(isinstance(unit, q.TimeKey) for it in nodes if isinstance(it, q.Across) for unit in it.units)
    beside_plan = "targets" in own and set(own) - {"targets", "stores"}
    cuts = set(own) - {"stock", "stores"} and (per_day or beside_plan or any(isinstance(it, q.Back) for it in nodes))
    last = min(period.last, loaded[1]) if cuts and period.first <= loaded[1] else period.last
    return Place(period.first, last, query.where, loaded, next(it for it in own if it != "stores")).freed(query.by)


def tables_of(measure):
    return [table for table, _ in OPERANDS.get(measure.ref.name, [measure.ref])]


# Rows


def key_value(key, row, back=(0, 0)):
    if isinstance(key, q.TimeKey):
        day = row["day"] + relativedelta(months=back[0]) + timedelta(back[1])
        return point_of(key.grain, day)
    if isinstance(key, q.FilterKey):
        return (row["amount"] or 0) > 40
    if isinstance(key, q.CalendarKey):
        day, at = row["day"], row.get("sold_at")
        clock = {"hour": at.hour, "time_of_day": at.hour * 60 + at.minute} if at else {}
        parts = {"weekday": day.isoweekday(), "weekend": day.weekday() > 4, "day_of_month": day.day, "month": day.month}
        return (parts | clock)[key.part]
    if key.ref.name == "weekday_name":
        return f"{row['day']:%A}"
    return (row["store"], row["store_id"]) if key.ref.name == "store" else row[key.ref.name]


def point_of(grain, day):
    months = {"month": 1, "quarter": 3, "half": 6, "year": 12}.get(grain)
    if months:
        return date(day.year, (day.month - 1) // months * months + 1, 1)
    return day - timedelta(day.weekday() if grain == "week" else 0)


def is_of_days(key):
    return is_of_period(key) or key.name == "weekday_name"


def is_of_period(key):
    return isinstance(key, q.TimeKey) or (isinstance(key, q.CalendarKey) and not key.column)


def is_of_store(key):
    return isinstance(key, q.ColumnKey) and key.ref.name in OF_STORE


def holds(condition, row, place):
    value = key_value(condition.key, row)
    match condition:
        case q.Values():
            passes = label(value) in condition.values
        case q.Holds():
            passes = bool(value)
        case q.Contains():
            passes = condition.text.lower() in (label(value) or "").lower()
        case q.Bound():
            passes = value is not None and OPERATORS[condition.operator](value, condition.number)
        case q.During():
            passes = value is not None and any(it.first <= value <= it.last for it in condition.periods)
        case q.Among():
            passes = value is not None and value in members_of(condition.query, place.loaded)
        case q.Total():
            own = Place(place.first, place.last, (), place.loaded, "sales")
            passes = value is not None and value in units_passing(condition, own)
    return passes != condition.negated


@cache
def members_of(query, loaded):
    place = replace(start(query), loaded=loaded)
    return {member[0] for member in chosen(query.by, place, list(query.show), query.keep, query.top)}


@cache
def units_passing(total, place):
    return {member[0] for member in chosen((total.key,), place.freed([total.key]), [], (total.test,), None)}


def is_at(row, place, applies=lambda key: True):
    back = dict(place.back)
    return all(key_value(key, row, back.get(key, (0, 0))) == value for key, value in place.fixed if applies(key))


def has_counterpart(day, place):
    moved = (day + relativedelta(months=months) for key, (months, _) in place.back if key.grain == "day")
    return all(it.day == day.day for it in moved)


@cache
def passing(table, place):
    """`place` has no fixed keys."""
    if table == "stores":
        conditions = [it for it in place.where if not is_of_days(it.key)]
        return [row for row in TABLES[table] if all(holds(it, row, place) for it in conditions)]
    wanted = set(read_days(table, place))
    return [row for row in TABLES[table] if row["day"] in wanted and all(holds(it, row, place) for it in place.where)]


def read_days(table, place):
    inside = [day for day in days(place.first, place.last) if has_counterpart(day, place)]
    if table != "stock":
        return inside
    keys, back = [key for key in place.keys if isinstance(key, q.TimeKey)], dict(place.back)
    finest = min(
        keys, key=lambda key: ["day", "week", "month", "quarter", "half", "year"].index(key.grain), default=None
    )
    held = (day for day in inside if day in STOCK_DAYS)
    return list({finest and key_value(finest, {"day": day}, back.get(finest, (0, 0))): day for day in held}.values())


@cache
def grouped(table, place, keys):
    groups, back = {}, dict(place.back)
    for row in passing(table, place):
        groups.setdefault(tuple(key_value(key, row, back.get(key, (0, 0))) for key in keys), []).append(row)
    return groups


def rows_at(table, place):
    fixed = [(key, value) for key, value in place.fixed if table != "stores" or not is_of_days(key)]
    groups = grouped(table, replace(place, fixed=()), tuple(key for key, _ in fixed))
    return groups.get(tuple(value for _, value in fixed), [])


@cache
def is_loaded(table, place):
    if table == "stores" or (table == "targets" and not place.back):
        return True
    found = read_days(table, place) if table == "stock" else days(*place.loaded)
    if table != "targets" and not any(place.first <= day <= place.last for day in found):
        return False
    points = replace(place, fixed=tuple(pair for pair in place.fixed if isinstance(pair[0], q.TimeKey)))
    moved = table == "stock" or any(key in dict(place.back) for key, _ in points.fixed)
    return not moved or any(is_at({"day": day}, points) and has_counterpart(day, place) for day in found)


# Figures


def moved(place, move):
    match move:
        case q.In(periods=(period,)):
            times = [key for key in place.keys if isinstance(key, q.TimeKey)]
            return replace(place.without(times), first=period.first, last=period.last)
        case q.Back(count, unit):
            months, length = (count, 0) if unit == "month" else (0, count * {"day": 1, "week": 7}[unit])
            delta, before = relativedelta(months=months, days=length), dict(place.back)
            is_whole = place.first.day == 1 and (place.last + DAY).day == 1
            keys = (key for key in place.keys if isinstance(key, q.TimeKey))
            back = tuple(
                (key, (before.get(key, (0, 0))[0] + months, before.get(key, (0, 0))[1] + length)) for key in keys
            )
            last = place.last + DAY - delta - DAY if is_whole else place.last - delta
            return replace(place, first=place.first - delta, last=last, back=back)
        case q.Set(conditions):
            keys = [condition.key for condition in conditions]
            return replace(place.without(keys), where=(*(it for it in place.where if it.key not in keys), *conditions))
    kept = tuple(it for it in place.where if it.key not in move.keys or (it.negated and it.key in place.keys))
    return replace(place.without(move.keys), where=kept)


def other_side(figure, other):
    return q.At(figure, other) if isinstance(other, q.Move) else other


def divided(one, other):
    return None if one is None or not other else Fraction(one) / other


def summarised(how, values, percentile=50):
    values = sorted(value for value in values if value is not None and value == value)
    if how in ("count", "sum"):
        return len(values) if how == "count" else sum(values)
    if not values:
        return None
    if how == "percentile":
        place = Fraction(percentile) / 100 * (len(values) - 1)
        low, high = values[int(place)], values[min(int(place) + 1, len(values) - 1)]
        return low + (high - low) * (place - int(place))
    return {"avg": Fraction(sum(values)) / len(values), "min": values[0], "max": values[-1]}[how]


def measured(measure, place):
    table, name = measure.ref
    if name in OPERANDS:
        one, other = (measured(replace(measure, ref=measure.ref._make(ref)), place) for ref in OPERANDS[name])
        return divided(one, other) if name == "density" else None if None in (one, other) else one - other
    rows = rows_at(table, place)

    def total(column, own=rows):
        return summarised("sum", (row[column] for row in own))

    def distinct(column):
        return len({row[column] for row in rows} - {None})

    if not rows and not is_loaded(table, place):
        return None
    if measure.how == "distinct":
        return distinct(name)
    if measure.how == "rows" or name == "store_count":
        return len(rows)
    if measure.how != "metric":
        return summarised(measure.how, (row[name] for row in rows), measure.percentile)
    if name in ("orders", "customers"):
        return distinct(name[:-1] + "_id")
    if name == "average_order":
        return divided(total("amount"), distinct("order_id"))
    if name == "promo_revenue":
        return total("amount", [row for row in rows if row["is_promo"]])
    columns = {
        "revenue": "amount",
        "refunded": "refund",
        "plan": "target",
        "on_hand": "pieces",
        "area": "square_metres",
    }
    return total(columns[name])


def compared(how, one, other):
    if one is None or other is None:
        return None
    if how == "difference":
        return one - other
    return (
        divided(100 * (one - other), abs(other)) if how == "change" else divided(one * (how == "ratio" or 100), other)
    )


@cache
def value_of(figure, place):
    match figure:
        case q.Measure():
            return measured(figure, place)
        case q.Detail():
            keys = [key for key in (*place.keys, *(it.key for it in place.where)) if not is_of_period(key)]
            table = "stores" if keys and all(map(is_of_store, keys)) else place.home
            values = {row[figure.ref.name] for row in rows_at(table, place)} - {None}
            return values.pop() if len(values) == 1 else None
        case q.At():
            return value_of(figure.figure, moved(place, figure.move))
        case q.Versus():
            sides = (figure.figure, other_side(figure.figure, figure.other))
            return compared(figure.how, *(value_of(side, place) for side in sides))
        case q.Across():
            return across(figure, place.freed(figure.units))
        case q.Running():
            return running(figure.figure, figure.order, place)
        case q.Moving():
            return moving(figure, place)
    value = value_of(figure.figure, place)
    return None if value is None else figure.labels[sum(value > cut for cut in figure.cuts)]


def at_home(figure, place):
    """The units of an `Across` are those that are active in its own table."""
    own = (table for measure in figure.find_all(q.Measure, q.Condition) for table in tables_of(measure))
    return replace(place, home=next((table for table in own if table != "stores"), place.home))


@cache
def across(figure, place):
    place = at_home(figure, place)
    counts_absent = figure.how not in ("sum", "count") and is_amount(figure.figure)
    units = chosen(figure.units, place, [figure.figure], figure.keep, figure.top, counts_absent, units=figure.units)
    values = [value_of(figure.figure, place.at(figure.units, unit)) for unit in units]
    loaded = all(is_loaded(table, own) for table, own in reads(figure.figure, place))
    found = summarised(figure.how, values, figure.percentile) if values or loaded else None
    return 0 if found is None and loaded and is_amount(figure) else found


def running(figure, order, place):
    along = place.keys[-1:] if order == "size" else tuple(filter(is_of_period, place.keys))
    if isinstance(figure, q.Versus) and figure.how != "difference":
        other = other_side(figure.figure, figure.other)
        is_fixed = not any(set(along) & set(own.keys) for _, own in reads(other, place))
        whole = value_of(other, place) if is_fixed else running(other, order, place)
        return compared(figure.how, running(figure.figure, order, place), whole)
    if isinstance(figure, q.At) and not is_amount(figure):
        return running(figure.figure, order, moved(place, figure.move))
    if isinstance(figure, q.Measure) and figure.how == "avg":
        return divided(*(running(replace(figure, how=how), order, place) for how in ("sum", "count")))
    if figure == q.Measure(("sales", "average_order")):
        sides = (replace(figure, ref=figure.ref._replace(name=name)) for name in ("revenue", "orders"))
        return divided(*(running(side, order, place) for side in sides))
    if value_of(figure, place) is None:
        return None
    here, free = tuple(dict(place.fixed)[key] for key in along), place.freed(along)
    if order == "size" and here not in seen(along, free, [figure]):
        return None
    values = {point: value_of(figure, free.at(along, point)) for point in {here, *seen(along, free, [figure])}}

    def rank(point):
        return (-(values[point] or 0) if order == "size" else 0, sort_key(point))

    return sum(value for point, value in values.items() if value is not None and rank(point) <= rank(here))


def widened(figure, place):
    (key,) = (key for key in place.keys if isinstance(key, q.TimeKey))
    step = relativedelta(**{f"{key.grain}s": 1})
    first = point_of(key.grain, place.first) - step * (figure.points - 1)
    return key, step, replace(place, first=first) if figure.reaches_back else place


def moving(figure, place):
    key, step, wide = widened(figure, place)
    points = {point for (point,) in calendar((key,), wide.freed([key]))}
    window = [point for count in range(figure.points) if (point := dict(place.fixed)[key] - step * count) in points]
    values = [value for point in window if (value := value_of(figure.figure, wide.at([key], [point]))) is not None]
    is_known = dict(place.fixed)[key] in points and (len(values) == figure.points or not figure.reaches_back)
    return summarised("avg", values) if is_known else None


def is_amount(figure):
    match figure:
        case q.Measure():
            return figure.how in ("sum", "rows", "distinct") or figure.ref.name in ZERO_WHEN_EMPTY
        case q.At():
            return is_amount(figure.figure)
        case q.Versus():
            return figure.how == "difference" and all(
                map(is_amount, (figure.figure, other_side(figure.figure, figure.other)))
            )
        case q.Across(how, (unit,), inner, keep, top):
            is_listed = is_of_period(unit) or is_of_store(unit)
            return how in ("count", "sum") or (is_listed and not keep and not top and is_amount(inner))
    return False


def reads(figure, place, with_tests=False):
    """Each table that a figure reads, and where. `with_tests` gives those that bring rows into the answer."""
    match figure:
        case q.Measure():
            return [(table, place) for table in tables_of(figure)]
        case q.Detail():
            return []
        case q.At():
            return reads(figure.figure, moved(place, figure.move), with_tests)
        case q.Versus():
            return reads(figure.figure, place, with_tests) + reads(
                other_side(figure.figure, figure.other), place, with_tests
            )
        case q.Across():
            choosing = [figure.top.by] if figure.top and isinstance(figure.top.by, q.Figure) else []
            for test in figure.keep:
                choosing += [test.figure] + (
                    [] if isinstance(test.limit, int | float) else [other_side(test.figure, test.limit)]
                )
            inner = place.freed(figure.units)
            found = [
                pair
                for it in (figure.figure, *choosing[: len(choosing) * with_tests])
                for pair in reads(it, inner, with_tests)
            ]
            if with_tests:  # The whole that a unit is compared with brings in no rows.
                found = [(table, it) for table, it in found if set(figure.units) <= set(it.keys)] or [
                    (at_home(figure, place).home, inner)
                ]
            return (
                [(table, it.without(figure.units)) for table, it in found]
                if with_tests and set(figure.units) & set(place.keys)
                else found
            )
    return reads(figure.figure, place, with_tests)


def has_rows(figure, place):
    if isinstance(figure, q.Across) and figure.keep and passing_units(figure, (), place):
        return True
    return any(rows_at(table, own) for table, own in reads(figure, place, with_tests=True) if table != "stores")


# Members


def seen(keys, place, figures):
    """The values of the keys that any of the figures has rows for."""
    found = {member for figure in figures for member in brought_in(figure, keys, place)}
    every = [pair for figure in figures for pair in reads(figure, place, with_tests=True)]
    own = [(table, it) for table, it in every if table != "stores" and set(place.keys) <= set(it.keys)]
    for table, it in own or [(place.home, place)]:
        back = dict(it.back)
        found |= {tuple(key_value(key, row, back.get(key, (0, 0))) for key in keys) for row in rows_at(table, it)}
    return found


def brought_in(figure, keys, place):
    """A window shows every point in time, and a test inside `Across` shows each group that has a passing unit."""
    match figure:
        case q.Moving() | q.Running(order="time"):
            wide = widened(figure, place)[2] if isinstance(figure, q.Moving) else place
            members = with_absent(keys, wide, seen(keys, wide, [figure.figure]), False, stores=False)
            at = next(at for at, key in enumerate(keys) if isinstance(key, q.TimeKey))
            return {it for it in members if it[at] >= point_of(keys[at].grain, place.first) or wide == place}
        case q.Across() if figure.keep and not set(figure.units) & set(place.keys):
            return passing_units(figure, keys, place)
        case q.At() if set(place.keys) <= set(moved(place, figure.move).keys):
            return brought_in(figure.figure, keys, moved(place, figure.move))
        case q.Versus():
            return brought_in(figure.figure, keys, place) | brought_in(
                other_side(figure.figure, figure.other), keys, place
            )
    return set()


def passing_units(figure, keys, place):
    top, place = figure.top and replace(figure.top, per=(*keys, *figure.top.per)), at_home(figure, place)
    members = chosen(
        (*keys, *figure.units), place.freed(figure.units), [figure.figure], figure.keep, top, units=figure.units
    )
    return {member[: len(keys)] for member in members}


def calendar(keys, place):
    rows = [{"day": day} for day in days(max(place.first, place.loaded[0]), min(place.last, place.loaded[1]))]
    conditions, back = [it for it in place.where if is_of_days(it.key)], dict(place.back)
    return {
        tuple(key_value(key, row, back.get(key, (0, 0))) for key in keys)
        for row in rows
        if is_at(row, place, is_of_days) and has_counterpart(row["day"], place)
        if all(holds(it, row, place) for it in conditions)
    }


def directory(keys, place, everyone):
    since = place.first - timedelta(90)
    active = {row["store_id"] for row in TABLES[place.home] if since <= row["day"] <= place.last}
    conditions = [it for it in place.where if is_of_store(it.key)]
    return {
        tuple(key_value(key, row) for key in keys)
        for row in TABLES["stores"]
        if (everyone or row["store_id"] in active) and is_at(row, place, is_of_store)
        if all(holds(it, row, place) for it in conditions)
    }


def with_absent(keys, place, found, everyone, stores=True):
    of_store, of_days = [key for key in keys if stores and is_of_store(key)], [key for key in keys if is_of_days(key)]
    if not any(isinstance(key, q.TimeKey | q.CalendarKey) for key in of_days):
        of_days = []
    others = [key for key in keys if key not in of_store + of_days]
    if others == list(keys):
        return found
    lists = (
        directory(of_store, place, everyone) if of_store else [()],
        calendar(of_days, place) if of_days else [()],
        {tuple(member[keys.index(key)] for key in others) for member in found} if others else [()],
    )
    order = [*of_store, *of_days, *others]
    return found | {tuple(sum(parts, ())[order.index(key)] for key in keys) for parts in product(*lists)}


def passes(test, place):
    is_number = isinstance(test.limit, int | float)
    value = value_of(test.figure, place)
    limit = test.limit if is_number else value_of(other_side(test.figure, test.limit), place)
    return value is not None and limit is not None and OPERATORS[test.operator](value, limit)


def sort_key(member):
    flat = (part for value in member for part in (value if isinstance(value, tuple) else (value,)))
    return tuple((part is None, part) for part in flat)


def chosen(keys, place, figures, keep, top, counts_absent=False, units=()):
    if not keys:
        return [()]
    ranked = [top.by] if top and isinstance(top.by, q.Figure) else []
    sides = [other_side(it.figure, it.limit) for it in keep if not isinstance(it.limit, int | float)]
    members = seen(keys, place, [*figures, *ranked, *(it.figure for it in keep), *sides])
    is_bottom = ranked and top.size and not top.descending and is_amount(top.by) and not isinstance(top.by, q.Versus)
    has_only_seen = any(key.name in ("order_id", "customer_id") for key in units or keys)
    if (counts_absent or is_bottom or keep) and not has_only_seen:
        members = with_absent(keys, place, members, any(it.operator == "=" and it.limit == 0 for it in keep))
    is_selection = keep or (top and top.size)
    named = [
        at for at, key in enumerate(keys) if key in units or (is_selection and not units and key.name.endswith("_id"))
    ]
    kept = [it for it in members if all(passes(test, place.at(keys, it)) for test in keep)]
    kept = [it for it in kept if all(it[at] is not None for at in named)]
    return cut(keys, place, members, kept, top) if top else kept


def cut(keys, place, members, kept, top):
    def value(member):
        return value_of(top.by, place.at(keys, member)) if isinstance(top.by, q.Figure) else member[keys.index(top.by)]

    def group(member):
        return tuple(member[keys.index(key)] for key in top.per)

    result = []
    for own in sorted(set(map(group, kept)), key=sort_key):
        rivals = sorted((it for it in kept if group(it) == own), key=sort_key)
        known = sorted((it for it in rivals if value(it) is not None), key=value, reverse=top.descending)
        if top.size is None:
            result += known + [it for it in rivals if value(it) is None]
        elif top.cut == "rows":
            result += known[top.skip : top.skip + top.size]
        elif top.cut == "percent":
            result += [it for at, it in enumerate(known) if at * 100 < len(known) * top.size]
        else:
            limit = sum(value(it) or 0 for it in members if group(it) == own) * Fraction(top.size, 100)
            totals = [sum(map(value, known[:at])) for at in range(len(known) + 1)]
            result += [
                it
                for at, it in enumerate(known)
                if (totals[at] < limit if top.cut == "reach" else totals[at + 1] <= limit)
            ]
    return result

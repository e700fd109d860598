"""Refills an example that only SQL can say, by accounting for each of its literals."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations

from sqlglot import exp

from knowledge.period import DAY, Period
from knowledge.tables import Ref, card_sql
from pipeline.link.mentions import Mention, Reading
from pipeline.planners.examples.matching import SLOTS
from pipeline.planners.examples.slots import Uncertain, compared_periods, may_follow_from, new_value, paired, require
from pipeline.rawsql.checks.periods import reads_clock
from pipeline.rawsql.days import CASTS, days, tests_of_time
from pipeline.rawsql.lineage import Lineage
from pipeline.turn.context import Context

NEUTRAL = (0, 1, 100)
SYNTAX = (exp.Group, exp.Ordered, exp.PercentileCont, exp.PercentileDisc)  # Their numbers rest on no slot.
COMPARISONS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.EQ, exp.NEQ, exp.Between)


def refilled(tree: exp.Expr, old: Reading, new: Reading, context: Context, *, dated: bool) -> exp.Query | None:
    """`dated` says that the day on which the old question was asked is known."""
    if not isinstance(tree, exp.Query) or reads_clock(tree):
        return None
    literals = list(tree.find_all(exp.Literal))
    for number, literal in enumerate(literals):
        literal.meta["slot"] = number  # Survives the copy in which columns are traced.
    filling = _Filling(Lineage(tree, context))
    pairs = {kind: paired(old, new, kind) for kind in SLOTS}
    try:
        values = [filling.value(was, now, new) for was, now in pairs["value"]]
        numbers = [filling.number(was, now) for was, now in pairs["number"]]
        periods = [(was.period, now.period) for was, now in pairs["period"] if was.period and now.period]
        moved = filling.periods(periods, dated)
        filling.check_rest(values=any(values), numbers=any(numbers), periods=[was for was, _ in periods if moved])
    except Uncertain:
        return None
    for number, filled in filling.new.items():
        literals[number].replace(filled)
    return tree


class _Filling:
    """Each method accounts for the literals of one slot, and says whether the slot has changed."""

    def __init__(self, lineage: Lineage) -> None:
        self.lineage = lineage
        self.literals = [literal for literal in lineage.tree.find_all(exp.Literal) if "slot" in literal.meta]
        self.new: dict[int, exp.Expr] = {}
        self._chosen: list[object] = []
        self._changed: set[Ref] = set()

    def _put(self, literal: exp.Literal, value: object) -> None:
        require(self.new.setdefault(literal.meta["slot"], exp.convert(value)) == exp.convert(value))

    def _column(self, literal: exp.Literal) -> Ref | None:
        test = literal.parent
        return self.lineage.origin(test.this) if isinstance(test, exp.EQ | exp.NEQ | exp.In) else None

    def value(self, was: Mention, now: Mention, reading: Reading) -> bool:
        stored = {(hit.column, str(hit.value)) for hit in was.hits}
        places = [(literal, ref) for literal in self.literals if (ref := self._column(literal))]
        places = [(literal, ref) for literal, ref in places if (ref, literal.name) in stored]
        same = {hit[:2] for hit in was.hits} == {hit[:2] for hit in now.hits}
        if same:
            for literal, _ in places:
                self._put(literal, literal.name if literal.is_string else literal.to_py())
            self._choose({(ref.name, literal.name) for literal, ref in places} or was.text)
            return False
        require(len({literal.name for literal, _ in places}) == 1)
        chosen = set()
        for literal, ref in places:
            value = new_value(now, ref, reading, self.lineage.context)
            self._put(literal, value)
            self._changed.add(ref)
            chosen.add((ref.name, str(value)))
        self._choose(chosen)
        return True

    def _choose(self, value: object) -> None:
        require(value not in self._chosen)  # "Both A and A" is another question.
        self._chosen.append(value)

    def number(self, was: Mention, now: Mention) -> bool:
        places = [literal for literal in self._free() if not literal.is_string and float(literal.name) == was.number]
        places = list({literal.meta["slot"]: literal for literal in places}.values())
        if was.number == now.number:
            for literal in places if len(places) == 1 else ():
                self._put(literal, literal.to_py())
            return False
        require(len(places) == 1)
        test, number = places[0].parent, now.number or 0
        if isinstance(test, exp.Limit):
            require(number >= 1 and number == int(number))
        else:
            ref = self._column(places[0])
            require(isinstance(test, COMPARISONS) and was.number not in NEUTRAL)
            require(not ref or self.lineage.column(ref).role == "measure")
        self._put(places[0], int(number) if number == int(number) else number)
        return True

    def periods(self, pairs: Sequence[tuple[Period, Period]], dated: bool) -> bool:
        changed = [(was, now) for was, now in pairs if (was.first, was.last) != (now.first, now.last)]
        moves = [move for was, now in pairs for move in _moves(was, now)]
        used = set()
        for literal in self.literals:
            if not (literal.is_string and literal.name[:4].isdigit() and literal.name[4:5] == "-"):
                continue
            cuts = _cuts(literal)
            day = date.fromisoformat(literal.name)
            # A snapshot's day is the last of the period; any other single day is a whole period.
            results = {now + (day - cut) for cut in cuts for was, now in moves if was == cut}
            require(len(results) == 1 and all(any(was == cut for was, _ in moves) for cut in cuts[-1:]))
            used.update(cuts)
            self._put(literal, results.pop().isoformat())
        require(dated or all(used.intersection(_edges(was)) for was, _ in pairs))
        if changed:
            require(all(used.issuperset(_edges(was)) for was, _ in changed))
            require(all(days(test, self.lineage) for test, _, _ in tests_of_time(self.lineage)))
            require(all(len(_edges(was)) == len(_edges(now)) == 2 for was, now in changed))
            require(all(_order(a[0], b[0]) == _order(a[1], b[1]) for a, b in combinations(pairs, 2)))
        return bool(changed)

    def check_rest(self, *, values: bool, numbers: bool, periods: Sequence[Period]) -> None:
        """A literal that no slot explains may still have been worked out from one that has changed."""
        cards = {scan.card.table: scan.card for scan in self.lineage.scans}.values()
        formulas = [part.sql for card in cards for part in card.filters.values()]
        formulas += [part.sql for card in cards for part in card.metrics.values() if part.sql]
        fixed = {literal for sql in formulas for literal in card_sql(sql).find_all(exp.Literal)}
        lengths = {size for was in periods for size in (was.days, round(was.days / 7), round(was.days / 30.4))}
        for literal in self._free():
            if (ref := self._column(literal)) and self.lineage.column(ref).role != "measure":
                knowledge = self.lineage.context.knowledge
                is_of_dates = periods and (self.lineage.column(ref).calendar or any(map(str.isdigit, literal.name)))
                follows = any(may_follow_from(ref, changed, knowledge) for changed in self._changed)
                require(literal in fixed or not (follows or is_of_dates))
            elif literal.is_string:
                require(literal in fixed or not (values or numbers or periods))
            elif float(literal.name) not in NEUTRAL and not isinstance(literal.parent, exp.Limit):
                compared = isinstance(literal.parent, COMPARISONS) and float(literal.name) not in lengths
                require(not numbers and (not periods or compared))

    def _free(self) -> Iterator[exp.Literal]:
        for literal in self.literals:
            syntax = literal.arg_key in ("decimals", "unit") or isinstance(literal.parent, SYNTAX)
            if literal.meta["slot"] not in self.new and not syntax:
                yield literal


def _edges(period: Period) -> list[date]:
    """The midnights that bound it."""
    return [
        *([period.first] if period.first != date.min else []),
        *([period.last + DAY] if period.last != date.max else []),
    ]


def _moves(was: Period, now: Period) -> Iterator[tuple[date, date]]:
    """Where each edge goes: the period's own, and those of the periods that it may be compared with."""
    yield from zip(_edges(was), _edges(now), strict=False)
    for before, moved in compared_periods(was, now):
        yield from zip(_edges(before), _edges(moved), strict=True)


def _cuts(literal: exp.Literal) -> list[date]:
    """The midnights at which a comparison with a date cuts time."""
    try:
        day = date.fromisoformat(literal.name)
    except ValueError:
        raise Uncertain from None
    node: exp.Expr = literal
    while isinstance(node.parent, CASTS):
        node = node.parent
    test = node.parent
    require(node.arg_key != "this" and isinstance(test, COMPARISONS) and day != date.max)
    if isinstance(test, exp.EQ | exp.NEQ):
        return [day, day + DAY]
    return [day] if isinstance(test, exp.GTE | exp.LT) or node.arg_key == "low" else [day + DAY]


def _order(one: Period, other: Period) -> tuple[bool, bool]:
    return one.last < other.first, other.last < one.first

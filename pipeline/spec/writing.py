"""From a query to its spec, to show a model the last question or an example."""

from typing import Any

from pipeline.query import (
    Across,
    All,
    Among,
    At,
    Back,
    Band,
    Bound,
    Condition,
    Contains,
    Detail,
    During,
    Figure,
    In,
    Key,
    Measure,
    Move,
    Moving,
    Query,
    Running,
    Set,
    Threshold,
    Top,
    Total,
    Values,
    Versus,
    When,
)  # fmt: skip
from pipeline.query.figures.at import other_side
from pipeline.spec.names import ROWS, name_of_key
from pipeline.spec.shapes import BadSpec, Spec
from pipeline.spec.words import period_text

Fields = dict[str, Any]


def spec_of(query: Query) -> Spec:
    """Raises BadSpec for the few queries that a spec cannot say."""
    writer = _Writer(query.when)
    return Spec.model_validate(writer.slots(query) | {"figures": writer.figures, "sets": writer.sets})


class _Writer:
    def __init__(self, when: When) -> None:
        self.figures: list[Fields] = []
        self.sets: list[Fields] = []
        self._when = when
        self._names: dict[Figure, str] = {}

    def slots(self, query: Query) -> Fields:
        return {
            "show": list(map(self._name, query.show)),
            "by": list(map(name_of_key, query.by)),
            "period": list(map(period_text, query.when.periods)),
            "where": [part for condition in query.where for part in self._where(condition)],
            "keep": list(map(self._keep, query.keep)),
            "top": self._top(query.top),
            "date": query.when.column and ".".join(query.when.column),
        }

    def _name(self, figure: Figure) -> str:
        if isinstance(figure, Measure) and figure.side:
            raise BadSpec("A spec has no name for one side of a ratio.")
        if isinstance(figure, Detail) or (isinstance(figure, Measure) and figure.how in ("metric", "rows")):
            return f"{figure.ref.table}.{figure.ref.name or ROWS}"
        if figure not in self._names:
            fields = self._definition(figure)
            self._names[figure] = f"f{len(self.figures) + 1}"
            self.figures.append(fields | {"name": self._names[figure]})
        return self._names[figure]

    def _definition(self, figure: Any) -> Fields:
        if isinstance(figure, Measure):
            return _summary(figure) | {"of": ".".join(figure.ref)}
        of = {"of": self._name(figure.figure)}
        match figure:
            case Across():
                chosen = {"keep": list(map(self._keep, figure.keep)), "top": self._top(figure.top)}
                return of | _summary(figure) | {"per": list(map(name_of_key, figure.units))} | chosen
            case At():
                return of | {"kind": "at"} | self._move(figure.move)
            case Versus():
                return of | {"kind": figure.how, "to": self._name(figure.baseline)}
            case Running():
                return of | {"kind": "running" if figure.order == "time" else "running_by_size"}
            case Moving():
                return of | {"kind": "moving", "points": figure.points, "reaches_back": figure.reaches_back}
            case Band():
                return of | {"kind": "band", "cuts": figure.cuts, "labels": figure.labels}
        raise BadSpec(f"A spec has no {type(figure).__name__}.")

    def _move(self, move: Move) -> Fields:
        match move:
            case In():
                return {"period": list(map(period_text, move.periods)) or ["all time"]}
            case Back():
                return {"back": f"{move.count} {move.unit}"}
            case All():
                return {"all": list(map(name_of_key, move.keys))}
        assert isinstance(move, Set)
        return {"where": [part for condition in move.conditions for part in self._where(condition)]}

    def _keep(self, test: Threshold) -> Fields:
        figure, limit = self._name(test.figure), test.limit
        to = f"{limit:.15g}" if isinstance(limit, int | float) else self._name(other_side(test.figure, limit))
        return {"figure": figure, "op": test.operator, "to": to}

    def _top(self, top: Top | None) -> Fields | None:
        if not top:
            return None
        by = name_of_key(top.by) if isinstance(top.by, Key) else self._name(top.by)
        order, per = "highest" if top.descending else "lowest", list(map(name_of_key, top.per))
        return {"by": by, "order": order, "size": top.size, "per": per, "cut": top.cut, "skip": top.skip}

    def _where(self, condition: Condition) -> list[Fields]:
        def part(op: str, opposite: str, *values: object) -> Fields:
            if not (op := opposite if condition.negated else op):
                raise BadSpec("A spec cannot say this condition.")
            return {"key": name_of_key(condition.key), "op": op, "values": list(map(str, values))}

        match condition:
            case Values(values=(None,)):
                return [part("empty", "filled")]
            case Values() if None in condition.values:
                return [part("", "is_not", *(it for it in condition.values if it is not None)), part("", "filled")]
            case Values():
                return [part("is", "is_not", *condition.values)]
            case Contains():
                return [part("contains", "lacks", condition.text)]
            case Bound():
                op = {"=": "is", "<>": "is_not"}.get(condition.operator, condition.operator)
                return [part(op, "", f"{condition.number:.15g}")]
            case During():
                return [part("during", "is_not", *map(period_text, condition.periods))]
            case Among():
                return [part("in", "not_in", self._set(condition.query))]
            case Total():
                inner = Query(by=(condition.key,), when=self._when, keep=(condition.test,))
                return [part("in", "not_in", self._set(inner))]
        return [part("yes", "no")]

    def _set(self, query: Query) -> str:
        fields = self.slots(query)
        self.sets.append(fields | {"name": f"s{len(self.sets) + 1}"})
        return str(self.sets[-1]["name"])


def _summary(figure: Measure | Across) -> Fields:
    if figure.how != "percentile":
        return {"kind": "count" if figure.how == "distinct" else figure.how}
    return {"kind": "median"} if figure.percentile == 50 else {"kind": "percentile", "percentile": figure.percentile}

"""An answer that is the first rows of a ranking."""

from collections.abc import Iterator

from pipeline.language.formats import number
from pipeline.present import prose
from pipeline.present.lead.teller import NAMED, Teller
from pipeline.query import Top
from pipeline.query.moves import is_in_time
from warehouse.protocol import Row

NAMED_GROUPS = 8


def ranking(tell: Teller, top: Top) -> Iterator[str]:
    shape, subject = tell.shape, tell.subject
    units = subject.units([key for key in shape.query.by if key not in top.per])
    tests = subject.say("ranked_where", tests=tell.tests) if shape.query.keep else ""
    many = "one" if len(shape.rows) == 1 or (top.size == 1 and top.cut == "rows") else "many"
    if shape.asked is None or shape.column_of(top.by) != shape.asked:
        is_dated = top.by.kind(shape.words.knowledge) in ("date", "timestamp")
        end = ("latest" if top.descending else "earliest") if is_dated and not top.skip else "sorted"
        what = tell.say(f"{end}_{many}", units=units, tests=tests, scope=tell.scope)
    elif top.cut in ("reach", "within") and top.descending and not top.per:
        fields = {"share": number(top.size, "%", shape.language), "noun": tell.noun(shape.asked)}
        yield tell.say(f"top_{top.cut}", units=units, scope=tell.scope, number=tell.count(len(shape.rows)), **fields)
        what = tell.say("among_them")
    elif top.skip:
        key = f"place_{many}" if top.descending else f"place_from_end_{many}"
        what = tell.say(
            key, units=units, tests=tests, place=top.skip + 1, noun=tell.noun(shape.asked), scope=tell.scope
        )
    else:
        end, noun, scope = _ranked_by(tell, top, shape.asked)
        what = tell.say(
            f"top_{many}", units=units, tests=tests, end=subject.say(end, noun=noun), noun=noun, scope=scope
        )
    if top.per:
        what = tell.say("top_per", top=what, key=subject.units(top.per))
    yield from _rows(tell, what, top)


def _ranked_by(tell: Teller, top: Top, column: int) -> tuple[str, str, str]:
    """Which end, of what, and over what. Where all fell, the first by growth has the smallest fall, and no rise."""
    metric, subject = tell.shape.metrics[0], tell.subject
    if not (metric.versus and column in (metric.change, metric.percent)):
        return "highest" if top.descending else "lowest", tell.noun(column), tell.scope
    rose = (tell.shape.rows[0][column] or 0) > 0
    key = ("rise" if rose else "fall") if is_in_time(metric.versus.other) else "lead" if rose else "lag"
    scope = subject.say("scope_against", scope=tell.scope, other=subject.other(metric.versus))
    noun = subject.say(key, noun=tell.noun(metric.figure))
    return "largest" if top.descending == rose else "smallest", noun, scope


def _rows(tell: Teller, what: str, top: Top) -> Iterator[str]:
    shape, rows = tell.shape, tell.shape.rows
    if len(rows) == 1:
        yield from _winner(tell, what, rows[0])
    elif tell.listed:
        yield f"{what}:"
    elif top.per:
        groups = prose.grouped(shape, shape.groups)
        own = [column for column in shape.keys if column not in shape.groups]
        yield f"{what}:"
        for name, members in list(groups.items())[:NAMED_GROUPS]:
            yield f"• {name}: {tell.some([tell.label(row, own) for row in members[:NAMED]], len(members))}"
        yield "…" if len(groups) > NAMED_GROUPS else ""
    else:
        column = shape.asked
        names = [
            tell.label(row) if column is None else tell.named(tell.label(row), row, column) for row in rows[:NAMED]
        ]
        yield tell.say("winners", top=what, rows=tell.some(names, len(rows)))


def _winner(tell: Teller, what: str, row: Row) -> Iterator[str]:
    shape, label = tell.shape, tell.label(row)
    metrics = list(shape.metrics)
    # The sentence names the figure that ranks, so any other needs a line with its own name.
    is_ranked = metrics and shape.column_of(shape.query.top and shape.query.top.by) == shape.asked
    if is_ranked and (metrics[0].quotient is None or metrics[0].quotient == shape.asked):
        yield tell.say("winner", top=what, label=label, value=prose.figure(shape, row, metrics.pop(0)))
    else:
        yield tell.say("winner_alone", top=what, label=label)
    yield from (f"{prose.title(shape, metric)}: {prose.figure(shape, row, metric)}" for metric in metrics)
    yield from prose.details(shape, row)

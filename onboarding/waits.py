"""The days from a row's own date to its shipping and its delivery."""

from sqlglot import exp

from onboarding.naming import column_sql, suggests, texts
from onboarding.sketch import Sketch
from onboarding.vocabulary import concept


def add_waits(sketch: Sketch) -> None:
    shape, time = sketch.shape, sketch.shape.dating.time
    if not time or not shape.document or any(it.is_a("lead_time", "shipping_time") for it in shape.measures.values()):
        return
    titles = {name: shape.table.titles[name] for name in shape.visible("time") if name != time}
    for sign, figure in (("delivered", "lead_time"), ("shipped", "shipping_time")):
        ends = [name for name, title in titles.items() if suggests(sign, title) and not suggests("promised", title)]
        if len(ends) == 1 and figure not in shape.table.kinds:
            known, days = concept("figures", figure), exp.cast(_day(ends[0]) - _day(time), "int")
            sketch.put(
                "columns",
                figure,
                title=known.title(shape.language),
                role="measure",
                description=texts("wait", shape.language, start=shape.table.titles.get(time), end=titles[ends[0]]),
                sql=days.sql("postgres"),
                unit=texts("days", shape.language),
                aggregate="avg",
                better="lower",
            )
            sketch.claim_concept("columns", figure, known)


def _day(column: str) -> exp.Expr:
    return exp.cast(column_sql(column), "date")

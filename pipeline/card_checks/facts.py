"""Whether the data agrees with what a card says it is."""

from collections.abc import Iterator
from functools import partial

from sqlglot import exp

from knowledge.cards import DatePart, Versions
from pipeline.card_checks.trial import TRIAL_ROWS, Attempt, Problem, Trial, count

_FIELDS = {"weekday": "ISODOW", "day_of_month": "DAY", "month": "MONTH"}
_SATURDAY = 6


def attempts(trial: Trial) -> Iterator[Attempt]:
    card = trial.table.card
    for name, column in trial.table.columns.items():
        if column.fraction:
            yield f"columns.{name}.fraction", partial(_fraction, trial, trial.column(name))
        if column.unit_column:
            yield f"columns.{name}.unit_column", partial(_units, trial, name, column.unit_column)
    for name, metric in card.metrics.items():
        if metric.fraction and metric.sql:
            yield f"metrics.{name}.fraction", partial(_metric_fraction, trial, metric.sql)
    for name, entity in card.entities.items():
        if entity.name and card.key != (entity.key,) and not card.versions:
            yield f"entities.{name}.name", partial(_one_name, trial, entity.key, entity.name)
    if card.versions:
        yield "versions", partial(_versions, trial, card.versions)
    if card.time:
        yield from _attempts_on_dates(trial, exp.cast(trial.column(card.time), "date"))


def _attempts_on_dates(trial: Trial, day: exp.Expr) -> Iterator[Attempt]:
    card = trial.table.card
    if card.grain != "day":
        yield "grain", partial(_grain, trial, day)
    for name, entity in card.entities.items():
        if entity.event and card.key != (entity.key,):
            yield f"entities.{name}.event", partial(_one_day, trial, entity.key, day)
    for name, column in trial.table.columns.items():
        if column.calendar and column.calendar != "hour":
            yield f"columns.{name}.calendar", partial(_calendar, trial, trial.column(name), column.calendar, day)


def is_current(trial: Trial, versions: Versions) -> exp.Expr:
    if versions.current:
        flag = trial.column(versions.current)
        return flag if trial.table.kinds[versions.current] == "boolean" else flag.neq(0)
    end = trial.column(versions.until or versions.through or "")
    return exp.or_(end.is_(exp.null()), end > exp.CurrentDate())


async def _fraction(trial: Trial, value: exp.Expr) -> Problem:
    [(mean,)] = await trial.first_rows(trial.select(exp.Avg(this=exp.Abs(this=value))))
    return _too_large(mean)


async def _metric_fraction(trial: Trial, sql: str) -> Problem:
    [(value,)] = await trial.first_rows(trial.select(trial.sql(sql)))
    return _too_large(value)


def _too_large(value: float | None) -> Problem:
    """A plan may be beaten, so a little over one still passes for a fraction."""
    if value is not None and abs(value) > 2:
        return f"a typical value is {value:,.1f}, which would be shown as {value * 100:,.0f}%", False
    return None


async def _units(trial: Trial, measure: str, units: str) -> Problem:
    lacking = trial.select(exp.Count(this=trial.column(measure)), where=trial.column(units).is_(exp.null()))
    [(rows,)] = await trial.first_rows(lacking)
    return (f"{rows:,} of the rows tried have an amount and no {units}", False) if rows else None


async def _one_name(trial: Trial, key: str, name: str) -> Problem:
    found = await trial.first_rows(_varying(trial, trial.column(key), trial.column(name)))
    return (f"{key} {found[0][0]} has several values of {name}", False) if found else None


async def _one_day(trial: Trial, key: str, day: exp.Expr) -> Problem:
    """The things are those of the first rows, but their other rows may be anywhere."""
    thing = trial.column(key)
    first = trial.select(thing).limit(TRIAL_ROWS)
    found = await trial.rows(_varying(trial, thing, day).where(thing.isin(query=first)))
    return (f"{key} {found[0][0]} has rows on several days, so it is not an event", False) if found else None


async def _grain(trial: Trial, day: exp.Expr) -> Problem:
    grain = trial.table.card.grain
    start = exp.cast(exp.TimestampTrunc(this=day.copy(), unit=exp.var(grain.upper())), "date")
    if found := await trial.first_rows(_varying(trial, start, day)):
        return f"the {grain} of {found[0][0]} has rows on several dates, so a row is not a whole {grain}", True
    return None


async def _calendar(trial: Trial, value: exp.Expr, part: DatePart, day: exp.Expr) -> Problem:
    by = day if part == "date" else exp.Extract(this=exp.var(_FIELDS.get(part, "ISODOW")), expression=day.copy())
    found = await trial.first_rows(_varying(trial, by >= _SATURDAY if part == "weekend" else by, value))
    return (f"has several values for one {part.replace('_', ' ')}", False) if found else None


async def _versions(trial: Trial, versions: Versions) -> Problem:
    end = versions.until or versions.through
    if versions.since and end:
        [(rows,)] = await trial.rows(trial.select(count(), where=trial.column(end) < trial.column(versions.since)))
        if rows:
            return f"{rows:,} rows have {end} before {versions.since}", True
    [(current,)] = await trial.rows(trial.select(count(), where=is_current(trial, versions)))
    return None if current else ("no row is a current version", False)


def _varying(trial: Trial, by: exp.Expr, value: exp.Expr) -> exp.Select:
    """Gives a value of `by` whose rows disagree on `value`, if there is one."""
    several = exp.Count(this=exp.Distinct(expressions=[value.copy()])) > 1
    return trial.select(by, where=exp.paren(by).is_(exp.null()).not_()).group_by(by).having(several).limit(1)

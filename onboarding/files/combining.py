"""One table from several: a sheet or a file for each month, or an earlier load and a newer export."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from sqlglot import exp

from onboarding.files.crosstab import period_values
from onboarding.files.database import Copy
from onboarding.files.messages import Choice, FileError, Note, Reading
from onboarding.files.periods import Period, find_period, has_period, without_period
from onboarding.files.sheet import added_title
from onboarding.files.sql import column, plain_names, select, stacked, tree
from onboarding.files.table import Column, Table


def combined_sheets(tables: Sequence[Table], reading: Reading, database: Copy) -> list[Table]:
    found = _combined(tables, lambda table: table.sheet, reading, database)
    return [replace(table, sheet=name if len(found) > 1 else "") for name, table in found]


def combined_files(tables: Sequence[Table], reading: Reading, database: Copy) -> list[Table]:
    return [
        replace(table, stem=name or table.files[0].resolve().parent.name)
        for sheet in dict.fromkeys(table.sheet for table in tables)
        for name, table in _combined([it for it in tables if it.sheet == sheet], lambda it: it.stem, reading, database)
    ]


def _combined(
    tables: Sequence[Table], name_of: Callable[[Table], str], reading: Reading, database: Copy
) -> list[tuple[str, Table]]:
    """Tables are parts of one if only their periods differ. `Plan` and `Fact`, or a summary, must not be added up."""
    groups: list[list[Table]] = []
    for table in tables:
        alike = (group for group in groups if _is_alike(name_of(group[0]), name_of(table)))
        if group := next((group for group in alike if fit(group[0].columns, table.columns)), None):
            group.append(table)
        else:
            groups.append([table])
    found = []
    for group in groups:
        names = [name_of(table) for table in group]
        is_series = len(set(names)) == len(names) > 1 and (has_period(names[0]) or _follow_in_time(group, database))
        if is_series and not _repeat_rows(group, database):
            found.append((_common_name(names[0]), _series(group, names, reading, database)))
            continue
        if is_series:
            group[0] = replace(group[0], notes=(*group[0].notes, Note("not_combined", names=", ".join(names))))
        found += zip(names, group, strict=True)
    return found


def _common_name(name: str) -> str:
    """Without its period, or else without the number that tells `Sheet1` from `Sheet2`."""
    return without_period(name) if has_period(name) else re.sub(r"\W*\d+\W*", " ", name.replace("_", " ")).strip()


def _is_alike(one: str, other: str) -> bool:
    """A year's sheet beside those of its months is their summary."""

    def likeness(name: str) -> tuple[str, bool, bool, bool]:
        is_year = bool(re.search(r"20\d\d", name)) and not has_period(re.sub(r"20\d\d", "", name))
        return (
            _common_name(name).casefold(),
            has_period(name),
            bool(find_period(name)),
            is_year and not find_period(name),
        )

    return likeness(one) == likeness(other)


def fit(one: Collection[str], other: Collection[str]) -> bool:
    """Whether these are the columns of one table. A later month may have gained one or two."""
    fewer, more = sorted((set(one), set(other)), key=len)
    return fewer <= more and len(fewer) * 2 > len(more)


def _span(rows: exp.Query, name: str, database: Copy) -> tuple[date | None, date | None]:
    day = exp.cast(column(name), "DATE")
    [(first, last)] = database.fetch(select([("first", exp.Min(this=day)), ("last", exp.Max(this=day.copy()))], rows))
    return first, last


def _follow_in_time(tables: Sequence[Table], database: Copy) -> bool:
    if not all(table.date_column for table in tables):
        return False
    spans = sorted(_span(table.rows, table.date_column or "", database) for table in tables)
    return all(end and start and end < start for (_, end), (start, _) in pairwise(spans))


def _repeat_rows(tables: Sequence[Table], database: Copy) -> bool:
    """Whether these are exports that each begin with the year, or copies. Undated rows may be the same by right."""
    if not all(table.date_column for table in tables) or _follow_in_time(tables, database):
        return False
    parts = [exp.select("*").distinct().from_(table.rows.subquery()) for table in tables]
    sizes = [database.count(part) for part in parts]
    return (sum(sizes) - database.count(exp.select("*").distinct().from_(stacked(parts).subquery()))) * 2 > min(sizes)


def _series(tables: Sequence[Table], names: Sequence[str], reading: Reading, database: Copy) -> Table:
    notes = [Note("combined", names=", ".join(names))]
    notes += [
        Note("about", name=name, note=it) for name, table in zip(names, tables, strict=True) for it in table.notes
    ]
    if not any(table.date_column for table in tables):
        tables = _dated(tables, names, reading, database, notes)
    files = tuple(dict.fromkeys(file for table in tables for file in table.files))
    return replace(_stack(tables), files=files, notes=tuple(notes))


def _dated(
    tables: Sequence[Table], names: Sequence[str], reading: Reading, database: Copy, notes: list[Note]
) -> list[Table]:
    """Tables that have no dates, each with the period that its name gives."""
    periods = [period for name in names if (period := find_period(name))]
    moments: Sequence[date | str] = names
    if periods:
        # Files come in any order, so their months cannot be told to pass into the next year.
        series = (
            [periods]
            if len({table.files for table in tables}) == 1 and _in_order(periods)
            else [[it] for it in periods]
        )
        said: list[Note] = []
        moments = [
            it for each, table in zip(series, tables, strict=False) for it in period_values(each, table, reading, said)
        ]
        notes += said[:1]
        moments = moments if all(isinstance(moment, date) for moment in moments) else names
    key = "source" if not periods else "date" if any(period.day for period in periods) else "month"
    title = added_title(key, [each.title for table in tables for each in table.columns.values()])
    added = Column(title, "DATE" if isinstance(moments[0], date) else "VARCHAR")
    [name] = plain_names([title], "column", database.reserved)
    return [
        replace(
            table,
            columns={name: added, **table.columns},
            rows=select([(name, exp.convert(moment)), *((each, column(each)) for each in table.columns)], table.rows),
        )
        for table, moment in zip(tables, moments, strict=True)
    ]


def _in_order(periods: Sequence[Period]) -> bool:
    return all((later.month - earlier.month) % 12 == 1 for earlier, later in pairwise(periods))


def _stack(tables: Sequence[Table]) -> Table:
    columns: dict[str, Column] = {}
    for name, each in (pair for table in tables for pair in table.columns.items()):
        known = columns[name] = each if name not in columns or columns[name].is_blank else columns[name]
        if not each.is_blank and (each.is_date != known.is_date or len({each.unit, known.unit} - {""}) > 1):
            raise FileError(
                Note("other_kind", title=each.title, first=known.unit or known.type, second=each.unit or each.type)
            )
    # A column that is empty in one part must not turn the others' numbers into text.
    parts = [
        select(
            [(name, exp.null() if each.is_blank else column(name)) for name, each in table.columns.items()], table.rows
        )
        for table in tables
    ]
    for name in (name for name, each in columns.items() if each.is_blank):
        parts[0] = parts[0].select(exp.cast(exp.null(), "VARCHAR").as_(name, quoted=True))
    return replace(tables[0], columns=columns, rows=stacked(parts))


def extended(name: str, new: Table, reading: Reading, database: Copy) -> Table:
    """A stored table with a newer export's rows. Where both have rows for the same days, none is counted twice."""
    stored = database.rows(name)
    types = database.types(stored)
    counts = database.fetch(select([(each, exp.Count(this=column(each))) for each in types], stored))[0]
    columns = {each: Column(each, types[each], is_blank=not count) for each, count in zip(types, counts, strict=True)}
    old, notes = Table((), name, "", columns, stored), list(new.notes)
    if not new.date_column and (period := next(filter(find_period, (new.sheet, new.stem)), None)):
        if old.date_column:
            [new] = _dated([new], [period], reading, database, notes)
        elif find_period(name):  # The first month was loaded alone, and only the table's name tells which it was.
            old, new = _dated([old, new], [name, period], reading, database, notes)
            stored = database.keep(old.rows)
    if not fit(old.columns, new.columns) or (old.date_column and old.date_column not in new.columns):
        only_new = ", ".join(each.title for key, each in new.columns.items() if key not in old.columns)
        only_old = ", ".join(key for key in old.columns if key not in new.columns)
        raise FileError(Note("other_columns", table=name, new=only_new or "—", old=only_old or "—"))

    new = replace(new, rows=database.keep(new.rows))
    covered = _covered(old.date_column, new.rows, database)
    shared = [(key, column(key)) for key, each in old.columns.items() if key in new.columns and not each.is_blank]
    theirs, ours = select(shared, stored).where(covered), select(shared, new.rows)
    overlap, lacking = database.count(theirs), database.count(exp.except_(theirs, ours, distinct=False))
    # Without dates, rows that are all new are simply more rows.
    if lacking and not reading.overlap and (old.date_column or lacking < overlap):
        raise FileError(
            Note("unclear_overlap", table=name, old=overlap, lacking=lacking),
            Choice(Note("replace_overlap"), "overlap", "replace"),
            Choice(Note("keep_overlap"), "overlap", "keep"),
        )
    kept: list[exp.Query] = [stored.where(covered.not_())]
    if lacking and reading.overlap != "replace":
        kept.append(_unmatched(stored.where(covered), new.rows, [key for key, _ in shared]))
    whole = _stack([replace(old, rows=stacked(kept)), new])
    notes.append(Note("extended", added=database.count(new.rows), removed=overlap - lacking * (len(kept) - 1)))
    columns = {key: new.columns.get(key, replace(each, title="")) for key, each in whole.columns.items()}
    return replace(new, columns=columns, rows=whole.rows, notes=tuple(notes))


def _covered(name: str | None, rows: exp.Query, database: Copy) -> exp.Expr:
    """The condition for the earlier rows that lie within the days of the new ones."""
    if not name:
        return exp.true()
    first, last = _span(rows, name, database)
    within = "COALESCE(CAST($day AS DATE) BETWEEN $first AND $last, $undated)"
    has_undated = database.count(select([(name, column(name))], rows).where(column(name).is_(exp.null()))) > 0
    return tree(within, day=column(name), first=first, last=last, undated=has_undated)


def _unmatched(rows: exp.Query, others: exp.Query, names: Sequence[str]) -> exp.Query:
    """Like EXCEPT ALL on the named columns, but it keeps the other columns too."""

    def numbered(query: exp.Query, alias: str) -> exp.Subquery:
        repeat = exp.Window(this=exp.RowNumber(), partition_by=[column(name) for name in names])
        return exp.select("*", repeat.as_("repeat number", quoted=True)).from_(query.subquery()).subquery(alias)

    pairs = ([exp.column(name, side, quoted=True) for side in "ab"] for name in (*names, "repeat number"))
    same = exp.and_(*(exp.NullSafeEQ(this=ours, expression=theirs) for ours, theirs in pairs))
    star = exp.Star(except_=[column("repeat number")])
    return exp.select(star).from_(numbered(rows, "a")).join(numbered(others, "b"), on=same, join_type="anti")

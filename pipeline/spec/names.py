"""What the metrics, columns, filters and keys of time are called in a spec."""

from collections.abc import Iterable

from knowledge.knowledge import Knowledge
from knowledge.period import GRAINS
from knowledge.scope import find_column, find_filter
from knowledge.tables import Ref
from pipeline.query import CalendarKey, ColumnKey, FilterKey, Key, Measure, TimeKey, count_of_rows
from pipeline.spec.shapes import FIGURE_NAMES, BadSpec

ROWS = "*"
TIME_KEYS: dict[str, Key] = {
    **{f"@{grain}": TimeKey(grain) for grain in GRAINS},
    **{f"@fiscal_{grain}": TimeKey(grain, fiscal=True) for grain in GRAINS[3:]},
    "@weekday": CalendarKey("weekday"),
    "@weekend": CalendarKey("weekend"),
    "@day_of_month": CalendarKey("day_of_month"),
    "@month_of_year": CalendarKey("month"),
    "@hour": CalendarKey("hour"),
    "@time_of_day": CalendarKey("time_of_day"),
}


def name_lists(knowledge: Knowledge, tables: Iterable[str] | None = None) -> dict[str, list[str]]:
    """The figures of all the role's tables are usable if `tables` is None, and otherwise those of these."""
    shown = [knowledge.tables[name] for name in (knowledge.tables if tables is None else tables)]
    has_fiscal_year = knowledge.calendar.fiscal_month != 1
    keys = [f"{table.card.table}.{name}" for table in shown for name in (*table.columns, *table.card.filters)]
    return {
        "figure": [f"{table.card.table}.{name}" for table in shown for name in (*table.card.metrics, ROWS)],
        "key": [*dict.fromkeys(keys), *(name for name in TIME_KEYS if has_fiscal_year or "fiscal" not in name)],
        "defined": list(FIGURE_NAMES),
    }


def find_measure(name: str, knowledge: Knowledge) -> Measure | None:
    ref = Ref.parse(name)
    if ref.table not in knowledge.tables:
        return None
    if ref.name == ROWS:
        return count_of_rows(ref.table)
    return Measure(ref) if ref.name in knowledge.tables[ref.table].card.metrics else None


def find_key(name: str, knowledge: Knowledge, *, is_tested: bool = False) -> Key | None:
    """A column and a filter may share a name. The filter is meant where it `is_tested` for yes or no."""
    ref = Ref.parse(name)
    column = ColumnKey(ref) if find_column(knowledge.tables, ref) else None
    condition = FilterKey(ref) if find_filter(knowledge.tables, ref) else None
    return TIME_KEYS.get(name) or ((condition or column) if is_tested else (column or condition))


def key_named(name: str, knowledge: Knowledge, *, is_tested: bool = False) -> Key:
    if not (key := find_key(name, knowledge, is_tested=is_tested)):
        raise BadSpec(f'"{name}" is no column, filter or @key. Write table.name, as listed.')
    return key


def name_of_key(key: Key) -> str:
    if isinstance(key, ColumnKey | FilterKey):
        return ".".join(key.ref)
    if not (name := next((name for name, known in TIME_KEYS.items() if known == key), None)):
        raise BadSpec("A spec has no name for a part of a second date column.")
    return name

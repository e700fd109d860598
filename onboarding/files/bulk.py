"""A large text file. Python understands a sample and whatever is unlike it, and DuckDB reads the rest the same way."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from sqlglot import exp

from onboarding.files.columns import Raw, Seen, Typed
from onboarding.files.database import Copy, pattern
from onboarding.files.delimited import CELL_END, LINE_BREAK, UNUSED, as_row, write_plain_copy
from onboarding.files.header import LOOKED_AT
from onboarding.files.messages import Mark, Note, Reading
from onboarding.files.notation import SIGNS, usual_value
from onboarding.files.numbers import as_number
from onboarding.files.sheet import INVISIBLE, Cell, Row, Sheet, written
from onboarding.files.sql import call, column, select, tree
from onboarding.files.totals import WORDS, Figures, naming_columns

MIN_BYTES = 2**20  # Python reads a smaller file whole.
END_LINES = 500  # This many at each end are in the sample, and SPREAD_LINES more between them.
SPREAD_LINES = 1000
READING_SHARE = 0.4  # Of the whole load's time, for the progress bar.

LINE, TEXT = column("line"), column("text")
_EDGE = rf"[\s\p{{Z}}{LINE_BREAK}]"
_INVISIBLE = "[" + "".join(rf"\x{{{ord(letter):x}}}" for letter in INVISIBLE) + "]"
_PADDING = f"{_EDGE}+(?:({CELL_END}){_EDGE}*|$)|(^|{CELL_END}){_EDGE}+"


@dataclass(frozen=True)
class Bulk:
    sample: Sheet
    _database: Copy
    _lines: exp.Select  # `line` and `text`, for the lines that hold anything.
    _empty: Collection[str]
    _progress: Callable[[float], None]

    def sums(self, marks: Mapping[int, Mark], lines: Sequence[int]) -> dict[int, Figures]:
        """See `totals.Unsampled`."""
        if not marks:
            return {}
        rest = self._cells(marks, without=[row.line for row in self.sample.rows])
        ends = tree("(SELECT UNNEST($lines) AS next_line)", lines=sorted(set(lines)))
        sums = [exp.Sum(this=_rough_number(column(f"c{index}"), mark)) for index, mark in marks.items()]
        query = exp.select("next_line", *sums).from_(rest.subquery()).group_by("next_line")
        query.append("joins", exp.Join(this=ends, method="ASOF", on=tree("line < next_line")))
        found = self._database.fetch(query)
        self._progress(0.7)
        return {line: {i: Decimal(it) for i, it in zip(marks, each, strict=True) if it} for line, *each in found}

    def read(
        self, columns: Mapping[int, Raw], understand: Callable[[Raw], Typed]
    ) -> tuple[dict[int, Raw], dict[int, exp.Expr], exp.Select]:
        """The columns with their unusual cells, an expression for each one's values, and the rows that these are on."""
        kept = set(next(iter(columns.values())).lines)
        rows = self._cells(columns, without=[row.line for row in self.sample.rows if row.line not in kept])
        columns, rules, typed = dict(columns), dict[int, exp.Expr](), dict[int, Typed]()
        changed = set(columns)
        # An unusual cell may change how its whole column is read, and then other cells may be the unusual ones.
        while changed:
            typed |= {index: understand(columns[index]) for index in changed}
            latest = {index: usual_value(column(f"c{index}"), typed[index]) for index in changed}
            latest = {index: rule for index, rule in latest.items() if rule != rules.get(index)}
            rules |= latest
            unusual = self._unusual(rows, {i: rule for i, rule in latest.items() if not _is_text(typed[i])})
            columns |= {i: replace(columns[i], unusual={**columns[i].unusual, **cells}) for i, cells in unusual.items()}
            changed = set(unusual)
        self._progress(0.8)
        joined, values = exp.select("*").from_(rows.subquery()), dict[int, exp.Expr]()
        for index, rule in rules.items():
            known = [
                (written(it), typed[index].values[it]) for it in columns[index].unusual if it in typed[index].values
            ]
            values[index] = exp.cast(rule, typed[index].type, dialect="duckdb")
            if known and not _is_text(typed[index]):
                lookup = self._database.texts([f"cell{index}", f"value{index}"], known).subquery()
                joined = joined.join(lookup, on=column(f"c{index}").eq(column(f"cell{index}")), join_type="left")
                value = exp.cast(column(f"value{index}"), typed[index].type, dialect="duckdb")
                values[index] = call("coalesce", value, values[index])
        return columns, values, joined

    def _cells(self, indexes: Collection[int], without: Sequence[int]) -> exp.Select:
        """`line`, and the cells as c0, c1 and so on."""
        split = select([("line", LINE), ("cells", call("string_split", TEXT, CELL_END))], self._lines)
        split = split.where(tree("line NOT IN (SELECT UNNEST($lines))", lines=[0, *without]))
        cells = {f"c{index}": call("list_extract", column("cells"), index + 1) for index in indexes}
        for empty in self._empty:
            cells = {name: call("nullif", cell, empty) for name, cell in cells.items()}
        return select([("line", LINE), *cells.items()], split)

    def _unusual(self, rows: exp.Select, rules: Mapping[int, exp.Expr]) -> dict[int, dict[Cell, Seen]]:
        if not rules:
            return {}
        odd = "CASE WHEN $cell <> '' AND $rule IS NULL THEN $cell END"
        cells = [(str(index), tree(odd, cell=column(f"c{index}"), rule=rule)) for index, rule in rules.items()]
        query = tree(
            "SELECT place, cell, COUNT(*), MIN(line) FROM $rows UNPIVOT (cell FOR place IN (COLUMNS(* EXCLUDE (line))))"
            " GROUP BY place, cell ORDER BY MIN(line)",
            rows=select([("line", LINE), *cells], rows).subquery(),
        )
        found: defaultdict[int, dict[Cell, Seen]] = defaultdict(dict)
        for place, cell, times, line in self._database.fetch(query):
            found[int(place)][cell] = Seen(times, line)
        return found


def open_bulk(
    path: Path, reading: Reading, database: Copy, notes: list[Note], progress: Callable[[float], None]
) -> Bulk:
    plain = database.scratch / "plain.txt"
    separator = write_plain_copy(path, plain, reading.encoding, notes, lambda done: progress(done * READING_SHARE))
    options = "columns = {'text': 'VARCHAR'}, header = false, quote = '', escape = '', auto_detect = false"
    source = tree(
        f"read_csv($path, delim = $unused, {options}, hive_partitioning = false)", path=pattern(plain), unused=UNUSED
    )
    stored = database.keep(select([("text", _tidied(TEXT))], exp.Table(this=source)))
    progress(0.5)
    lines = stored.select(tree("rowid + 1 AS line"), TEXT, append=False).where(_matches(f"[^-–—{CELL_END}]"))

    def rows(condition: exp.Expr) -> list[Row]:
        found = database.fetch(select([("line", LINE), ("text", TEXT)], lines).where(condition).order_by(LINE))
        return [as_row(line, text.split(CELL_END)) for line, text in found]

    [(first, last)] = database.fetch(select([("first", tree("MIN(line)")), ("last", tree("MAX(line)"))], lines))
    first, last = first or 0, last or 0
    sampled = tree(
        "line < $head OR line > $tail OR line % $step = 0",
        head=first + END_LINES,
        tail=last - END_LINES,
        step=max(last // SPREAD_LINES, 1),
    )
    sample = rows(sampled)
    sample = sorted([*sample, *rows(exp.and_(sampled.not_(), _may_not_be_data(sample)))]) if sample else []
    progress(0.6)
    return Bulk(Sheet(path.stem, sample, separator), database, lines, reading.empty, progress)


def _may_not_be_data(sample: Sequence[Row]) -> exp.Expr:
    """Lines of another length, totals, and the header repeated."""
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0]
    cell, naming = f"[^{CELL_END}]*", naming_columns(sample)
    nameless = CELL_END.join("" if index in naming else cell for index in range(width))
    numbers = [sum(bool(as_number(each)) for each in row.cells) for row in sample[:LOOKED_AT]]
    usual = Counter(numbers).most_common(1)[0][0]
    headers = [sample[0], *(row for row, count in zip(sample, numbers, strict=False) if count < usual)]
    return exp.or_(
        call("len", call("string_split", TEXT, CELL_END)).neq(width),
        _matches(rf"(?i)(?:^|[ {CELL_END}]|sub-?)(?:{WORDS})о?s?(?:$|[^a-zа-я])"),
        _matches(f"^{nameless}$") if naming else exp.false(),
        TEXT.isin(*(CELL_END.join(map(written, row.cells)) for row in headers)),
    )


def _matches(expression: str) -> exp.Expr:
    return call("regexp_matches", TEXT, expression)


def _tidied(line: exp.Expr) -> exp.Expr:
    """What `sheet.tidy` does, for all the cells of a line at once. Most lines need nothing."""
    text = call("nfc_normalize", line)
    steps = {_INVISIBLE: "", "  +": " ", _PADDING: r"\1\2", LINE_BREAK: "\n"}
    for found, replacement in steps.items():
        text = call("regexp_replace", text, found, replacement, "g")
    untidy = call("regexp_matches", line, "|".join([r"\p{M}", *steps]))
    return tree("CASE WHEN $untidy THEN $text ELSE $line END", untidy=untidy, text=text, line=line)


def _rough_number(cell: exp.Expr, mark: Mark) -> exp.Expr:
    """Close enough to tell a total by."""
    point = SIGNS[mark][0]
    digits = call("regexp_replace", call("replace", cell, "(", "-"), rf"[^\d{point}-]|\.$", "", "g")
    plain, cleaned = (call("replace", each, ",", ".") if point == "," else each for each in (cell, digits))
    number = tree("COALESCE(TRY_CAST($plain AS DOUBLE), TRY_CAST($cleaned AS DOUBLE))", plain=plain, cleaned=cleaned)
    return tree("CASE WHEN $is_finite THEN $number END", is_finite=call("isfinite", number), number=number)


def _is_text(typed: Typed) -> bool:
    """A sample with nothing but placeholders in it says nothing about its column."""
    return typed.type == "VARCHAR" and not typed.is_blank

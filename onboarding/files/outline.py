"""Reports in which a group's own row carries its subtotal, as 1C and pivot tables write them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import accumulate, pairwise, takewhile

from onboarding.files.header import Layout
from onboarding.files.messages import Note, Reading, listed
from onboarding.files.numbers import as_number
from onboarding.files.sheet import Cell, Row, added_title, written
from onboarding.files.totals import Figures, add_up, agreeing, decimal_marks, doubt, figures_of, total_label

MAX_UNMARKED_DEPTH = 3
Levels = Mapping[int, int]  # By line.


@dataclass
class _Node:
    row: Row
    figures: Figures
    parents: tuple["_Node", ...]  # The outermost first.
    children: list["_Node"] = field(default_factory=list)

    @property
    def sums(self) -> Figures:
        return self.figures or add_up([child.sums for child in self.children])

    @property
    def adds_up(self) -> bool:
        return bool(agreeing(self.figures, add_up([child.sums for child in self.children])))

    @property
    def is_item(self) -> bool:
        """Whether it names an item beside its group, as the first line of an order does."""
        column = _name_column(self.children[0].row)
        return column != _name_column(self.row) and bool(self.row.at(column))

    @property
    def name(self) -> Cell:
        """Empty for a group that is only a total: `Total` above its rows, or `North Total` below them."""
        cell, is_below = self.row.at(_name_column(self.row)), self.row.line > self.children[0].row.line
        return "" if total_label(self.row) and (is_below or " " not in written(cell)) else cell

    def inherited(self, index: int) -> Cell:
        """The row's own cell, or else the nearest group's label in that column."""
        named = (each for each in self.parents[::-1] if each.name)
        labels = (each.row.at(index) for each in named if index not in each.figures or index == _name_column(each.row))
        return self.row.at(index) or next(filter(None, labels), "")


def flattened(layout: Layout, reading: Reading, notes: list[Note]) -> Layout:
    """The rows of data alone, each with the names of its groups in columns of their own."""
    rows = layout.body
    if reading.totals == "keep" or not rows:
        return layout
    figures = dict(zip((row.line for row in rows), figures_of(rows, decimal_marks(rows, reading)), strict=True))
    folded = {row.line: row.level for row in rows}
    # A group is shown by folding, by an indent, or by the column in which its name stands.
    for levels in (folded, {row.line: row.indent for row in rows}, {row.line: _first_filled(row) for row in rows}):
        if len(set(levels.values())) > 1 and (nodes := _outline(rows, figures, levels, reading, levels is folded)):
            return _spread(nodes, layout, notes)
    unmarked = _levels_by_sums(rows, figures)
    return _spread(_tree(rows, figures, unmarked), layout, notes) if unmarked else layout


def filled_down(rows: Sequence[Row], titles: Sequence[str], notes: list[Note]) -> Sequence[Row]:
    """A pivot table writes a group's name once, beside its first row. The first columns get it in every row."""
    starts = {rows[0].line}  # Where a group begins.
    for index, title in enumerate(titles[:-1]):
        named = {row.line: row.at(index) for row in rows if row.at(index)}
        if not named:
            continue
        repeats = any(a == b and line not in starts for (_, a), (line, b) in pairwise(named.items()))
        is_sparse = len(named) > 1 and len(rows) - len(named) >= max(2, len(rows) / 3)
        if repeats or not is_sparse or not starts <= named.keys() or (index and any(map(as_number, named.values()))):
            break
        cells = [row.at(index) for row in rows]
        labels: Iterable[Cell] = accumulate(cells, lambda above, own: own or above)
        rows = [
            row._replace(cells=[*map(row.at, range(index)), label, *row.cells[index + 1 :]])
            for row, label in zip(rows, labels, strict=True)
        ]
        starts = set(named)
        notes.append(Note("filled_down", title=title))
    return rows


def starts_as_outline(rows: Sequence[Row], reading: Reading) -> bool:
    """For a file too large to look at whole: whether it begins with three rows that each sum the next few."""
    figures, start = figures_of(rows, decimal_marks(rows, reading)), 0
    for _ in range(3):
        sums = enumerate(accumulate(figures[start + 1 :], lambda total, each: add_up([total, each])), start + 2)
        end = next((end for end, total in sums if total == figures[start] and end > start + 2), None)
        if end is None or max(figures[start].values(), default=0) < 100:
            return False
        start = end
    return reading.totals != "keep"


def _first_filled(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell)


def _name_column(row: Row) -> int:
    """A group's name may stand after its number, as in `1.2, Tools, 70`."""
    return next((index for index, cell in enumerate(row.cells) if cell and not as_number(cell)), _first_filled(row))


def _tree(rows: Sequence[Row], figures: Mapping[int, Figures], levels: Levels) -> list[_Node]:
    """A row belongs to the nearest less deep one before it."""
    nodes: list[_Node] = []
    for row in rows:
        before = (*nodes[-1].parents, nodes[-1]) if nodes else ()
        parents = tuple(each for each in before if levels[each.row.line] < levels[row.line])
        nodes.append(_Node(row, figures[row.line], parents))
        if parents:
            parents[-1].children.append(nodes[-1])
    return nodes


def _outline(
    rows: Sequence[Row], figures: Mapping[int, Figures], levels: Levels, reading: Reading, is_folded: bool
) -> list[_Node] | None:
    """The tree of rows, if the levels stand for groups. A subtotal may be above its rows or below them."""
    trees = _tree(rows, figures, levels), _tree(rows[::-1], figures, levels)[::-1]
    nodes = max(trees, key=lambda tree: sum(node.adds_up for node in tree if node.children))
    groups = [node for node in nodes if node.children]
    stated = [node for node in groups if node.figures and not total_label(node.row)]
    unsure = [node for node in stated if not node.adds_up]
    if is_folded:
        # People also fold a few plain rows away.
        is_outline = len(unsure) < len(groups) or len(unsure) > 1
    else:
        # An indent or a gap may be a slip, and a row may equal the next one by chance.
        proven = [node for node in stated if len(node.children) > 1 and node.adds_up and not node.is_item]
        is_outline = (bool(proven) and len(unsure) * 2 < len(stated)) or (not stated and _are_headings(groups))
    if is_outline and unsure and reading.totals != "drop":
        raise doubt("maybe_group", unsure[0].row)
    return nodes if is_outline else None


def _are_headings(groups: Sequence[_Node]) -> bool:
    return len(groups) > 1 and all(len(node.row.filled) == 1 and not node.figures for node in groups)


def _levels_by_sums(rows: Sequence[Row], figures: Mapping[int, Figures]) -> Levels:
    """With no look to go by, as in a CSV file, a table is an outline only if all of it splits into exact sums."""
    lines = [row.line for row in rows if figures[row.line] and not total_label(row)]
    for column in figures[lines[0]] if lines else ():
        values = [(line, figures[line].get(column, Decimal())) for line in lines]
        for depth in range(MAX_UNMARKED_DEPTH, 0, -1):
            levels = _split(values, depth)
            leaves = [value for line, value in values if levels.get(line) == depth]
            groups = sum(level == depth - 1 for level in levels.values())
            # Small counts such as 2, 1, 1 add up by chance.
            if groups > 1 and len(leaves) > groups + 1 and len(set(leaves)) > 3:
                return {row.line: levels.get(row.line, 0 if total_label(row) else depth) for row in rows}
    return {}


def _split(values: Sequence[tuple[int, Decimal]], depth: int) -> dict[int, int]:
    """Each value's level, or nothing. With `depth` levels under it, a group's rows hold its value that many times."""
    if not depth:
        return {line: 0 for line, _ in values}
    levels, start = dict[int, int](), 0
    while start < len(values):
        (line, stated), end, added = values[start], start + 1, Decimal()
        while end < len(values) and (added != stated * depth or not values[end][1]):
            added, end = added + values[end][1], end + 1
        inner = _split(values[start + 1 : end], depth - 1) if added == stated * depth else {}
        if not inner:
            return {}
        levels |= {line: 0} | {each: level + 1 for each, level in inner.items()}
        start = end
    return levels


def _spread(nodes: Sequence[_Node], layout: Layout, notes: list[Note]) -> Layout:
    captions = list(takewhile(lambda node: not (node.figures or node.children or node.parents), nodes))
    groups = [node for node in nodes if node.children]
    leaves = [node for node in nodes[len(captions) :] if not node.children]
    used = {index for leaf in leaves if leaf.parents for index, cell in enumerate(leaf.row.cells) if cell}
    # A name that stands in a column of the rows' own needs a new column. Any other is copied down its column.
    moved = {node.row.line: node.name for node in groups if node.name and _name_column(node.row) in used}
    names = [[moved[each.row.line] for each in leaf.parents if each.row.line in moved] for leaf in leaves]
    depth = max(map(len, names))
    body = []
    for leaf, own_names in zip(leaves, names, strict=True):
        cells = [leaf.row.at(index) if index in used else leaf.inherited(index) for index in range(len(layout.titles))]
        body.append(Row(leaf.row.line, [*own_names, *[""] * (depth - len(own_names)), *cells]))

    notes.append(Note("groups", lines=listed([node.row.line for node in groups])))
    lost = {index for node in groups for index in node.figures if index != _name_column(node.row)} - used
    notes += [Note("only_in_groups", title=layout.titles[index]) for index in sorted(lost)]
    column = next((_name_column(node.row) for node in groups if node.row.line in moved), 0)
    *outer, inner = _level_titles(layout, column, [node.row for node in captions], depth)
    titles = [*outer, *layout.titles[:column], inner, *layout.titles[column + 1 :]]
    return replace(layout, titles=titles, units=[*[""] * depth, *layout.units], body=body)


def _level_titles(layout: Layout, column: int, captions: Sequence[Row], depth: int) -> list[str]:
    """A header names the levels one under another, or as `Store / Item`. The last title is that of the rows of data."""
    title = layout.titles[column]
    below = [written(row.at(column)) for row in captions if row.at(column)]
    above = [written(row.at(column)) for row in layout.above[-depth:] if row.at(column) and len(row.filled) > 1]
    for titles in ([title, *below], [*above, title, *below], [part.strip() for part in title.split("/")]):
        if len(titles) == len(set(titles)) == depth + 1:
            return titles
    added: list[str] = []
    for _ in range(depth):
        added.append(added_title("group", [*layout.titles, *added]))
    return [*added, title]

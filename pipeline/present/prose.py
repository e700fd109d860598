"""A result's rows as lines of a message."""

import re
from collections.abc import Sequence

from pipeline.language.formats import say
from pipeline.language.inflection import capitalised
from pipeline.present.cells import is_figure
from pipeline.present.pivot import Pivot
from pipeline.present.shape import Metric, Shape
from pipeline.present.subject import Subject
from pipeline.query import Figure
from warehouse.protocol import Row

MESSAGE = 4096  # Telegram's limits, in UTF-16 units.
CAPTION = 1024
LEAD_AND_NOTES = 900  # Room kept in a message for what is said of any answer.
MAX_LINES = 100
SLOT = re.compile(r"\{(\d{1,3})\}")
DIGITS = re.compile(r"\d+")


def length(text: str) -> int:
    """As Telegram counts it, where an emoji takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def fits_message(shape: Shape) -> bool:
    if len(shape.rows) > MAX_LINES:
        return False
    return length("\n".join((*listing(shape), *shape.plan.notes, shape.plan.counted))) <= MESSAGE - LEAD_AND_NOTES


def card(shape: Shape) -> list[str]:
    """The only row of a result that has no query to word it by."""
    row = shape.rows[0]
    if sentence := _sentence(shape, row):
        return [sentence]
    figures = (f"{title(shape, metric)}: {figure(shape, row, metric)}" for metric in shape.metrics)
    return [*details(shape, row, shape.labels), *figures]


def details(shape: Shape, row: Row, columns: Sequence[int] | None = None) -> list[str]:
    """By default, of the labels that only describe the row."""
    columns = [column for column in shape.labels if column not in shape.keys] if columns is None else columns
    return [f"{shape.headings[column].title}: {shape.text(row, column)}" for column in columns]


def _sentence(shape: Shape, row: Row) -> str | None:
    """A model's sentence, if it tells every cell and has no number of the model's own: it never saw the result."""
    sentence = shape.plan.sentence
    words = SLOT.sub(" ", sentence)
    if {int(slot) for slot in SLOT.findall(sentence)} != set(range(len(row))) or None in row or {"{", "}"} & set(words):
        return None
    if not set(DIGITS.findall(words)) <= {digits.lstrip("0") for digits in DIGITS.findall(shape.plan.counted)}:
        return None
    for column, heading in enumerate(shape.headings):
        if heading.unit and is_figure(heading):  # A cell brings its own unit.
            unit = re.escape(heading.unit)
            sentence = re.sub(rf"(?:{unit})?(\{{{column}\}})(?:\s*{unit}(?!\w))?", r"\1", sentence)
    return SLOT.sub(lambda slot: shape.text(row, int(slot[1])), sentence)


def listing(shape: Shape, pivot: Pivot | None = None) -> list[str]:
    """Every row: a line for each, or a block where a line would not say which figure is which."""
    top, metrics = shape.query.top, shape.metrics
    if len(metrics) > 1:
        return _blocks(shape)
    if pivot:
        return _pivoted(pivot)
    is_named = shape.plan.query and not shape.query.keep and metrics  # By the sentence above the list.
    header = title(shape, metrics[0]) if metrics else " · ".join(heading.title for heading in shape.headings)
    lines = [] if is_named or (shape.plan.query and len(shape.headings) == 1) else [f"{header}:"]
    outer = shape.groups
    own = [column for column in shape.labels if column not in outer]
    for name, rows in grouped(shape, outer).items():
        lines += ["", name] if outer else []
        for place, row in enumerate(rows, top.skip + 1 if top else 1):
            texts = (shape.name(row, own), *(figure(shape, row, metric) for metric in metrics))
            lines.append(f"{f'{place}.' if top and top.size else '•'} {': '.join(filter(None, texts))}")
    return lines[1:] if lines[:1] == [""] else lines


def grouped(shape: Shape, columns: Sequence[int]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in shape.rows:
        groups.setdefault(shape.name(row, columns), []).append(row)
    return groups


def _blocks(shape: Shape) -> list[str]:
    lines = []
    for row in shape.rows:
        lines += ["", shape.name(row)] if shape.labels else [""]
        lines += [f"• {title(shape, metric)}: {figure(shape, row, metric)}" for metric in shape.metrics]
    return lines[1:]


def _pivoted(pivot: Pivot) -> list[str]:
    """A block for each value of the shorter breakdown, with its total in its heading."""
    shape, turned, lines = pivot.shape, pivot.turned, []
    names = turned.names(turned.across)
    for heading, cells in zip(turned.names(turned.down), turned.lines(), strict=True):
        texts = [row and figure(shape, row, shape.metrics[0]) for row in cells]
        total = texts.pop() if pivot.totals else None
        lines += ["", f"{heading}: {total}" if total else heading]
        lines += [f"• {name}: {text}" for name, text in zip(names, texts, strict=False) if text]
    return lines[1:]


def title(shape: Shape, metric: Metric) -> str:
    """Without the periods that a comparison's columns are headed by."""
    heading = shape.headings[metric.value]
    return (
        capitalised(Subject(shape.plan, shape.words).name(heading.node))
        if isinstance(heading.node, Figure)
        else heading.title
    )


def figure(shape: Shape, row: Row, metric: Metric) -> str:
    text = shape.text(row, metric.value)
    if metric.quotient is not None:
        sides = [shape.text(row, column) for column in (metric.figure, metric.baseline) if column is not None]
        is_share = metric.versus and metric.versus.how == "share" and len(sides) > 1
        both = say("part_of", shape.language, part=sides[0], whole=sides[1]) if is_share else " ÷ ".join(sides)
        return text if row[metric.figure] is None else f"{text} ({both})"
    if metric.baseline is None:
        return text
    if row[metric.baseline] is None:
        return text if row[metric.figure] is None else say("alone", shape.language, now=text)
    if row[metric.figure] is None:
        return say("gone", shape.language, before=shape.text(row, metric.baseline))
    text = say("against", shape.language, now=text, before=shape.text(row, metric.baseline))
    return f"{text}, {change(shape, row, metric)}"


def change(shape: Shape, row: Row, metric: Metric) -> str:
    assert metric.change is not None
    percent = metric.percent is not None and row[metric.percent] is not None and shape.text(row, metric.percent)
    return shape.text(row, metric.change) + (f" ({percent})" if percent else "")

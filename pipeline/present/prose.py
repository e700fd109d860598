"""A result in words: all of it as a message, or its gist as a chart's or a file's caption."""

import math
import re

from pipeline.present.cells import finite, is_figure, is_number, shorten
from pipeline.present.formats import Peers, number, say
from pipeline.present.shape import Measure, Shape
from warehouse.protocol import Row

MESSAGE = 4096  # Telegram's limits, in UTF-16 units.
CAPTION = 1024
NOTES = 400  # Room kept in a message for what is said of any answer.
MAX_LINES = 100
LABEL = 60
SLOT = re.compile(r"\{(\d{1,3})\}")
DIGITS = re.compile(r"\d+")


def length(text: str) -> int:
    """As Telegram counts it, where an emoji takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def fits_message(shape: Shape) -> bool:
    if len(shape.rows) > MAX_LINES:
        return False
    return length("\n".join((body(shape), *shape.plan.notes, shape.plan.counted))) <= MESSAGE - NOTES


def body(shape: Shape) -> str:
    if len(shape.rows) == 1:
        return _sentence(shape, shape.rows[0]) or "\n".join(_card(shape, shape.rows[0]))
    return "\n".join(_list(shape))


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


def _card(shape: Shape, row: Row) -> list[str]:
    """One row: a line for each column."""
    lines = [f"{shape.headings[column].title}: {shape.text(row, column)}" for column in shape.labels]
    for measure in shape.measures:
        for column in measure.columns[:3]:
            text = _change(shape, row, measure) if column == measure.change else shape.text(row, column)
            lines.append(f"{shape.headings[column].title}: {text}")
    return lines


def _list(shape: Shape) -> list[str]:
    """Many rows: a line for each, or a block where a line would not say which figure is which."""
    if len(shape.measures) > 1:
        return _blocks(shape)
    if not shape.measures:
        header = " · ".join(heading.title for heading in shape.headings)
        return [f"{header}:", *(f"• {shape.name(row)}" for row in shape.rows)]
    measure = shape.measures[0]
    names = (f"{shape.name(row)}: " if shape.labels else "" for row in shape.rows)
    items = (f"• {name}{_figure(shape, row, measure)}" for name, row in zip(names, shape.rows, strict=True))
    return [f"{title(shape, measure)}:", *items]


def _blocks(shape: Shape) -> list[str]:
    """The periods that all the metrics are compared over are named once, at the top."""
    titles = [title(shape, measure) for measure in shape.measures]
    names, _, periods = zip(*(each.partition(", ") for each in titles), strict=True)
    lines = []
    if all(measure.before is not None for measure in shape.measures) and len(set(periods)) == 1 and periods[0]:
        lines, titles = ["", periods[0][0].upper() + periods[0][1:]], list(names)
    for row in shape.rows:
        lines += ["", shape.name(row)] if shape.labels else [""]
        lines += [f"• {name}: {_figure(shape, row, one)}" for name, one in zip(titles, shape.measures, strict=True)]
    return lines[1:]


def title(shape: Shape, measure: Measure) -> str:
    first = shape.headings[measure.figure].title
    if measure.before is not None:
        before = _difference(shape.headings[measure.before].title, first)
        return say("compared", shape.language, now=first, before=before)
    return first if measure.percent is None else f"{first} ({shape.headings[measure.percent].title})"


def _difference(title: str, other: str) -> str:
    """A title without the metric's name that it shares with another: "Sales, April" after "Sales, May"."""
    name, comma, rest = title.partition(", ")
    return rest if comma and other.startswith(name + comma) else title


def _figure(shape: Shape, row: Row, measure: Measure) -> str:
    text = shape.text(row, measure.figure)
    if measure.before is None:
        return text + _percent(shape, row, measure)
    if row[measure.before] is None:
        return say("alone", shape.language, now=text)
    if row[measure.figure] is None:
        return say("gone", shape.language, before=shape.text(row, measure.before))
    text = say("against", shape.language, now=text, before=shape.text(row, measure.before))
    return text if row[measure.columns[2]] is None else f"{text}, {_change(shape, row, measure)}"


def _change(shape: Shape, row: Row, measure: Measure) -> str:
    return shape.text(row, measure.columns[2]) + _percent(shape, row, measure)


def _percent(shape: Shape, row: Row, measure: Measure) -> str:
    return "" if measure.percent is None or row[measure.percent] is None else f" ({shape.text(row, measure.percent)})"


def gist(shape: Shape) -> list[str]:
    """What stands out in the first metric, in a line or two."""
    if len(shape.rows) == 1:
        return body(shape).splitlines()
    if not shape.measures or not shape.labels or shape.result.cut:
        return [say("columns", shape.language, titles="; ".join(heading.title for heading in shape.headings))]
    measure = shape.measures[0]
    column = measure.figure if measure.change is None else measure.change
    rows = [row for row in shape.rows if is_number(row[column]) and not math.isnan(row[column])]  # NaN has no rank.
    if not rows:
        return [title(shape, measure)]
    top, bottom = max(rows, key=lambda row: row[column]), min(rows, key=lambda row: row[column])
    highest, lowest = shorten(shape.name(top), LABEL), shorten(shape.name(bottom), LABEL)
    if measure.change is not None:
        moves = (("grew", highest, top, top[column] > 0), ("fell", lowest, bottom, bottom[column] < 0))
        lines = [title(shape, measure)] + [
            say(key, shape.language, label=label, change=_change(shape, row, measure))
            for key, label, row, happened in moves
            if happened
        ]
    else:
        name, high, low = shape.headings[column].title, shape.text(top, column), shape.text(bottom, column)
        key = "level" if top[column] == bottom[column] else "extremes"
        lines = [say(key, shape.language, title=name, high=high, highest=highest, low=low, lowest=lowest)]
    return lines + _total(shape, measure)


def _total(shape: Shape, measure: Measure) -> list[str]:
    """Only of rows that are all the parts of one whole."""
    heading, language = shape.headings[measure.figure], shape.language
    columns = [measure.figure] if measure.before is None else [measure.figure, measure.before]
    parts = [[row[column] for row in shape.rows if row[column] is not None] for column in columns]
    if not heading.additive or shape.is_selection or any(finite(part) is None for one in parts for part in one):
        return []
    totals = [sum(one) for one in parts]
    peers = Peers.of(totals)
    now, *before = (number(total, heading.unit, language, peers=peers) for total in totals)
    return [say("sum", language, figure=say("against", language, now=now, before=before[0]) if before else now)]

"""What the cards answer by themselves: "what is margin?", "which brands are there?", "my division is Don"."""

from collections.abc import Mapping
from dataclasses import replace

from sqlglot import exp

from knowledge.cards import Column, Metric, Named
from knowledge.morphology import grammar, is_russian
from knowledge.names import Name
from knowledge.tables import Ref
from pipeline.briefing.cues import find_cue
from pipeline.link.mentions import Mention
from pipeline.link.values import hits_in
from pipeline.parse.problems import choose
from pipeline.query import ColumnKey, Measure, Query
from pipeline.stages.understand import link_words
from pipeline.stages.work import Work
from pipeline.turn.dialog import Pending
from pipeline.turn.reply import Reply
from pipeline.turn.request import Turn
from warehouse.protocol import Result


def define(work: Work) -> Work:
    for _, reading in work.readings[:8]:
        match [mention for mention in reading if mention.kind != "avg"]:
            case [Mention(kind="define") as word, thing] | [thing, Mention(kind="define") as word] if thing.names:
                # "What is the stock" asks for the figure.
                if not (word.text.casefold() == "what is" and thing.links_before):
                    return work.ended(Reply("answer", _definition(thing.names[0], work), result=Result((), ())))
    return work


def personalise(work: Work) -> Work:
    """Remembers what the user calls "my", or puts it into the message."""
    reading = work.reading
    at = next((at for at, mention in enumerate(reading[:-1]) if mention.kind == "my"), None)
    if at is None or reading[at + 1].kind not in ("dimension", "id"):
        return work
    my, noun = reading[at : at + 2]
    column = noun.names[0].ref
    title = work.context.knowledge.tables[column.table].columns[column.name].title
    if at == 0 and len(reading) == 3 and reading[2].kind in ("value", "number", "code", "unknown"):
        return _remembered(work, title, noun, reading[2])
    if title not in work.request.own:  # A value in reply takes the place of "my".
        dialog = replace(work.request.dialog, pending=Pending(work.text, my.text, (), base=work.base))
        return work.ended(Reply("decline", work.say("my_unknown", column=title.lower())), dialog)
    is_bare = all(mention in (my, noun) or mention.kind in ("which", "define") for mention in reading)
    if is_bare and not find_cue(work.text, reading, work.context.knowledge):
        told = work.say("my_is", column=title, value=work.request.own[title])
        return work.ended(Reply("answer", told, result=Result((), ())))
    text = f"{work.text[: my.start]}{title} {work.request.own[title]}{work.text[noun.end :]}"
    return personalise(link_words(replace(work, text=text)))


def known_values(query: Query, work: Work) -> Result | None:
    """A plain list of a big table's values comes from the index, so it needs no period and no scan."""
    knowledge = work.context.knowledge
    key = query.by[0] if query.by else None
    if not isinstance(key, ColumnKey) or query != Query(by=(key,)):
        return None
    values = knowledge.values.of(key.ref) if knowledge.tables[key.ref.table].card.period == "required" else ()
    return Result((key.name,), [(value,) for value in sorted(values)]) if values else None


def _remembered(work: Work, title: str, noun: Mention, said: Mention) -> Work:
    columns = {name.ref for name in noun.names}
    hits = [
        hit for column in sorted(columns) for hit in hits_in(work.context.knowledge.scope(column.table), said, column)
    ]
    if not hits and said.kind not in ("number", "code"):
        return work.ended(Reply("decline", work.say("my_no_such", column=title, value=said.text)))
    sure = not hits or hits[0].fit != "part"
    value = choose(
        said.text, {str(hit.value): str(hit.value) for hit in hits} or {said.text: said.text}, work.picks, sure=sure
    )
    reply = Reply(
        "answer",
        work.say("my_remembered", column=title.lower(), value=value),
        result=Result((), ()),
        question=work.text,
    )
    return replace(work, turn=Turn(reply, replace(work.request.dialog, pending=None), own={title: value}))


def _definition(name: Name, work: Work) -> str:
    knowledge = work.context.knowledge
    card, kind = knowledge.tables[name.ref.table].card, "metric" if name.kind == "counted" else name.kind
    sections: dict[str, Mapping[str, Named]] = {"metric": card.metrics, "filter": card.filters, "entity": card.entities}
    thing = sections.get(kind, card.visible).get(name.ref.name, card)
    unit = thing.unit if isinstance(thing, Metric | Column) else ""
    lines = [
        work.say(
            f"is_{kind}", title=work.words.title(thing) + (f" ({unit})" if unit else ""), table=work.words.title(card)
        ),
        thing.description,
    ]
    if isinstance(thing, Metric):
        lines.append(
            work.say(
                "worked_out",
                formula=_in_words(Measure(name.ref).tree(knowledge), Measure(name.ref), work),
            )
        )
        lines += [hint for hint in card.hints if thing.title in hint]
    if values := list(knowledge.values.of(name.ref) if kind == "dimension" else ()):
        lines.append(work.say("for_example", values=", ".join(map(str, values[:5]))))
    if synonyms := [name for name in thing.synonyms if _is_noun_of(name, work.context.language)]:
        lines.append(work.say("also_called", names=", ".join(synonyms)))
    return "\n".join(filter(None, lines))


def _is_noun_of(name: str, language: str) -> bool:
    return is_russian(name.casefold()) == (language == "ru") and "verb" not in grammar(name.casefold().split()[0])


def _in_words(node: exp.Expr, metric: Measure, work: Work) -> str:
    """A formula with titles in place of columns and words in place of SQL."""
    tables = work.context.knowledge.tables
    signs = {exp.Add: "+", exp.Sub: "−", exp.Mul: "×", exp.Div: "÷"}
    inner = ", ".join(
        dict.fromkeys(_in_words(column, metric, work) for column in node.find_all(exp.Column) if column is not node)
    )
    match node:
        case exp.Column() if metric.is_formula(work.context.knowledge):
            operand = Measure(Ref(".".join(part.name for part in node.parts[:-1]) or metric.ref.table, node.name))
            return work.say("quoted", words=operand.title(work.words))
        case exp.Column():
            column = tables[node.table or metric.ref.table].columns.get(node.name)
            return work.say("quoted", words=work.words.title(column) if column else node.name)
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div():
            return f"{_in_words(node.left, metric, work)} {signs[type(node)]} {_in_words(node.right, metric, work)}"
        case exp.Paren() | exp.Neg():
            return ("({})" if isinstance(node, exp.Paren) else "−{}").format(_in_words(node.this, metric, work))
        case exp.Count() if not inner:
            return work.say("formula_rows")
        case exp.Count():
            return work.say("formula_distinct" if isinstance(node.this, exp.Distinct) else "formula_count", of=inner)
        case exp.Sum() | exp.Avg() | exp.Min() | exp.Max():
            return work.say(f"formula_{node.key}", of=_in_words(node.this, metric, work))
    return work.say("formula_other", of=inner) if inner else node.sql()

"""Which column and which stored values a list of words or codes stands for."""

from collections.abc import Sequence

from knowledge.cards import Scalar
from knowledge.morphology import forms, lemmas, words
from knowledge.tables import Ref
from knowledge.values import Hit
from knowledge.vocabulary import vocabulary
from pipeline.compiler.problems import NotUnderstood, Unanswerable
from pipeline.compiler.sentence import Sentence
from pipeline.link.mentions import Mention


def shared_columns(sentence: Sentence, items: Sequence[Mention]) -> list[Ref]:
    """The columns that hold every one of these values."""
    columns = [[hit.column for hit in sentence.scope.hits(item)] for item in items]
    return [column for column in dict.fromkeys(columns[0]) if all(column in others for others in columns)]


def stored_values(sentence: Sentence, items: Sequence[Mention], named: Ref | None) -> tuple[Ref, list[Scalar]]:
    columns = (
        [named] if named else sentence.scope.preferred(_directed(sentence, items[0], shared_columns(sentence, items)))
    )
    values: list[Scalar] = []
    for item in items:
        hits = [hit for column in columns for hit in sentence.scope.hits(item, column)]
        if not hits or (not named and len(item.text) < 2):
            raise NotUnderstood(item)
        hits = (
            [hit for hit in hits if hit.fit == "whole" and str(hit.value) == item.text]
            if _one_spelling(hits, item)
            else hits
        )
        sure = hits[0].fit == "whole" or (hits[0].fit == "start" and (bool(named) or _stands_for(item, hits[0])))
        several = len({hit.column for hit in hits}) > 1
        labels = {f"{sentence.title(hit.column)}: {hit.value}" if several else str(hit.value): hit for hit in hits}
        chosen = sentence.choose(item.text, labels, sure=sure)
        columns = [chosen.column]
        values.append(chosen.value)
    return columns[0], values


def coded_values(sentence: Sentence, items: Sequence[Mention], column: Ref) -> tuple[Ref, list[Scalar]]:
    """«Магазин 1047»: a value of the named column, or of the id column that goes with it."""
    scope = sentence.scope
    known = sentence.context.knowledge.values.of(column)
    if scope.column(column).role == "dimension":
        equal = [next((value for value in known if _is_code(value, item)), None) for item in items]
        if None not in equal:
            return column, [value for value in equal if value is not None]
        if not (code := _id_column(sentence, column)):
            return column, [_numbered(sentence, item, column) for item in items]
        column = code
    if scope.tables[column.table].kinds[column.name] == "text":
        return column, [item.text for item in items]
    if not all(item.text.isdecimal() for item in items):
        raise NotUnderstood(*items)
    return column, [int(item.text) for item in items]


def _stands_for(first_words: Mention, hit: Hit) -> bool:
    """«Ростов» does for «Ростов-на-Дону», but not «новых» for «Новый Оскол» or «чай» for «Чай без сахара»."""
    rest = str(hit.value).casefold().split()[len(first_words.text.split()) :]
    narrowed = bool(rest) and rest[0] in vocabulary().of_class("with", "without", "preposition")
    capitalised = first_words.start > 0 and first_words.text.istitle()
    return ("adjective" not in first_words.traits or capitalised) and not narrowed


def _directed(sentence: Sentence, value: Mention, columns: list[Ref]) -> list[Ref]:
    """«Из Москвы» is an origin and «в Москву» a destination, where the table has both."""
    ends = value.lead & {"origin", "destination"} - ({"destination"} if "oblique" in value.traits else set())
    nouns = {noun for end in ends for noun in vocabulary().quantities[end]}
    return [ref for ref in columns if lemmas(" ".join(sentence.scope.column(ref).names)) & nouns] or columns


def _one_spelling(hits: Sequence[Hit], item: Mention) -> bool:
    """Among values of one column that differ only in signs or case, the one typed to the letter is meant."""
    alike = len({(hit.column, words(str(hit.value))) for hit in hits}) == 1
    return alike and not item.text.isalpha() and any(str(hit.value) == item.text for hit in hits)


def _is_code(value: Scalar, item: Mention) -> bool:
    return str(value) == item.text or (not isinstance(value, str | bool) and value == item.number)


def _numbered(sentence: Sentence, item: Mention, column: Ref) -> Scalar:
    known = sentence.context.knowledge.values.of(column)
    holding = {str(value): value for value in known if item.text in str(value) and item.text in words(str(value))}
    if not holding:
        raise Unanswerable(sentence.say("no_such_code", column=sentence.title(column), code=item.text))
    return sentence.choose(item.text, holding)


def _id_column(sentence: Sentence, column: Ref) -> Ref | None:
    """The id whose title is the column's own with a word such as «номер», or the key of the table that it names."""
    scope, own = sentence.scope, lemmas(sentence.title(column))
    signs = vocabulary().of_class("code_sign")
    for table in scope.paths:
        for name, other in scope.tables[table].columns.items():
            rest = [word for word in words(other.title) if not forms(word) & signs]
            if other.role == "id" and rest and all(forms(word) & own for word in rest):
                return scope.own(Ref(table, name))
    key = scope.tables[column.table].card.key
    return Ref(column.table, key[0]) if len(key) == 1 and scope.label_of(column.table) == column else None

"""The grammar's actions that build conditions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from string import punctuation

from knowledge.cards import Scalar
from knowledge.morphology import lemmas, words
from knowledge.tables import Ref
from knowledge.values import Hit
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Kind, Mention
from pipeline.link.values import hits_in, preferred
from pipeline.parse.clause import Clause, Noun, Test
from pipeline.parse.problems import MOST_CHOICES, NotUnderstood, choose, require
from pipeline.parse.setting import Setting
from pipeline.query import Bound, CalendarKey, ColumnKey, Condition, Contains, During, FilterKey, Holds, Values
from pipeline.query.sql.trees import Operator

SHORTEST_BARE_CODE = 3
DIRECTIONS = {"origin": "from", "destination": "to"}


def valued(setting: Setting, values: Sequence[Mention], noun: Noun | None = None) -> Condition:
    columns = [_column_of(noun)] if noun else _columns_holding(values, setting)
    found: list[Scalar] = []
    for word in values:
        hits = [hit for column in columns for hit in hits_in(setting.scope, word, column)]
        require(hits and (noun or len(word.text) > 1), word)
        hits = [hit for hit in hits if hit.fit == "whole" and str(hit.value) == word.text and noun] or hits
        is_sure = hits[0].fit == "whole" or (hits[0].fit == "start" and (bool(noun) or _stands_for(word, hits[0])))
        has_several = len({hit.column for hit in hits}) > 1
        labels = {f"{ColumnKey(it.column).title(setting.words)}: " * has_several + str(it.value): it for it in hits}
        if not values[1:] and (all_of_them := _all_of_them(word, hits, list(labels), setting)):
            return all_of_them
        chosen = choose(word.text, labels, setting.picks, sure=is_sure)
        columns, found = [chosen.column], [*found, chosen.value]
    column = columns[0] if noun else _directed(columns[0], values[0], setting)
    return Values(ColumnKey(column), tuple(dict.fromkeys(found)))


def containing(setting: Setting, noun: Noun, text: Mention, denied: Mention | None = None) -> Clause:
    column = _column_of(noun)
    stored = (it for value in setting.knowledge.values.of(column) for it in str(value).split())
    condition = Contains(ColumnKey(column), _as_stored(text.text, stored) or text.text, negated=bool(denied))
    is_split = "by" in noun.word.links_before
    return Clause(where=(condition,), by=(noun,) * is_split, nouns=(noun,) * (not is_split))


def other_column(setting: Setting, new: Noun, old: Noun) -> Clause:
    """The earlier question's values, as those of another column."""
    where = setting.base.where if setting.base else ()
    held = next((it for it in where if isinstance(it, Values) and setting.has_key([it.key], old.key)), None)
    if not held or not set(held.values) <= setting.knowledge.values.of(_column_of(new)).keys():
        raise NotUnderstood
    return Clause(where=(replace(held, key=ColumnKey(_column_of(new))),), replaced=(old,))


def coded(setting: Setting, codes: Sequence[Mention], noun: Noun | None = None) -> Condition:
    """A number or a code is a value of the column before it, or of the id that goes with that column."""
    # "Product no. 1" is the best one.
    require(not any("numbered" in code.traits and code.number == 1 for code in codes), *codes)
    column = _column_of(noun) if noun else _column_of_bare(codes, setting)
    if ColumnKey(column).column(setting.knowledge).role == "dimension":
        known = setting.knowledge.values.of(column)
        spelled = (next((it for it in known if str(it) == code.text), None) for code in codes)
        if len(found := [value for value in spelled if value is not None]) == len(codes):
            return Values(ColumnKey(column), tuple(found))
        if not (own_id := id_of(column, setting)):
            holding = ({str(it): it for it in known if code.text in words(str(it))} for code in codes)
            picked = (choose(code.text, it, setting.picks) for code, it in zip(codes, holding, strict=True))
            return Values(ColumnKey(column), tuple(picked))
        column = own_id
    if ColumnKey(column).kind(setting.knowledge) == "text":
        return Values(ColumnKey(column), tuple(code.text for code in codes))
    require(all(code.text.isdecimal() for code in codes), *codes)
    return Values(ColumnKey(column), tuple(int(code.text) for code in codes))


def holds(setting: Setting, word: Mention) -> Condition:
    if word.kind == Kind.FLAG:
        return Holds(ColumnKey(setting.column(word)))
    keys = map(FilterKey, filter(None, (setting.scope.filter(name.ref) for name in word.names)))
    return Holds(choose(word.text, {key.title(setting.words): key for key in keys}, setting.picks))


def on_days(setting: Setting, days: Mention, other: Mention | None = None) -> Condition:
    named = [word.detail for word in (days, other) if word]
    if all(map(str.isdecimal, named)):
        return Values(CalendarKey("weekday"), tuple(map(int, named)))
    require(not any(map(str.isdecimal, named)))
    return Values(CalendarKey("weekend"), tuple(it == "weekend" for it in named))


def at_time(setting: Setting, clock: Mention, sign: Test | None = None) -> Condition:
    assert clock.number is not None
    operator: Operator = sign.operator if sign and sign.operator != ">" else ">="
    return Bound(calendar_key("time_of_day", setting), operator, clock.number)


def during(setting: Setting, time: Mention, word: Mention) -> Condition:
    """Only the date of another table is a condition. One of the table's own says what the period is about."""
    column = setting.column(time)
    require(column.table != setting.scope.table and column != setting.scope.time, time)
    assert word.period
    return During(ColumnKey(column), (word.period,))


def negated(setting: Setting, word: Mention, conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    return tuple(replace(condition, negated=not condition.negated) for condition in conditions)


def calendar_key(part: str, setting: Setting) -> ColumnKey | CalendarKey:
    """The card's own column for a part of the date, where it has one."""
    table = setting.scope.tables[setting.scope.table]
    refs = {Ref(setting.scope.table, name): column for name, column in table.columns.items()}
    if own := next((ref for ref, column in refs.items() if column.calendar == part), None):
        return ColumnKey(own)
    key = CalendarKey(part)  # type: ignore[arg-type]
    clocks = (CalendarKey(key.part, ref) for ref, column in refs.items() if column.role == "time")
    return next((it for it in (key, *(clocks if key.is_of_clock else ())) if it.reaches(setting.scope)), key)


def id_of(column: Ref, setting: Setting) -> Ref | None:
    """The key of the entity that a column names, or the id that is called "code of" that column."""
    if found := setting.scope.entity(column):
        return setting.scope.column(Ref(found[0], found[1].key))
    title, signs = ColumnKey(column).title(setting.words), sorted(vocabulary().of_class("code_sign"))
    texts = (text for sign in signs for text in (f"{sign} {title}", f"{title} {sign}"))
    ids = (name.ref for text in texts for name in setting.knowledge.names.called(text) if name.kind == "id")
    return next(filter(None, map(setting.scope.column, ids)), None)


def _all_of_them(word: Mention, hits: Sequence[Hit], labels: Sequence[str], setting: Setting) -> Condition | None:
    """Asks about a word that is in several values of a column, and gives all of those if that is the answer."""
    column, count = Counter(hit.column for hit in hits).most_common(1)[0]
    text = _as_stored(word.text, (it for hit in hits if hit.column == column for it in str(hit.value).split()))
    if count < 2 or hits[0].fit == "whole" or not text:
        return None
    label = setting.say("all_of_them", word=text)
    choices = dict.fromkeys(labels[: MOST_CHOICES - 1], False) | {label: True}
    if setting.picks.get(word.text) in labels or not (
        "all" in word.links_before or choose(word.text, choices, setting.picks)
    ):
        return None
    having = [it for it in setting.knowledge.values.of(column) if text in str(it).lower()]
    named = tuple(it for it in having if lemmas(text) & lemmas(str(it)))
    # "Gin" is also in "Original", and then the values are listed.
    return Contains(ColumnKey(column), text) if len(named) == len(having) else Values(ColumnKey(column), named)


def _as_stored(typed: str, stored: Iterable[str]) -> str | None:
    """The stored word that a typed one is a form of, in lower case."""
    own, start = lemmas(typed), typed[:2].lower()
    alike = (it for word in stored if (it := word.lower().strip(punctuation)).startswith(start) and it.isalpha())
    return next((it for it in alike if own & lemmas(it)), None) if typed.isalpha() else None


def _column_of(noun: Noun) -> Ref:
    if not isinstance(noun.key, ColumnKey):
        raise NotUnderstood(noun.word)
    return noun.key.ref


def _columns_holding(values: Sequence[Mention], setting: Setting) -> list[Ref]:
    first, *others = ([hit.column for hit in hits_in(setting.scope, word)] for word in values)
    shared = [column for column in first if all(column in columns for columns in others)]
    ends = {_directed(column, values[0], setting) for column in shared}
    return preferred(setting.scope, [column for column in shared if column in ends] or shared)


def _directed(column: Ref, word: Mention, setting: Setting) -> Ref:
    """ "To Oslo" is about the destination, even where Oslo is found only among the origins."""
    # The Russian for "to" also means "in", and then its noun is in another case.
    said = {
        way
        for link, way in DIRECTIONS.items()
        if link in word.links_before and (way == "from" or "oblique" not in word.traits)
    }
    own = ColumnKey(column).column(setting.knowledge)
    if not said or not own.direction or own.direction in said:
        return column
    tables = (setting.scope.tables[table] for table in setting.scope.paths)
    ends = [Ref(it.card.table, name) for it in tables for name, end in it.columns.items() if end.direction in said]
    ends = [it for it in ends if it.name == column.name] or [it for it in ends if it.table == column.table]
    return choose(word.text, {ColumnKey(it).title(setting.words): it for it in ends}, setting.picks)


def _stands_for(first_words: Mention, hit: Hit) -> bool:
    """ "Rostov" does for "Rostov-on-Don", but not "new" for "New Oskol", or "tea" for "Tea without sugar"."""
    rest = str(hit.value).casefold().split()[len(first_words.text.split()) :]
    is_narrowed = bool(rest) and rest[0] in vocabulary().of_class("with", "without", "preposition")
    is_capitalised = first_words.start > 0 and first_words.text.istitle()
    return ("adjective" not in first_words.traits or is_capitalised) and not is_narrowed


def _column_of_bare(codes: Sequence[Mention], setting: Setting) -> Ref:
    """A code with no noun is one more of the earlier question's, or else the key of a directory."""
    scope, earlier = setting.scope, setting.base.where if setting.base else ()
    keys = [it.key for it in earlier if isinstance(it, Values) and isinstance(it.key, ColumnKey)]
    if ids := [key.ref for key in keys if key.column(setting.knowledge).role == "id"]:
        return ids[-1]
    require(all(len(code.text) >= SHORTEST_BARE_CODE and code.text.isdecimal() for code in codes), *codes)
    cards = [scope.tables[table].card for table in scope.paths]
    keyed = (Ref(card.table, card.key[0]) for card in cards if card.kind == "directory" and len(card.key) == 1)
    columns = {ColumnKey(it).title(setting.words): own for it in keyed if (own := scope.column(it))}
    # A short number may be anything, so the user confirms it.
    return choose(codes[0].text, columns, setting.picks, sure=len(codes[0].text) > SHORTEST_BARE_CODE)

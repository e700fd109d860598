"""A card's file: written from a draft, and brought up to date without losing what the analyst did to it."""

from collections.abc import Collection, Iterable, Mapping
from difflib import SequenceMatcher
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import SingleQuotedScalarString
from sqlglot import exp

from knowledge.expressions import match
from knowledge.tables import card_sql
from onboarding.memory import Draft

# A draft changes with the sample. Once they are in a card, only the analyst changes these.
_SETTLED = {"samples", "hidden"}
_VALUES = ("samples", "aliases")
_SECTIONS = {"columns", "entities", "filters", "metrics", "joins"}


def new_card(draft: Draft) -> CommentedMap:
    return CommentedMap({key: styled(value, is_section=key in _SECTIONS) for key, value in draft.items()})


def read_card(content: str) -> CommentedMap:
    card: CommentedMap = _yaml().load(content)
    return card


def update(card: CommentedMap, last: Draft | None, draft: Draft, decided: Collection[str] = ()) -> None:
    """Takes over what has changed from the last draft to this one, except where the analyst has had a say.

    With no last draft the card was written by hand, and a column that it leaves out may be left out on purpose.
    An answer has shown or hidden the `decided` columns.
    """
    columns, stored = card["columns"], draft["columns"]
    if last is None:
        listed = {match(str(name), stored) for name in columns}
        for name in (name for name in stored if name not in listed):
            columns[name] = styled({"hidden": True} | {k: v for k, v in stored[name].items() if k not in _VALUES})
    for name in decided:
        _set_hidden(columns, match(name, [*map(str, columns)]), stored[name])
    if last is not None:
        leads = _first_metric(card) == _first_metric(last)
        joins = (last.get("joins", []), draft.get("joins", []))
        _merge(card, _without(last, "joins"), _without(draft, "joins"), depth=0)
        update_joins(card, *joins)
        _drop_orphans(card, last, draft)
        if leads and (main := _first_metric(draft)) in (card.get("metrics") or ()):
            card["metrics"].move_to_end(main, last=False)
    for name, column in columns.items():
        if not match(str(name), stored) and not any(map(column.get, ("sql", "parts", "hidden"))):
            column.pop("hidden", None)
            column.insert(0, "hidden", True)
            remark(columns, name, "no longer in the table")


def update_joins(card: CommentedMap, last: list[Draft], drafted: list[Draft]) -> None:
    joins = card.get("joins") or CommentedSeq()
    for join in last:
        if join not in drafted and join in joins:
            joins.remove(join)
    theirs = {join["table"] for join in joins if join not in last}
    joins.extend(styled(join) for join in drafted if join not in last and join["table"] not in theirs)
    if joins:
        _put(card, "joins", joins)
    elif last:
        card.pop("joins", None)


def remark(entries: CommentedMap, key: str, text: str) -> None:
    if key not in entries.ca.items:
        entries.yaml_add_eol_comment(text, key, column=0)


def as_text(card: CommentedMap, before: str = "") -> str:
    """ruamel ties a comment to the entry above it. One that went with a removed entry is put back in its place."""
    out = StringIO()
    _yaml().dump(card, out)
    old, new, lines = before.splitlines(), out.getvalue().splitlines(), []
    kept = {line.strip() for line in new}
    for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        lost = [line for line in old[start:end] if line.lstrip().startswith("#") and line.strip() not in kept]
        lines += [*lost, *new[first:last]]
    return "\n".join(lines) + "\n"


def _merge(ours: CommentedMap, last: Mapping[str, Any], draft: Mapping[str, Any], depth: int) -> None:
    for key, value in draft.items():
        if key not in ours:
            # The analyst's `hidden: true` must not grow samples, and what they deleted stays deleted.
            if key not in last and not (depth == 2 and ours.get("hidden")) and not match(key, [*map(str, ours)]):
                _put(ours, key, styled(value, is_section=depth == 0 and key in _SECTIONS))
        elif isinstance(value, dict) and isinstance(ours[key], dict):
            if key in last or depth == 0:
                _merge(ours[key], last.get(key, {}), value, depth + 1)
        elif ours[key] == last.get(key) != value and not (depth == 2 and key in _SETTLED):
            ours[key] = styled(value)
    for key in last.keys() - draft.keys():
        if key in ours and ours[key] == last[key] and not (depth == 2 and key in _SETTLED):
            del ours[key]


def _set_hidden(columns: CommentedMap, name: str | None, drafted: Draft) -> None:
    """A hidden column keeps none of its values in the card."""
    if name is None or bool(columns[name].get("hidden")) == bool(drafted.get("hidden")):
        return
    if drafted.get("hidden"):
        columns[name].insert(0, "hidden", True)
        for key in _VALUES:
            columns[name].pop(key, None)
    else:
        del columns[name]["hidden"]
        columns.ca.items.pop(name, None)  # The reason, which ruamel ties to the entry or to its value.
        columns[name].ca.comment = None
        for key in ("title", "role"):
            columns[name].setdefault(key, styled(drafted[key]))


def _first_metric(card: Mapping[str, Any]) -> str | None:
    return next(iter(card.get("metrics") or ()), None)


def _drop_orphans(card: CommentedMap, last: Draft, draft: Draft) -> None:
    """A new draft may build on a column that the analyst has hidden or deleted, or on a metric that is gone."""
    shown = [str(name) for name, column in card["columns"].items() if not column.get("hidden")]

    def lacks(names: Iterable[str | None], among: Collection[str] = shown) -> bool:
        return not all(match(name, among) for name in names if name)

    def unedited(section: str) -> list[tuple[str, Draft]]:
        return [(name, it) for name, it in draft.get(section, {}).items() if (card.get(section) or {}).get(name) == it]

    for name, entity in unedited("entities"):
        if lacks([entity["key"], entity.get("name")]):
            del card["entities"][name]
    for section in ("filters", "metrics"):
        for name, entry in unedited(section):
            is_new = name not in last.get(section, {})
            if (is_new and lacks(_names_in(entry.get("sql")))) or lacks(_names_in(entry.get("formula")), card[section]):
                del card[section][name]
    for join in draft.get("joins", []):
        if join in (card.get("joins") or ()) and lacks(join["using"]):
            card["joins"].remove(join)


def _names_in(sql: str | None) -> list[str]:
    """Those of the card's own columns or metrics."""
    return [column.name for column in card_sql(sql).find_all(exp.Column) if not column.table] if sql else []


def _put(entries: CommentedMap, key: str, value: Any) -> None:
    """In a card, the long sections stay last."""
    if key not in entries and "table" in entries and "columns" in entries:
        entries.insert(min(at for at, name in enumerate(entries) if name in _SECTIONS - {"joins"}), key, value)
    else:
        entries[key] = value


def _without(draft: Draft, key: str) -> Draft:
    return {name: value for name, value in draft.items() if name != key}


def styled(value: Any, *, is_section: bool = False) -> Any:
    """A section has an entry a line."""
    made: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        made = CommentedMap({styled(key): styled(item) for key, item in value.items()})
    elif isinstance(value, list):
        made = CommentedSeq(map(styled, value))
    else:
        # ruamel leaves these bare inside {...}, where libyaml reads them as syntax.
        is_unsafe = isinstance(value, str) and (":" in value or "?" in value or value == "<<")
        return SingleQuotedScalarString(value) if is_unsafe else value
    if not is_section:
        made.fa.set_flow_style()
    return made


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml

"""Card files, read into validated cards."""

import re
from collections.abc import Hashable, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from knowledge.cards import Card, CardError, Column, Entity, Example, FiscalYear, Join, Metric, Rollup, Versions

__all__ = ["MAX_BYTES", "CardError", "Loader", "card_files", "parse_card", "parse_yaml", "read_card", "read_cards"]

MAX_BYTES = 2**20
_MAX_DEPTH = 16
_MODELS = (Card, Column, Metric, Join, Rollup, Example, Entity, Versions, FiscalYear)
_KEYS = {key for model in _MODELS for key in model.model_fields}
_CAUSES = {
    "missing": "this key is required",
    "tuple_type": "should be a list, such as [a, b]",
    "dict_type": "should be a map, such as {name: value}",
    "model_type": "should be a map of keys, such as {title: ...}",
    "string_type": "should be text; put it in quotes",
}
# What pasted text brings along, and the parser's own message does not name.
_SLIPS = {
    r"^ *\t": "indent with spaces, not tabs",
    r"(^ *|:)\xa0": "a no-break space stands in place of a plain one",
    r"^```": "remove the lines with ```",
}


def read_cards(folder: Path) -> dict[str, Card]:
    """A folder's cards, each checked only for its own shape."""
    if not folder.is_dir():
        raise CardError(str(folder), "", "no such folder")
    if not (files := card_files(folder)):
        raise CardError(str(folder), "", "holds no cards (*.yaml); `askmart onboard` writes them")
    return _by_table(map(read_card, files))


def card_files(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.glob("[!.]*") if path.suffix.lower() in {".yaml", ".yml"} and not path.is_dir()
    )


def parse_card(content: bytes | str, file: str) -> Card:
    if len(content) > MAX_BYTES:
        raise CardError(file, "", f"larger than {MAX_BYTES // 2**20} MB")
    data = parse_yaml(content, file, Loader)
    if not isinstance(data, dict):
        raise CardError(file, "", "not a card: it needs the keys table, title and columns")
    try:
        return Card.model_validate(data, context={"file": file})
    except ValidationError as error:
        # A misspelt key also makes the right one missing: the misspelling is the cause.
        raise CardError(file, *_explain(min(error.errors(), key=lambda e: e["type"] == "missing"))) from None


def parse_yaml(content: bytes | str, file: str, loader: type[yaml.CSafeLoader]) -> Any:
    """Raises CardError, with the place and the likely slip."""
    try:
        _limit_depth(content)
        return yaml.load(content, loader)
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise CardError(file, place, cause + _advice(content)) from None
    except yaml.reader.ReaderError as error:
        raise CardError(file, f"byte {error.position}", f"{error.reason}; save the file as UTF-8 text") from None
    except ValueError as error:
        raise CardError(file, "", str(error)) from None


def read_card(path: Path) -> Card:
    try:
        with path.open("rb") as file:
            return parse_card(file.read(MAX_BYTES + 1), path.name)
    except OSError as error:
        raise CardError(path.name, "", error.strerror or "cannot be read") from None


def _by_table(cards: Iterable[Card]) -> dict[str, Card]:
    found: dict[str, Card] = {}
    for card in cards:
        if (first := found.setdefault(card.table.casefold(), card)) is not card:
            raise CardError(card.file, "table", f"{card.table} already has a card, {first.file}")
    return {card.table: card for card in found.values()}


def _explain(error: ErrorDetails) -> tuple[str, str]:
    # Pydantic also lists the branch of a union that it tried, in brackets.
    key = ".".join(str(part) for part in error["loc"] if not re.search(r"^<\w+>$|\[.*\]$", str(part)))
    if error["type"] not in {"extra_forbidden", "invalid_key"}:
        return key, _CAUSES.get(error["type"], error["msg"].removeprefix("Value error, ").removeprefix("Input "))
    if error["input"] is None:
        return key, "unknown key; inside {...}, put text that has a comma in quotes"
    near = get_close_matches(str(error["loc"][-1]), _KEYS - {error["loc"][-1]}, n=1)
    return key, f"unknown key; did you mean {near[0]}?" if near else "unknown key"


def _advice(content: bytes | str) -> str:
    text = content if isinstance(content, str) else content.decode(errors="replace")
    return "".join(f"; {advice}" for sign, advice in _SLIPS.items() if re.search(sign, text, re.MULTILINE))


def _limit_depth(content: bytes | str) -> None:
    """libyaml's composer recurses with no limit of its own, and would crash the process."""
    depth = 0
    for event in yaml.parse(content, Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            raise ValueError(f"nested deeper than {_MAX_DEPTH} levels")


class Loader(yaml.CSafeLoader):
    """Refuses a repeated key, and reads `no`, `007`, `1.10`, `12:30` and `2025-01-01` as the text they look like."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value} is written twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _tag, _pattern in {
    "null": r"~|null|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"0|-?[1-9][0-9]*",
    "float": r"-?(0|[1-9][0-9]{0,8})\.(0|[0-9]{0,3}[1-9])",
    "merge": r"<<",
}.items():
    Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None)

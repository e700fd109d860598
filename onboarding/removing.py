"""Taking a loaded table out again, with its card and the joins to it."""

from pathlib import Path

from knowledge.expressions import match
from knowledge.loading import card_files, read_cards
from onboarding import card_file
from onboarding.files import remove_table
from onboarding.memory import Memory
from onboarding.onboard import Change


def remove(name: str, database: Path, folder: Path, *, is_disposable: bool) -> str:
    """Returns the table's name. A disposable database goes with its last table. Raises FileError or CardError."""
    cards = read_cards(folder) if card_files(folder) else {}
    titled = [table for table, card in cards.items() if card.title.casefold() == name.casefold()]
    table, is_empty = remove_table(titled[0] if len(titled) == 1 and name not in cards else name, database)
    for card in cards.values():
        path = folder / card.file
        if match(card.table, [table]):
            Memory.path(path).unlink(missing_ok=True)
            # The card may hold an analyst's work, so it is put aside. Names that start with a dot are not read.
            path.replace(path.with_name(f".{path.name}.removed"))
        elif any(match(join.table, [table]) for join in card.joins):
            _without_joins(path, table).write()
    if is_empty and is_disposable:
        database.unlink()
    return table


def _without_joins(path: Path, table: str) -> Change:
    before, memory = path.read_text(encoding="utf-8-sig"), Memory.of(path)
    card = card_file.read_card(before)
    # A join that stayed in the last draft would count as one that the analyst took out, and never come back.
    for each in (card, memory.card if memory else {}):
        each["joins"] = [join for join in each.get("joins", []) if not match(join["table"], [table])]
        if not each["joins"]:
            del each["joins"]
    return Change(path, before, card_file.as_text(card, before), memory)

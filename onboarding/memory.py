"""What onboarding keeps beside a card."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from onboarding.declared import Declared

Draft = dict[str, Any]  # A card as plain data, in the order in which it is written.


class Memory(BaseModel):
    """The last draft of a card, by which the next run tells the analyst's edits, and what was settled for it."""

    format: Literal[1] = 1
    card: Draft
    declared: Declared
    answers: dict[str, str] = {}
    proposals: dict[str, str] = {}

    @staticmethod
    def path(card: Path) -> Path:
        return card.parent / ".drafts" / f"{card.stem}.json"

    @classmethod
    def of(cls, card: Path) -> "Memory | None":
        try:
            return cls.model_validate_json(cls.path(card).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

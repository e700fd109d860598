"""What every stage is handed."""

from dataclasses import dataclass, field
from datetime import date

from knowledge.knowledge import Knowledge


@dataclass
class Meter:
    """What one answer has cost so far."""

    warehouse_ms: float = 0
    model_ms: float = 0
    model_calls: int = 0
    prompt_chars: int = 0


@dataclass(frozen=True)
class Switches:
    """Parts that an evaluation may turn off, to see what each is worth."""

    compiler: bool = True
    templates: bool = True
    values: bool = True
    columns: bool = True
    examples: bool = True
    masking: bool = True
    rollups: bool = True


@dataclass(frozen=True)
class Context:
    knowledge: Knowledge  # Already narrowed to the asker's rights.
    today: date
    language: str
    switches: Switches = field(default_factory=Switches)
    meter: Meter = field(default_factory=Meter)

"""Used only in the built package, where the rooms lie inside `askmart`. See scripts/wheel/relocate.py."""

from pathlib import Path
from typing import Any


def installed_name(name: Any) -> Any:
    """`pipeline.why` becomes `askmart.pipeline.why`. Anything but the name of a room's module stays as it is."""
    room = name.partition(".")[0] if isinstance(name, str) else ""
    return f"askmart.{name}" if room.isidentifier() and Path(__file__).with_name(room).is_dir() else name

"""What was read from the warehouse, kept in JSON files so that the next start need not read it again."""

import json
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import structlog

log = structlog.get_logger(__name__)


def load(path: Path, key: str, since: float) -> dict[str, Any] | None:
    """What was saved under this key, if its `read_at` is no earlier than `since`."""
    try:
        kept: dict[str, Any] = json.loads(path.read_bytes())
        return kept if kept["key"] == key and kept["read_at"] >= since else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def save(path: Path, key: str, content: Mapping[str, Any]) -> None:
    draft = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(json.dumps({"key": key, **content}, ensure_ascii=False).encode(errors="surrogatepass"))
        draft.replace(path)
    except OSError as error:
        log.warning("The values cannot be cached, so the next start will read them again", error=str(error))

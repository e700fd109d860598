"""What the commands share: running, failing in one line, and the JSON protocol's reply."""

import asyncio
import json
from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import typer

if TYPE_CHECKING:
    from pipeline.turn.context import Meter
    from pipeline.turn.reply import Reply

T = TypeVar("T")


def fail(message: str) -> NoReturn:
    typer.echo(f"askmart: {message}", err=True)
    raise typer.Exit(1)


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a command's work. What an operator can mend ends in one line; a bug keeps its traceback."""
    try:
        return asyncio.run(coroutine)
    except Exception as error:
        from askmart.settings import SettingsError
        from bot.runtime.errors import AccessError, StoreDown
        from knowledge.loading import CardError
        from warehouse.protocol import WarehouseError

        if isinstance(error, SettingsError | AccessError | CardError | OSError):
            fail(str(error))
        if isinstance(error, WarehouseError | StoreDown):
            fail(f"{'STORE_URL' if isinstance(error, StoreDown) else 'WAREHOUSE_URL'}: {' '.join(str(error).split())}")
        raise


def as_json(reply: "Reply", meter: "Meter", ms: float) -> str:
    from warehouse.codec import plain

    result = reply.result
    line = {
        "kind": reply.kind,
        "text": reply.text,
        "options": [option.label for option in reply.options] if reply.kind == "clarify" else [],
        "format": reply.format,
        "file": str(reply.file) if reply.file else None,
        "sql": reply.sql,
        "columns": list(result.columns) if result else [],
        "rows": [[plain(cell) for cell in row] for row in result.rows] if result else [],
        "cut": bool(result and result.cut),
        "planner": reply.planner,
        "model_calls": meter.model_calls,
        "ms": round(ms, 2),
        "warehouse_ms": round(meter.warehouse_ms, 2),
    }
    return json.dumps(line)

"""What every engine's adapter offers, and the errors it may raise."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from sqlglot import exp

Kind = Literal["text", "integer", "number", "boolean", "date", "timestamp", "other"]
Row = tuple[Any, ...]


@dataclass(frozen=True)
class Limits:
    """How much one query may cost."""

    seconds: float = 60
    rows: int = 50_000
    bytes: int = 64 * 2**20


@dataclass(frozen=True)
class Result:
    columns: tuple[str, ...]
    rows: Sequence[Row]
    cut: bool = False  # The query had more rows than these.


class WarehouseError(Exception):
    """The message is for operators and for the model, never for users."""


class WarehouseDown(WarehouseError):
    """The warehouse cannot be reached."""


class QueryFailed(WarehouseError):
    """The engine rejected the query."""


class QueryTimedOut(WarehouseError):
    """The query passed its deadline and was stopped."""


class ResultTooLarge(WarehouseError):
    """The rows exceed the byte limit."""


class Warehouse(Protocol):
    """A read-only connection. Cancelling the task that awaits a query stops the query on the server."""

    @property
    def dialect(self) -> str:
        """sqlglot's name for the engine's SQL."""

    def stamp(self) -> str:
        """Identifies the data for caches, without secrets. For a file, it changes when the file does."""

    async def describe(self, table: exp.Table) -> Mapping[str, Kind]:
        """Every column of a table, in order, as the engine spells it."""

    def stream(self, sql: str, seconds: float) -> AsyncGenerator[Result]:
        """The rows in batches, at least one batch, all within the deadline."""

    async def can_write(self) -> bool:
        """Whether the account could change data if it were asked to."""

    async def close(self) -> None: ...

"""From a URL to its engine's adapter."""

from importlib import import_module
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from warehouse.protocol import Warehouse

# A URL's scheme to its module in warehouse.engines, which is imported only when used.
ENGINES = {
    "postgresql": "postgres",
    "postgres": "postgres",
    "duckdb": "duckdb",
    "sqlite": "sqlite",
    "trino": "trino",
    "clickhouse": "clickhouse",
}


def connect(url: str, *, timezone: str = "UTC", connections: int = 8) -> Warehouse:
    """Opens nothing until the first query. A bad URL raises ValueError, without the URL and its password."""
    scheme, separator, rest = url.strip().partition("://")
    engine = ENGINES.get(scheme.lower().partition("+")[0])  # SQLAlchemy's URLs name a driver after a plus.
    if not separator or engine is None:
        raise ValueError("the warehouse URL must start with one of " + ", ".join(f"{name}://" for name in ENGINES))
    try:
        ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError):
        raise ValueError(f"unknown time zone {timezone!r}") from None
    try:
        module = import_module(f"warehouse.engines.{engine}")
    except ModuleNotFoundError as error:
        raise ValueError(f"{error.name} is not installed: install askmart with its [{engine}] extra") from error
    warehouse: Warehouse = module.Adapter(rest, timezone, connections)
    return warehouse

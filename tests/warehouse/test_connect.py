import traceback

import pytest

from scripts.services import free_port
from warehouse.connect import connect
from warehouse.fetch import fetch
from warehouse.protocol import WarehouseDown

SERVERS = ["postgresql", "trino", "clickhouse"]


@pytest.mark.parametrize(
    "url",
    [
        "",
        "hunter2",
        "mysql://user:hunter2@127.0.0.1/db",
        "duckdb://file.duckdb",
        "duckdb:///:memory:",
        "sqlite://",
        "trino://user:hunter2@127.0.0.1:8080/lake",
        "trino://127.0.0.1:8080/lake?token=hunter2",
        "trino://user:hunter2@127.0.0.1:8443/lake?token=hunter2",
        "clickhouse://",
        "postgresql://user:a@hunter2@127.0.0.1/db",
        "postgresql://user:%hunter2@127.0.0.1/db",
        *(f"{scheme}://user:hunter2/a@127.0.0.1/db" for scheme in SERVERS),
        *(f"{scheme}://user:1/hunter2@127.0.0.1/db" for scheme in SERVERS),
        *(f"{scheme}://user:hunter2@127.0.0.1:port/db" for scheme in SERVERS),
        *(f"{scheme}://user:hunter2@127.0.0.1/db?colour=red" for scheme in SERVERS),
    ],
)
def test_a_bad_url_is_refused_without_being_repeated(url):
    with pytest.raises(ValueError, match="URL") as refusal:
        connect(url)
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


def test_an_unknown_time_zone_is_named():
    with pytest.raises(ValueError, match="Mars/Olympus"):
        connect("sqlite:///a.db", timezone="Mars/Olympus")


@pytest.mark.parametrize(
    ("url", "dialect"),
    [
        ("postgres://u@127.0.0.1/d", "postgres"),
        (" PostgreSQL+psycopg://u:p%40@127.0.0.1/d", "postgres"),
        ("sqlite:///a", "sqlite"),
    ],
)
def test_usual_spellings_are_taken(url, dialect):
    assert connect(url).dialect == dialect


@pytest.mark.parametrize("url", ["postgresql://{}/db", "trino://{}/lake?secure=true", "clickhouse://{}/db"])
async def test_a_server_that_is_not_there_is_down(opened, url):
    warehouse = opened(url.format(f"user:hunter2@127.0.0.1:{free_port()}"))
    with pytest.raises(WarehouseDown, match="refused") as down:
        await fetch(warehouse, "SELECT 1")
    assert "hunter2" not in warehouse.stamp() + "".join(traceback.format_exception_only(down.value))

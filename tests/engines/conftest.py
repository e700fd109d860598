"""Trino and ClickHouse. `make test-engines` runs this folder."""

import re
from urllib.parse import urlsplit

import pytest

from scripts.trino_server import trino_server
from tests.engines.clickhouse_http import clickhouse_server
from tests.support import demo_copy, meanings
from warehouse.connect import connect


@pytest.fixture(scope="session")
def meanings_path(tmp_path_factory):
    return meanings.build(tmp_path_factory.mktemp("meanings"))


@pytest.fixture(scope="session")
def postgres(make_database, meanings_path):
    return demo_copy.to_postgres(meanings_path, make_database())


@pytest.fixture(scope="session")
def trino(postgres):
    """Trino reads PostgreSQL's tables, but is handed nothing but whole columns: it does every calculation itself."""
    address = urlsplit(postgres)
    tables = {
        "connector.name": "postgresql",
        "connection-url": f"jdbc:postgresql://{address.hostname}:{address.port}{address.path}",
        "connection-user": address.username,
        "case-insensitive-name-matching": "true",
        "aggregation-pushdown.enabled": "false",
        "topn-pushdown.enabled": "false",
        "join-pushdown.enabled": "false",
        "complex-expression-pushdown.enabled": "false",
    }
    with trino_server({"lake": tables, "memory": {"connector.name": "memory"}}) as server:
        yield f"{server.url}/lake/public"


@pytest.fixture(scope="session")
def clickhouse_engine():
    with clickhouse_server() as (url, admin):
        yield url, admin


@pytest.fixture(scope="session")
def to_clickhouse(clickhouse_engine, tmp_path_factory):
    url, admin = clickhouse_engine

    def copy(path):
        for name, relation in demo_copy.parts(path):
            file = tmp_path_factory.mktemp("parquet") / "rows.parquet"
            relation.write_parquet(str(file))
            rows, *filled = relation.aggregate("count(*), count(COLUMNS(*))").fetchall()[0]
            columns = ", ".join(
                f'"{column}" ' + (_type(kind) if count == rows else f"Nullable({_type(kind)})")
                for column, kind, count in zip(relation.columns, relation.types, filled, strict=True)
            )
            admin.query(f'CREATE TABLE "{name}" ({columns}) ENGINE = MergeTree ORDER BY tuple()')
            admin.query(f"""INSERT INTO "{name}" SELECT * FROM file('{file}')""")
        return url

    return copy


def _type(duckdb_type):
    """ClickHouse knows the standard names. A column is Nullable only if it must be, as in a real warehouse."""
    return re.sub("^TIMESTAMP$", "DateTime", str(duckdb_type))


@pytest.fixture(scope="session")
def clickhouse(to_clickhouse, meanings_path):
    return to_clickhouse(meanings_path)


@pytest.fixture(params=["clickhouse", "trino"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def warehouse(url):
    opened = connect(url)
    yield opened
    await opened.close()

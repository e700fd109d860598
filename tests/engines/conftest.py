"""Trino and ClickHouse. `make test-engines` runs this folder."""

import re
import subprocess
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from scripts.services import free_port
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
def https(tmp_path_factory):
    """Trino's second port, and a folder with certificates for it and for a client, and the key that signs tokens."""
    folder = tmp_path_factory.mktemp("https")
    for name in ("server", "analyst"):
        request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.crt"]
        subprocess.run(["openssl", *request.split(), *files], cwd=folder, check=True, capture_output=True)
    (folder / "server.pem").write_text((folder / "server.key").read_text() + (folder / "server.crt").read_text())
    (folder / "jwt.key").write_text("c2VjcmV0" * 8)
    return SimpleNamespace(port=free_port(), folder=folder)


@pytest.fixture(scope="session")
def trino(postgres, https):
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
    config = {
        "http-server.https.enabled": "true",
        "http-server.https.port": https.port,
        "http-server.https.keystore.path": https.folder / "server.pem",
        "http-server.https.truststore.path": https.folder / "analyst.crt",
        "http-server.authentication.type": "CERTIFICATE,JWT",
        "http-server.authentication.certificate.user-mapping.pattern": "CN=(.*)",
        "http-server.authentication.jwt.key-file": https.folder / "jwt.key",
        "http-server.authentication.allow-insecure-over-http": "true",
        "internal-communication.shared-secret": "only-for-tests",
    }
    with trino_server({"lake": tables, "memory": {"connector.name": "memory"}}, config) as server:
        yield f"{server.url}/lake/public"


@pytest.fixture(scope="session")
def clickhouse_engine(tmp_path_factory):
    with clickhouse_server(tmp_path_factory.mktemp("clickhouse")) as (url, admin):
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

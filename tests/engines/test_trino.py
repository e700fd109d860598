import hmac
import json
from base64 import b64decode, urlsafe_b64encode

import pytest
from trino.client import TrinoRequest

from warehouse.connect import connect
from warehouse.fetch import fetch
from warehouse.protocol import QueryFailed, WarehouseDown


def token(https, user):
    def encoded(data):
        return urlsafe_b64encode(data).rstrip(b"=")

    signed = b".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "HS256"}, {"sub": user}))
    key = b64decode((https.folder / "jwt.key").read_text())
    return (signed + b"." + encoded(hmac.digest(key, signed, "sha256"))).decode()


def secure(https, options):
    return connect(f"trino://127.0.0.1:{https.port}/lake/public?secure=true&ca={https.folder}/server.crt&{options}")


async def user_of(warehouse):
    return (await fetch(warehouse, "SELECT current_user")).rows[0][0]


async def test_logs_in_with_a_token(trino, https):
    assert await user_of(secure(https, f"token={token(https, 'anna')}")) == "anna"
    with pytest.raises(WarehouseDown, match="401") as refusal:
        await user_of(secure(https, "token=hunter2"))
    assert "hunter2" not in str(refusal.value)


async def test_a_renewed_token_is_picked_up(trino, https, tmp_path):
    warehouse = secure(https, f"token_file={tmp_path}/token")
    for user in ("anna", "boris"):
        (tmp_path / "token").write_text(token(https, user) + "\n")
        assert await user_of(warehouse) == user


async def test_logs_in_with_a_certificate(trino, https):
    assert await user_of(secure(https, f"cert={https.folder}/analyst.crt&key={https.folder}/analyst.key")) == "analyst"


async def test_a_query_is_one_statement_that_a_gateway_may_send_to_any_cluster(trino, monkeypatch):
    sent, post = [], TrinoRequest.post
    monkeypatch.setattr(TrinoRequest, "post", lambda self, sql, *rest, **keys: sent.append(sql) or post(self, sql))
    assert (await fetch(connect(trino), "SELECT 1")).rows == [(1,)]
    assert sent == ["SELECT 1"]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1; CREATE TABLE memory.default.mine (a int)",
        "WITH t AS (SELECT 1 AS a) CREATE TABLE memory.default.mine AS SELECT * FROM t",
        "/* /* */ CREATE TABLE memory.default.mine AS /* */ -- */\n SELECT 1 AS a",
        "EXPLAIN ANALYZE CREATE TABLE memory.default.mine AS SELECT 1 AS a",
    ],
)
async def test_a_write_that_looks_like_a_query_is_refused(trino, sql):
    warehouse = connect(trino)
    with pytest.raises(QueryFailed):
        await fetch(warehouse, sql)
    assert not (await fetch(warehouse, "SELECT 1 FROM memory.information_schema.tables WHERE table_name = 'mine'")).rows

"""`askmart mcp`, through the SDK's own client."""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters
from typer.testing import CliRunner

from askmart.cli import app
from tests.support.office import furnish

COMMAND = str(Path(sys.executable).with_name("askmart"))
REVENUE = {"show": ["orders.revenue"], "period": ["June 1-10"]}


@pytest.fixture
def environment(tmp_path):
    return {name.upper(): str(value) for name, value in furnish(tmp_path).items()} | {"TODAY": "2025-06-19"}


async def test_an_assistant_works_within_its_role(environment, tmp_path):
    server = StdioServerParameters(command=COMMAND, args=["mcp", "--role", "north"], env=environment)
    async with Client(server) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert json.loads(result.content[0].text) == result.structured_content
            assert result.is_error == (result.structured_content["kind"] in ("decline", "error"))
            return result.structured_content

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["run_query"].input_schema["$defs"]["figure"]["enum"] == ["orders.revenue", "orders.*"]
        names = await call("list_names")
        assert ["orders.revenue", "metric", "Выручка", "", '= SUM("amount")', "revenue"] in names["rows"]
        assert "cost" not in json.dumps([names, tools["run_query"].input_schema])

        assert (await call("find_value", text="чайники"))["rows"] == [["orders.product", "Чайник"]]
        assert "Пылесос" not in str((await call("find_value", text="пылесос"))["rows"])

        asking = await call("ask", question="выручка")
        assert asking["kind"] == "clarify"
        assert (await call("ask", question=asking["options"][0]))["rows"] == [[30]]
        assert (await call("ask", question="по товарам"))["rows"] == [["Утюг", 20], ["Чайник", 10]]

        kettles = {"key": "orders.product", "op": "is", "values": ["чайники"]}
        both = await asyncio.gather(call("run_query", **REVENUE), call("run_query", **REVENUE, where=[kettles]))
        assert [each["rows"] for each in both] == [[[300]], [[100]]]
        assert (await call("run_query", same=["show", "period"], by=["orders.region"]))["rows"] == [["Север", 300]]

        assert (await call("run_query", show=["orders.spent"], period=["June"]))["kind"] == "decline"
        assert "limit" in (await call("run_query", **REVENUE, limit=5))["text"]
        assert (await call("ask", question="/grant 9 all"))["kind"] == "decline"
        assert (await call("ask", question="выручка " * 1000))["kind"] == "decline"
        with pytest.raises(MCPError, match="no such tool"):
            await client.call_tool("sql", {})

    with closing(sqlite3.connect(tmp_path / "data" / "store.sqlite")) as store:
        journal = store.execute("SELECT user_id, sql FROM journal WHERE outcome = 'answer'").fetchall()
    assert len(journal) == 5 and all(user == "mcp:north" and "Север" in sql for user, sql in journal)


async def test_an_unknown_role_is_one_line(environment):
    result = await asyncio.to_thread(CliRunner().invoke, app, ["mcp", "--role", "south"], env=environment)
    assert (result.exit_code, result.stderr) == (1, "askmart: --role: there is no role 'south'; there are all, north\n")

"""Offers the tools over standard input and output, under one role."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from bot.conversation.conversation import Conversation
from bot.conversation.exchange import Exchange
from bot.conversation.messages import Incoming
from bot.mcp.tools import Question, tools
from bot.state.sessions import new_id
from pipeline.spec import Spec, spec_schema
from pipeline.turn.reply import Reply
from warehouse.codec import plain

MOST_ROWS = 1000  # More would not fit in an assistant's context.
INSTRUCTIONS = (
    "Answers business questions from the company's data warehouse. Pass on each reply's line of what was counted, and "
    "its notes, with the figures. Never work out a total or a share from rows that are marked as cut."
)


class Assistant:
    """One connection, with one dialog."""

    def __init__(self, conversation: Conversation, role: str) -> None:
        self._conversation, self._tools = conversation, tools()
        self._incoming = Incoming(f"mcp:{new_id()}", f"mcp:{role}", language="en", local=True, role=role)
        self._turn = asyncio.Lock()  # An assistant may call tools in parallel, and a dialog takes one at a time.

    async def serve(self) -> None:
        server: Server[Any] = Server(
            "askmart", instructions=INSTRUCTIONS, on_list_tools=self._list_tools, on_call_tool=self._call_tool
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    async def _list_tools(self, _: object, params: object) -> types.ListToolsResult:
        listed: list[types.Tool] = []

        async def describe(exchange: Exchange) -> None:
            knowledge, reads_only = (await exchange.context()).knowledge, types.ToolAnnotations(read_only_hint=True)
            for name, tool in self._tools.items():
                schema = spec_schema(knowledge) if tool.arguments is Spec else tool.arguments.model_json_schema()
                listed.append(
                    types.Tool(name=name, description=tool.description, input_schema=schema, annotations=reads_only)
                )

        async with self._turn:
            if apologies := await self._conversation.handle(self._incoming, handler=describe):
                raise MCPError(types.INTERNAL_ERROR, apologies[-1].reply.text)
        return types.ListToolsResult(tools=listed)

    async def _call_tool(self, _: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if not (tool := self._tools.get(params.name)):
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. There are: {', '.join(self._tools)}.")
        try:
            arguments = tool.arguments.model_validate(params.arguments or {})
        except ValidationError as error:
            causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            return _result(Reply("error", "; ".join(causes)))
        incoming = replace(self._incoming, texts=(arguments.question,) if isinstance(arguments, Question) else ())
        async with self._turn:
            replies = await self._conversation.handle(incoming, handler=lambda exchange: tool.run(exchange, arguments))
        return _result(replies[-1].reply)


def _result(reply: Reply) -> types.CallToolResult:
    rows = reply.result.rows if reply.result else []
    content = {
        "kind": reply.kind,
        "text": reply.text,
        "options": [option.label for option in reply.options] if reply.kind == "clarify" else [],
        "columns": list(reply.result.columns) if reply.result else [],
        "rows": [[plain(cell) for cell in row] for row in rows[:MOST_ROWS]],
        "cut": len(rows) > MOST_ROWS or bool(reply.result and reply.result.cut),
        "sql": reply.sql,
    }
    return types.CallToolResult(
        content=[types.TextContent(text=json.dumps(content, ensure_ascii=False))],
        structured_content=content,
        is_error=reply.kind in ("decline", "error"),
    )

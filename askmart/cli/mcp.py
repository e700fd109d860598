"""`askmart mcp`: the tools for an AI assistant."""

from importlib.util import find_spec
from typing import Annotated

import typer

from askmart.cli.common import fail, run


def mcp(role: Annotated[str, typer.Option(help="A role of the access file, or all for every table and row.")]) -> None:
    """Serve an AI assistant over the Model Context Protocol, on standard input and output."""
    if not find_spec("mcp"):
        fail("the MCP SDK is missing: install askmart with the extra mcp, as in pip install '.[mcp]'")
    run(_serve(role))


async def _serve(role: str) -> None:
    from askmart.app import open_app
    from askmart.settings import load_settings
    from bot.mcp.server import Assistant

    # A client waits only a short while for the handshake, so the values are read on the first call.
    async with open_app(load_settings(), load=False) as app:
        app.role(role)
        await Assistant(app.conversation, role).serve()

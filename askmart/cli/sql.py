"""`askmart sql`: runs an operator's query through the gate."""

from typing import Annotated

import typer

from askmart.cli.common import fail, run


def sql(
    query: Annotated[str | None, typer.Argument(help="One SELECT, in the warehouse's dialect.")] = None,
    json: Annotated[bool, typer.Option("--json", help='Write JSON. With no query, read {"sql": …} lines.')] = False,
    role: Annotated[str, typer.Option(help="Run it with the rights of this role of the access file.")] = "all",
) -> None:
    """Run a query through the same gate as the bot's own."""
    if query is None and not json:
        fail('give a query, or --json to read {"sql": …} lines')
    from askmart import console

    if query is None:
        run(console.speak_json(role))
    elif (reply := run(console.run_once(query, role, json))).kind != "answer":
        fail(reply.text)

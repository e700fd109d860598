"""`askmart ask`: one question, a chat in the terminal, or the JSON protocol."""

from typing import Annotated

import typer

from askmart.cli.common import run


def ask(
    question: Annotated[list[str] | None, typer.Argument(help="With none, chat in the terminal.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Read and write one JSON object a line.")] = False,
) -> None:
    """Ask a question."""
    from askmart import terminal

    if not question:
        run(terminal.speak_json() if json else terminal.chat())
    elif run(terminal.answer_once(" ".join(question), json)).kind == "error":
        raise typer.Exit(1)

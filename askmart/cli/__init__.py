"""The `askmart` command. Each subcommand is a file beside this one, with its heavy imports inside its function."""

import gc

import typer

from askmart.cli.ask import ask
from askmart.cli.bot import bot
from askmart.cli.check import check
from askmart.cli.doctor import doctor
from askmart.cli.eval import evaluate
from askmart.cli.examples import examples
from askmart.cli.mcp import mcp
from askmart.cli.onboard import onboard
from askmart.cli.sql import sql
from askmart.cli.web import web

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

app.command()(ask)
app.command()(onboard)
app.command()(check)
app.command("eval")(evaluate)
app.command()(examples)
app.command()(web)
app.command()(bot)
app.command()(mcp)
app.command()(doctor)
app.command()(sql)


@app.callback()
def askmart() -> None:
    """Answers business questions from a data warehouse. Settings come from the environment and from .env."""


def main() -> None:
    gc.set_threshold(20_000)  # At the default, an answer's short-lived trees set off the collector many times.
    app()

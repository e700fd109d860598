"""`askmart examples`: what admins have approved, as files."""

from typing import Annotated

import typer

from askmart.cli.common import run


def examples(
    cases: Annotated[bool, typer.Option("--cases", help="Write cases for `askmart eval` instead.")] = False,
) -> None:
    """Write the approved examples, ready to paste into a card."""
    typer.echo(run(_export(cases)), nl=False)


async def _export(cases: bool) -> str:
    from askmart.app import open_app
    from askmart.settings import load_settings
    from bot.commands.examples import as_card_examples, as_cases
    from bot.store import shared

    async with open_app(load_settings()) as app:
        approved = (await shared.read(app.store)).examples
        return as_cases(approved, app.warehouse.dialect) if cases else as_card_examples(approved.values())

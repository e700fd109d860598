"""`askmart doctor`: tries every connection."""

import typer

from askmart.cli.common import run


def doctor() -> None:
    """Check the settings, the cards and each connection."""
    from askmart.doctor import report

    if not run(report()):
        raise typer.Exit(1)

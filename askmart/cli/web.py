"""`askmart web`: the chat in a browser."""

from typing import Annotated

import typer

from askmart.cli.common import fail, run


def web(port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8765) -> None:
    """Chat in the browser, on this machine only."""
    run(_serve(port))


async def _serve(port: int) -> None:
    import asyncio
    import errno
    import signal
    from contextlib import suppress

    from askmart.app import open_app
    from askmart.settings import load_settings
    from askmart.source import demo_notice
    from bot.web.server import serving
    from pipeline.present.charts.painter import warm_up

    settings = load_settings()
    if notice := demo_notice(settings):
        typer.echo(notice, err=True)
    warm_up()
    async with open_app(settings) as app:
        stopped = asyncio.Event()
        with suppress(NotImplementedError):  # On Windows, Ctrl+C cancels the task instead.
            for stop in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(stop, stopped.set)
        try:
            async with serving(app.conversation, app.services, settings.data_dir / "web", port) as address:
                typer.echo(f"Open {address} in a browser. Ctrl+C stops it.")
                await stopped.wait()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            fail(f"port {port} is in use; choose another with --port")

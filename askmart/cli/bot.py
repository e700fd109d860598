"""`askmart bot`: the Telegram channel."""

from askmart.cli.common import run


def bot() -> None:
    """Answer in Telegram until stopped."""
    from askmart.server import serve

    run(serve())

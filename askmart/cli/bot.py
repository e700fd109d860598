"""`askmart bot`: the messengers."""

from askmart.cli.common import run


def bot() -> None:
    """Answer in Telegram, Mattermost or both until stopped."""
    from askmart.server import serve

    run(serve())

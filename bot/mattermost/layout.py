"""A reply as Mattermost's Markdown, in which no value of the data becomes markup, a link or a mention."""

import re

from bot.commands import menu
from bot.conversation.messages import Outgoing
from bot.messaging.channel import split

PIECE_CHARS = 5000  # A post holds 16,383 characters, and escaping can make a text three times as long.
INVISIBLE = "\N{ZERO WIDTH SPACE}"

_MARKS = re.compile(r"[\\`*_\[\]~|]|\$(?=.*\$)")
# The server and the apps find these after they have removed backslashes, so an invisible character breaks them up.
_TRIGGERS = re.compile(
    r"""
      [@#~<&](?=\S)                          # A mention, a hashtag, a channel, a tag or an entity.
    | (?<!\w)[:;](?=\S) | :(?=//|[\w+-]+:)   # An emoticon, an address or an emoji.
    | \bwww\d*(?=\.)
    | ^(?=[-+=>#: \t]|\d+[.)](?:\s|$))       # A list, a heading, a quotation or an indented block.
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


def messages(outgoing: Outgoing, buttons: bool) -> list[str]:
    """Where buttons cannot be shown, a clarification lists its choices, since typing one does the same."""
    reply = outgoing.reply
    text = reply.text if reply.result or outgoing.code else _respell_commands(reply.text)
    if not buttons and reply.kind == "clarify":
        text += "".join(f"\n• {option.label}" for option in reply.options)
    return [_fenced(piece) if outgoing.code else escape(piece) for piece in split(text, PIECE_CHARS)]


def escape(text: str) -> str:
    lines = "\n".join(text.splitlines())
    return _MARKS.sub(r"\\\g<0>", _TRIGGERS.sub(rf"\g<0>{INVISIBLE}", lines))


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def _respell_commands(text: str) -> str:
    """Names each command in the way that it can be typed here."""
    names = "|".join(name for name, _ in menu("en", admin=True))
    return re.sub(rf"(?<![\w/])/({names})(?![\w/-])", r"!\1", text)

"""The ids of people, groups and chats.

An id starts with its messenger's name, as in `mattermost:…`. Telegram's are bare numbers, because settings, access
files and stored data have held them that way since the first release.
"""

import re

TELEGRAM, MATTERMOST = "telegram", "mattermost"
_PERSON = re.compile(r"(?:telegram:)?([0-9]+)|(mattermost:[a-z0-9]{26})")
_GROUP = re.compile(r"(?:telegram:)?(-[0-9]+)|(mattermost:[a-z0-9]{26})")


def person(written: str) -> str | None:
    """A person's id as it is stored, or None if the text is not one."""
    return _stored(_PERSON.fullmatch(written))


def group(written: str) -> str | None:
    """A group's id as it is stored, or None if the text is not one."""
    return _stored(_GROUP.fullmatch(written))


def messenger_of(stored: str) -> str:
    name, colon, _ = stored.partition(":")
    return name if colon else TELEGRAM


def _stored(match: re.Match[str] | None) -> str | None:
    return (match[1] or match[2]) if match else None

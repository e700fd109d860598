"""Slash commands. `bot.conversation.routing.COMMANDS` gives each name its function."""

from bot.texts import say


def menu(language: str, admin: bool = False) -> list[tuple[str, str]]:
    """Each command that a person has, and what it is for."""
    keys = ("commands", "admin_commands") if admin else ("commands",)
    return [command for key in keys for command in say.entry(key, language).items()]

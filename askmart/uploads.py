"""Gives the conversation onboarding's loader, where the warehouse is a file that askmart may change."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from askmart.settings import Settings
from askmart.source import open_source, upload_database
from bot.conversation.uploads import UploadLoader

if TYPE_CHECKING:
    from pipeline.model.client import Client


def build_loader(settings: Settings, uploads: Path, model: "Client | None") -> Callable[[], UploadLoader] | None:
    if not (database := upload_database(settings)):
        return None

    @cache
    def loader() -> UploadLoader:
        from onboarding.chat.loader import ChatLoader  # It is slow to import, and most runs never load a file.

        is_disposable = not settings.warehouse_url
        return ChatLoader(database, is_disposable, settings.cards_dir, uploads, partial(open_source, settings), model)

    return loader

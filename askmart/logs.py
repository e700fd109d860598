"""Logs as one JSON object a line on standard error, ours and the libraries' alike, with secrets masked."""

import logging
import re
from collections.abc import Iterable

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

MASK = "***"
_BOT_TOKEN = re.compile(r"(?<=\d)(:|%3A)[\w-]{30,}")  # It is part of every Telegram URL.
_URL_PASSWORD = re.compile(r"(://[^\s:/@]*:)[^\s/]*(?=@)|(password=)[^\s&]+", re.IGNORECASE)
_CHATTY = ("aiosqlite", "alembic", "chromadb", "httpcore", "httpx", "httpx2", "matplotlib", "openai", "pymorphy3")


def mask(text: str, secrets: Iterable[str] = ()) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, MASK)
    return _URL_PASSWORD.sub(rf"\1\2{MASK}", _BOT_TOKEN.sub(f":{MASK}", text))


def configure_plain() -> None:
    """For commands and the Python API, unless the program has set up structlog itself.

    Left alone, structlog would write to standard output, among the answers. This hands plain lines to `logging`, which
    by default writes warnings to standard error.
    """
    if not structlog.is_configured():
        structlog.configure(
            processors=[structlog.stdlib.filter_by_level, structlog.processors.format_exc_info, _plain_line],
            logger_factory=structlog.stdlib.LoggerFactory(),
            wrapper_class=structlog.stdlib.BoundLogger,
        )


def _plain_line(_: WrappedLogger, __: str, event: EventDict) -> str:
    return mask("; ".join([str(event.pop("event")), *(f"{key}: {value}" for key, value in event.items())]))


def configure(level: str, secrets: Iterable[str]) -> None:
    known = tuple(secrets)

    def mask_fields(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
        return {
            key: value if isinstance(value, int | float | None) else mask(str(value), known)
            for key, value in event.items()
        }

    stamps: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.format_exc_info,  # Without local variables, which could hold rows.
    ]
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *stamps, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=stamps,
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                mask_fields,
                structlog.processors.JSONRenderer(ensure_ascii=False),
            ],
        )
    )
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _CHATTY:  # Below warnings, some of these print requests and query parameters.
        logging.getLogger(name).setLevel(logging.WARNING)

"""Answers business questions from a data warehouse. The names in `__all__` are the whole public Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askmart.api import Answer, Askmart, connect
    from askmart.settings import Settings

__all__ = ["Answer", "Askmart", "Settings", "connect"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'askmart' has no attribute {name!r}")
    return getattr(import_module("askmart.api"), name)

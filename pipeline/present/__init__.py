"""A result as text, a chart or a file, with one line that says what was counted."""

from pipeline.present.answer import present

__all__ = ["present"]

"""Holds a model's reading of a message against the linker's.

Whatever the linker is sure of must be in the query. Whatever the query adds must have a source: the message, the
dialog, or a word that the linker does not know and the model may have understood.
"""

from pipeline.model.crosscheck.conditions import differing_flags, differing_values
from pipeline.model.crosscheck.facts import Facts, facts_of
from pipeline.model.crosscheck.figures import differing_figures, differing_shape
from pipeline.model.crosscheck.message import Message, read_message
from pipeline.model.crosscheck.numbers import differing_direction, differing_numbers, differing_signs
from pipeline.model.crosscheck.periods import differing_periods
from pipeline.model.crosscheck.sql_facts import facts_of_sql

__all__ = ["Facts", "Message", "differences", "facts_of", "facts_of_sql", "read_message"]

CHECKS = (
    differing_figures,
    differing_values,
    differing_flags,
    differing_periods,
    differing_numbers,
    differing_signs,
    differing_direction,
    differing_shape,
)


def differences(message: Message, facts: Facts) -> list[str]:
    """In English, for the model."""
    return list(dict.fromkeys(found for check in CHECKS for found in check(message, facts)))

"""Why a query is refused. The user's message and the model's retry are both made from the reason."""

from enum import StrEnum, auto

from pipeline.query.node import Node


class Reason(StrEnum):
    """Each has a sentence in `texts/`, with a hole for every node that it names."""

    UNKNOWN_NAME = auto()  # The cards or the asker's rights have no such metric, column or filter.
    NOTHING_ASKED = auto()
    UNREACHABLE = auto()  # A figure's table has no way to a key.
    NO_DATES = auto()
    NO_TIME_OF_DAY = auto()
    WRONG_TYPE = auto()
    TOO_FINE = auto()  # The table's rows stand for longer times than the key does.
    BALANCE_OVER_TIME = auto()
    BALANCE_WITH_FLOW = auto()
    NOT_ADDITIVE = auto()
    UNLIKE_UNITS = auto()
    NEEDS_PERIOD = auto()
    NEEDS_KEY = auto()
    NEEDS_TIME_KEY = auto()
    KEY_NOT_SHOWN = auto()
    BAD_NUMBER = auto()
    NO_SUCH_CODE = auto()
    TOO_LARGE = auto()


class Unfit(Exception):
    """A query whose parts do not make one exact question."""

    def __init__(self, reason: Reason, *about: Node | str) -> None:
        super().__init__(reason, *about)
        self.reason, self.about = reason, about

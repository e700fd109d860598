"""Faults of the conversation's own parts. Their messages are for operators."""


class AccessError(Exception):
    """The access file cannot be used."""


class StoreDown(Exception):
    """The store cannot be reached."""


class SpeechDown(Exception):
    """The speech endpoint gives no transcript."""


class Unavailable(Exception):
    """Rights cannot be established, so nothing may be answered."""

"""Errors of the services that the conversation depends on. Their messages are for operators."""


class AccessError(Exception):
    """The access file cannot be used."""


class StoreDown(Exception):
    """The store cannot be reached."""


class SpeechDown(Exception):
    """The speech endpoint gives no transcript."""


class Unavailable(Exception):
    """Rights cannot be established, so nothing may be answered."""

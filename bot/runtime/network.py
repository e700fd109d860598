"""The certificates that connections to messengers and to the speech service trust."""

import ssl
from pathlib import Path

import certifi


def trusted(ca_file: Path | None = None) -> ssl.SSLContext:
    """The system's authorities (or those in SSL_CERT_FILE), Mozilla's, and the company's own."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    if ca_file:
        context.load_verify_locations(ca_file)
    return context

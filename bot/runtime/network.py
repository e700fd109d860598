"""The certificates that connections to messengers and to the speech service trust."""

import ssl
from pathlib import Path

import certifi


def trusted(ca_file: Path | None = None) -> ssl.SSLContext:
    """The system's authorities (or those in SSL_CERT_FILE), Mozilla's, and the company's own."""
    context = ssl.create_default_context()
    for file in filter(None, (certifi.where(), ca_file)):
        context.load_verify_locations(file)
    return context

"""What the engines behind HTTP share: the parts of their URL."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    path: tuple[str, ...]
    secure: bool
    ca: str | None  # A file of certificates to trust in place of the usual ones.
    options: Mapping[str, str] = field(repr=False)

    def __str__(self) -> str:
        return f"{self.user}@{self.host}:{self.port}/{'/'.join(self.path)}"


def parse(address: str, example: str, plain_port: int, own_options: Collection[str] = ()) -> Address:
    """`address` is the URL after its scheme. No part of it goes into an error: any of them may be half a password."""
    with suppress(ValueError):
        url = urlsplit(f"//{address}")
        options: Mapping[str, str] = dict(parse_qsl(url.query, keep_blank_values=True))
        secure = options.get("secure", "true" if url.port in (443, 8443) else "false")
        known = options.keys() <= {"secure", "ca", *own_options} and secure in ("true", "false")
        if url.hostname and known and "@" not in url.path and not url.fragment:
            return Address(
                host=url.hostname,
                port=url.port or (8443 if secure == "true" else plain_port),
                user=unquote(url.username or ""),
                password=unquote(url.password or ""),
                path=tuple(unquote(part) for part in url.path.split("/") if part),
                secure=secure == "true",
                ca=options.get("ca"),
                options=options,
            )
    raise ValueError(
        f"the warehouse URL must look like {example}, with @ / ? # % in the password percent-encoded "
        f"and no options but {', '.join(('secure=true|false', 'ca=FILE', *own_options))}"
    )

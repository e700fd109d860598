"""The page has every right and no password, so the server accepts requests only from that page."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

ADDRESS = "127.0.0.1"
# Any port is allowed, for SSH tunnels. Another name that resolves to loopback (DNS rebinding) is refused.
OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


@web.middleware
async def own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    host = request.headers.get("Host", "")
    if not OWN_HOST.fullmatch(host):
        raise web.HTTPForbidden(text="This chat answers only at localhost.")
    origin = request.headers.get("Origin")
    foreign = origin not in (None, f"http://{host}")
    # A picture or a download sends no Origin. A link from elsewhere to the page itself is harmless.
    embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and request.path != "/"
    if foreign or embedded:
        raise web.HTTPForbidden(text="This chat answers only its own page.")
    return await handler(request)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)

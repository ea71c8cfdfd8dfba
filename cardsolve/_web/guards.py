"""What every request must pass before any route sees it."""

import ipaddress
import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardsolve._core.checks import quoted
from cardsolve._web import limits
from cardsolve._web.responses import NOTICES_HEADER, Refusal

_TOO_LARGE = f"a request's body may have {limits.BODY_BYTES:,} bytes at most"
_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_SECURITY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


class Origin(NamedTuple):
    """Where a page comes from. It compares equal however it was spelt, as RFC 6454 has it."""

    scheme: str
    host: str
    port: int | None


def origin_in(text: str) -> Origin | None:
    """The origin that some text spells, if it does."""
    if not (found := _ORIGIN.fullmatch(text.lower())):
        return None
    scheme, host, port = found.groups()
    with suppress(ValueError):  # An IPv6 address has many spellings.
        host = str(ipaddress.IPv6Address(host.strip("[]")))
    return Origin(scheme, host, int(port) if port else _DEFAULT_PORTS.get(scheme))


def _name_in(host: str) -> str:
    """The name in a Host header, without its port. Empty if there is none to be read."""
    if any(mark in host for mark in "@/?#\\"):
        return ""
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str, anywhere: bool) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback or anywhere
    except ValueError:
        return False


def _is_own(origin: str, host: str) -> bool:
    own = [origin_in(f"{scheme}://{host}") for scheme in _DEFAULT_PORTS]
    return None not in own and origin_in(origin) in own


async def _body_of(receive: Receive) -> bytes:
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > limits.BODY_BYTES:
            raise Refusal(413, _TOO_LARGE)
        if not message.get("more_body"):
            return bytes(body)


class Guards:
    """Refuses a strange host name, a page from another origin, and a body that is not small JSON.

    A site can point its own name at this machine (DNS rebinding), so only the names in `hosts` are
    answered. It cannot do that with an IP address, so a server that listens `anywhere`, and not on
    loopback alone, answers to any address.

    Pages from the `origins` may call the API, and may read every answer, refusals included.
    """

    def __init__(
        self, app: ASGIApp, hosts: Collection[str], origins: Collection[Origin], anywhere: bool
    ) -> None:
        self.app, self._origins, self._anywhere = app, origins, anywhere
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        self._answer_with_cors = CORSMiddleware(
            self._answer,
            allow_origin_regex=".*",  # Only a request that `_is_allowed` comes this way.
            allow_methods=["GET", "POST"],
            expose_headers=[NOTICES_HEADER, "Retry-After"],
        )

    def _is_allowed(self, path: str, origin: str) -> bool:
        return path.startswith("/api/") and origin_in(origin) in self._origins

    def _check(self, path: str, method: str, headers: Headers) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        name = _name_in(host)
        if name not in self._hosts and not _is_address(name, self._anywhere):
            raise Refusal(400, f"this server does not answer to {quoted(host)}; see --allow-host")
        if origin is not None and not (_is_own(origin, host) or self._is_allowed(path, origin)):
            raise Refusal(403, f"{quoted(origin)} may not call {quoted(path)}; see --allow-origin")
        if int(headers.get("content-length", 0)) > limits.BODY_BYTES:
            raise Refusal(413, _TOO_LARGE)
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method == "POST" and kind != "application/json":
            raise Refusal(415, "send JSON, with the header 'Content-Type: application/json'")

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            self._check(scope["path"], scope["method"], Headers(scope=scope))
            unread: list[Message] = [{"type": "http.request", "body": await _body_of(receive)}]
        except Refusal as refusal:
            await refusal.reply.response()(scope, receive, send)
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, receive_again, send)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SECURITY_HEADERS]
            await send(message)

        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif self._is_allowed(scope["path"], Headers(scope=scope).get("origin", "")):
            await self._answer_with_cors(scope, receive, send_with_headers)
        else:
            await self._answer(scope, receive, send_with_headers)

"""What every request must pass before any route sees it."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cardsolve._core.checks import quoted
from cardsolve._web import limits
from cardsolve._web.desk import response_of
from cardsolve._web.outcomes import Refusal, failure

_TOO_LARGE = f"a request's body may have {limits.BODY_BYTES:,} bytes at most"
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


def _name_in(host: str) -> str:
    """The name in a Host header, without its port. Empty if there is none to be read."""
    try:
        return "" if {*host} & {*"@/?#\\"} else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str, anywhere: bool) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback or anywhere
    except ValueError:
        return False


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

    A site can point its own name at this machine, so only the names in `hosts` are answered. It
    cannot do that with an address, so a server that listens `anywhere` answers to any address.
    """

    def __init__(
        self, app: ASGIApp, hosts: Collection[str], origins: Collection[str], anywhere: bool
    ) -> None:
        self._app, self._origins, self._anywhere = app, origins, anywhere
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    def _check(self, path: str, method: str, headers: Headers) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        name = _name_in(host)
        if name not in self._hosts and not _is_address(name, self._anywhere):
            raise Refusal(400, f"this server does not answer to {quoted(host)}; see --allow-host")
        is_own = origin in (None, f"http://{host}", f"https://{host}")
        if not is_own and not (origin in self._origins and path.startswith("/api/")):
            raise Refusal(403, f"{quoted(origin)} may not call {quoted(path)}; see --allow-origin")
        if int(headers.get("content-length", 0)) > limits.BODY_BYTES:
            raise Refusal(413, _TOO_LARGE)
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method == "POST" and kind != "application/json":
            raise Refusal(415, "send JSON, with the header 'Content-Type: application/json'")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            self._check(scope["path"], scope["method"], Headers(scope=scope))
            unread: list[Message] = [{"type": "http.request", "body": await _body_of(receive)}]
        except Refusal as refusal:
            await response_of(failure(refusal.status, str(refusal)))(scope, receive, send_marked)
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send_marked)

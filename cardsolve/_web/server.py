"""Listen, open the page, and serve until Ctrl-C."""

import ipaddress
import re
import socket
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import platformdirs
import uvicorn

from cardsolve._core.checks import quoted
from cardsolve._core.display import printable
from cardsolve._core.errors import FileError, InputError
from cardsolve._web.app import make_app
from cardsolve._web.guards import Origin, origin_in


class _Server(uvicorn.Server):
    """On Ctrl-C it answers those who wait for a solve, where uvicorn's own would wait too."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        guards: Any = self.config.app
        guards.app.state.desk.give_up()
        await super().shutdown(sockets)


def _listener(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        bound = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen on {quoted(host)}, port {port}: {getattr(error, 'strerror', error)}. "
            "Choose another with --host or --port"
        ) from error
    # Only with its protocol named does asyncio send small answers without a delay of 40 ms.
    return socket.socket(family, kind, protocol, bound.detach())


def _checked_origin(text: str) -> Origin:
    if not (origin := origin_in(text)):
        raise InputError(f"an origin is written as https://example.org:8080, not {quoted(text)}")
    return origin


def _checked_name(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9_.-]+", text.lower()):
        raise InputError(f"--allow-host takes a name alone, like example.org, not {quoted(text)}")
    return text


def _games_folder(given: Path | None) -> Path:
    folder = given or platformdirs.user_data_path("cardsolve") / "games"
    if folder.exists() and not folder.is_dir():
        raise FileError(f"cannot keep games in {folder}: it is not a folder")
    return folder.absolute()


def run(
    host: str,
    port: int,
    browser: bool,
    games: Path | None,
    hosts: Sequence[str],
    origins: Sequence[str],
) -> None:
    """Do what `cardsolve serve` says."""
    hosts, allowed = [host, *map(_checked_name, hosts)], [*map(_checked_origin, origins)]
    folder = _games_folder(games)
    with _listener(host, port) as listener:
        name, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(name)
        app = make_app(folder, hosts, allowed, anywhere=not address.is_loopback)
        name = "localhost" if address.is_unspecified else f"[{name}]" if ":" in name else name
        url = f"http://{name}:{port}/"
        print(f"The study table is at {url} until you press Ctrl-C.")
        print(f"Games are kept in {printable(folder)}.", flush=True)
        if not address.is_loopback:
            print("Anybody who can reach this machine can use it, and see the games.", flush=True)
        if browser:  # Its request waits in the socket until the server is ready.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=5)
        _Server(config).run([listener])

"""Start viser's web server so that only its own page can connect, and that page reaches nothing else.

By itself, viser takes a websocket from any page that the browser has open, lets a client ask for a public
tunnel, and hangs if it cannot listen. This file holds all that relies on how it starts its server.
"""

import errno
import ipaddress
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import rich
import viser
from websockets.asyncio import server as websocket_server
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from .._support.arguments import instance

_LAST_PORT = 65535
# viser's page would otherwise follow a link such as `?websocket=…` to another server, and run its scripts.
_CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"
_starting = threading.Lock()


class Server(viser.ViserServer):
    def __init__(self, host: str, port: int) -> None:
        """On the first free port from `port`, or on any if that is 0."""
        listener = _listener(host, port)
        address, port = listener.getsockname()[:2]
        name = socket.gethostname() if ipaddress.ip_address(address).is_unspecified else host
        self.url = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
        with _starting, _quiet(), _serving_on(listener, host) as was_used:
            super().__init__(host, port, verbose=False)
        if not was_used():
            self.stop()
            listener.close()
            raise OSError(f"viser {viser.__version__} cannot be kept to its own page: install viser 1.1")

    def request_share_url(self, verbose: bool = True) -> None:
        """Never: it would open a tunnel from the internet."""

    def stop(self) -> None:
        with _quiet():
            super().stop()


def _listener(host: str, port: int) -> socket.socket:
    instance("host", host, str)
    instance("port", port, int)
    if not 0 <= port <= _LAST_PORT:
        raise ValueError(f"port must be from 0 to {_LAST_PORT}, not {port}")
    if not host:  # which a socket would take for every interface
        raise ValueError("host must be an address of this computer, such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    while True:
        try:
            return socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or port in (0, _LAST_PORT):
                raise OSError(f"cannot listen: {error.strerror}") from None
        port += 1


@contextmanager
def _serving_on(listener: socket.socket, host: str) -> Iterator[Callable[[], bool]]:
    """viser has no option for a socket or for a check of requests, so they are slipped into its call."""
    serve, calls = websocket_server.serve, []
    is_local = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
    names = {"localhost", host.lower()} if is_local else None

    def guarded(handler: Any, _host: str, _port: int, *, process_request: Any, **options: Any) -> Any:
        def answer(connection: websocket_server.ServerConnection, request: Request) -> Response | None:
            if not _is_from_own_page(request.headers, names):
                return connection.respond(HTTPStatus.FORBIDDEN, "Only this server's own page may connect.\n")
            response: Response | None = process_request(connection, request)
            if response:
                response.headers["Content-Security-Policy"] = _CONTENT_POLICY
            return response

        calls.append(handler)
        return serve(handler, sock=listener, process_request=answer, **options)

    vars(websocket_server)["serve"] = guarded
    try:
        yield lambda: bool(calls)
    finally:
        vars(websocket_server)["serve"] = serve


def _is_from_own_page(headers: Headers, names: set[str] | None) -> bool:
    """A page elsewhere shows in `Origin`, or in `Host` if it has pointed its own name at this computer."""
    hosts = headers.get_all("Host")
    if len(hosts) != 1 or any(origin.partition("://")[2] != hosts[0] for origin in headers.get_all("Origin")):
        return False
    name = hosts[0][1:].partition("]")[0] if hosts[0].startswith("[") else hosts[0].partition(":")[0]
    try:
        return names is None or name.lower() in names or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


@contextmanager
def _quiet() -> Iterator[None]:
    """viser prints a banner as it starts, and a line as it stops."""
    console = rich.get_console()
    was_quiet, console.quiet = console.quiet, True
    try:
        yield
    finally:
        console.quiet = was_quiet

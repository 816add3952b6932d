"""Starting and stopping the service."""

import asyncio
import gc
import logging
import os
import socket
import ssl
import sys
import threading
import webbrowser
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import cast, override
from urllib.parse import quote

import uvicorn

from bodycue.errors import BodycueError
from bodycue.server.console import Console, log_event, open_console
from bodycue.server.http.access import is_loopback, kept_token
from bodycue.server.http.app import build_app
from bodycue.server.http.limits import MAX_SOCKET_MESSAGE_BYTES
from bodycue.server.http.listener import accept_connections, listen, load_tls
from bodycue.server.http.protocol import Protocol
from bodycue.server.service import Service
from bodycue.server.settings import Settings

logger = logging.getLogger(__name__)

# After a signal: how long connections get to close, and the process to end.
_CLOSING_S, _EXIT_S = 0.5, 1.7
# The frames under way at a busy moment are thousands of objects. Python would look through them after each 2,000.
_YOUNG_OBJECTS = 20_000


def run(settings: Settings) -> None:
    """Serve until a signal comes. Raises BodycueError, before printing anything, if the service cannot start."""
    # An upload's thread gives way to a waiting frame after this long, where Python's default is 5 ms.
    sys.setswitchinterval(0.001)
    tls = load_tls(settings.tls_cert, settings.tls_key) if settings.tls_cert else None
    with listen(settings.host, settings.port) as listener, open_console() as console:
        asyncio.run(_serve(settings, listener, tls, console))


async def _serve(settings: Settings, listener: socket.socket, tls: ssl.SSLContext | None, console: Console) -> None:
    service = Service(settings)
    try:
        await service.start()
        token = settings.token or (None if is_loopback(listener.getsockname()[0]) else kept_token(settings.data_dir))
        server = _Server(service, listener, token, tls)
        _show_start_message(service, listener, token, console)
        service.hub.event_outputs.append(lambda event, text: log_event(event, settings.show_actions))
        # What start-up made stays for good, and the collector's full passes over it would pause the events.
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        await server.serve()
    finally:
        await service.stop()
    if service.failed:
        raise BodycueError("the service stopped after the fault above")


class _Server(uvicorn.Server):
    def __init__(
        self, service: Service, listener: socket.socket, token: str | None, tls: ssl.SSLContext | None
    ) -> None:
        config = uvicorn.Config(
            build_app(service.parts, token, service.settings.origins),
            lifespan="off",
            workers=1,
            log_config=None,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws=Protocol,
            ws_max_size=MAX_SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._service, self._listener, self._tls = service, listener, tls

    @override
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """The parent is given no socket, since we accept the connections ourselves."""
        await super().startup(sockets=[])
        make_protocol = partial(
            cast(Callable[..., asyncio.Protocol], self.config.http_protocol_class),
            config=self.config,
            server_state=self.server_state,
            app_state=self.lifespan.state,
        )
        self._accepting = self._service.spawn(accept_connections(self._listener, make_protocol, self._tls))

    @override
    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._service.failed

    @override
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """The parent's would raise the signal again afterwards, which turns a clean stop into a failure."""
        self.should_exit = True

    @override
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The parent's closes every WebSocket first, so the last events must be sent before it."""
        # Python would wait for a thread that is deep in an upload. What we store is written atomically.
        last_resort = threading.Timer(_EXIT_S, os._exit, (int(self._service.failed),))
        last_resort.daemon = True
        last_resort.start()
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._listener.close()
        await self._service.stop()
        asyncio.get_running_loop().call_later(_CLOSING_S, self._cut_off)
        await super().shutdown(sockets)

    def _cut_off(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def _show_start_message(service: Service, listener: socket.socket, token: str | None, console: Console) -> None:
    settings = service.settings
    address, port = listener.getsockname()[:2]
    everywhere = address in ("0.0.0.0", "::")
    host = "127.0.0.1" if everywhere else f"[{address}]" if ":" in address else address
    url = f"{'https' if settings.tls_cert else 'http'}://{host}:{port}/"
    # A fragment never leaves the browser.
    link = f"{url}#token={quote(token, safe='')}" if token else url
    console.show(f"bodycue is serving {url} with the model {service.catalog.live.name}. Ctrl+C stops it.")
    if everywhere:
        console.show(f"Other machines reach it on port {port} of this one ({socket.gethostname()}).")
    if token and not settings.token:
        console.show(f"Token: {token}\nIt is kept in {settings.data_dir / 'token'}. The dashboard with it: {link}")
    if not is_loopback(address) and not settings.tls_cert:
        console.show("Without --tls-cert, the token and the skeletons cross the network unencrypted.")
    for state in service.hub.sensors.values():
        log_event(state.status, False)
    if unknown := {*(settings.labels or ()), *settings.weights}.difference(service.catalog.known_labels(), ["none"]):
        logger.warning("Not a label of the model, and not taught yet: %s", ", ".join(sorted(unknown)))
    if settings.open_browser:
        threading.Thread(target=webbrowser.open, args=(link,), name="browser", daemon=True).start()

"""A connection to NATS that keeps coming back, and never makes its user wait."""

import asyncio
import logging
import os
import ssl
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any
from urllib.parse import unquote, urlsplit

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg

from bodycue.errors import BodycueError, InputError
from bodycue.server.events.limits import KEPT_EVENTS

logger = logging.getLogger(__name__)

RETRY_S = 0.25
_LINK_ERRORS = nats.errors.Error, OSError


class NatsConnection:
    """Event loop only. Raises BodycueError if `url` cannot be used safely."""

    def __init__(self, url: str, on_message: Callable[[Msg], None], on_connected: Callable[[], None]) -> None:
        self._address, credentials = _split_url(url)
        # The client's annotation asks for whole seconds, but it only sleeps for that long.
        self._options: dict[str, Any] = {"reconnect_time_wait": RETRY_S, **credentials}
        if self._address.startswith("tls:"):
            _require_tls_support()
            self._options["tls"] = _tls_context()
        self._on_message, self._on_connected = on_message, on_connected
        self._client = Client()
        self._outbox: asyncio.Queue[tuple[str, bytes, dict[str, str]]] = asyncio.Queue(KEPT_EVENTS)
        #: Set once the first attempt to connect has ended, either way.
        self.tried = asyncio.Event()
        self.closed = False
        # The kinds of failure that have been logged during this outage.
        self._logged: set[type[Exception]] = set()

    async def run(self) -> None:
        await asyncio.gather(self._keep_connected(), self._empty_outbox())

    def post(self, subject: str, payload: bytes, headers: dict[str, str]) -> None:
        """Drops the message while NATS is out of reach."""
        if self._client.is_connected and not self.closed and not self._outbox.full():
            self._outbox.put_nowait((subject, payload, headers))

    async def close(self) -> None:
        """Send what has been posted, and hang up."""
        self.closed = True
        await self._outbox.join()
        with suppress(*_LINK_ERRORS):
            if self._client.is_connected:
                await self._client.flush()
                await self._client.close()

    async def _keep_connected(self) -> None:
        """The client reconnects by itself, but gives up on some errors, such as a refused password."""
        while not self.closed:
            try:
                await self._connect()
                while not self._client.is_closed:
                    await asyncio.sleep(RETRY_S)
            except _LINK_ERRORS as error:
                await self._failed(error)
                await asyncio.sleep(RETRY_S)

    async def _connect(self) -> None:
        client = self._client = Client()
        await client.connect(
            self._address,
            name="bodycue",
            no_echo=True,
            max_reconnect_attempts=-1,
            ping_interval=5,
            error_cb=self._failed,
            reconnected_cb=self._connected,
            **self._options,
        )
        # One subscription keeps a sender's messages in their order.
        await client.subscribe("bodycue.>", cb=self._received)
        await client.flush()
        await self._connected()

    async def _received(self, message: Msg) -> None:
        if not self.closed:
            self._on_message(message)

    async def _connected(self) -> None:
        logger.info("Connected to NATS at %s", self._address)
        self._logged.clear()
        self._on_connected()
        self.tried.set()

    async def _failed(self, error: Exception) -> None:
        # A second cause is worth a line too: a server that is back may refuse the password.
        if type(error) not in self._logged:
            logger.warning("NATS is out of reach (%s). Local events go on; trying again.", str(error) or "no answer")
        self._logged.add(type(error))
        self.tried.set()

    async def _empty_outbox(self) -> None:
        while True:
            subject, payload, headers = await self._outbox.get()
            with suppress(*_LINK_ERRORS):
                await self._client.publish(subject, payload, headers=headers)
            self._outbox.task_done()


def _split_url(url: str) -> tuple[str, dict[str, str]]:
    """The address alone, and the credentials, which nats-py would take from it without percent-decoding them."""
    parts = urlsplit(url)
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise InputError("--nats: in a password, write / as %2F, ? as %3F, # as %23 and % as %25")
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    if parts.username is None:
        return address, {}
    if parts.password is None:
        return address, {"token": unquote(parts.username)}
    return address, {"user": unquote(parts.username), "password": unquote(parts.password)}


def _tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    if "SSL_CERT_FILE" in os.environ:
        # The strict checks refuse an authority made by a plain `openssl req -x509`.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _require_tls_support() -> None:
    """The extra asks for a new enough nats-py, but an old one may have been installed by itself."""
    installed = version("nats-py")
    if [int(part) for part in installed.split(".")[:2]] < [2, 17]:
        raise BodycueError(
            f"--nats: nats-py {installed} would connect to a tls:// address in the clear if the server allowed it; "
            "run `pip install --upgrade nats-py`"
        )

"""Where a service is, and how to be let in."""

import ipaddress
import logging
import re
import ssl
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from typing import Any

import httpx
from websockets.exceptions import InvalidStatus, WebSocketException

from bodycue_client.errors import ClientError, refusal

DEFAULT_PORT = 8470
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"
CONNECT_TIMEOUT_S = 10.0
LINK_ERRORS = (OSError, EOFError, WebSocketException)

type FilePath = str | PathLike[str]

_SECURE = {"http": False, "ws": False, "https": True, "wss": True}
_FINAL = set(range(400, 500)) - {408, 429}
# By OpenSSL's X509_V_ERR codes.
_TLS_ADVICE = {
    9: "check this machine's clock",
    10: "renew the certificate, or check this machine's clock",
    **dict.fromkeys((62, 64), "use a name or address that its certificate lists, or make one that lists this"),
}
_UNKNOWN_AUTHORITY = "give the certificate of the authority that signed it, or its own, as the CA"

# websockets logs a traceback for a dead link, which `explain` puts in one line, and at debug level the token.
_socket_log = logging.Logger("bodycue_client.socket", logging.CRITICAL)


class Endpoint:
    """A service's address, as `HOST`, `HOST:PORT` or an http, https, ws or wss URL.

    The URL may end in a route, or carry `?token=` or `#token=` as the service's link does. `url` never has the token.
    """

    def __init__(self, url: str, token: str | None = None, ca: FilePath | None = None) -> None:
        address = _parse(url)
        self.secure = _SECURE[address.scheme]
        self.local = _is_loopback(address.host)
        self.token = token or address.params.get("token") or _fragment_token(address)
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise ClientError("the token has characters that a token cannot have: copy it again")
        prefix = (address.path + "/").split("/v1/")[0].rstrip("/")
        self.url = f"{'https' if self.secure else 'http'}://{address.netloc.decode()}{prefix}"
        try:
            self.tls = _tls_context(ca) if self.secure else None
        except OSError as error:
            raise ClientError(f"cannot read certificates from {ca}: {error}") from None

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def http_options(self, timeout_s: float) -> dict[str, Any]:
        """Arguments for either httpx client. Traffic for this machine never goes through a proxy."""
        return {
            "base_url": self.url,
            "headers": self.headers,
            "verify": self.tls or True,
            "trust_env": not self.local,
            "timeout": httpx.Timeout(timeout_s, connect=CONNECT_TIMEOUT_S),
        }

    def socket_options(self, path: str, query: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Arguments for either websockets `connect`."""
        return {
            "uri": str(httpx.URL("ws" + self.url.removeprefix("http") + path, params=query)),
            "additional_headers": self.headers,
            "ssl": self.tls,
            "proxy": None if self.local else True,
            "compression": None,
            "open_timeout": CONNECT_TIMEOUT_S,
            "close_timeout": 1,
            "logger": _socket_log,
        }

    def explain(self, error: BaseException) -> str:
        """Say why a link failed, or raise if trying again cannot help."""
        if isinstance(error, InvalidStatus) and error.response.status_code in _FINAL:
            raise refusal(self.url, error.response.status_code, bytes(error.response.body or b"")) from None
        cause: BaseException | None = error
        while cause:
            if isinstance(cause, ssl.SSLCertVerificationError):
                advice = _TLS_ADVICE.get(cause.verify_code, _UNKNOWN_AUTHORITY)
                raise ClientError(f"{self.url} is not trusted ({cause.verify_message}): {advice}") from None
            cause = cause.__cause__ or cause.__context__
        reason = "no answer" if isinstance(error, TimeoutError) else str(error) or type(error).__name__
        return f"no connection to {self.url} ({reason})"


def _tls_context(ca: FilePath | None) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=ca)
    if ca:
        # The strict checks refuse an authority made by a plain `openssl req -x509`.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        # Before it, only a certificate that signed itself could be trusted.
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def _parse(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        address = httpx.URL(url if "://" in url else f"tcp://{url}")
        if "://" not in url:
            address = address.copy_with(scheme="http", port=address.port or DEFAULT_PORT)
        if address.scheme in _SECURE and address.host.encode("idna") and 0 <= (address.port or 0) < 65536:
            return address
    raise ClientError(f"{re.split('[?#]', url)[0]!r} is not a service's address: expected one like {DEFAULT_URL}")


def _fragment_token(address: httpx.URL) -> str | None:
    return address.fragment.removeprefix("token=") if address.fragment.startswith("token=") else None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

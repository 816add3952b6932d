"""What the client raises."""

import msgspec


class ClientError(Exception):
    """The base of our errors. The message says what is wrong and what to do."""


class UnreachableError(ClientError):
    """No connection could be made, so nothing was sent."""


class RefusedError(ClientError):
    """The service answered a request with an error."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class AuthError(RefusedError):
    """The token is missing or wrong."""


class _Problem(msgspec.Struct):
    detail: str


def refusal(url: str, status: int, body: bytes) -> RefusedError:
    """The error for an HTTP reply that is not a success."""
    if status == 401:
        return AuthError(status, f"{url} refused the token, or needs one: give the token that the service shows")
    try:
        return RefusedError(status, msgspec.json.decode(body, type=_Problem).detail)
    except msgspec.DecodeError:
        return RefusedError(status, f"{url} answered with HTTP {status}: check that it is a bodycue service")

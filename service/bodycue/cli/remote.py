"""What the commands that talk to a service share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bodycue.errors import BodycueError

Ca = Annotated[
    Path | None, typer.Option(envvar="BODYCUE_CA", help="For https: a PEM certificate to trust, or its authority's.")
]
LocalPort = Annotated[
    int,
    typer.Option(envvar="BODYCUE_PORT", min=1, max=65535, help="Without a URL: the port of this machine's service."),
]


def local_url(port: int) -> str:
    return f"http://127.0.0.1:{port}"


def token_for(url: str, token: str | None, data_dir: Path | None) -> str | None:
    """The token given, or else the one that a service keeps in the data folder, which never leaves this machine."""
    from bodycue.files import data_folder
    from bodycue_client.endpoint import Endpoint

    with client_errors():
        endpoint = Endpoint(url, token)
    if endpoint.token or not endpoint.local:
        return endpoint.token
    try:
        return (data_folder(data_dir) / "token").read_text("utf-8-sig", "replace").strip()
    except FileNotFoundError, PermissionError:
        return None


@contextmanager
def client_errors() -> Iterator[None]:
    from bodycue_client import ClientError

    try:
        yield
    except ClientError as error:
        raise BodycueError(str(error)) from None

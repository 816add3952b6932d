"""The HTTP requests, shared by the blocking and the asyncio client. Most of them carry a recording."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
import msgspec

from bodycue_client.endpoint import Endpoint, FilePath
from bodycue_client.errors import ClientError, UnreachableError, refusal
from bodycue_client.replies import (
    Actions,
    Draft,
    Lesson,
    Poses,
    Recognition,
    SensorFocus,
    SensorSettings,
    Sets,
    TaughtAction,
)

type Recording = FilePath | bytes


@dataclass(frozen=True)
class Call[Reply]:
    """`options` that are None are left out. The body is the `recording` or the `json`, if either is given."""

    method: str
    path: str
    reply: type[Reply]
    options: Mapping[str, Any]
    recording: Recording | None = None
    json: Mapping[str, Any] | None = None

    @contextmanager
    def request(self, endpoint: Endpoint) -> Iterator[dict[str, Any]]:
        """Arguments for httpx's `request`. A file is streamed, and goes with its name for the service's messages."""
        query = {key: value for key, value in self.options.items() if value is not None}
        arguments = {"method": self.method, "url": self.path, "params": query, "json": self.json}
        with ExitStack() as files:
            if isinstance(source := self.recording, bytes):
                arguments["files"] = {"file": ("recording", BytesIO(source))}
            elif source is not None:
                arguments["files"] = {"file": (Path(source).name, files.enter_context(Path(source).open("rb")))}
            if "table" in query:  # a description can be longer than an address may be
                arguments["data"] = {"table": query.pop("table")}
            try:
                yield arguments
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                raise UnreachableError(endpoint.explain(error)) from None
            except httpx.HTTPError as error:
                raise ClientError(endpoint.explain(error)) from None

    def read(self, endpoint: Endpoint, response: httpx.Response) -> Reply:
        if not response.is_success:
            raise refusal(endpoint.url, response.status_code, response.content)
        try:
            return msgspec.json.decode(response.content or b"null", type=self.reply)
        except msgspec.DecodeError as error:
            raise ClientError(f"{endpoint.url} does not answer as a bodycue service does: {error}") from None


def recognition(
    recording: Recording,
    labels: Iterable[str] | None = None,
    strictness: Mapping[str, float] | None = None,
    **options: Any,
) -> Call[Recognition]:
    options["labels"] = labels if labels is None or isinstance(labels, str) else ",".join(labels)
    options["strictness"] = ",".join(f"{label}:{value}" for label, value in (strictness or {}).items()) or None
    return Call("POST", "/v1/recognize", Recognition, options, recording)


def draft(recording: Recording, **options: Any) -> Call[Draft]:
    return Call("POST", "/v1/describe", Draft, options, recording)


def lesson(label: str, recording: Recording, pose: bool = False, **options: Any) -> Call[Lesson]:
    return Call("POST", f"{_taught(label, pose)}/examples", Lesson, options, recording)


def wrong(id: str, set: str | None) -> Call[Lesson]:
    return Call("POST", f"/v1/events/{_segment(id)}/wrong", Lesson, {"set": set})


def actions(set: str | None) -> Call[Actions]:
    return Call("GET", "/v1/actions", Actions, {"set": set})


def poses(set: str | None) -> Call[Poses]:
    return Call("GET", "/v1/poses", Poses, {"set": set})


def sets() -> Call[Sets]:
    return Call("GET", "/v1/sets", Sets, {})


def strictness(label: str, value: float, set: str | None, pose: bool) -> Call[TaughtAction]:
    return Call("PATCH", _taught(label, pose), TaughtAction, {"set": set}, json={"strictness": value})


def deletion(label: str, id: str | None, set: str | None, pose: bool) -> Call[None]:
    example = "" if id is None else f"/examples/{_segment(id)}"
    return Call("DELETE", f"{_taught(label, pose)}{example}", type(None), {"set": set})


def restoration(label: str, id: str | None, set: str | None, pose: bool) -> Call[TaughtAction]:
    return Call("POST", f"{_taught(label, pose)}/restore", TaughtAction, {"example": id, "set": set})


def settings(sensor: str, given: Mapping[str, Any]) -> Call[SensorSettings]:
    return Call("PUT", f"/v1/sensors/{_segment(sensor)}/settings", SensorSettings, {}, json=given)


def focus(sensor: str, person: str) -> Call[SensorFocus]:
    return Call("PUT", f"/v1/sensors/{_segment(sensor)}/focus", SensorFocus, {}, json={"person": person})


def _taught(label: str, pose: bool) -> str:
    return f"/v1/{'poses' if pose else 'actions'}/{_segment(label)}"


def _segment(name: str) -> str:
    # Servers decode a path before they route it, so quoting alone would not keep these within their segment.
    if "/" in name or not name.strip("."):
        raise ClientError(f"{name!r} cannot be a label, a name or an id: use letters, digits and underscores")
    return quote(name)

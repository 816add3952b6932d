"""The blocking and the asyncio client. They only move bytes: `Link` and `Call` make the decisions."""

import asyncio
import time
from collections.abc import AsyncGenerator, Generator, Iterable, Mapping
from contextlib import aclosing, closing
from typing import Any, TypedDict, Unpack

import httpx
from websockets.asyncio.client import connect as connect_async
from websockets.sync.client import connect

from bodycue_client import uploads
from bodycue_client.endpoint import DEFAULT_URL, LINK_ERRORS, Endpoint, FilePath
from bodycue_client.events import Event, Message, typed
from bodycue_client.link import Link
from bodycue_client.replies import Lesson, Recognition, SensorSettings, TaughtAction
from bodycue_client.subscription import Names, Subscription
from bodycue_client.uploads import Call, Recording

# Two heartbeats missed, and some slack.
SILENCE_S = 12.0
TIMEOUT_S = 600.0


class Filters(TypedDict, total=False):
    """`labels` filters only the messages that have a label. `include` adds any of `SAMPLES`, such as "frames"."""

    sensors: Names
    labels: Names
    include: Names


class ReadOptions(TypedDict, total=False):
    """For recordings that do not say these themselves. `table` is the text of a table's description."""

    fps: float | None
    layout: str | None
    units: str | None
    table: str | None


class RecognizeOptions(ReadOptions, total=False):
    """`labels` reports only those actions, and `strictness` tries other values without storing them."""

    set: str | None
    labels: Iterable[str] | None
    strictness: Mapping[str, float] | None


class TeachOptions(ReadOptions, total=False):
    """`start` and `end` take a part, which may hold `repetitions`. An example of `none` may be `against` one label.

    Teaching again with the same `key` stores nothing twice. With `pose`, it is a shape that is held.
    """

    set: str | None
    start: float | None
    end: float | None
    repetitions: int | None
    against: str | None
    key: str | None
    pose: bool


class SensorOptions(TypedDict, total=False):
    labels: list[str] | None
    set: str | None


class _Client:
    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        ca: FilePath | None = None,
        silence_s: float = SILENCE_S,
        timeout_s: float = TIMEOUT_S,
    ) -> None:
        """`ca` is a PEM file to trust for TLS. A link that is silent for `silence_s` is replaced, and an upload
        fails when the service says nothing for `timeout_s`."""
        self.endpoint = Endpoint(url, token, ca)
        self._silence_s = silence_s
        self._timeout_s = timeout_s

    def _http_options(self) -> dict[str, Any]:
        return self.endpoint.http_options(self._timeout_s)


class Client(_Client):
    """A service, for programs that block. It holds no connection between calls.

    for event in Client().events(labels=["wave"]):
        if isinstance(event, ActionStart):
            print(event.person, "is waving")
    """

    def events(self, **filters: Unpack[Filters]) -> Generator[Event]:
        """Events without end, reconnecting and resuming. Raises `ClientError` when trying again cannot help."""
        with closing(self.messages(Subscription(**filters))) as messages:
            yield from (event for message in messages if (event := typed(message)))

    def messages(self, subscription: Subscription) -> Generator[Message]:
        """As `events`, but as dictionaries, with the types and fields that this release does not know."""
        link = Link(self.endpoint, subscription)
        while True:
            try:
                with connect(**link.socket_options()) as socket:
                    while True:
                        yield from link.received(socket.recv(self._silence_s))
            except LINK_ERRORS as error:
                yield from link.failed(error)
            time.sleep(link.backoff.next_s())

    def recognize(
        self, recording: Recording, model: str | None = None, **options: Unpack[RecognizeOptions]
    ) -> Recognition:
        """What happens in a recording, given as a path or as a file's bytes."""
        return self._call(uploads.recognition(recording, model=model, **options))

    def describe(self, recording: Recording, **options: Unpack[ReadOptions]) -> str:
        """A first description of a table, to correct and give as `table`."""
        return self._call(uploads.draft(recording, **options)).table

    def teach(
        self, label: str, recording: Recording, body: str | None = None, **options: Unpack[TeachOptions]
    ) -> Lesson:
        """Add a performance as an example of `label`: that of `body`, or else of whoever moves in place."""
        return self._call(uploads.lesson(label, recording, body=body, **options))

    def mark_wrong(self, id: str, *, set: str | None = None) -> Lesson:
        """Make a counter-example of the action `id`, which was announced in the last 30 s."""
        return self._call(uploads.wrong(id, set))

    def set_strictness(
        self, label: str, strictness: float, *, set: str | None = None, pose: bool = False
    ) -> TaughtAction:
        """From 0 to 1, for a label that is built in or taught. The default is 0.5."""
        return self._call(uploads.strictness(label, strictness, set, pose))

    def actions(self, *, set: str | None = None) -> list[TaughtAction]:
        """What has been taught. Counter-examples are those of the label `none`."""
        return self._call(uploads.actions(set)).actions

    def poses(self, *, set: str | None = None) -> list[TaughtAction]:
        """The taught poses. The calls that take a label take `pose=True` for these."""
        return self._call(uploads.poses(set)).poses

    def sets(self) -> list[str]:
        return self._call(uploads.sets()).sets

    def forget(self, label: str, id: str | None = None, *, set: str | None = None, pose: bool = False) -> None:
        """Delete one example, or without `id` all of the label's."""
        self._call(uploads.deletion(label, id, set, pose))

    def restore(self, label: str, id: str | None = None, *, set: str | None = None, pose: bool = False) -> TaughtAction:
        """Undo `forget`, within ten minutes."""
        return self._call(uploads.restoration(label, id, set, pose))

    def configure(self, sensor: str, **settings: Unpack[SensorOptions]) -> SensorSettings:
        """Choose a sensor's labels or set. What is left out stays, and None goes back to the service's own."""
        return self._call(uploads.settings(sensor, settings))

    def set_focus(self, sensor: str, person: str) -> None:
        """Give a sensor's focus to a person in view, or with "" to nobody."""
        self._call(uploads.focus(sensor, person))

    def _call[Reply](self, call: Call[Reply]) -> Reply:
        with call.request(self.endpoint) as request, httpx.Client(**self._http_options()) as http:
            return call.read(self.endpoint, http.request(**request))


class AsyncClient(_Client):
    """`Client` for asyncio."""

    async def events(self, **filters: Unpack[Filters]) -> AsyncGenerator[Event]:
        async with aclosing(self.messages(Subscription(**filters))) as messages:
            async for message in messages:
                if event := typed(message):
                    yield event

    async def messages(self, subscription: Subscription) -> AsyncGenerator[Message]:
        link = Link(self.endpoint, subscription)
        while True:
            try:
                async with connect_async(**link.socket_options()) as socket:
                    while True:
                        async with asyncio.timeout(self._silence_s):
                            data = await socket.recv()
                        for message in link.received(data):
                            yield message
            except LINK_ERRORS as error:
                for message in link.failed(error):
                    yield message
            await asyncio.sleep(link.backoff.next_s())

    async def recognize(
        self, recording: Recording, model: str | None = None, **options: Unpack[RecognizeOptions]
    ) -> Recognition:
        return await self._call(uploads.recognition(recording, model=model, **options))

    async def describe(self, recording: Recording, **options: Unpack[ReadOptions]) -> str:
        return (await self._call(uploads.draft(recording, **options))).table

    async def teach(
        self, label: str, recording: Recording, body: str | None = None, **options: Unpack[TeachOptions]
    ) -> Lesson:
        return await self._call(uploads.lesson(label, recording, body=body, **options))

    async def mark_wrong(self, id: str, *, set: str | None = None) -> Lesson:
        return await self._call(uploads.wrong(id, set))

    async def set_strictness(
        self, label: str, strictness: float, *, set: str | None = None, pose: bool = False
    ) -> TaughtAction:
        return await self._call(uploads.strictness(label, strictness, set, pose))

    async def actions(self, *, set: str | None = None) -> list[TaughtAction]:
        return (await self._call(uploads.actions(set))).actions

    async def poses(self, *, set: str | None = None) -> list[TaughtAction]:
        return (await self._call(uploads.poses(set))).poses

    async def sets(self) -> list[str]:
        return (await self._call(uploads.sets())).sets

    async def forget(self, label: str, id: str | None = None, *, set: str | None = None, pose: bool = False) -> None:
        await self._call(uploads.deletion(label, id, set, pose))

    async def restore(
        self, label: str, id: str | None = None, *, set: str | None = None, pose: bool = False
    ) -> TaughtAction:
        return await self._call(uploads.restoration(label, id, set, pose))

    async def configure(self, sensor: str, **settings: Unpack[SensorOptions]) -> SensorSettings:
        return await self._call(uploads.settings(sensor, settings))

    async def set_focus(self, sensor: str, person: str) -> None:
        await self._call(uploads.focus(sensor, person))

    async def _call[Reply](self, call: Call[Reply]) -> Reply:
        with call.request(self.endpoint) as request:
            async with httpx.AsyncClient(**self._http_options()) as http:
                return call.read(self.endpoint, await http.request(**request))

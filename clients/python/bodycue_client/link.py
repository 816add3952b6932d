"""The decisions of a reconnecting subscriber, shared by the blocking and the asyncio client."""

from typing import Any

from bodycue_client.backoff import Backoff
from bodycue_client.endpoint import Endpoint
from bodycue_client.errors import ClientError
from bodycue_client.events import Message
from bodycue_client.subscription import Subscription, decode


class Link:
    def __init__(self, endpoint: Endpoint, subscription: Subscription) -> None:
        self._endpoint = endpoint
        self._subscription = subscription
        self._reported = False
        self.backoff = Backoff()
        # The latest sample of each pointer and progress that is active.
        self._running: dict[tuple[str, str, str], Message] = {}

    def socket_options(self) -> dict[str, Any]:
        # The service's heartbeats show that the link is alive; our own pings would time out behind a slow reader.
        return self._endpoint.socket_options("/v1/events", self._subscription.query()) | {"ping_interval": None}

    def received(self, data: str | bytes) -> list[Message]:
        message = decode(data)
        if message is None:
            return []
        self._reported = False
        self.backoff.reset()
        try:
            if "active" in message:
                self._follow_run(message)
            return self._subscription.accept(message)
        except KeyError, TypeError:
            raise ClientError(f"{self._endpoint.url} does not speak as a bodycue service does") from None

    def failed(self, error: Exception) -> list[Message]:
        """Raises if trying again cannot help."""
        detail = self._endpoint.explain(error)
        reported, self._reported = self._reported, True
        # Samples are not sent again, so their runs' real ends would never come.
        ends = [sample | {"active": False, "inferred": True} for sample in self._running.values()]
        self._running.clear()
        return [] if reported else [*ends, {"type": "disconnected", "detail": detail}]

    def _follow_run(self, sample: Message) -> None:
        key = sample["type"], sample.get("person", ""), sample.get("side", "")
        self._running[key] = sample
        if not sample["active"]:
            del self._running[key]

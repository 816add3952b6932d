"""What a subscriber has been told, across connections. It has no socket, clock or thread."""

from collections.abc import Iterable

import msgspec

from bodycue_client.events import Message

Names = str | Iterable[str]

_LEVELS = ("low_s", "medium_s", "high_s")


def decode(data: str | bytes) -> Message | None:
    """None for anything but a JSON object with a type."""
    try:
        message = msgspec.json.decode(data)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) and isinstance(message.get("type"), str) else None


class Subscription:
    """Filters, the place to resume from, and what is under way.

    It turns the messages of any number of connections into one stream in which each event comes once, and each
    start has one end. `people` and `actions` hold, by id, the `person.enter` and `action.start` that are open.
    """

    def __init__(self, *, sensors: Names = (), labels: Names = (), include: Names = ()) -> None:
        filters = {"sensor": sensors, "label": labels, "include": include}
        lists = {key: names if isinstance(names, str) else ",".join(names) for key, names in filters.items()}
        self._filters = {key: names for key, names in lists.items() if names}
        self.run = ""
        self.after = 0
        self.people: dict[str, Message] = {}
        self.actions: dict[str, Message] = {}
        self._offered = ("", 0)
        self._latest: dict[str, Message] = {}

    def query(self) -> dict[str, str]:
        """The parameters of the next connection."""
        return self._filters | ({"run": self.run, "after": str(self.after)} if self.run else {})

    def accept(self, message: Message) -> list[Message]:
        """What to tell the application, given the next message from the service."""
        match message["type"]:
            case "hello":
                # A resumed client keeps its place until `gap` comes: the link may fail between the two.
                self._offered = message["run"], message["seq"]
                if not self.run:
                    self.run, self.after = self._offered
                return [message]
            case "heartbeat":
                self.after = max(self.after, message.get("after", 0))
                return []
            case "gap":
                self.run = self._offered[0]
                self.after = message.get("after", self._offered[1])
                return [message, *self._end_all_but(set(message.get("ongoing", ())))]
        if "seq" in message:
            if not message.get("snapshot"):
                if message["seq"] <= self.after:
                    return []
                self.after = message["seq"]
            message = message | {"run": self.run}
        return self._pair(message)

    def restore(self, told: Iterable[Message]) -> list[Message]:
        """Continue from a record of what `accept` gave earlier. Gives the inferred ends that the record lacks."""
        owed: list[Message] = []
        for message in told:
            if message.get("inferred"):
                del owed[:1]
            elif message["type"] != "disconnected":
                owed = [made for made in self.accept(message) if made.get("inferred")]
        return owed

    def _pair(self, message: Message) -> list[Message]:
        if "unix_ms" in message and "sensor" in message and not message.get("snapshot"):
            self._latest[message["sensor"]] = message
        match message["type"]:
            case "action.start":
                return _open(self.actions, message["id"], message)
            case "person.enter":
                return _open(self.people, message["person"], message)
            case "action.end":
                return _close(self.actions, message["id"], message, "action.start")
            case "person.leave":
                return _close(self.people, message["person"], message, "person.enter")
        return [message]

    def _end_all_but(self, ongoing: set[str]) -> list[Message]:
        ends = []
        for key in [key for key in self.actions if key not in ongoing]:
            end = self._inferred(self.actions.pop(key), "action.end")
            ends.append(end | {"end": end["time"], "reason": "gap"})
        for key in [key for key in self.people if key not in ongoing]:
            enter = self.people.pop(key)
            leave = self._inferred(enter, "person.leave")
            ends.append(leave | {"duration": round(leave["time"] - enter["time"], 3)} | dict.fromkeys(_LEVELS, 0.0))
        self._latest.clear()
        return ends

    def _inferred(self, start: Message, kind: str) -> Message:
        """The end of `start`, dated at the last thing heard from its sensor."""
        latest = max(start, self._latest.get(start["sensor"], start), key=lambda message: message["time"])
        when = {"time": latest["time"], "unix_ms": latest["unix_ms"]}
        return _without(start, "snapshot", "replayed") | when | {"type": kind, "seq": 0, "inferred": True}


def _open(under_way: dict[str, Message], key: str, start: Message) -> list[Message]:
    return [start] if under_way.setdefault(key, start) is start else []


def _close(under_way: dict[str, Message], key: str, end: Message, start_type: str) -> list[Message]:
    if under_way.pop(key, None):
        return [end]
    # The start was in a snapshot that a failing link cut short.
    start = _without(end, "end", "reason", "duration", *_LEVELS)
    return [start | {"type": start_type, "seq": 0, "snapshot": True}, end]


def _without(message: Message, *keys: str) -> Message:
    return {key: value for key, value in message.items() if key not in keys}

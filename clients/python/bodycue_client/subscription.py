"""What a subscriber has been told, across connections. It has no socket, clock or thread."""

from collections.abc import Iterable

import msgspec

from bodycue_client.events import Message, type_name
from bodycue_client.kinds import PAIRS, Pair

type Names = str | Iterable[str]

_PAIR_STARTED_BY = {type_name(pair.start): pair for pair in PAIRS}
_PAIR_ENDED_BY = {type_name(pair.end): pair for pair in PAIRS}


def decode(data: str | bytes) -> Message | None:
    """None for anything but a JSON object with a type."""
    try:
        message = msgspec.json.decode(data)
    except ValueError, RecursionError:
        return None
    return message if isinstance(message, dict) and isinstance(message.get("type"), str) else None


class Subscription:
    """Filters, the place to resume from, and what is open.

    It turns the messages of any number of connections into one stream in which each event comes once, and each
    start has one end.
    """

    def __init__(self, *, sensors: Names = (), labels: Names = (), include: Names = ()) -> None:
        filters = {"sensor": sensors, "label": labels, "include": include}
        lists = {key: names if isinstance(names, str) else ",".join(names) for key, names in filters.items()}
        self._filters = {key: names for key, names in lists.items() if names}
        self.run = ""
        self.after = 0
        #: The starts that have not ended, by their kind, such as "actions", and then by their id.
        self.open: dict[str, dict[str, Message]] = {pair.name: {} for pair in PAIRS}
        self.people, self.actions = self.open["people"], self.open["actions"]
        self.poses, self.grabs = self.open["poses"], self.open["grabs"]
        # The run and `seq` of the latest `hello`, and each sensor's latest event.
        self._hello = ("", 0)
        self._latest: dict[str, Message] = {}

    def query(self) -> dict[str, str]:
        """The parameters of the next connection."""
        return self._filters | ({"run": self.run, "after": str(self.after)} if self.run else {})

    def accept(self, message: Message) -> list[Message]:
        """What to tell the application, given the next message from the service."""
        match message["type"]:
            case "hello":
                # A resumed client keeps its place until `gap` comes: the link may fail between the two.
                self._hello = message["run"], message["seq"]
                if not self.run:
                    self.run, self.after = self._hello
                return [message]
            case "heartbeat":
                self.after = max(self.after, message.get("after", 0))
                return []
            case "gap":
                self.run = self._hello[0]
                self.after = message.get("after", self._hello[1])
                return [message, *self._end_all_but(set(message.get("ongoing", ())))]
        if "seq" in message:
            if not message.get("snapshot"):
                if message["seq"] <= self.after:
                    return []
                self.after = message["seq"]
            message = message | {"run": self.run}
        return self._match_up(message)

    def restore(self, record: Iterable[Message]) -> list[Message]:
        """Continue from a record of what `accept` gave earlier. Gives the inferred ends that the record lacks."""
        owed: list[Message] = []
        for message in record:
            # A record whose beginning was cut off has lost its `hello`, but each event names its run.
            if not self.run and message["type"] != "hello" and message.get("run"):
                self.run = message["run"]
                self._hello = self.run, 0
            if message.get("inferred"):
                del owed[:1]
            elif message["type"] != "disconnected":
                owed = [made for made in self.accept(message) if made.get("inferred")]
        return owed

    def _match_up(self, message: Message) -> list[Message]:
        """Drop a start that is open already, and make up the start of an end that has none."""
        if "unix_ms" in message and "sensor" in message and not message.get("snapshot"):
            self._latest[message["sensor"]] = message
        if pair := _PAIR_STARTED_BY.get(message["type"]):
            known = self.open[pair.name].setdefault(message[pair.key], message)
            return [message] if known is message else []
        if (pair := _PAIR_ENDED_BY.get(message["type"])) and not self.open[pair.name].pop(message[pair.key], None):
            # The start was in a snapshot that a failing link cut short.
            start = _without(message, *set(pair.end.__struct_fields__).difference(pair.start.__struct_fields__))
            return [start | {"type": type_name(pair.start), "seq": 0, "snapshot": True}, message]
        return [message]

    def _end_all_but(self, ongoing: set[str]) -> list[Message]:
        ends = []
        for pair in PAIRS:
            starts = self.open[pair.name]
            ends += [self._infer_end(pair, starts.pop(key)) for key in list(starts) if key not in ongoing]
        self._latest.clear()
        return ends

    def _infer_end(self, pair: Pair, start: Message) -> Message:
        """It is dated at the last thing heard from its sensor."""
        latest = max(start, self._latest.get(start["sensor"], start), key=lambda message: message["time"])
        end = _without(start, "snapshot", "replayed") | pair.ending(start, latest["time"])
        end |= {"time": latest["time"], "unix_ms": latest["unix_ms"]}
        return end | {"type": type_name(pair.end), "seq": 0, "inferred": True}


def _without(message: Message, *keys: str) -> Message:
    return {key: value for key, value in message.items() if key not in keys}

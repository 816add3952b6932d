"""One client's choice of messages."""

from dataclasses import dataclass

from bodycue.errors import InputError
from bodycue.labels import is_named
from bodycue.server.events.kinds import SAMPLES
from bodycue.server.events.messages import Event, PoseEnd, PoseStart, Sample
from bodycue.sources import check_sensor_name


@dataclass(frozen=True, slots=True)
class Filter:
    """An empty set of sensors or labels lets all of them through. Samples come only if they are named."""

    sensors: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    samples: frozenset[type[Sample]] = frozenset()

    @classmethod
    def parse(cls, sensors: list[str], labels: list[str], include: list[str]) -> Filter:
        """Each parameter may be repeated, and each value is a comma list."""
        names, included = frozenset(map(check_sensor_name, _split(sensors))), _split(include)
        if unknown := included.difference(SAMPLES):
            raise InputError(f"include: unknown {min(unknown)[:40]!r}; use {', '.join(SAMPLES)}")
        return cls(names, _split(labels), frozenset(SAMPLES[name] for name in included))

    def passes_sensor(self, name: str) -> bool:
        return not self.sensors or name in self.sensors

    def passes(self, message: Event | Sample) -> bool:
        """A message that has no label, or no sensor, is not held back for it."""
        if self.labels and hasattr(message, "label"):
            kind = "pose" if isinstance(message, PoseStart | PoseEnd) else "action"
            if not is_named(self.labels, kind, message.label):
                return False
        return not self.sensors or not hasattr(message, "sensor") or message.sensor in self.sensors


def _split(values: list[str]) -> frozenset[str]:
    return frozenset(item.strip() for value in values for item in value.split(",")) - {""}

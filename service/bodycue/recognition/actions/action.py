"""The value that the decoder, the arbiter and the announcer pass to each other."""

from typing import NamedTuple

from bodycue.labels import Label


class Action(NamedTuple):
    """What is known of one performance so far. `end` is when it was last seen, and `confidence` is its peak.

    The decoder reports a performance at each step until it is `over`, under one `key`.
    """

    label: Label
    start: float
    end: float
    confidence: float
    key: int
    over: bool

    def updated(self, reports: list[Action]) -> Action:
        """The newer report of this performance, if there is one."""
        for report in reports:
            if report.key == self.key:
                return report
        return self

"""The synthetic performer as a source."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from bodycue.skeleton import Frame
from bodycue.sources.paced import PacedSource


class DemoSource(PacedSource):
    """Loops the programme for ever. The performer stays one person; a visitor comes and goes in each lap."""

    kind = "demo"
    synthetic = True

    def load(self) -> Iterator[Frame]:
        from bodycue.sources.synthetic.programme import FPS, show

        lap = show()
        for number in count():
            yield from replace(lap, times=lap.times + number * len(lap) / FPS)

    def describe(self) -> str:
        return "synthetic performer, not a real sensor"

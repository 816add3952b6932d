import subprocess
import sys
from contextlib import ExitStack

import pytest

from bodycue.formats.jsonl import write_recording
from bodycue.sources import Capture, Status, parse_source
from bodycue.sources.synthetic import perform
from service import wait_for


class Watcher:
    """A running capture, and all that has been drained from it."""

    def __init__(self, source):
        self.wakes = 0
        self.capture = Capture(source, self._wake)
        self.items = []

    def _wake(self):
        self.wakes += 1

    @property
    def frames(self):
        return [item for item in self.items if not isinstance(item, Status)]

    @property
    def statuses(self):
        return [item.status for item in self.items if isinstance(item, Status)]

    def until(self, condition):
        wait_for(lambda: self.items.extend(self.capture.drain()) or condition(self))
        return self

    def to_the_end(self):
        return self.until(lambda _: self.items and getattr(self.items[-1], "final", False))


@pytest.fixture
def watch():
    with ExitStack() as stack:

        def start(source):
            watcher = Watcher(parse_source(source)[1] if isinstance(source, str) else source)
            watcher.capture.start()
            stack.callback(watcher.capture.stop)
            return watcher

        yield start


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """A synthetic recording that is longer than the capture queue, and its file."""
    recording = perform(["wave", "clap", "bow"])
    path = tmp_path_factory.mktemp("clip") / "a=b,c+loop #1.jsonl"
    write_recording(recording, path)
    return recording, path


@pytest.fixture
def bodycue():
    """Starts a command, with its output in pipes."""
    with ExitStack() as stack:

        def start(*args):
            command = [sys.executable, "-m", "bodycue", *map(str, args)]
            process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start

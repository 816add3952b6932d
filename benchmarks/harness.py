"""Starting the real program, and reporting figures."""

import io
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from statistics import median

from tests import service
from tests.service import Service as Service

PROGRAM = [sys.executable, "-m", "bodycue"]

# What was measured, and the figure.
type Row = tuple[str, str]


def seconds(work: Callable[[], object], runs: int = 5, clock: Callable[[], float] = time.perf_counter) -> float:
    """The median of some runs."""
    taken = []
    for _ in range(runs):
        start = clock()
        work()
        taken.append(clock() - start)
    return median(taken)


def seconds_of_command(*arguments: object, runs: int = 5) -> float:
    return seconds(lambda: subprocess.run([*PROGRAM, *map(str, arguments)], check=True, capture_output=True), runs)


@contextmanager
def running_service(*arguments: str) -> Iterator[Service]:
    """The tests' service, without the log that it prints on ending."""
    with ExitStack() as stack:
        yield stack.enter_context(service.running_service(*arguments))
        with redirect_stdout(io.StringIO()):
            stack.close()

"""A real `bodycue serve` on a free port, for tests.

with running_service("--source", "demo") as service:
    httpx.get(f"{service.url}/v1/sensors")
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DEADLINE_S = 90


@dataclass
class Service:
    process: subprocess.Popen
    log: Path
    url: str = ""

    @property
    def ws_url(self):
        return self.url.replace("http", "ws", 1)

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    def output(self):
        """What it has printed so far."""
        return self.log.read_text("utf-8", "replace")

    def stop(self):
        """Stop it as a user would, and give its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(DEADLINE_S)
        finally:
            self.process.kill()


def wait_for(condition, seconds=DEADLINE_S):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come about in time"
        time.sleep(0.05)
    return value


@contextmanager
def running_service(*cli_args, env=None, command="serve", program=("-m", "bodycue")):
    """Unless told otherwise, `serve` has no source, and every service a free port and an empty data folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        defaults = {"BODYCUE_PORT": "0", "BODYCUE_DATA_DIR": str(Path(folder, "data")), "BODYCUE_NO_BROWSER": "1"}
        defaults |= {"BODYCUE_SOURCE": "none"} if command == "serve" else {}
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("BODYCUE_")}
        log = Path(folder, "log")
        with log.open("ab") as file:
            process = subprocess.Popen(
                [sys.executable, *program, command, *map(str, cli_args)],
                stdout=file,
                stderr=file,
                env=inherited | defaults | (env or {}),
            )
        service = Service(process, log)

        def announced():
            ended = process.poll() is not None
            found = re.search(r"is serving (\S+)/ ", service.output())
            assert found or not ended, f"the service did not start:\n{service.output()}"
            return found

        try:
            service.url = wait_for(announced)[1]
            yield service
        finally:
            service.stop()
            # pytest shows this if the test failed.
            print(service.output())

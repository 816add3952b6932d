"""Each client as a program that prints its events as JSON lines, so that one set of tests holds them all."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from service import DEADLINE_S, wait_for

CLIENTS = Path(__file__).parents[2] / "clients"
DRIVERS = Path(__file__).parent / "drivers"
NAMES = ("python", "asyncio", "listen", "javascript", "unity")
BODYCUE = [sys.executable, "-m", "bodycue"]


def available(name):
    return all(map(shutil.which, {"javascript": ["node"], "unity": ["mcs", "mono"]}.get(name, [])))


def build_player(folder):
    """The core is compiled alone first, which shows that it needs nothing of Unity's."""
    core, player, unity = folder / "Bodycue.Core.dll", folder / "Player.exe", CLIENTS / "unity"
    mcs = ["mcs", "-warnaserror"]
    subprocess.run([*mcs, "-t:library", f"-out:{core}", *unity.glob("Runtime/Core/*.cs")], check=True)
    sources = [*unity.glob("Runtime/*.cs"), *unity.glob("Samples~/*/*.cs"), *DRIVERS.glob("unity/*.cs")]
    subprocess.run([*mcs, f"-r:{core}", "-r:System.Web.Extensions", f"-out:{player}", *sources], check=True)
    return player


def subscriber(name, player, **options):
    """Options: url, token, ca, labels, include."""
    options = {key: str(value) for key, value in options.items()}
    if name == "listen":
        url = options.pop("url")
        return Program(
            [*BODYCUE, "listen", url, *(f"--{k.replace('labels', 'label')}={v}" for k, v in options.items())]
        )
    command = {
        "python": [sys.executable, DRIVERS / "subscribe.py", "sync"],
        "asyncio": [sys.executable, DRIVERS / "subscribe.py", "async"],
        "javascript": ["node", DRIVERS / "subscribe.mjs"],
        "unity": ["mono", player],
    }[name]
    return Program([*command, json.dumps(options)], {"NODE_EXTRA_CA_CERTS": options["ca"]} if "ca" in options else {})


class Program:
    def __init__(self, command, env=None):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=os.environ | (env or {}), encoding="utf-8", **pipes)
        self.lines, self.errors = [], []
        self._readers = [
            threading.Thread(target=lambda pipe=pipe, kept=kept: [kept.append(line) for line in pipe], daemon=True)
            for pipe, kept in [(self.process.stdout, self.lines), (self.process.stderr, self.errors)]
        ]
        for reader in self._readers:
            reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.finish()
        self.process.stdout.close()
        self.process.stderr.close()
        # pytest shows this if the test failed.
        print(self.process.args, *self.lines[-40:], *self.errors)

    def finish(self):
        """Wait for its exit, and give its status and standard error."""
        status = self.process.wait(DEADLINE_S)
        for reader in self._readers:
            reader.join()
        return status, "".join(self.errors)

    @property
    def events(self):
        return [json.loads(line) for line in self.lines[:]]

    def wait_for(self, kind, count=1, **fields):
        def arrived():
            assert self.process.poll() is None, self.finish()
            return len(matching(self.events, kind, **fields)) >= count

        wait_for(arrived)
        return matching(self.events, kind, **fields)[count - 1]


def matching(events, kind, **fields):
    return [event for event in events if event["type"] == kind and all(event.get(k) == v for k, v in fields.items())]


def assert_paired(events):
    """No action or person starts twice, and each that started ended once, actions before their person."""
    under_way, seen = {}, set()
    for event in events:
        key = event.get("id") or event.get("person")
        if event["type"] in ("action.start", "person.enter"):
            assert key not in seen, event
            seen.add(key)
            under_way[key] = event["person"]
        elif event["type"] in ("action.end", "person.leave"):
            assert under_way.pop(key, None), event
            assert event["type"] == "action.end" or key not in under_way.values(), event
    assert seen and not under_way

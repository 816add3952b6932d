"""Runs each page's code blocks in order, in a folder of its own. docs/architecture.md has the rules for authors."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import pytest

from bodycue.formats.jsonl import write_recording
from bodycue.skeleton import Joint
from bodycue.sources.synthetic import perform
from docs.pages import PAGES, ROOT, Block, blocks, name
from service import running_service, wait_for

DOCUMENTED_PORT = "8470"
INTERPRETERS = {
    "python": [sys.executable, "-c"],
    "js": ["node", "--input-type=module", "-e"],
    "sh": ["bash", "-euo", "pipefail", "-c"],
}


def is_run(block):
    return block.verb != "skip" and bool(block.verb or block.language in ("python", "js"))


def write_sample(path):
    """A wave and a clap, as `.jsonl` or as a table."""
    recording = perform(["wave", "clap"])
    if path.suffix == ".jsonl":
        write_recording(recording, path)
    else:
        header = ",".join(["time", *(f"{joint.name}_{axis}" for joint in Joint for axis in "XYZ")])
        rows = np.column_stack([recording.times, recording.joints.reshape(len(recording), -1)])
        np.savetxt(path, rows, "%.5f", ",", header=header, comments="")


class Reader:
    """Follows a page as a user would, but on a free port and with a data folder of its own."""

    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = str(probe.getsockname()[1])
        self._has_service = False
        self._output = ""
        self._env = os.environ | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONUNBUFFERED": "1",
            "BODYCUE_PORT": self._port,
            "BODYCUE_DATA_DIR": str(folder / "data-dir"),
            "BODYCUE_NO_BROWSER": "1",
        }
        for sample in "visit.jsonl", "visit.csv", "session.csv":
            write_sample(folder / sample)
        shutil.copy(ROOT / "clients/javascript/bodycue.js", folder)

    def follow(self, block):
        hosts = set(re.findall(r"(?:https?|wss?)://([^/:\s\"']+)", block.code))
        assert hosts <= {"127.0.0.1", "localhost"}, "a block that names another machine needs `test: skip`"
        assert DOCUMENTED_PORT in block.code or not re.search(r"\bClient\(", block.code), "give the client its URL"
        code = block.code.replace(DOCUMENTED_PORT, self._port)
        match block.verb:
            case "save":
                (self.folder / block.argument).write_text(code, "utf-8")
            case "output":
                assert code.strip() in self._output
            case "until":
                self._run(block.language, code, until=re.escape(block.argument))
            case "run":
                self._run(block.language, code)
            case "" if code == block.code:
                self._run(block.language, code)
            case "":
                self._need_service()
                self._run(block.language, code, until=r"\S.*\n", may_end=True)
            case _:
                pytest.fail(f"unknown comment `test: {block.verb}`")

    def _need_service(self):
        if not self._has_service:
            self._stack.enter_context(running_service("--source", "demo+4x", "--port", self._port))
            self._has_service = True

    def _run(self, language, code, until=None, may_end=False):
        """Wait for the program's end or, if `until` is given, for that output; it then runs on until the page ends."""
        self._has_service |= language == "sh" and bool(re.search(r"bodycue (serve|demo)", code))
        number = len(list(self.folder.glob("*.out")))
        out, err = self.folder / f"{number}.out", self.folder / f"{number}.err"
        with out.open("wb") as stdout, err.open("wb") as stderr:
            command = [*INTERPRETERS[language], code]
            process = subprocess.Popen(command, cwd=self.folder, env=self._env, stdout=stdout, stderr=stderr)
        self._stack.callback(stop, process)
        self._stack.callback(lambda: print(code, out.read_text("utf-8"), err.read_text("utf-8"), sep="\n"))
        wait_for(lambda: process.poll() is not None or (until and re.search(until, out.read_text("utf-8"))))
        self._output = out.read_text("utf-8")
        assert not process.poll(), "the block failed"
        assert may_end or not until or re.search(until, self._output), "the block ended without that output"


def stop(process):
    if process.poll() is None:
        children = psutil.Process(process.pid).children(recursive=True)
        for each in *children, process:
            each.terminate()
        psutil.wait_procs(children)
    process.wait()


@pytest.mark.parametrize("page", [page for page in PAGES if any(map(is_run, blocks(page)))], ids=name)
def test_the_code_runs(page, tmp_path, request, need):
    with ExitStack() as stack:
        reader = Reader(tmp_path, stack)
        for block in filter(is_run, blocks(page)):
            if block.language in INTERPRETERS and block.verb != "save":
                need(shutil.which(INTERPRETERS[block.language][0]), f"needs {INTERPRETERS[block.language][0]}")
            if '"data/' in block.code and not (tmp_path / "data").exists():
                (tmp_path / "data").symlink_to(request.getfixturevalue("data"))
            reader.follow(block)


@pytest.mark.parametrize(
    "page",
    [
        [Block("python", "import bodycue.nothing", "", "")],
        [Block("python", "print('a')", "until", "b")],
        [Block("python", "print('a')", "", ""), Block("text", "b", "output", "")],
    ],
    ids=["error", "never printed", "other output"],
)
def test_a_wrong_block_fails(page, tmp_path):
    with ExitStack() as stack, pytest.raises(AssertionError):
        reader = Reader(tmp_path, stack)
        for block in page:
            reader.follow(block)

import math
import socket
import sys
from pathlib import Path

import pytest

from bodycue.errors import BodycueError, InputError
from bodycue.sources import check_sensor_name, host_sensor_name, parse_source


@pytest.mark.parametrize(
    ("spec", "name", "fields"),
    [
        ("kinect", None, {"kind": "kinect", "synthetic": False}),
        ("hall-1=kinect", "hall-1", {"kind": "kinect"}),
        ("demo", None, {"kind": "demo", "synthetic": True, "speed": 1}),
        ("demo+4x", None, {"speed": 4}),
        (r"replay:C:\a=b\c?d,e+loop.txt", None, {"path": Path(r"C:\a=b\c?d,e+loop.txt"), "loop": False, "speed": 1}),
        ("a=replay+loop+0.5x:x=y", "a", {"path": Path("x=y"), "loop": True, "speed": 0.5}),
        ("replay+max:~/x", None, {"path": Path.home() / "x", "speed": math.inf}),
        ("osc:12345", None, {"host": "127.0.0.1", "port": 12345}),
        ("osc:0.0.0.0:9", None, {"host": "0.0.0.0", "port": 9}),
        ("osc:[::1]:9", None, {"host": "::1", "port": 9}),
    ],
)
def test_specs(spec, name, fields):
    given, source = parse_source(spec)
    assert given == name
    assert {key: getattr(source, key) for key in fields} == fields


def test_none_is_no_source():
    assert parse_source("none") is None


@pytest.mark.parametrize(
    "spec",
    [
        *("", "webcam", "kinect:1", "kinect+2x", "replay", "replay:", "demo:x", "Hall=kinect", "=demo", "a=b=demo"),
        *("replay+0x:a", "replay+nanx:a", "replay+2x+3x:a", "replay+fast:a", "osc", "osc:x", "osc:70000", "osc:-1"),
    ],
)
def test_bad_specs_are_refused(spec):
    with pytest.raises(InputError):
        parse_source(spec)


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("Lobby-PC.example.org", "lobby-pc-kinect"),
        ("Büro 2", "b-ro-2-kinect"),
        ("展示", "host-kinect"),
        ("x" * 99, None),
    ],
)
def test_any_host_gives_a_valid_name(monkeypatch, host, name):
    monkeypatch.setattr(socket, "gethostname", lambda: host)
    assert check_sensor_name(host_sensor_name("kinect")) == (name or "x" * 57 + "-kinect")


@pytest.mark.skipif(sys.platform == "win32", reason="needs another system")
def test_a_kinect_off_windows_fails_with_the_remedy(watch):
    with pytest.raises(BodycueError, match=r"not Windows.*bodycue send"):
        watch("kinect")

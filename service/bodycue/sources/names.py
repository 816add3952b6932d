"""Sensors' names."""

import re
import socket

from bodycue.errors import InputError

_LONGEST = 64
_ALLOWED = "a-z0-9_-"


def check_sensor_name(name: str) -> str:
    if not re.fullmatch(f"[{_ALLOWED}]{{1,{_LONGEST}}}", name):
        raise InputError(f"{name[:80]!r} cannot name a sensor; use 1 to {_LONGEST} of a-z, 0-9, _ and -")
    return name


def host_sensor_name(kind: str) -> str:
    """The default name of a sensor whose frames or events leave this machine, such as `lobby-pc-kinect`."""
    host = re.sub(f"[^{_ALLOWED}]+", "-", socket.gethostname().partition(".")[0].lower())
    return f"{host[: _LONGEST - len(kind) - 1].strip('-') or 'host'}-{kind}"

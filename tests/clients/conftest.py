import socket

import pytest

from clients import programs


@pytest.fixture(scope="session")
def player(tmp_path_factory):
    return programs.build_player(tmp_path_factory.mktemp("unity")) if programs.available("unity") else None


@pytest.fixture(params=programs.NAMES)
def name(request, need):
    need(programs.available(request.param), f"the {request.param} client needs what .ci/install-clients installs")
    return request.param


@pytest.fixture
def closed_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]

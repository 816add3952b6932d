"""What can be checked of the image and the Compose file without a container engine."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tomllib

from server.wire import ROOT

DOCKER = ROOT / "docker"


def test_the_compose_file_has_two_services_on_an_unpublished_nats(need):
    compose = need(os.environ.get("BODYCUE_TEST_COMPOSE") or shutil.which("docker-compose"), "install docker-compose")
    command = compose, "--file", DOCKER / "compose.yaml", "config", "--format", "json"
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"BODYCUE_TOKEN": "given"})
    services = json.loads(done.stdout)["services"]
    assert "ports" not in services.pop("nats")
    assert len(services) == 2
    for service in services.values():
        assert service["environment"] == {"BODYCUE_NATS": "nats://nats:4222", "BODYCUE_TOKEN": "given"}
        assert service["build"] == {"context": str(ROOT), "dockerfile": "docker/Dockerfile"}


def test_the_build_context_has_all_that_the_wheel_is_made_from():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    kept = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    assert kept >= {"pyproject.toml", project["project"]["readme"], *wheel["packages"], *wheel.get("force-include", ())}


def test_the_health_check_tells_a_running_service_from_none(shared):
    def check(port):
        command = sys.executable, DOCKER / "healthcheck.py"
        return subprocess.run(command, env=os.environ | {"BODYCUE_PORT": str(port)}, capture_output=True).returncode

    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        assert (check(shared.port), check(not_listening.getsockname()[1])) == (0, 1)

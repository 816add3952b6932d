"""Two real services and a real nats-server."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack

import pytest

from server.wire import (
    check_promises,
    http,
    listener,
    mid_action,
    patient_service,
    performance,
    play,
    send,
    sensor,
    settle,
)
from service import wait_for


class Nats:
    def __init__(self, program, *options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"nats://127.0.0.1:{self.port}"
        self._command = [program, "--addr", "127.0.0.1", "--port", str(self.port), *options]

    def start(self, *options):
        self._process = subprocess.Popen([*self._command, *options], stderr=subprocess.PIPE)
        assert any(b"Server is ready" in line for line in self._process.stderr)

    def kill(self):
        with self._process:
            self._process.kill()


@pytest.fixture
def nats(need):
    program = shutil.which("nats-server", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    server = Nats(need(program, "install nats-server"))
    server.start()
    yield server
    server.kill()


@pytest.fixture
def pair(nats):
    with ExitStack() as stack:

        def start(**limits):
            services = [stack.enter_context(patient_service("--nats", nats.url, **limits)) for _ in range(2)]
            wait_for(lambda: all("Connected to NATS" in service.output() for service in services))
            stack.callback(lambda: [pytest.fail("a traceback") for each in services if "Traceback" in each.output()])
            return services

        yield start


def story(client, name):
    return [event | {"seq": 0} for event in client.events if event["sensor"] == name]


def test_a_client_of_either_service_hears_the_whole_venue_once(pair):
    one, two = pair(PEER_LOST_S=600)
    with listener(one) as first, listener(two) as second:
        for service, name in (one, "hall"), (two, "shop"), (one, "hall"):
            play(service, name, performance())
            first.until_lost(sensor=name)
            second.until_lost(sensor=name)
    for client in first, second:
        check_promises(client.events)
        assert [event["seq"] for event in client.events] == list(range(1, len(client.events) + 1))
    assert story(first, "hall") == story(second, "hall")
    assert story(first, "shop") == story(second, "shop")
    assert len(second.of("action.start")) >= 9
    listed = http.get(f"{two.url}/v1/sensors").json()["sensors"]
    assert {each["name"]: each["mirrored"] for each in listed} == {"hall": True, "shop": False}


def test_a_restart_of_nats_loses_nothing_and_stops_no_local_event(pair, nats):
    one, two = pair(PEER_LOST_S=600)
    with listener(one) as near, listener(two) as far, sensor(one, "hall") as camera:
        send(camera, mid_action())
        far.until("action.start")
        nats.kill()
        send(camera, performance()[len(mid_action()) :])
        settle(camera)
        end = near.until("action.end")
        nats.start()
        far.until("action.end", id=end["id"], reason="finished")
        wait_for(lambda: http.get(f"{two.url}/v1/sensors/hall").json()["frames"] == len(performance()))
        camera.close()
        near.until_lost()
        far.until_lost()
    assert story(far, "hall") == story(near, "hall")


def test_silence_ends_the_actions_of_a_service_and_its_people_return_as_new(pair, nats):
    one, two = pair(PEER_LOST_S=3)
    with listener(two) as far, sensor(one, "hall") as camera:
        send(camera, mid_action())
        first = far.until("action.start")
        nats.kill()
        far.until("action.end", id=first["id"], reason="sensor_lost")
        nats.start()
        second = far.until("action.start", label=first["label"])
        one.process.kill()
        far.until("action.end", id=second["id"], reason="sensor_lost")
        far.until_lost()
    check_promises(far.events)
    assert http.get(f"{two.url}/v1/sensors/hall").json()["people"] == []


def test_sensors_of_one_name_are_told_apart_and_a_stop_is_passed_on(pair):
    one, two = pair(PEER_LOST_S=600)
    with listener(two) as client, sensor(one, "cam") as theirs:
        send(theirs, mid_action())
        client.until("action.start", sensor="cam")
        with sensor(two, "cam") as ours:
            send(ours, mid_action())
            other = f"cam-{http.get(f'{one.url}/v1/events').json()['run']}"
            client.until("action.start", sensor=other)
            assert one.stop() == 0
            client.until("action.end", sensor=other, reason="shutdown")
            settle(ours)
        client.until_lost(sensor="cam", detail="the sender's connection closed")
    check_promises(client.events)


def test_a_service_starts_without_nats_joins_later_and_keeps_the_password_quiet(nats):
    nats.kill()
    with patient_service("--nats", f"nats://venue:s3cret@127.0.0.1:{nats.port}") as service:
        assert http.get(f"{service.url}/readyz").status_code == 200
        nats.start("--user", "venue", "--pass", "s3cret")
        wait_for(lambda: "Connected to NATS" in service.output())
        assert "out of reach" in service.output()
        assert "s3cret" not in service.output()

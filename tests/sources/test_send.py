import json
import shutil
import subprocess

import httpx
from websockets.sync.client import connect

from bodycue.sources import host_sensor_name
from service import DEADLINE_S, running_service, wait_for


def frames_at(service, name):
    return httpx.get(f"{service.url}/v1/sensors/{name}", timeout=DEADLINE_S).json().get("frames", 0)


def test_a_replay_arrives_whole_under_the_hosts_name(bodycue, clip):
    recording, path = clip
    with running_service() as service, connect(f"{service.ws_url}/v1/events") as events:
        out, _ = bodycue("send", service.url, "--source", f"replay+max:{path}").communicate(timeout=DEADLINE_S)
        assert out == f"sent {len(recording)} frames\n"
        labels = []
        while (event := json.loads(events.recv(DEADLINE_S)))["type"] != "person.leave":
            labels += [event["label"]] if event["type"] == "action.start" else []
        assert labels == ["wave", "clap", "bow"]
        assert event["sensor"] == host_sensor_name("replay")


def test_it_reconnects_to_a_restarted_service(bodycue):
    with running_service() as service:
        process = bodycue("send", service.url, "--source", "stage=demo")
        wait_for(lambda: frames_at(service, "stage"))
    with running_service("--port", service.port) as service:
        wait_for(lambda: frames_at(service, "stage"))
        process.terminate()
        out, err = process.communicate(timeout=DEADLINE_S)
    assert "trying again" in err
    assert "synthetic frames" in out
    assert "dropped while the service was out of reach" in out


def test_token_and_tls(bodycue, clip, need, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    openssl = need(shutil.which("openssl"), "install openssl")
    subprocess.run([openssl, *request.split(), "-keyout", key, "-out", cert], check=True, capture_output=True)
    with running_service("--token", "open-sesame-0123456789", "--tls-cert", cert, "--tls-key", key) as service:
        for options, status, says in [
            (("--token", "open-sesame-0123456789"), 1, "certificate"),
            (("--ca", cert, "--token", "wrong"), 1, "token"),
            (("--ca", cert, "--token", "open-sesame-0123456789"), 0, f"sent {len(clip[0])} frames"),
        ]:
            process = bodycue("send", service.url, "--source", f"replay+max:{clip[1]}", *options)
            said = "".join(process.communicate(timeout=DEADLINE_S))
            assert (process.returncode, says in said, "Traceback" in said) == (status, True, False), said

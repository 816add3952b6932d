"""Tokens and TLS, for each client."""

import shutil
import subprocess
from types import SimpleNamespace

import pytest

from bodycue.sources.synthetic import perform
from bodycue_client import AuthError, Client, ClientError, FrameSender
from clients.programs import subscriber
from clients.rig import jsonl
from service import running_service

TOKEN = "a-token/with+signs&more"


def certificate(folder, name, *extra):
    key, pem = folder / f"{name}.key", folder / f"{name}.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-keyout", key, "-out", pem]
    subprocess.run([*request, *extra], check=True, capture_output=True)
    return key, pem


@pytest.fixture(scope="module")
def guarded(tmp_path_factory, need):
    need(shutil.which("openssl"), "needs openssl")
    folder = tmp_path_factory.mktemp("tls")
    authority = ("-subj", "/CN=Museum", "-addext", "keyUsage=critical,keyCertSign")
    ca_key, ca = certificate(folder, "ca", *authority)
    _, namesake = certificate(folder, "namesake", *authority)
    leaf = ("-subj", "/CN=hall", "-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE")
    key, pem = certificate(folder, "service", "-CA", ca, "-CAkey", ca_key, *leaf)
    options = ("--source", "demo", "--token", TOKEN, "--tls-cert", str(pem), "--tls-key", str(key))
    with running_service(*options) as service:
        yield SimpleNamespace(url=f"https://127.0.0.1:{service.port}", ca=ca, namesake=namesake)


def test_the_token_and_the_authority_let_a_client_in(guarded, name, player):
    options = {"url": guarded.url, "token": TOKEN, "ca": guarded.ca, "include": "frames,scores,people"}
    with subscriber(name, player, **options) as client:
        assert len(client.wait_for("frame", 3)["bodies"][0]["joints"]) == 75
        assert "none" in [score["label"] for score in client.wait_for("scores")["scores"]]
        assert client.wait_for("person.update")["position"]["z"] > 1


@pytest.mark.parametrize("fault", ["token", "authority", "host"])
def test_what_retrying_cannot_cure_is_one_clear_error(guarded, name, player, fault):
    change, words = {
        "token": ({"token": "wrong-secret"}, ["refused the token"]),
        "authority": ({"ca": guarded.namesake}, ["not trusted", "certificate"]),
        "host": ({"url": guarded.url.replace("127.0.0.1", "localhost")}, ["not trusted", "certificate"]),
    }[fault]
    with subscriber(name, player, **{"url": guarded.url, "token": TOKEN, "ca": guarded.ca} | change) as client:
        status, errors = client.finish()
    assert status == 1
    assert any(word in errors for word in words) and errors.count("\n") == 1, errors
    assert "wrong-secret" not in errors and TOKEN not in errors


def test_uploads_and_frames_need_them_too(guarded):
    recording = jsonl(perform(["idle"]))
    assert Client(guarded.url, TOKEN, ca=guarded.ca).recognize(recording).people == 1
    with pytest.raises(AuthError):
        Client(guarded.url, ca=guarded.ca).recognize(recording)
    with pytest.raises(ClientError, match="not trusted"):
        Client(guarded.url, TOKEN).recognize(recording)
    with FrameSender(guarded.url, "hall", TOKEN, ca=guarded.ca) as sender:
        assert sender.send({"time": 0, "bodies": []})
    with pytest.raises(AuthError):
        FrameSender(guarded.url, "hall", ca=guarded.ca).send({"time": 0, "bodies": []})

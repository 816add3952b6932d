"""Teaching poses and giving the focus, through the command line and the clients."""

import json
import shutil
import subprocess

import pytest

from bodycue.formats.jsonl import write_recording
from bodycue.sources.synthetic import perform
from bodycue_client import Client, RefusedError
from clients.programs import BODYCUE, CLIENTS
from server.wire import listener, patient_service, performance, play, send, sensor, settle


@pytest.fixture
def example(tmp_path):
    write_recording(perform(["cross_arms"]), tmp_path / "a.jsonl")
    return tmp_path / "a.jsonl"


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def test_a_taught_pose_is_live_in_its_own_set_and_beside_an_action_of_its_name(example):
    with patient_service() as service, listener(service) as heard:
        client = Client(service.url)
        assert "example 1 of wave" in run(*BODYCUE, "teach", "--pose", "wave", example, "--url", service.url)
        assert heard.until("labels")["poses"][-1] == "wave"
        client.teach("folded", example, pose=True, set="anna")
        assert ([each.label for each in client.poses()], client.actions()) == (["wave"], [])
        assert [pose.label for pose in client.recognize(example, set="anna").poses] == ["folded"]
        play(service, "hall", performance("cross_arms"))
        assert heard.until("pose.start")["label"] == "wave"
        client.configure("hall", set="anna")
        with sensor(service, "hall") as camera:
            send(camera, performance("cross_arms"))
            settle(camera)
            person = heard.until("pose.start", label="folded")["person"]
            client.set_focus("hall", "")
            client.set_focus("hall", person)
            heard.until("focus", person=person, reason="assigned")
        assert client.set_strictness("wave", 0.7, pose=True).strictness == 0.7
        client.forget("wave", pose=True)
        assert (client.poses(), client.recognize(example).poses) == ([], [])
        assert len(client.restore("wave", pose=True).examples) == 1
        with pytest.raises(RefusedError, match="cannot be called none"):
            client.teach("none", example, pose=True)


def test_a_pose_that_is_taught_to_a_folder_is_recognised_and_can_claim(example, tmp_path, closed_port):
    folder = "--data-dir", tmp_path / "data"
    run(*BODYCUE, "teach", "--pose", "folded", example, "--port", closed_port, *folder)
    assert "pose folded" in run(*BODYCUE, "recognize", example, *folder)
    assert json.loads(run(*BODYCUE, "recognize", example, "--json", "--poses", "none", *folder))["poses"] == []
    with patient_service("--claim", "pose:folded", *folder) as service, listener(service) as heard:
        play(service, "hall", performance("cross_arms"))
        assert heard.until("focus")["reason"] == "claimed"


JAVASCRIPT = """
import { readFileSync } from "node:fs";
import { Client } from "%s";
const [client, file] = [new Client(process.argv[1]), readFileSync(process.argv[2])];
const { id } = await client.teach("folded", file, { pose: true });
const [{ label }] = await client.poses();
await client.forget("folded", id, { pose: true });
const refusal = await client.setFocus("hall", "").catch((error) => error.status);
console.log(JSON.stringify([label, await client.poses(), refusal]));
"""


def test_javascript_teaches_poses(need, example):
    need(shutil.which("node"), "needs Node")
    script = JAVASCRIPT % (CLIENTS / "javascript/bodycue.js").as_uri()
    with patient_service() as service:
        assert json.loads(run("node", "--input-type=module", "-e", script, service.url, example)) == ["folded", [], 404]

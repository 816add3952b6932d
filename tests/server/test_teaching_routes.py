import time
from dataclasses import replace

import numpy as np
import pytest

from bodycue.formats import read_recording
from bodycue.server.events.hub import Hub
from bodycue.server.sensors import recent
from bodycue.sources.synthetic import perform
from server.wire import http, jsonl, listener, patient_service, play, send, sensor, settle, shifted, standing
from teaching.lessons import scaled, together


def salute(seed):
    return list(perform(["salute"], seed=seed))


def test_a_taught_action_is_live_at_once_survives_a_restart_and_can_be_deleted(tmp_path):
    with patient_service("--data-dir", tmp_path) as service, listener(service) as client, sensor(service, "a") as cam:
        send(cam, salute(9)[:10])
        settle(cam)
        assert not list(tmp_path.iterdir())
        replies = [http.post(f"{service.url}/v1/actions/salute/examples", content=jsonl(salute(n))) for n in range(3)]
        assert [(reply.status_code, reply.json()["examples"]) for reply in replies] == [(201, 1), (201, 2), (201, 3)]
        send(cam, shifted(salute(9), 0.34))
        client.until("action.start", label="salute")
        assert [event["labels"] for event in client.of("labels")] == [[*client.hello["labels"], "salute"]]
        assert len(client.of("person.enter")) == 1
    ids = [reply.json()["id"] for reply in replies]
    with patient_service("--data-dir", tmp_path) as service, listener(service, "sensor=a&label=wave") as client:
        actions = f"{service.url}/v1/actions"
        (listed,) = http.get(actions).json()["actions"]
        assert [example["id"] for example in listed["examples"]] == ids
        stored = read_recording(http.get(f"{actions}/salute/examples/{ids[0]}").content)[0]
        assert len(stored) == listed["examples"][0]["frames"]
        long = b"".join(jsonl(shifted(salute(9), 20 * turn)) for turn in range(20))
        counts = http.post(f"{service.url}/v1/recognize", content=long).json()["counts"]
        assert (len(long) > 2**20, [count["label"] for count in counts]) == (True, ["salute"] * 20)
        assert http.delete(f"{actions}/salute/examples/{ids[0]}").status_code == 204
        assert http.get(f"{actions}/salute/examples/{ids[0]}").status_code == 404
        assert http.delete(f"{actions}/salute").status_code == 204
        assert "salute" in client.hello["labels"]
        assert "salute" not in client.until("labels")["labels"]
        assert http.get(actions).json() == {"actions": []}
    assert not list(tmp_path.rglob("*.jsonl"))


@pytest.mark.parametrize(
    ("path", "frames"),
    [
        ("salute/examples?repetitions=3", salute(0)),
        ("none/examples?against=unknown", salute(0)),
        ("salute/examples?set=../up", salute(0)),
        ("salute/examples?start=1&start=2", salute(0)),
        ("Big%20Wave/examples", salute(0)),
        ("salute/examples?body=nobody", salute(0)),
        ("salute/examples", standing(2)),
    ],
    ids=["repetitions", "against", "set", "twice", "bad-name", "no-such-body", "nobody"],
)
def test_a_bad_example_is_refused_and_not_kept(shared, path, frames):
    reply = http.post(f"{shared.url}/v1/actions/{path}", content=jsonl(frames))
    assert reply.status_code == 422
    assert http.get(f"{shared.url}/v1/actions").json() == {"actions": []}


def test_a_data_folder_that_cannot_be_written_is_a_503(tmp_path):
    (tmp_path / "file").touch()
    with patient_service("--data-dir", tmp_path / "file") as service:
        reply = http.post(f"{service.url}/v1/actions/salute/examples", content=jsonl(salute(0)))
    assert (reply.status_code, "--data-dir" in reply.json()["detail"]) == (503, True)


def test_two_services_on_one_data_folder_keep_in_step(tmp_path):
    with (
        patient_service("--data-dir", tmp_path) as one,
        patient_service("--data-dir", tmp_path) as other,
        listener(other) as client,
    ):
        http.post(f"{one.url}/v1/actions/salute/examples", content=jsonl(salute(0)))
        assert "salute" in client.until("labels")["labels"]
        http.post(f"{other.url}/v1/actions/salute/examples", content=jsonl(salute(1)))
        assert http.delete(f"{one.url}/v1/actions/salute").status_code == 204
        assert "salute" not in http.post(f"{other.url}/v1/recognize", content=jsonl(salute(2))).text
        assert http.get(f"{other.url}/v1/actions").json() == {"actions": []}
        assert "salute" not in client.until("labels")["labels"]


@pytest.mark.parametrize(("label", "status"), [("salute", 204), ("wave", 204), ("3_cheers", 422)])
def test_a_label_can_be_checked_before_anyone_performs(shared, label, status):
    assert http.get(f"{shared.url}/v1/actions/{label}/check").status_code == status


def counts(service, frames, query=""):
    reply = http.post(f"{service.url}/v1/recognize?{query}", content=jsonl(frames))
    if not reply.is_success:
        return reply.status_code
    return {count["label"]: count["count"] for count in reply.json()["counts"]}


def test_sets_strictness_and_undo_reach_uploads_and_every_subscriber(tmp_path):
    mixed = list(perform(["salute", "bow"], seed=9))
    with patient_service("--data-dir", tmp_path) as service, listener(service) as client:
        salutes = f"{service.url}/v1/actions/salute"
        for _ in range(2):
            query = "set=Anna&repetitions=3&key=take-1&start=0.2"
            lesson = http.post(f"{salutes}/examples?{query}", content=jsonl(perform(["salute"] * 3))).json()
            assert (lesson["examples"], len(lesson["cuts"])) == (3, 3)
        assert client.until("teaching")["set"] == "anna"
        assert http.get(f"{service.url}/v1/sets").json() == {"sets": ["default", "anna"]}
        assert http.get(f"{service.url}/v1/actions").json() == {"actions": []}
        assert "salute" not in counts(service, mixed)
        assert counts(service, mixed, "set=anna") == {"salute": 1, "bow": 1}
        assert counts(service, mixed, "set=anna&labels=salute") == {"salute": 1}
        small = list(scaled(perform(["salute"], seed=9), 0.65))
        assert counts(service, small, "set=anna&labels=salute&strictness=salute:1") == {}
        assert counts(service, small, "set=anna&labels=salute") == {"salute": 1}
        for query in "labels=salute", "strictness=wave:2", "strictness=0.7", "strictness=other:0.7":
            assert counts(service, mixed, query) == 422
        assert http.patch(f"{salutes}?set=anna", json={"strictness": 1}).json()["strictness"] == 1
        client.until("teaching")
        assert counts(service, small, "set=anna&labels=salute") == {}
        refused = [http.patch(salutes, json={"strictness": value}).status_code for value in (0.7, 1.1, "high", None)]
        assert refused == [404, 422, 422, 422]
        http.delete(f"{salutes}?set=anna")
        client.until("teaching")
        assert len(http.post(f"{salutes}/restore?set=anna").json()["examples"]) == 3
        client.until("teaching")
        assert (len(client.of("teaching")), client.of("labels")) == (4, [])


def test_a_sensor_is_given_its_own_labels_and_set_without_a_restart(tmp_path):
    mixed = list(perform(["salute", "bow"], seed=9))
    with patient_service("--data-dir", tmp_path) as service, listener(service) as client, sensor(service, "a") as cam:
        http.post(f"{service.url}/v1/actions/salute/examples?set=anna", content=jsonl(salute(0)))
        settings = f"{service.url}/v1/sensors/a/settings"
        assert http.get(settings).json() == {"set": "default", "labels": None}
        assert http.put(f"{service.url}/v1/sensors/b/settings", json={}).status_code == 404
        for bad in {"labels": ["salute"]}, {"label": []}, {"set": "a/b"}:
            assert http.put(settings, json=bad).status_code == 422
        for turn, given in enumerate([{"set": "anna"}, {"labels": ["salute"]}, {"labels": ["bow"], "set": None}]):
            assert http.put(settings, json=given).is_success
            send(cam, shifted(mixed, turn * len(mixed) / 30))
            settle(cam)
        play(service, "b", salute(9))
        client.until("person.leave", sensor="b")
        ends = [event for event in client.of("action.end") if event["sensor"] == "a"]
        assert [(end["label"], end["side"], "extent" in end) for end in ends] == [
            *[("salute", "right", True), ("bow", "both", False)] * 2
        ]
        assert ["salute" in event["labels"] for event in client.of("labels")] == [True, False]
        assert [event["sensor"] for event in client.of("person.enter")] == ["a", "b"]


def test_a_choice_of_labels_cannot_lock_an_exhibit(tmp_path):
    with patient_service("--data-dir", tmp_path, "--claim", "wave") as service, sensor(service, "a") as cam:
        settle(cam)
        reply = http.put(f"{service.url}/v1/sensors/a/settings", json={"labels": ["bow"]})
        assert (reply.status_code, "--claim" in reply.text) == (422, True)


def test_an_action_that_is_marked_wrong_is_not_announced_again(tmp_path):
    def beside_a_bystander(seed):
        joints = perform(["bow", "kick"], seed=seed).joints
        return list(together(bystander=joints[:1].repeat(len(joints), 0) - [1, 0, 0], performer=joints))

    with patient_service("--data-dir", tmp_path, "--set", "hall") as service, listener(service) as client:
        play(service, "a", beside_a_bystander(1))
        wrong = f"{service.url}/v1/events/{client.until('action.start', label='bow')['id']}/wrong"
        client.until("person.leave")
        assert not list(tmp_path.rglob("*.jsonl"))
        first, again = (http.post(wrong).json() for _ in range(2))
        assert (first["label"], first["body"], again["id"], again["examples"]) == ("none", "performer", first["id"], 1)
        (listed,) = http.get(f"{service.url}/v1/actions?set=hall").json()["actions"]
        assert listed["examples"][0]["against"] == "bow"
        assert counts(service, beside_a_bystander(2)) == {"kick": 1}
        assert http.post(f"{service.url}/v1/events/a0-0/wrong").status_code == 404


def test_a_frame_is_held_whole():
    given = replace(salute(0)[0], states=np.ones((1, 25), np.uint8), hands=np.uint8([[2, 3]]))
    held = recent.RecentActions(Hub())
    held.add("a", 7.0, given, (0, 1, 0, 1), time.perf_counter())
    kept = held._frames["a"][0].frame()
    assert (kept.time, kept.ids, kept.floor) == (7.0, given.ids, given.floor or (0, 1, 0, 1))
    for part in "joints", "states", "hands":
        assert np.array_equal(getattr(kept, part), getattr(given, part))


def test_frames_are_only_held_for_a_while(monkeypatch):
    hub = Hub()
    held = recent.RecentActions(hub)
    held.add("a", 0.0, salute(0)[0], None, time.perf_counter())
    held.forget_old()
    assert len(held._frames["a"]) == 1
    monkeypatch.setattr(recent, "_KEPT_S", 0)
    held.forget_old()
    assert not held._frames


def test_a_long_recording_is_cut_down_or_refused_before_the_service_takes_it(tmp_path):
    long = b"".join(jsonl(shifted(salute(9), 20 * turn)) for turn in range(20))
    with patient_service("--data-dir", tmp_path) as service:
        examples = f"{service.url}/v1/actions/salute/examples"
        assert http.post(examples, content=long).status_code == 413
        assert http.post(f"{examples}?start=40&end=45", content=long).json()["cuts"][0]["start"] == 40


def test_progress_is_worked_out_for_those_who_ask(shared, name):
    with listener(shared, f"sensor={name}&include=progress") as client:
        play(shared, name, perform(["squat"]))
        client.until("action.end", label="squat")
        own = [sample for sample in client.of("progress") if sample["label"] == "squat"]
        assert (own[0]["progress"] < 1, own[-1]["progress"], own[-1]["active"]) == (True, 1, False)


def test_the_services_own_set_is_listed_first():
    with patient_service("--set", "Anna") as service:
        assert http.get(f"{service.url}/v1/sets").json() == {"sets": ["anna", "default"]}

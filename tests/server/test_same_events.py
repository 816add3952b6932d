import random

import pytest

from bodycue.formats import read_recording
from bodycue.recognition import Recognizer, load_model
from bodycue.recognition.summary import timeline
from server.wire import check_promises, http, jsonl, listener, performance, play
from service import running_service


def by_recognizer(frames, sizes):
    recognizer, events, done = Recognizer(load_model("everyday")), [], 0
    while done < len(frames):
        size = sizes()
        events += recognizer.feed(frames[done : done + size])
        done += size
    actions = timeline(events + recognizer.end_tracks("person_left"))[0]
    return [(each.label, each.time, each.start, each.end, each.confidence) for each in actions]


def by_socket(service, name, frames):
    with listener(service, f"sensor={name}") as client:
        play(service, name, frames)
        client.until_lost()
    check_promises(client.events)
    ends = {event["id"]: event for event in client.of("action.end")}
    pairs = [(start, ends[start["id"]]) for start in client.of("action.start")]
    return [(start["label"], start["time"], start["start"], end["end"], end["confidence"]) for start, end in pairs]


def by_upload(service, content):
    actions = http.post(f"{service.url}/v1/recognize", content=content).json()["actions"]
    return [tuple(each[key] for key in ("label", "time", "start", "end", "confidence")) for each in actions]


def check_all_ways_agree(service, name, frames):
    content = jsonl(frames)
    frames = list(read_recording(content)[0])
    expected, chance = by_recognizer(frames, lambda: 1), random.Random(1)
    assert len(expected) >= 3
    for found in (
        by_recognizer(frames, lambda: chance.randint(1, 200)),
        by_socket(service, name, frames),
        by_upload(service, content),
    ):
        assert [action[:4] for action in found] == [action[:4] for action in expected]
        assert [action[4] for action in found] == pytest.approx([action[4] for action in expected], abs=2e-4)


def test_a_performance_gives_the_same_events_every_way(shared, name):
    check_all_ways_agree(shared, name, performance())


def test_a_real_recording_gives_the_same_events_every_way(shared, name, data):
    check_all_ways_agree(shared, name, read_recording(data / "utkinect/joints/joints_s02_e01.txt")[0])


def test_a_replay_tells_a_subscriber_what_the_person_does(data):
    with running_service("--source", f"replay+max:{data}/utkinect/joints/joints_s02_e01.txt") as service:
        with listener(service, "after=0") as client:
            client.until_lost()
        assert http.get(f"{service.url}/readyz").json() == {"detail": "sensor replay is lost: the recording has ended"}
    check_promises(client.events)
    assert {"sit_down", "stand_up", "clap"} <= {event["label"] for event in client.of("action.start")}

import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from bodycue.formats.jsonl import encode_frame
from bodycue.recognition import shipped_models
from server.wire import (
    check_promises,
    http,
    listener,
    metric,
    mid_action,
    patient_service,
    performance,
    play,
    send,
    sensor,
    settle,
    shifted,
    standing,
)
from service import DEADLINE_S, running_service, wait_for


@pytest.mark.parametrize(
    ("message", "complaint"),
    [
        ("hello", "not a frame"),
        (b"\xff\x00", "not a frame"),
        ('{"time": 1, "bodies": [{"id": "1", "joints": [1, 2, 3]}]}', "75 numbers"),
        ('{"time": 1, "bodies": [], "layout": "wii"}', "wii"),
        ("[" * 60_000, "not a frame"),
        (" " * 1_000_000, "over 64 KB"),
    ],
    ids=range(6),
)
def test_a_bad_message_is_answered_and_the_stream_goes_on(shared, name, message, complaint):
    with sensor(shared, name) as camera:
        camera.send(message)
        answer = json.loads(camera.recv(DEADLINE_S))
        camera.send(encode_frame(performance()[0]))
        settle(camera)
        assert len(http.get(f"{shared.url}/v1/sensors/{name}").json()["people"]) == 1
    assert answer["type"] == "error"
    assert complaint in answer["detail"]


@pytest.mark.parametrize(("message", "code"), [(b" " * 5_000_000, 1009), (b"\xff", 1007)], ids=["huge", "not-utf-8"])
def test_a_message_that_cannot_be_read_closes_the_socket(shared, name, message, code):
    with sensor(shared, name) as camera, pytest.raises(ConnectionClosed) as closed:
        camera.send(message, text=True)
        camera.recv(DEADLINE_S)
    # The close frame can be lost in the reset that unread data causes.
    assert closed.value.rcvd is None or closed.value.rcvd.code == code
    assert "Traceback" not in shared.output()


def test_a_new_connection_replaces_the_old_one(shared, name):
    with listener(shared, f"sensor={name}") as client, sensor(shared, name) as old:
        send(old, shifted(mid_action(), 5000))
        settle(old)
        play(shared, name, mid_action())
        with pytest.raises(ConnectionClosed) as closed:
            old.recv(DEADLINE_S)
        client.until_lost(detail="the sender's connection closed")
    assert closed.value.rcvd.code == 4001
    assert [event["reason"] for event in client.of("action.end")] == ["sensor_lost"] * 2
    check_promises(client.events)


def test_reconnecting_at_once_drops_no_frame_and_keeps_the_clock(shared, name):
    for start in 0, 100, 200:
        with sensor(shared, name) as camera:
            send(camera, standing(10, start, a=(0, 2)))
    state = wait_for(lambda: (s := http.get(f"{shared.url}/v1/sensors/{name}").json())["frames"] == 900 and s)
    assert (state["time"], state["dropped"]) == (pytest.approx(209.967), 0)


def test_a_silent_or_frozen_sensor_is_lost_and_comes_back():
    with running_service() as service, listener(service) as client, sensor(service, "cam") as camera:
        send(camera, mid_action())

        def frozen_and_lost():
            send(camera, mid_action()[-1:])
            state = http.get(f"{service.url}/v1/sensors/cam").json()
            return (state["frames"], state["status"]) == (len(mid_action()), "lost")

        wait_for(frozen_and_lost)
        assert client.until("action.end")["reason"] == "sensor_lost"
        assert "no new frame" in client.until_lost()["detail"]
        send(camera, mid_action())
        client.until("sensor.status", status="live")
        client.until("action.start")
        camera.close()
        client.until_lost()
    check_promises(client.events)


def test_sensors_are_limited_and_forgotten_without_their_time_falling():
    with patient_service("--source", "local=demo", MAX_SENSORS=2, MAX_GONE_SENSORS=2) as service:
        with sensor(service, "first") as camera:
            send(camera, standing(3, a=(0, 2)))
            for refused, status in ("second", 429), ("local", 409), ("No", 422):
                with pytest.raises(InvalidStatus, match=str(status)), sensor(service, refused):
                    pass
        for gone in "first", "a", "b":
            if gone != "first":
                play(service, gone, standing(0.1))
            wait_for(lambda name=gone: http.get(f"{service.url}/v1/sensors/{name}").json()["status"] == "lost")
        assert [each["name"] for each in http.get(f"{service.url}/v1/sensors").json()["sensors"]] == ["local", "a", "b"]
        assert http.get(f"{service.url}/v1/sensors/first").status_code == 404
        with listener(service, "sensor=first") as client:
            play(service, "first", standing(0.1, a=(0, 2)))
            assert client.until("person.enter")["time"] == pytest.approx(2.967)


def test_the_demo_is_called_synthetic_and_has_metrics():
    with running_service("--source", "demo+4x", command="demo") as service, listener(service) as client:
        assert client.until("sensor.status", status="live")["synthetic"] is True
        label = client.until("action.start")["label"]
        state = wait_for(lambda: (s := http.get(f"{service.url}/v1/sensors/demo").json())["fps"] and s)
        assert state["synthetic"] is True
        assert "synthetic" in state["detail"]
        wait_for(lambda: f"demo: {label}" in service.output())
        assert "Sensor demo (synthetic) is live" in service.output()
        assert http.get(f"{service.url}/readyz").status_code == 200
        assert metric(service, "bodycue_frames_total") >= state["frames"] > 0
        assert metric(service, "bodycue_frame_latency_seconds_count") >= state["frames"]
        assert metric(service, "bodycue_events_total") >= 5
        assert metric(service, "bodycue_clients") == 1
        assert "bodycue_frames_dropped_total" in http.get(f"{service.url}/metrics").text


def test_a_remote_sensor_is_synthetic_once_it_shows_the_performer(shared, name):
    with listener(shared, f"sensor={name}") as client:
        play(shared, name, standing(0.1, real=(0, 2)) + shifted(performance()[:5], 1))
        client.until_lost()
    assert [event["synthetic"] for event in client.of("sensor.status")] == [False, False, True, True]


def test_a_heavy_model_runs_live_and_refuses_to_be_taught(need, name):
    need("transformer" in shipped_models(), "the transformer model is not installed")
    frames = performance("wave", "clap")
    with patient_service("--model", "transformer") as service, listener(service, "include=scores") as client:
        play(service, name, frames)
        client.until_lost()
        upload = b"\n".join(map(encode_frame, frames))
        timeline = http.post(f"{service.url}/v1/recognize", content=upload).json()["actions"]
        lesson = http.post(f"{service.url}/v1/actions/salute/examples", content=upload)
    check_promises(client.events)
    assert client.of("scores")
    assert [(e["label"], e["time"]) for e in client.of("action.start")] == [(a["label"], a["time"]) for a in timeline]
    assert (lesson.status_code, "transformer" in lesson.json()["detail"]) == (422, True)

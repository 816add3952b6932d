"""What a program that labels recordings asks of the service."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from bodycue.recognition import Recognizer, load_model
from bodycue.skeleton import Recording
from bodycue.sources.synthetic import perform
from bodycue_training.evaluation.measures import announcements
from server.wire import http, jsonl, performance, with_limits


def post(service, route, **request):
    return http.post(f"{service.url}/v1/{route}", **request)


def followed(service, content, query=""):
    return [json.loads(line) for line in post(service, f"follow?{query}", content=content).text.splitlines()]


def test_followed_frames_have_the_numbers_and_the_clock_of_the_recognition(shared, data):
    content = (data / "pku-mmd/skeleton/0175-M.txt").read_bytes()
    summary, frames = post(shared, "recognize", content=content).json(), followed(shared, content, "max_fps=2")
    ids = {body["person"]: body["id"] for frame in frames for body in frame["bodies"]}
    assert ids == {str(number): body for number, body in enumerate(summary["bodies"], 1)}
    assert list(ids.values()) == ["1", "2", "1", "2"]
    assert len(frames) < summary["frames"] / 10
    for action in summary["actions"]:
        shown = [frame for frame in frames if frame["time"] <= action["time"]][-1]
        assert action["person"] in [body["person"] for body in shown["bodies"]]


def test_a_person_whose_id_changes_is_followed_and_evaluated_under_the_id_of_the_moment(shared):
    frames = [replace(each, ids=("a" if each.time < 0.52 else "b",), time=each.time + 90) for each in performance()]
    lines = followed(shared, jsonl(frames), "max_fps=0.01")
    assert [(line["time"], line["bodies"][0]["person"], line["bodies"][0]["id"]) for line in lines] == [
        (0, "1", "a"),
        (0.5333, "1", "b"),
    ]
    heard = announcements(Recognizer(load_model("everyday")), Recording.from_frames(frames))
    assert {each.body for each in heard} == {"b"}


def test_the_csv_is_that_of_the_command(shared, tmp_path):
    (tmp_path / "=1.jsonl").write_bytes(content := jsonl(performance()))
    command = [sys.executable, "-m", "bodycue", "recognize", "--csv", "=1.jsonl"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert post(shared, "recognize?format=csv&name==1.jsonl", content=content).content == printed
    assert printed.splitlines()[1].startswith(b"'=1.jsonl,1,")


def test_spans_and_actions_are_compared_as_evaluate_does(shared):
    spans = [("Kick", 1, 2, "1"), ("kick", 1, 2, "1"), ("bow", 4, 5, None), ("new", 7, 8, "1"), ("none", 10, 11, "1")]
    actions = [("kick", 2.4, "1"), ("kick", 2.4, "2"), ("bow", 4, "2"), ("clap", 7.5, "1"), ("walk", 10.5, "1")]
    body = {
        "spans": [dict(zip(("label", "start", "end", "person"), each, strict=True)) for each in spans],
        "actions": [dict(zip(("label", "time", "person"), each, strict=True)) for each in actions],
    }
    assert post(shared, "compare", json=body).json() == {
        "spans": ["hit", "miss", "hit", "ignored", "none"],
        "actions": ["hit", "false", "hit", "ignored", "ignored"],
        "labels": [
            {"label": "bow", "hits": 1, "misses": 0, "false": 0},
            {"label": "kick", "hits": 1, "misses": 1, "false": 1},
        ],
    }
    assert post(shared, "compare", json=body | {"spans": body["spans"] * 1001}).status_code == 422
    assert post(shared, "compare", content=b'{"x":' + b"[" * 900_000).status_code == 422
    assert post(shared, "compare", content=b" " * 3_000_000).status_code == 413


def test_a_label_that_is_not_announced_is_not_missed():
    spans = [{"label": label, "start": 0, "end": 1} for label in ("wave", "bow")]
    with with_limits("--labels", "wave") as service:
        assert post(service, "compare", json={"spans": spans, "actions": []}).json()["spans"] == ["miss", "ignored"]


@pytest.mark.parametrize("text", ["plain", "=1+1", "'=1", "-1", 'a,"b";c', "Grüße"])
def test_a_written_manifest_reads_back_the_same_and_holds_no_formula(shared, text):
    rows = [{"file": text, "label": text, "subject": text, "start": 0.0, "end": 1.5, "body": text}]
    rows.append({"file": "set.npy", "label": "squat", "count": 3})
    written = post(shared, "manifest/write", json={"rows": rows}).content
    assert not written.splitlines()[1].startswith((b"=", b"-"))
    read = post(shared, "manifest/read", content=written).json()
    assert read == {"rows": [row | {"line": line} for line, row in enumerate(rows, 2)], "problems": []}


def test_what_is_no_manifest_or_no_row_is_named(shared):
    read = post(shared, "manifest/read", content="Study\nFile;Action;Start;End\na\\b;wave;1:02,5;63\nc;bow;2;1").json()
    assert read["rows"] == [{"file": "a/b", "label": "wave", "start": 62.5, "end": 63, "line": 3}]
    assert read["problems"] == ["line 4: the end (1) is not after the start (2)"]
    assert "no header row" in post(shared, "manifest/read", content=jsonl(perform(["idle"]))[:999]).json()["detail"]
    assert post(shared, "manifest/write", json={"rows": [{"file": "a", "label": ""}]}).status_code == 422
    assert b"\n./#1," in post(shared, "manifest/write", json={"rows": [{"file": "#1", "label": "bow"}]}).content


def test_the_check_asks_for_room_for_a_whole_lesson(shared):
    statuses = [http.get(f"{shared.url}/v1/actions/roomy/check?count={count}").status_code for count in (20, 21)]
    assert statuses == [204, 413]

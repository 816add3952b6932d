"""All the clients live through one bad day with the real service: a cut, a silent link, and a crash."""

import sys
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest

from clients.programs import CLIENTS, NAMES, Program, assert_paired, available, matching, subscriber
from clients.rig import Performer, Proxy
from service import running_service, wait_for

ONLY_WAVES = ("--labels", "wave")


def history(service):
    run = httpx.get(f"{service.url}/v1/events").json()["run"]
    events = httpx.get(f"{service.url}/v1/events", params={"run": run, "after": 0}).json()["events"]
    return [event for event in events if event["type"] != "hello"]


def await_service(service, kind, count):
    wait_for(lambda: len(matching(history(service), kind)) >= count)


@pytest.fixture(scope="module")
def day(player):
    with ExitStack() as stack:
        first = stack.enter_context(running_service(*ONLY_WAVES))
        proxy = stack.enter_context(Proxy(first.port))
        clients = {n: stack.enter_context(subscriber(n, player, url=proxy.url)) for n in NAMES if available(n)}

        def everyone(kind, count=1):
            for client in clients.values():
                client.wait_for(kind, count)

        everyone("hello")
        with Performer(first.url) as performer:
            performer.keep_waving()
            everyone("action.start")
            proxy.cut()
            performer.rest()
            await_service(first, "action.end", 1)
            performer.keep_waving()
            await_service(first, "action.start", 2)
            proxy.target = first.port
            everyone("action.start", 2)

            proxy.freeze()
            performer.rest()
            everyone("action.end", 2)

            performer.keep_waving()
            everyone("action.start", 3)
            before_crash = history(first)
            first.process.kill()

        second = stack.enter_context(running_service(*ONLY_WAVES))
        with Performer(second.url) as performer:
            performer.keep_waving()
            await_service(second, "action.start", 1)
            proxy.target = second.port
            everyone("action.start", 4)
            performer.leave()
            everyone("person.leave", 2)
        heard = {name: client.events for name, client in clients.items()}
    return SimpleNamespace(heard=heard, before_crash=before_crash)


def test_every_start_has_one_end(day, name):
    assert_paired(day.heard[name])


def test_a_cut_and_a_silent_link_lose_and_repeat_nothing(day, name):
    last = matching(day.before_crash, "action.start")[2]["seq"]
    heard = [(event["seq"], event["type"]) for event in day.heard[name] if event.get("unix_ms")]
    assert heard[:last] == [(event["seq"], event["type"]) for event in day.before_crash[:last]]
    ends = matching(day.heard[name], "action.end")
    assert [(end["reason"], end["replayed"]) for end in ends[:2]] == [("finished", True)] * 2


def test_a_crash_ends_what_was_open(day, name):
    events = day.heard[name]
    [gap] = matching(events, "gap")
    end, leave = events[events.index(gap) + 1 :][:2]
    start = matching(events, "action.start")[2]
    assert gap["reason"] == "restart"
    assert matching([end], "action.end", id=start["id"], label="wave", reason="gap", inferred=True)
    assert end["end"] >= end["start"] == start["start"]
    assert matching([leave], "person.leave", person=start["person"], inferred=True)
    assert matching(events, "action.start")[3]["snapshot"]


def test_each_outage_is_reported_once(day, name):
    kinds = [event["type"] for event in day.heard[name] if event["type"] in ("hello", "disconnected")]
    assert kinds == (["hello"] * 4 if name == "listen" else ["hello", *["disconnected", "hello"] * 3])


def test_unity_acts_on_fresh_starts_only_on_the_main_thread_in_its_own_axes(day, need):
    events = need(day.heard.get("unity"), "needs mono")
    starts, ends = matching(events, "action.start"), matching(events, "action.end")
    assert [event["raised"] for event in starts] == [event["raised"] for event in ends] == [True, False, True, False]
    assert all(event["main_thread"] for event in events)
    at = starts[0]["position"]
    assert starts[0]["follower"] == pytest.approx({"x": 10 - at["x"], "y": at["y"], "z": at["z"]}, abs=1e-4)


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_the_example_prints_a_wave(language, need):
    need(available(language), "needs Node")
    [example] = (CLIENTS / language / "examples").glob("actions.*")
    runtime = ["node"] if language == "javascript" else [sys.executable]
    with (
        running_service(*ONLY_WAVES) as service,
        Program([*runtime, example, service.url]) as program,
        Performer(service.url) as performer,
    ):
        performer.keep_waving()
        wait_for(lambda: program.lines)
        performer.leave()
        wait_for(lambda: len(program.lines) > 1)
    assert "starts wave at 2.7 m" in program.lines[0]
    assert "ends wave" in program.lines[1]

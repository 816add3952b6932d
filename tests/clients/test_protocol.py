"""Turns that the real service seldom takes, played to each client by a scripted one."""

from clients.programs import assert_paired, matching, subscriber
from clients.script import event, hello, scripted


def test_resuming_gaps_and_strange_messages(name, player):
    opening = [event("person.enter", 1), event("action.start", 2, colour="red")]
    bob = [event("person.enter", 3, "bob"), event("action.start", 4, "bob")]
    overflow = {"type": "gap", "reason": "overflow", "missed": 9, "after": 30, "ongoing": ["ann", "ann-waves"]}
    script = [
        [hello("a", 0), *opening, *bob, "not JSON", "[1]", "{}", {"type": "weather", "seq": 5, "rain": True}],
        [hello("a", 5), bob[1], {"type": "heartbeat", "after": 20}],
        # The link fails between the greeting and the gap, and then between the gap and its snapshot.
        [hello("a", 30)],
        [hello("a", 30), overflow, *(message | {"snapshot": True} for message in opening)],
        [
            hello("a", 30),
            event("action.end", 31),
            event("action.end", 32, "cy"),
            event("person.leave", 33, "cy"),
            event("person.leave", 34),
        ],
    ]
    with scripted(*script) as (url, queries), subscriber(name, player, url=url, labels="wave,clap") as client:
        client.wait_for("person.leave", person="ann")
    assert [query.pop("after", None) for query in queries] == [None, "5", "20", "20", "30"]
    assert queries == [{"label": "wave,clap"}] + [{"label": "wave,clap", "run": "a"}] * 4
    assert_paired(client.events)
    ends = [(end["person"], end["reason"], end["end"]) for end in matching(client.events, "action.end")]
    assert ends == [("bob", "gap", 4), ("ann", "finished", 31), ("cy", "finished", 32)]
    assert matching(client.events, "action.start", person="cy", snapshot=True)

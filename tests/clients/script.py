"""A service that plays a script, and messages for it."""

import json
import threading
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve


def hello(run, seq):
    return {"type": "hello", "protocol": 1, "run": run, "seq": seq, "labels": ["wave"], "sensors": ["hall"]}


def event(kind, seq, person="ann", **fields):
    common = {"seq": seq, "unix_ms": 1000 * seq, "sensor": "hall", "time": float(seq), "person": person}
    if kind.startswith("action"):
        common |= {"id": f"{person}-waves", "label": "wave", "confidence": 0.5, "start": 0.5, "focused": False}
    ending = {"end": float(seq), "reason": "finished"} if kind == "action.end" else {}
    return {"type": kind, "body": "7", "position": {"x": 1, "y": 0, "z": 2}} | common | ending | fields


@contextmanager
def scripted(*connections):
    """Each connection gets its messages and is closed, but for the last. Gives the URL and the queries seen."""
    queries = []

    def play(socket):
        queries.append(dict(parse_qsl(urlsplit(socket.request.path).query)))
        for message in connections[len(queries) - 1]:
            socket.send(message if isinstance(message, str) else json.dumps(message))
        if len(queries) == len(connections):
            with suppress(ConnectionClosed):
                socket.recv()

    with serve(play, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/v1/events", queries

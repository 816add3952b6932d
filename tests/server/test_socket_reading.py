"""How the service reads messages that come faster than it works."""

import asyncio
from unittest.mock import Mock

import uvicorn
from uvicorn.server import ServerState
from websockets.frames import Frame, Opcode

from bodycue.server.http.protocol import Protocol


def with_messages(*texts):
    protocol = Protocol(uvicorn.Config(Mock(), interface="asgi3", log_config=None), ServerState(), {})
    protocol.transport = Mock()
    for text in texts:
        protocol.handle_text(Frame(Opcode.TEXT, text.encode()))
    return protocol


async def reading_calls(*texts):
    protocol = with_messages(*texts)
    assert [(await protocol.receive())["text"] for _ in texts] == list(texts)
    return [name for name, *_ in protocol.transport.method_calls]


def test_reading_stops_only_while_messages_pile_up():
    assert asyncio.run(reading_calls("a")) == []
    assert asyncio.run(reading_calls("a", "b", "c")) == ["pause_reading", "resume_reading"]


def test_senders_whose_messages_wait_take_turns():
    order = []

    async def read(*texts):
        protocol = with_messages(*texts)
        for _ in texts:
            order.append((await protocol.receive())["text"])

    async def both():
        await asyncio.gather(read("a1", "a2"), read("b1", "b2"))

    asyncio.run(both())
    assert order == ["a1", "b1", "a2", "b2"]

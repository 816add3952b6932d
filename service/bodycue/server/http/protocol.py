"""uvicorn's WebSocket protocol, made to let go of dead clients, and to take many small messages cheaply."""

import asyncio
from typing import override

from uvicorn._types import ASGIReceiveEvent
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from bodycue.server.http.limits import SEND_TIMEOUT_S


class Protocol(WebSocketsSansIOProtocol):
    """Closing a transport waits for its buffer, which a client that does not read never empties. Aborting does not."""

    _stalled: asyncio.TimerHandle | None = None
    _heard_at = 0.0

    @override
    def pause_writing(self) -> None:
        super().pause_writing()
        self._stalled = self.loop.call_later(SEND_TIMEOUT_S, self.transport.abort)

    @override
    def resume_writing(self) -> None:
        super().resume_writing()
        self._unstall()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._unstall()
        super().connection_lost(exc)

    @override
    def data_received(self, data: bytes) -> None:
        self._heard_at = self.loop.time()
        super().data_received(data)

    @override
    def send_receive_event_to_app(self) -> None:
        """The parent's stops reading at every message, which costs two system calls. This waits for a second one."""
        if self.read_paused or not self.queue.empty():
            super().send_receive_event_to_app()
        else:
            self.read_paused = True
            super().send_receive_event_to_app()
            self.read_paused = False

    @override
    async def receive(self) -> ASGIReceiveEvent:
        """The parent's does not yield while messages are queued, and one fast sender would stall the others."""
        if not self.queue.empty():
            await asyncio.sleep(0)
        return await super().receive()

    @override
    def keepalive_timeout(self) -> None:
        if self._heard_at > self.ping_sent_at:
            # A sensor that sends is alive: its pong is behind its frames, or it never reads its side.
            self.pong_timer = None
            self.schedule_ping()
        else:
            super().keepalive_timeout()
            self.transport.abort()

    @override
    def shutdown(self) -> None:
        if self.transport.get_write_buffer_size() or self.transport.is_closing():
            self.transport.abort()
        else:
            super().shutdown()

    def _unstall(self) -> None:
        if self._stalled:
            self._stalled.cancel()

"""The socket on which a remote sensor sends its frames."""

from contextlib import suppress

from fastapi import APIRouter, HTTPException, WebSocket

from bodycue.errors import InputError
from bodycue.server.events.messages import Error, encode
from bodycue.server.http.routes.shared import SOCKET_CLOSED, TheService
from bodycue.server.sensors.feeds import RemoteFeed
from bodycue.server.sensors.limits import MAX_SENSORS
from bodycue.sources import check_sensor_name

router = APIRouter()

# Tells a sender not to reconnect, or two of one name would take turns for ever.
REPLACED = 4001


@router.websocket("/v1/sensors/{name}/frames")
async def take_frames(socket: WebSocket, service: TheService, name: str) -> None:
    check_sensor_name(name)
    sensors = service.sensors
    if name in sensors.local:
        raise HTTPException(409, f"{name!r} is a --source of this service; give the remote sensor another name")
    if name not in sensors.remote and len(sensors.remote) + len(sensors.local) >= MAX_SENSORS:
        raise HTTPException(429, f"{MAX_SENSORS} sensors are connected, which is the limit; use a second service")

    async def hang_up() -> None:
        with suppress(*SOCKET_CLOSED):
            await socket.close(REPLACED, "replaced by a new connection of the same name")

    feed = RemoteFeed(hang_up)
    await socket.accept()
    async with sensors.connection(name, feed) as sensor:
        while (message := await socket.receive())["type"] != "websocket.disconnect":
            try:
                faults = await feed.take(sensor, message.get("text") or message.get("bytes") or "")
                complaints = [Error(fault, accepted=True) for fault in faults]
            except InputError as error:
                service.metrics.bad_frames.inc()
                complaints = [Error(str(error))]
            for complaint in complaints:
                with suppress(*SOCKET_CLOSED):
                    await socket.send_text(encode(complaint))

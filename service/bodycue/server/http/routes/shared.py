"""What several groups of routes take."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from fastapi import Depends, HTTPException, Path, Query, Request, WebSocketDisconnect
from starlette.requests import HTTPConnection

from bodycue.errors import InputError, LimitError, NotFoundError
from bodycue.formats import ReadOptions
from bodycue.formats.units import MAX_FPS, METRES, MIN_FPS
from bodycue.server.events.hub import Hub
from bodycue.server.events.metrics import Metrics
from bodycue.server.events.sensor_state import SensorState
from bodycue.server.sensors.catalog import Catalog
from bodycue.server.sensors.recent import RecentActions
from bodycue.server.sensors.registry import SensorRegistry
from bodycue.server.uploads.intake import Uploads
from bodycue.teaching.request import set_name

_FILE = {"type": "string", "format": "binary"}
_TABLE_HELP = "The text of a description of the table, as POST /v1/describe drafts it."
_FIELDS = {"file": _FILE, "table": {"type": "string", "description": _TABLE_HELP}}
# The routes read the body themselves, as a stream, so FastAPI cannot describe it.
RECORDING_BODY = {
    "requestBody": {
        "required": True,
        "description": "A recording in any readable format, which may be gzipped.",
        "content": {
            "application/octet-stream": {"schema": _FILE},
            "multipart/form-data": {"schema": {"type": "object", "properties": _FIELDS, "required": ["file"]}},
        },
    }
}
UPLOAD_ERRORS = 408, 413, 422, 429, 503
# What sending on a WebSocket raises once either side has closed it.
SOCKET_CLOSED = WebSocketDisconnect, RuntimeError
_LONGEST_JSON = 16 * 1024


@dataclass(frozen=True)
class ServiceParts:
    """What the routes use of the running service."""

    hub: Hub
    catalog: Catalog
    sensors: SensorRegistry
    uploads: Uploads
    metrics: Metrics
    recent: RecentActions


# Dependencies are coroutines because FastAPI would take a plain function to a thread.
async def _service(connection: HTTPConnection) -> ServiceParts:
    service: ServiceParts = connection.app.state.service
    return service


def refuse_repeats(connection: HTTPConnection, *names: str) -> None:
    """FastAPI would silently take the last value."""
    for name in names:
        if len(connection.query_params.getlist(name)) > 1:
            raise InputError(f"{name} is given more than once; keep one")


def own_sensor(service: ServiceParts, name: str) -> SensorState:
    """The state of a sensor that this service recognises, and so can change."""
    if name not in service.hub.sensors:
        raise NotFoundError(f"no sensor {name[:80]!r}; GET /v1/sensors lists them")
    if service.hub.sensors[name].from_peer:
        raise HTTPException(409, f"{name!r} is another service's sensor; send the request to that service")
    return service.hub.sensors[name]


def json_body(shape: type[msgspec.Struct]) -> dict[str, Any]:
    """The `openapi_extra` of a route that uses `read_json`."""
    schemas = msgspec.json.schema_components([shape], ref_template="{name}")[1]

    def inlined(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        return inlined(schemas[part["$ref"]]) if "$ref" in part else {key: inlined(each) for key, each in part.items()}

    content = {"application/json": {"schema": inlined(schemas[shape.__name__])}}
    return {"requestBody": {"required": True, "content": content}}


async def read_body(request: Request, form: str, limit: int) -> bytes:
    """A short body, whatever its content type. `form` shows the user what is expected."""
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise LimitError(f"the body is over {limit} bytes; send {form}")
    return bytes(body)


async def read_json[Shape: msgspec.Struct](
    request: Request, shape: type[Shape], form: str, limit: int = _LONGEST_JSON
) -> Shape:
    body = await read_body(request, form, limit)
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the body cannot be used ({error}); send {form}") from None


async def _read_options(
    connection: HTTPConnection,
    fps: Annotated[
        float | None, Query(ge=MIN_FPS, le=MAX_FPS, description="For a file without usable timestamps; else 30.")
    ] = None,
    layout: Annotated[
        str | None,
        Query(description="kinect2, kinect1, openni, azure or mediapipe; with the file's axes, as in kinect2:x,z,-y."),
    ] = None,
    units: Annotated[str | None, Query(description=f"The unit of length: {', '.join(METRES)}.")] = None,
    table: Annotated[str | None, Query(description=f"{_TABLE_HELP} Send a long one as a form field.")] = None,
) -> ReadOptions:
    refuse_repeats(connection, "fps", "layout", "units", "table", "model", "max_fps")
    return ReadOptions(fps, layout, units, table)


async def _set_name(
    connection: HTTPConnection,
    name: Annotated[str | None, Query(alias="set", description="A set of examples; by default the service's.")] = None,
) -> str:
    refuse_repeats(connection, "set")
    return set_name(name or (await _service(connection)).catalog.usual.set)


TheService = Annotated[ServiceParts, Depends(_service)]
SensorName = Annotated[str, Path(description="The sensor's name.")]
SetName = Annotated[str, Depends(_set_name)]
Reading = Annotated[ReadOptions, Depends(_read_options)]

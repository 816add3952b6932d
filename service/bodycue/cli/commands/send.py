"""`bodycue send`."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from bodycue.cli.capturing import TICK_S, CaptureSession, SourceSpec
from bodycue.cli.options import DataDir, Fps, LayoutName, Table, Token, Units, read_options
from bodycue.cli.remote import Ca, client_errors, token_for

if TYPE_CHECKING:
    from bodycue_client import FrameSender


def send(
    url: Annotated[str, typer.Argument(help="The service, such as http://192.168.1.20:8470.")],
    source: SourceSpec = "kinect",
    sensor: Annotated[
        str | None,
        typer.Option(
            "--sensor", "--name", metavar="NAME", help="The sensor's name.  [default: this host's, then the kind]"
        ),
    ] = None,
    token: Token = None,
    ca: Ca = None,
    data_dir: DataDir = None,
    fps: Fps = None,
    layout: LayoutName = None,
    units: Units = None,
    table: Table = None,
) -> None:
    """Capture here and stream the frames to a service elsewhere, reconnecting until stopped."""
    from bodycue.formats.jsonl import encode_frame
    from bodycue.sources import host_sensor_name
    from bodycue_client import FrameSender

    session = CaptureSession(source, read_options(fps, layout, units, table))
    name = sensor or session.name or host_sensor_name(session.source.kind)
    missed = 0
    with client_errors():
        sender = FrameSender(url, name, token_for(url, token, data_dir), ca=ca)
        with session, sender:
            typer.echo(f"sending to {sender.endpoint.url} as the sensor {name}; Ctrl+C stops", err=True)
            for frames in session.batches():
                missed += sum(not _deliver(encode_frame(frame), sender, session) for frame in frames)
    report = f"sent {sender.sent} {'synthetic ' * session.source.synthetic}frames"
    typer.echo(f"{report}; {missed} were dropped while the service was out of reach" if missed else report)


def _deliver(message: bytes, sender: FrameSender, session: CaptureSession) -> bool:
    """A replay waits for the service. Live frames do not: sent late, they would announce what is long over."""
    while not sender.send(message):
        if session.source.kind != "replay" or session.stopping:
            return False
        time.sleep(TICK_S)
    return True

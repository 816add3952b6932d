"""`bodycue teach`."""

import math
import socket
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bodycue.cli.options import (
    DataDir,
    End,
    Fps,
    LayoutName,
    SetName,
    Start,
    Table,
    Token,
    Units,
    read_options,
    run_batch,
)
from bodycue.cli.remote import Ca, LocalPort, client_errors, local_url, token_for
from bodycue.errors import InputError
from bodycue.labels import NONE

if TYPE_CHECKING:
    from bodycue_client import Lesson


def teach(
    context: typer.Context,
    label: Annotated[str, typer.Argument(help="The action's name, or `none` for what is no action.")],
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Recordings of one performance each.")
    ] = None,
    pose: Annotated[bool, typer.Option("--pose", help="Teach a shape that is held, not an action.")] = False,
    start: Start = None,
    end: End = None,
    repetitions: Annotated[int | None, typer.Option(min=1, help="Cut a set of so many into examples.")] = None,
    against: Annotated[str | None, typer.Option(metavar="LABEL", help="With `none`: what this is not.")] = None,
    strictness: Annotated[
        float | None, typer.Option(min=0, max=1, help="How closely it must be performed; 0.5 is usual. Needs no FILE.")
    ] = None,
    set_name: SetName = None,
    url: Annotated[str | None, typer.Option(help="The service; by default this machine's, if one runs.")] = None,
    body: Annotated[str | None, typer.Option(help="The performer's id; by default whoever moves in place.")] = None,
    model: Annotated[str, typer.Option(help="When adding to the folder: the model that will run.")] = "everyday",
    fps: Fps = None,
    layout: LayoutName = None,
    units: Units = None,
    table: Table = None,
    port: LocalPort = 8470,
    token: Token = None,
    ca: Ca = None,
    data_dir: DataDir = None,
) -> None:
    """Add examples of an action or a pose to the running service, or to the data folder if none runs.

    With --data-dir they go to that folder, also when the service on this machine uses another.
    """
    from bodycue.cli.teachers import FolderTeacher, ServiceTeacher
    from bodycue.files import data_folder
    from bodycue.formats import find_recordings
    from bodycue.teaching.request import TeachRequest
    from bodycue_client import Client

    if not files and strictness is None:
        raise typer.BadParameter("give the recordings to learn from, or --strictness")
    if strictness is not None and (label == NONE or math.isnan(strictness)):
        raise InputError(f"--strictness is a number from 0 to 1, for any label but {NONE}")
    if pose and (repetitions or against):
        raise InputError("--repetitions and --against are for actions, not for --pose")
    request = TeachRequest(label, body, start, end, repetitions, against)
    options = read_options(fps, layout, units, table)
    paths = find_recordings(files) if files else []
    teacher: FolderTeacher | ServiceTeacher
    with client_errors():
        if not url and not _is_listening(port):
            why_folder = f"No service is running on port {port}"
        elif not url and data_dir and _folder_decides(context) and not _service_uses(data_dir, port, token):
            why_folder = f"The service on port {port} is not known to use this folder"
        else:
            why_folder = ""
        if why_folder:
            data_dir = data_folder(data_dir)
            typer.echo(f"{why_folder}: adding to the data folder {data_dir}")
            teacher = FolderTeacher(data_dir, set_name, model, pose)
        else:
            url = url or local_url(port)
            client = Client(url, token_for(url, token, data_dir), ca=ca)
            typer.echo(f"Teaching the running service at {client.endpoint.url}")
            teacher = ServiceTeacher(client, set_name, pose)
        run_batch(paths, lambda path: _report(path, teacher.add(request, path, options)))
        if strictness is not None:
            teacher.set_strictness(label, strictness)
            typer.echo(f"The strictness of {label} is {strictness:g}")


def _report(path: Path, lesson: Lesson) -> None:
    if len(lesson.cuts) < 2:
        typer.echo(f"{path}: example {lesson.examples} of {lesson.label}")
    else:
        for number, cut in enumerate(lesson.cuts, lesson.examples - len(lesson.cuts) + 1):
            typer.echo(f"{path}: example {number} of {lesson.label}, from {cut.start:.1f} to {cut.end:.1f} s")
    for warning in lesson.warnings:
        typer.echo(f"warning: {path}: {warning}", err=True)


def _is_listening(port: int) -> bool:
    try:
        socket.create_connection(("127.0.0.1", port), timeout=10).close()
    except ConnectionRefusedError:
        return False
    return True


def _folder_decides(context: typer.Context) -> bool:
    """A folder that only a variable names gives way to a --port on the command line."""

    def typed(name: str) -> bool:
        source = context.get_parameter_source(name)
        return source is not None and source.name == "COMMANDLINE"

    return typed("data_dir") or not typed("port")


def _service_uses(data_dir: Path, port: int, token: str | None) -> bool:
    """False too if it does not say. Should it use the folder after all, it notices the new examples there."""
    import httpx

    from bodycue.files import folder_id
    from bodycue_client.endpoint import Endpoint

    url = local_url(port)
    endpoint = Endpoint(url, token_for(url, token, data_dir))
    try:
        with httpx.Client(**endpoint.http_options(timeout_s=10)) as http:
            return bool(http.get("/v1/data-folder").json() == {"id": folder_id(data_dir)})
    except httpx.HTTPError, ValueError:
        return False

"""The options that `serve` and `demo` share, and their way into the service's Settings."""

import inspect
import math
import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bodycue.cli.options import DataDir, Token, chosen_poses, read_options
from bodycue.errors import InputError

if TYPE_CHECKING:
    from bodycue.attention.claim import Claim
    from bodycue.attention.focus import Zone
    from bodycue.server.settings import Settings
    from bodycue.sources import Source


def _option(name: str, metavar: str, help: str, **more: Any) -> Any:
    variable = "BODYCUE_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", metavar=metavar, envvar=variable, help=help, **more)


def _repeatable(name: str, metavar: str, help: str) -> Any:
    return _option(name, metavar, f"{help} Repeatable.", callback=_keep_quoted_spaces)


def _keep_quoted_spaces(context: typer.Context, param: typer.CallbackParam, values: list[str] | None) -> Any:
    """A variable holds several values between spaces. Quotes keep a path whole, and a backslash is no escape."""
    origin = context.get_parameter_source(str(param.name))
    if origin is None or origin.name != "ENVIRONMENT":
        return values
    words = shlex.shlex(os.environ[str(param.envvar)], posix=True)
    words.whitespace_split, words.escape, words.commenters, words.quotes = True, "", "", '"'
    try:
        return list(words)
    except ValueError:
        raise InputError(f"{param.envvar} has a quotation mark that is not closed") from None


Many = list[str] | None


@dataclass
class ServiceOptions:
    source: Annotated[
        Many, _repeatable("source", "[NAME=]SPEC", "kinect, replay:PATH, osc:PORT, demo (synthetic) or none.")
    ] = None
    model: Annotated[Many, _repeatable("model", "NAME|PATH", "The first runs live; by default, everyday.")] = None
    labels: Annotated[str | None, _option("labels", "A,B", "Announce only these labels.")] = None
    poses: Annotated[str | None, _option("poses", "A,B", "Announce only these poses, or with `none` none.")] = None
    claim: Annotated[Many, _repeatable("claim", "LABEL", "The focus must be claimed by this pose or action.")] = None
    claim_timeout: Annotated[
        float | None,
        _option("claim-timeout", "SECONDS", "An idle holder loses a claimed focus after so long; else 20."),
    ] = None
    set: Annotated[str | None, _option("set", "NAME", "The set of examples to use, if not the default one.")] = None
    zone: Annotated[Many, _repeatable("zone", "SENSOR=X,Z,RADIUS", "Where a visitor stands to get the focus.")] = None
    exhibit: Annotated[Many, _repeatable("exhibit", "SENSOR=X,Y,Z", "What visitors look at, if not the sensor.")] = None
    weight: Annotated[Many, _repeatable("weight", "LABEL=W", "An action's effect on engagement, from -1 to 1.")] = None
    host: Annotated[str, _option("host", "ADDRESS", "Any address but loopback needs a token.")] = "127.0.0.1"
    port: Annotated[int, _option("port", "PORT", "0 takes a free one.", min=0, max=65535)] = 8470
    data_dir: DataDir = None
    token: Token = None
    allow_origin: Annotated[Many, _repeatable("allow-origin", "ORIGIN", "A web site that may use the service.")] = None
    tls_cert: Annotated[Path | None, _option("tls-cert", "FILE", "A PEM certificate, for https and wss.")] = None
    tls_key: Annotated[Path | None, _option("tls-key", "FILE", "Its private key.")] = None
    osc_out: Annotated[Many, _repeatable("osc-out", "HOST:PORT", "Send events and samples there as OSC.")] = None
    nats: Annotated[str | None, _option("nats", "URL", "Share events with other services through NATS.")] = None
    fps: Annotated[float | None, _option("fps", "FPS", "For a replayed file without timestamps; else 30.")] = None
    layout: Annotated[str | None, _option("layout", "NAME[:AXES]", "A replayed file's tracker, if not detected.")] = (
        None
    )
    units: Annotated[str | None, _option("units", "m|cm|mm", "A replayed file's unit, if not detected.")] = None
    table: Annotated[Path | None, _option("table", "DESCRIPTION", "What a replayed table's columns are.")] = None

    def settings(self, default_source: str) -> Settings:
        """Raises InputError, naming the option."""
        from bodycue.files import data_folder
        from bodycue.server.http.access import parse_origin
        from bodycue.server.settings import Settings
        from bodycue.sources import check_sensor_name
        from bodycue.teaching.request import set_name

        if self.tls_key and not self.tls_cert:
            raise InputError("--tls-key needs --tls-cert")
        exhibits = _assignments("--exhibit", "SENSOR=X,Y,Z", self.exhibit)
        return Settings(
            data_dir=data_folder(self.data_dir),
            sources=self._sources(self.source or [default_source]),
            models=self.model or Settings.models,
            labels=None if self.labels is None else _labels(self.labels),
            poses=chosen_poses(self.poses),
            claim=_claim(self.claim, self.claim_timeout),
            set_name=set_name(self.set),
            zones=_zones(self.zone),
            exhibits={check_sensor_name(name): (x, y, z) for name, (x, y, z) in exhibits.items()},
            weights=_weights(self.weight),
            host=self.host,
            port=self.port,
            token=_token(self.token),
            origins=[parse_origin(each) for origins in self.allow_origin or () for each in origins.split(",") if each],
            tls_cert=self.tls_cert,
            tls_key=self.tls_key,
            osc_out=[_address(each) for each in self.osc_out or ()],
            nats=self.nats and _nats_url(self.nats),
        )

    def _sources(self, specs: Sequence[str]) -> dict[str, Source]:
        from bodycue.sources import host_sensor_name, parse_source

        options = read_options(self.fps, self.layout, self.units, self.table)
        parsed = [entry for spec in specs if (entry := parse_source(spec, options))]
        given = [name for name, _ in parsed if name]
        sources: dict[str, Source] = {}
        for name, source in parsed:
            if name in sources:
                raise InputError(f"--source: two sensors are called {name!r}; give each its own NAME=")
            number = 1
            while name is None or (number > 1 and (name in sources or name in given)):
                kind = source.kind if number == 1 else f"{source.kind}-{number}"
                name, number = host_sensor_name(kind) if self.nats else kind, number + 1
            sources[name] = source
        return sources


def with_service_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of ServiceOptions in the place of the command's first parameter, which receives them."""
    shared = list(inspect.signature(ServiceOptions).parameters.values())
    parameters = shared + list(inspect.signature(command).parameters.values())[1:]

    def wrapper(**given: Any) -> None:
        command(ServiceOptions(**{each.name: given.pop(each.name) for each in shared}), **given)

    wrapper.__doc__ = command.__doc__
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
    return wrapper


def _assignments(option: str, form: str, texts: Many) -> dict[str, list[float]]:
    """Values like `form`: a name, and after `=` as many numbers as it shows."""
    found: dict[str, list[float]] = {}
    for text in texts or ():
        name, _, rest = text.partition("=")
        try:
            numbers = [float(part) for part in rest.split(",")]
        except ValueError:
            numbers = []
        if not name or len(numbers) != form.count(",") + 1 or not all(map(math.isfinite, numbers)):
            raise InputError(f"{option} {text[:100]!r}: write it as {form}")
        if name in found:
            raise InputError(f"{option} is given twice for {name!r}; keep one")
        found[name] = numbers
    return found


def _zones(texts: Many) -> dict[str, Zone]:
    from bodycue.attention.focus import Zone
    from bodycue.sources import check_sensor_name

    given = _assignments("--zone", "SENSOR=X,Z,RADIUS", texts)
    zones = {check_sensor_name(name): Zone(*numbers) for name, numbers in given.items()}
    if any(zone.radius <= 0 for zone in zones.values()):
        raise InputError("--zone: the radius must be above 0")
    return zones


def _claim(texts: Many, timeout_s: float | None) -> Claim | None:
    from bodycue.attention.claim import TIMEOUT_S, Claim

    if not texts:
        if timeout_s is not None:
            raise InputError("--claim-timeout needs --claim, as in --claim raise_hand")
        return None
    if timeout_s is not None and not timeout_s > 0:
        raise InputError("--claim-timeout must be above 0")
    return Claim(frozenset(name.strip() for text in texts for name in text.split(",")), timeout_s or TIMEOUT_S)


def _weights(texts: Many) -> dict[str, float]:
    pairs = [pair for text in texts or () for pair in text.split(",")]
    weights = {label: weight for label, (weight,) in _assignments("--weight", "LABEL=W", pairs).items()}
    if any(abs(weight) > 1 for weight in weights.values()):
        raise InputError("--weight: a weight must be from -1 to 1")
    return weights


def _labels(text: str) -> frozenset[str]:
    if not (labels := frozenset(label.strip() for label in text.split(",")) - {"", "none"}):
        raise InputError("--labels names no action; write it as in wave,clap")
    return labels


def _token(text: str | None) -> str | None:
    """An empty one is most likely a script's unset variable, which must not leave the service open."""
    if text is not None and not (text and text.isprintable() and text == text.strip()):
        raise InputError("--token must not be empty, or have control characters or a space at either end")
    return text


def _address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) <= 65535):
        raise InputError(f"--osc-out {text[:100]!r}: write it as HOST:PORT, as in 127.0.0.1:7000")
    return host.strip("[]"), int(port)


def _nats_url(text: str) -> str:
    from urllib.parse import urlsplit

    url = text if "://" in text else f"nats://{text}"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("nats", "tls") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise InputError("--nats: write it as nats://HOST:4222, or nats://USER:PASSWORD@HOST:4222")

"""The `bodycue` program."""

import os
import pkgutil
import sys
from importlib import import_module

import typer

from bodycue.cli import commands
from bodycue.errors import BodycueError


def build_app(first_argument: str = "") -> typer.Typer:
    """Register our commands, and those of other packages unless `first_argument` names one of ours."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(help="Real-time action recognition for the Kinect v2.")(lambda: None)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [first_argument] if first_argument in names else names:
        app.command(name)(getattr(import_module(f"{commands.__name__}.{name}"), name))
    if first_argument not in names:
        from importlib.metadata import entry_points

        for point in entry_points(group="bodycue.commands"):
            app.command(point.name)(point.load())
    return app


def main() -> None:
    # Our arrays are small: a second BLAS thread only spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else "")(prog_name="bodycue")
    except (BodycueError, OSError) as error:
        sys.exit(f"bodycue: {error}")

from dataclasses import replace
from typing import Annotated

import typer

from bodycue.cli.service_options import ServiceOptions, with_service_options

NoBrowser = Annotated[bool, typer.Option("--no-browser", envvar="BODYCUE_NO_BROWSER", help="Do not open a browser.")]


@with_service_options
def demo(options: ServiceOptions, no_browser: NoBrowser = False) -> None:
    """Run the service and open its dashboard.

    The default source is a synthetic performer; --source kinect is the real thing.
    """
    from bodycue.server.run import run

    run(replace(options.settings("demo"), show_actions=True, open_browser=not no_browser))

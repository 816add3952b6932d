from bodycue.cli.service_options import ServiceOptions, with_service_options


@with_service_options
def serve(options: ServiceOptions) -> None:
    """Recognise actions live, and serve events, uploads and the dashboard.

    The default source is the Kinect. With --source none, the service waits for remote sensors and uploads.
    """
    from bodycue.server.run import run

    run(options.settings("kinect"))

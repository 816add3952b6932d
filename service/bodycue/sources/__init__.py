"""Where frames come from: a Kinect v2, a recording, OSC messages, or the synthetic performer."""

from bodycue.sources.capture import Capture, Status
from bodycue.sources.names import check_sensor_name, host_sensor_name
from bodycue.sources.source import Source
from bodycue.sources.spec import parse_source

__all__ = ["Capture", "Source", "Status", "check_sensor_name", "host_sensor_name", "parse_source"]

"""Print what people do: python actions.py [URL] [TOKEN]"""

import sys

from bodycue_client import ActionEnd, ActionStart, Client

for event in Client(*sys.argv[1:]).events():
    if isinstance(event, ActionStart):
        print(f"{event.person} starts {event.label} at {event.position.z:.1f} m", flush=True)
    elif isinstance(event, ActionEnd):
        print(f"{event.person} ends {event.label} after {event.end - event.start:.1f} s", flush=True)

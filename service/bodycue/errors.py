"""Failures that a user can act on. Each message says what is wrong, where, and what to do."""


class BodycueError(Exception):
    """Shown as one line by the commands, and as `detail` by the service."""


class InputError(BodycueError):
    """A recording, frame, label or option that cannot be used."""


class LimitError(InputError):
    """Input that is larger than a documented limit."""


class NotFoundError(BodycueError):
    """A model, sensor, action or example that does not exist."""

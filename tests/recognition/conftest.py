import pytest

from bodycue.recognition import load_model, summarize


@pytest.fixture(scope="session")
def everyday():
    return load_model("everyday")


@pytest.fixture(scope="session")
def heard(everyday):
    """The labels that a recording is announced as, in order."""
    return lambda recording, taught=None, only=None: [
        action.label for action in summarize(recording, everyday, taught, only).actions
    ]

import pytest

from server.wire import new_name, patient_service


@pytest.fixture(scope="session")
def shared():
    """One service with default options, for the tests that keep to sensors of their own."""
    with patient_service() as service:
        yield service
        assert "Traceback" not in service.output()


@pytest.fixture
def name():
    return new_name()

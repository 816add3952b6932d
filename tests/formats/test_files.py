import os

import pytest

from bodycue.files import atomic_write


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "a") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_a_private_file_is_never_readable_by_others(tmp_path):
    with atomic_write(tmp_path / "new" / "token", private=True) as file:
        assert os.fstat(file.fileno()).st_mode & 0o077 == 0
        file.write(b"secret")
    assert (tmp_path / "new" / "token").read_bytes() == b"secret"

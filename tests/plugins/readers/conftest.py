import pytest

from tweetsent_core.io.options import ReadOptions
from tweetsent_core.reading import read_all


@pytest.fixture
def read(tmp_path):
    """Save the content under a name, and read it with the given options."""

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_all([tmp_path / name], ReadOptions(**options))

    return read

import pytest

pytest.register_assert_rewrite("command")

from command import Epca  # noqa: E402


@pytest.fixture
def epca(tmp_path):
    return Epca(tmp_path)

import sys

import pytest

pytest.register_assert_rewrite("command")

from command import COMMAND, Epca  # noqa: E402

# The build puts the package together beside the command, except under a sanitizer.
sys.path.insert(0, str(COMMAND.parent / "python"))


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name == "python" and config.option.markexpr == "not heavy") or None


@pytest.fixture
def epca(tmp_path):
    return Epca(tmp_path)

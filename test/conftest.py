import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of recorded cases and yardsticks, which is kept outside the repository."""
    folder = Path(__file__).parents[1] / os.environ.get("SOILSIM_SHARED", "../shared")
    if not folder.is_dir():
        pytest.skip("no shared material: set SOILSIM_SHARED to its folder")
    return folder


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_workspace(monkeypatch):
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)

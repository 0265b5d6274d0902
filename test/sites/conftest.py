import pytest


@pytest.fixture
def tif(tmp_path):
    return tmp_path / "site #1?.tif"

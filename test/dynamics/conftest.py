import pytest


@pytest.fixture(autouse=True)
def _away_from_the_checkout(in_tmp_path):
    """MuJoCo writes its warnings to a file in the working folder."""

"""Checks that a file is refused, by its name and for a cause."""

import re

import pytest

from soilsim_core import Terrain


def assert_refused(path, message, **options):
    with pytest.raises(ValueError, match=f"{re.escape(path.name)}: .*{message}"):
        Terrain.load(path, **options)

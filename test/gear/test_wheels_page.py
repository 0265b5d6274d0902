"""The example on the page about wheels and tracks."""

from markdown_pages import code_blocks


def test_its_track_bears_and_pulls():
    exec(*code_blocks("docs/reference/wheels.md", "python"), names := {})
    pull, _, load = names["track"].force
    assert 0.4 * load < pull < load

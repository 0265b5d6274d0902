"""A writer that is killed leaves a hidden draft, which the next writer in that folder clears."""

import errno
import fcntl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from soilsim_core import Simulator, Soil, Terrain
from soilsim_ros.config.saves import Saves

# It stops once it has written its draft, and goes on when it is sent a line.
SLOW_WRITER = """
import os, sys
from soilsim_core import Simulator, Soil, Terrain
os.fsync = lambda _: (print("drafted", flush=True), input())
Simulator(Terrain.flat((2, 2), 0.1), Soil(0.7)).save(sys.argv[1])
"""
SIM = Simulator(Terrain.flat((1, 1), 0.1), Soil())
WRITERS = {
    "save": lambda folder: SIM.save(folder / "next.soilsim"),
    "export": lambda folder: SIM.survey().save(folder / "next.npy"),
    "node": lambda folder: Saves(folder).save(SIM, "next", overwrite=False),
}


@contextmanager
def slow_writer(path):
    command = [sys.executable, "-c", SLOW_WRITER, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=path.parent) as writer:
        assert writer.stdout.readline() == b"drafted\n"
        yield writer


def hidden(folder):
    return sorted(folder.glob(".*"))


@pytest.mark.parametrize("writer", WRITERS)
def test_the_next_writer_clears_a_killed_one_s_draft(writer, tmp_path):
    SIM.save(tmp_path / "site.soilsim")
    with slow_writer(tmp_path / "site.soilsim") as killed:
        killed.kill()
    assert len(hidden(tmp_path)) == 1
    WRITERS[writer](tmp_path)
    assert not hidden(tmp_path)
    assert Simulator.load(tmp_path / "site.soilsim").soil == SIM.soil


def test_a_live_writer_s_draft_is_left_alone(tmp_path):
    with slow_writer(tmp_path / "site.soilsim") as live:
        SIM.save(tmp_path / "next.soilsim")
        live.communicate(b"\n")
    assert Simulator.load(tmp_path / "site.soilsim").soil == Soil(0.7)
    assert not hidden(tmp_path)


def test_writers_that_race_all_succeed(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(SIM.save, [tmp_path / f"{number}.soilsim" for number in range(200)]))
    assert len(list(tmp_path.iterdir())) == 200


def test_a_user_s_files_are_left_alone(tmp_path):
    for folder in (".soilsim-backup", ".soilsim-draft-notes", "linked"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine").touch()
    (tmp_path / f".soilsim-draft-{'0' * 32}").symlink_to(tmp_path / "linked")
    (tmp_path / f".soilsim-draft-{'1' * 32}").touch()
    before = set(tmp_path.rglob("*"))
    SIM.save(tmp_path / "site.soilsim")
    assert set(tmp_path.rglob("*")) == before | {tmp_path / "site.soilsim"}


def test_a_file_system_without_locks_is_saved_to_and_never_cleared(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    (draft := tmp_path / f".soilsim-draft-{'0' * 32}").mkdir()
    SIM.save(tmp_path / "site.soilsim")
    assert sorted(tmp_path.iterdir()) == [draft, tmp_path / "site.soilsim"]

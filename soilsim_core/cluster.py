"""Run many jobs on Ray: on this computer's cores, or on a cluster. This needs the extra `cluster`."""

import logging
import os
import pickle
import secrets
import site
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from unittest.mock import patch
from urllib.parse import urlsplit

from ._support.errors import blaming
from ._support.extras import needing

with needing("cluster"):
    import ray
    from ray.cloudpickle import dumps
    from tqdm import tqdm

__all__ = ["connected", "run_all"]

Job = TypeVar("Job")
Result = TypeVar("Result")

_CONNECTING_SECONDS = 10.0
_TASKS_A_CORE = 8  # with fewer, the last leave cores idle; with more, unpickling the function adds up
_MOST_JOBS_A_TASK = 64  # so that progress shows, and a cluster that is still growing gets work


def run_all(
    function: Callable[[Job], Result],
    jobs: Iterable[Job],
    address: str | None = None,
    *,
    progress: bool = True,
) -> list[Result]:
    """`[function(job) for job in jobs]`, on the Ray that is `connected` to `address`.

    The function, the jobs and the results travel by pickle. The jobs of a worker that dies are run again, so
    a result must depend on nothing but its job. An exception in a job is raised here.
    """
    jobs = list(jobs)
    if not jobs:
        return []
    with connected(address), tqdm(total=len(jobs), unit="job", disable=not progress) as bar:
        cores = int(ray.cluster_resources().get("CPU", 1))
        size = min(len(jobs) // (_TASKS_A_CORE * cores) + 1, _MOST_JOBS_A_TASK)
        # As bytes, since Ray would make every array in them read-only.
        task, shared = ray.remote(_run_some), ray.put(dumps(function))
        tasks = [task.remote(shared, dumps(jobs[at : at + size])) for at in range(0, len(jobs), size)]
        waiting, results = tasks, {}
        try:
            while waiting:
                done, waiting = ray.wait(waiting, num_returns=len(waiting) // 100 + 1)
                for each, values in zip(done, ray.get(done), strict=True):
                    results[each] = pickle.loads(values)
                    bar.update(len(results[each]))
        finally:
            for each in waiting:
                ray.cancel(each)
        return [value for each in tasks for value in results[each]]


@contextmanager
def connected(address: str | None = None, cores: int | None = None) -> Iterator[None]:
    """Join the cluster at `address`. With none, use the Ray that runs already, or start one of so many cores.

    One that is started here listens on loopback alone, has no dashboard and sends no statistics.
    """
    if ray.is_initialized():
        if address is not None:
            raise ValueError("this process is connected to a Ray already: give no address, to use that one")
        yield
        return
    with TemporaryDirectory(prefix="soilsim-ray-") as home:
        try:
            if address is None:
                workers = {"env_vars": {"HOME": str(Path.home())}}
                with on_loopback(Path(home)):
                    ray.init(
                        "local",
                        num_cpus=cores,
                        include_dashboard=False,
                        runtime_env=workers,
                        logging_level=logging.ERROR,
                    )
            else:
                _require_answer(address)
                ray.init(address, logging_level=logging.ERROR)
            yield
        finally:
            ray.shutdown()


@contextmanager
def on_loopback(home: Path) -> Iterator[None]:
    """Around the start of a Ray that is to reach nothing outside this computer. `home` is an empty folder.

    Even with statistics off, Ray asks the clouds' metadata services where it runs, unless it finds a
    cluster's settings in its home. So it gets a home of its own.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    settings = {
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_AUTH_TOKEN_PATH": os.environ.get("RAY_AUTH_TOKEN_PATH") or _users_token(),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this is Ray's switch for loopback
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",
    }
    # It read that switch as it was imported.
    with patch.dict(os.environ, settings), patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False):
        yield


def _require_answer(address: str) -> None:
    """Ray would try for many minutes, and hear no Ctrl-C meanwhile. It finds "auto" by itself."""
    if address == "auto":
        return
    with blaming(f"no Ray answers at {address!r}"):
        place = urlsplit(address if "://" in address else f"//{address}")
        if not (place.hostname and place.port):
            raise ValueError("give it as HOST:PORT")
        socket.create_connection((place.hostname, place.port), _CONNECTING_SECONDS).close()


def _users_token() -> str:
    """Its file, which is made as Ray would have made it in the user's own home."""
    path = Path.home() / ".ray" / "auth_token"
    path.parent.mkdir(0o700, exist_ok=True)
    with suppress(FileExistsError), open(path, "x", opener=partial(os.open, mode=0o600)) as file:
        file.write(secrets.token_hex(32))
    return str(path)


def _run_some(function: bytes, jobs: bytes) -> bytes:
    return bytes(dumps(list(map(pickle.loads(function), pickle.loads(jobs)))))

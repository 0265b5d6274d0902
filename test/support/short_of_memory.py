"""A program that makes one call again and again, each time with more memory to spare, until it succeeds.

Each try is a forked process under a real limit. It prints what came of the call, or how it died.
"""

import copy
import ctypes
import os
import pickle
import resource
import sys
import tempfile
import traceback
from pathlib import Path

import numpy as np
import trimesh
from random_work import fingerprint
from worksite import Scoop, at, dozer_blade, path_through, pose_of

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

SLAB = Mesh(*trimesh.remesh.subdivide_to_size([(0, 0, 0), (19, 0, 0), (0, 19, 0)], np.array([(0, 1, 2)]), 1))
SKIMMING = [at(x * (-1) ** lane, 22 - 4 * lane, -0.002) for lane in range(12) for x in (-23, 23)]
malloc = ctypes.CDLL(None).malloc
malloc.restype, malloc.argtypes = ctypes.c_void_p, [ctypes.c_size_t]

CALLS = {
    "new": lambda sim, _: [Simulator(sim.terrain, sim.soil) for _ in range(300)],
    "step": lambda sim, _: sim.step({"blade": Pose((2, 3, -0.1))}),
    "follow": lambda sim, _: sim.follow({"blade": path_through(SKIMMING, 3)}),
    "pour": lambda sim, _: sim.pour((3, -3), 8),
    "teleport": lambda sim, _: sim.teleport({"blade": Pose((4, -4, 0)), "bucket": pose_of(at(4, 4, 3, 2))}),
    "add_body": lambda sim, _: sim.add_body("slab", SLAB, Pose((-14, -14, 0.01))),
    "remove_body": lambda sim, _: sim.remove_body("bucket"),
    "copy": lambda sim, _: sim.copy(),
    "pickle": lambda sim, _: pickle.loads(pickle.dumps(sim)),
    "save": lambda sim, folder: sim.save(folder / "again.soilsim"),
    "load": lambda _, folder: Simulator.load(folder / "site.soilsim"),
    "readers": lambda sim, _: [sim.heights(), sim.loose_depths(), sim.survey(), sim.changes(0)],
    "check": lambda sim, _: sim.check(),
}

UNRELATED = ("new", "load")


def later_calls(sim, folder):
    yield from (lambda call=call: call(sim, folder) for name, call in CALLS.items() if name not in UNRELATED)
    yield from (lambda name=name: getattr(sim, name) for name in ("ledger", "revision"))
    yield from (sim.heights, sim.loose_depths, sim.survey, lambda: copy.deepcopy(sim))
    blade = sim.bodies["blade"]
    yield from (lambda name=name: getattr(blade, name) for name in ("pose", "force", "work", "payload_mass"))
    yield blade.soil_points


def worksite():
    sim = Simulator(Terrain.from_heights(np.zeros((1000, 1000)), 0.05), Soil.preset("loam"))
    sim.add_body("blade", dozer_blade(), Pose((-3, 3, 0.1)))
    sim.step({"blade": Pose((-2, 3, -0.1))})
    sim.add_body("bucket", Scoop().shape, pose_of(at(-4, -1, 2, Scoop().level)))
    sim.pour((-3.5, -1), 0.2)
    sim.pour((10, 10), 15)
    sim.add_body("spare", Scoop(2, 3, 3).shape, Pose((0, 0, 30)))
    return sim


def runs_out(call, spare):
    """With the heap used up, so that small allocations fail too."""
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used, hard))
    while malloc(2048):
        pass
    resource.setrlimit(resource.RLIMIT_AS, (used + spare, hard))
    try:
        call()
    except MemoryError:
        return True
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
    return False


def is_refused(call):
    try:
        call()
    except MemoryError as error:
        return "can no longer be used" in str(error)
    return False


def outcome(sim, twin, name, folder, spare):
    before = fingerprint(sim)
    if not runs_out(lambda: CALLS[name](sim, folder), spare):
        CALLS[name](twin, folder)
        assert fingerprint(sim) == fingerprint(twin)
        return "done"
    assert fingerprint(twin) == before
    CALLS[name](twin, folder)
    twin.check()
    if is_refused(sim.check):
        assert all(is_refused(call) for call in later_calls(sim, folder))
        return "unusable"
    assert fingerprint(sim) == before
    return "unchanged"


def sweep(name, folder, growth):
    sim, spare = worksite(), 0
    sim.save(folder / "site.soilsim")
    twin = sim.copy()
    while spare < 2**28:
        if not (child := os.fork()):
            try:
                print(result := outcome(sim, twin, name, folder, spare), flush=True)
                os._exit(int(result == "done"))
            except BaseException:
                traceback.print_exc()
                os._exit(2)
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            return 0 if status == 1 else f"with {spare} bytes to spare, the process ended with {status}"
        spare = int(spare * growth) + 2**15
    return "it never succeeded"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(sweep(sys.argv[1], Path(folder), float(sys.argv[2])))

"""Measure the installed node under load, from outside. See docs/reference/performance.md."""

import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import fleet
import numpy as np
import rclpy
import yaml
from ament_index_python import get_package_prefix
from crowd import Crowd
from measuring import FORKSERVER
from numpy.typing import NDArray
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message, serialize_message
from soilsim.msg import State
from std_msgs.msg import Header
from tf_sending import Stamps, send_crowd, send_fleet

from soilsim_core import Terrain
from soilsim_ros.demo.isolation import isolate
from soilsim_ros.node.rclpy_compat import PolledSubscription
from soilsim_ros.tf.stamps import nanoseconds

_CELLS, _CELL_SIZE = 4000, 0.05
_WARM_UP_SECONDS = 5.0
_PATIENCE_SECONDS = 60.0
_SAMPLES = 10
_COUNTING_SECONDS = 0.05
# Their handlers would slow the listener, whose own delay counts against the node.
_NO_EVENTS = SubscriptionEventCallbacks(use_default_callbacks=False)
_ON_THE_CAB = {"frame": "cab", "noise": 0.01}
# Each reads at 10 Hz. The lidar has 32 rings of 1,024 columns.
_SENSORS = {
    "lidar": {"type": "lidar", "offset": [-3.0, 0.0, 3.0], **_ON_THE_CAB},
    "camera": {
        "type": "depth_camera",
        "offset": [-3.0, 0.0, 2.5],
        "rpy": [0.0, 0.5, 0.0],
        "width": 640,
        "height": 480,
        **_ON_THE_CAB,
    },
}


class Load(NamedTuple):
    parameters: Callable[[Path], dict[str, Any]]  # given a folder for the files that they name
    send_tf: Callable[[float], Stamps]  # for so many seconds
    topics: str  # a pattern for those to listen to


def three_machines(*, layers: bool, sensors: list[str]) -> Load:
    """On a large survey, with every topic heard but RViz's copies of the clouds."""
    on_cab = {"sensors": sensors, **{name: _SENSORS[name] for name in sensors}} if sensors else {}
    return Load(
        lambda folder: _survey_parameters(folder, layers=layers) | on_cab, send_fleet, r"(?!/soilsim/rviz_).*"
    )


def many_bodies(count: int, *, markers: bool) -> Load:
    topics = r"/soilsim/(state|terrain|\w+/wrench)" + ("|/soilsim/markers" if markers else "")
    return Load(lambda _: Crowd(count).parameters, partial(send_crowd, count), topics)


class Listener:
    """Subscribes to the node's topics, and notes when states come."""

    def __init__(self, topics: str) -> None:
        self._node = rclpy.create_node("listener")
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        # An executor that waited for hundreds of topics would take a core, so wrenches are only counted.
        self._counter = rclpy.create_node("counter")
        self._wrenches: dict[str, PolledSubscription] = {}
        self._node.create_timer(_COUNTING_SECONDS, self._count_wrenches)
        self._wanted = re.compile(topics)
        self._topics: set[str] = set()
        self.counts: Counter[str] = Counter()
        self.sizes: Counter[str] = Counter()  # in bytes
        self.states: list[tuple[int, int]] = []  # each one's stamp, and when it came
        self._last_state = serialize_message(State())

    @property
    def last_state(self) -> State:
        return deserialize_message(self._last_state, State)

    def _subscribe(self) -> None:
        if "soilsim" not in self._node.get_node_names():
            return
        for topic, (type_name,) in self._node.get_publisher_names_and_types_by_node("soilsim", "/"):
            if topic in self._topics or not self._wanted.fullmatch(topic):
                continue
            self._topics.add(topic)
            module, _, name = type_name.replace("/", ".").rpartition(".")
            kind, receive = getattr(import_module(module), name), partial(self._receive, topic)
            if topic.endswith("/wrench"):
                self._wrenches[topic] = PolledSubscription(self._counter, kind, topic, QoSProfile(depth=100))
            else:
                self._node.create_subscription(
                    kind, topic, receive, QoSProfile(depth=10), event_callbacks=_NO_EVENTS, raw=True
                )

    def wait_for(self, what: str, has_come: Callable[[], object]) -> float:
        """Gives the seconds that it took."""
        start = time.monotonic()
        while not has_come():
            if time.monotonic() > start + _PATIENCE_SECONDS:
                raise TimeoutError(f"the node has published no {what}")
            self._subscribe()
            self.listen_until(time.monotonic() + 0.05)
        return time.monotonic() - start

    def listen_until(self, deadline: float) -> None:
        while time.monotonic() < deadline:
            self._executor.spin_once(0.01)

    def _count_wrenches(self) -> None:
        for topic, subscription in self._wrenches.items():
            self.counts[topic] += sum(1 for _ in iter(subscription.take, None))

    def _receive(self, topic: str, serialized: Any) -> None:
        now = time.time_ns()
        self.counts[topic] += 1
        self.sizes[topic] += len(serialized)
        if topic == "/soilsim/state":
            self._last_state = serialized
            self.states.append((nanoseconds(deserialize_message(serialized, Header).stamp), now))


def report(load: Load, seconds: float) -> str:
    isolate()
    rclpy.init(args=[])
    listener = Listener(load.topics)
    with _running_node(load) as pid, ProcessPoolExecutor(1, FORKSERVER) as pool:
        first_map = listener.wait_for("map", lambda: listener.counts["/soilsim/terrain"])
        sending = pool.submit(load.send_tf, 2 * _WARM_UP_SECONDS + seconds)
        listener.wait_for("pose", lambda: listener.last_state.bodies)
        listener.listen_until(time.monotonic() + _WARM_UP_SECONDS)
        listener.counts.clear()
        listener.sizes.clear()

        first, start, cpu = time.time_ns(), time.monotonic(), _cpu_seconds(pid)
        busy = _machine_seconds()
        memory, ages = [_megabytes(pid, "VmRSS")], []
        for part in range(1, _SAMPLES + 1):
            listener.listen_until(start + seconds * part / _SAMPLES)
            memory.append(_megabytes(pid, "VmRSS"))
            ages += [listener.states[-1][1] - nanoseconds(body.stamp) for body in listener.last_state.bodies]
        last, took, cpu = time.time_ns(), time.monotonic() - start, _cpu_seconds(pid) - cpu
        busy = _machine_seconds() - busy
        rates = {topic: count / took for topic, count in sorted(listener.counts.items())}
        marker_bytes = listener.sizes["/soilsim/markers"]
        peak = _megabytes(pid, "VmHWM")

        while not sending.done():
            listener.listen_until(time.monotonic() + 0.1)
        sent = sending.result()
    sent = sent[(first <= sent) & (sent < last)]
    median, p99, longest = np.percentile(_delays(sent, listener.states) / 1e6, (50, 99, 100), method="higher")
    bodies = listener.last_state.bodies
    wrench_rates = [rates.pop(f"/soilsim/{body.name}/wrench", 0.0) for body in bodies]
    rows = {
        "from launch to the first map": f"{first_map:.1f} s",
        "`/tf` sent": f"{len(sent) / took:.1f} Hz for {took:.0f} s",
        "`~/state`": f"{rates.pop('/soilsim/state', 0):.1f} Hz",
        f"the wrenches of {len(bodies)} bodies": f"{min(wrench_rates):.1f} to {max(wrench_rates):.1f} Hz",
        "share of a core": f"{cpu / took:.0%}",
        "cores busy in all": f"{busy / took:.2f} of {os.cpu_count()}",
        "pose to `~/state`": f"median {median:.1f} ms, p99 {p99:.1f} ms, longest {longest:.1f} ms",
        f"oldest body in {_SAMPLES} states": f"{max(ages) / 1e6:.1f} ms",
        f"memory, every {seconds / _SAMPLES:g} s": f"{', '.join(f'{each:.1f}' for each in memory)} MB",
        "peak memory": f"{peak:.1f} MB",
        "work done by a body": " to ".join(
            f"{end(body.work for body in bodies) / 1e3:.0f} kJ" for end in (min, max)
        ),
        "jumps, dropped poses": f"{sum(body.jumps for body in bodies)}, {listener.last_state.dropped_poses}",
        "`~/markers`": f"{marker_bytes / took / 1e6:.1f} MB/s",
        "also received (Hz)": ", ".join(
            f"{topic.removeprefix('/soilsim/')} {rate:.1f}" for topic, rate in rates.items()
        ),
    }
    return "\n".join(["| | |", "| --- | --- |", *(f"| {name} | {value} |" for name, value in rows.items())])


def _delays(sent: Stamps, states: list[tuple[int, int]]) -> NDArray[np.float64]:
    """From each pose to the first state that includes it. Infinite if none did."""
    stamps, arrivals = np.transpose(states)
    return np.asarray(np.append(arrivals - sent[0], np.inf)[np.searchsorted(stamps, sent)] - (sent - sent[0]))


@contextmanager
def _running_node(load: Load) -> Iterator[int]:
    """Gives its process id."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "site.yaml")
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": load.parameters(Path(folder))}}))
        program = Path(get_package_prefix("soilsim"), "lib", "soilsim", "soilsim_node")
        with subprocess.Popen([program, "--ros-args", "--params-file", file, "--log-level", "warn"]) as node:
            try:
                yield node.pid
            finally:
                node.terminate()


def _survey_parameters(folder: Path, *, layers: bool) -> dict[str, Any]:
    swell = np.sin(np.arange(_CELLS, dtype=np.float32) * _CELL_SIZE / 2)
    Terrain.from_heights(0.05 * np.outer(swell, swell), _CELL_SIZE).save(folder / "site.tif")
    parameters: dict[str, Any] = {"terrain.file": str(folder / "site.tif"), "bodies": list(fleet.SHAPES)}
    for name, shape in fleet.SHAPES.items():
        lines = [f"v {x} {y} {z}" for x, y, z in shape.vertices]
        lines += [f"f {a} {b} {c}" for a, b, c in shape.faces + 1]
        (folder / f"{name}.obj").write_text("\n".join(lines))
        parameters[name] = {"shape": "mesh", "file": str(folder / f"{name}.obj")}
    if layers:
        Terrain.flat((180.0, 180.0), 1.0).save(folder / "design.tif")
        parameters["design.file"] = str(folder / "design.tif")
        parameters["maps.layers"] = ["loose_depth", "change", "design", "cut_fill"]
    return parameters


def _cpu_seconds(pid: int) -> float:
    """Of all its threads, in the program and in the kernel."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _machine_seconds() -> float:
    """The processor time of every process. It shows whether the node had to wait for a core."""
    user, nice, system, _idle, _disk, *interrupts_and_stolen = map(
        int, Path("/proc/stat").read_text().split()[1:9]
    )
    return (user + nice + system + sum(interrupts_and_stolen)) / os.sysconf("SC_CLK_TCK")


def _megabytes(pid: int, key: str) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[key].split()[0]) / 1024

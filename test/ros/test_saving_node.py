"""The node goes on while it saves, and a save outlasts the node."""

from concurrent.futures import Future
from unittest.mock import Mock

import pytest
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from robot_stack import TIMEOUT
from samples import DIG, VALUES, file_of
from soilsim.srv import Save
from std_srvs.srv import Trigger

from soilsim_core import Terrain
from soilsim_ros.node.services import Services


@pytest.mark.usefixtures("ros")
@pytest.mark.parametrize("error", [None, OSError("the disk is full")])
def test_timers_run_during_a_save_and_commands_wait_for_its_answer(error):
    node, executor, writing, ticks = Node("saver"), SingleThreadedExecutor(), Future(), []
    commands = Mock(save=Mock(return_value=writing), reset=Mock(return_value="Reset."))
    Services(
        node, Mock(), commands, advertise=Mock(), before_command=Mock(), after_command=Mock(), warn=Mock()
    )
    node.create_timer(0.01, lambda: ticks.append(commands.save.called))
    executor.add_node(node)

    def spin_until(condition):
        while not condition():
            assert len(ticks) < 100 * TIMEOUT
            executor.spin_once(TIMEOUT)

    def call(kind, name):
        client = node.create_client(kind, name)
        spin_until(client.service_is_ready)
        return client.call_async(kind.Request())

    try:
        saved = call(Save, "~/save")
        spin_until(lambda: commands.save.called)
        reset, start = call(Trigger, "~/reset"), len(ticks)
        spin_until(lambda: len(ticks) > start + 20)
        assert not saved.done()
        assert not commands.reset.called
        writing.set_exception(error) if error else writing.set_result("Wrote it.")
        spin_until(lambda: saved.done() and reset.done())
        assert (saved.result().success, saved.result().message) == (not error, str(error or "Wrote it."))
        assert reset.result().success
        assert len(list(node.timers)) == 1
    finally:
        executor.shutdown()
        node.destroy_node()


def test_a_save_that_has_begun_is_finished_when_the_node_is_stopped(stack):
    stack.start(parameters=file_of(VALUES | {"terrain.size": [200.0, 200.0], "save_folder": "saves"}))
    ground = stack.move(DIG).ledger.ground
    client = stack.node.create_client(Save, "soilsim/save")
    stack.wait_until(client.service_is_ready)
    answer = client.call_async(Save.Request(name="dug.tif"))
    stack.wait_until((stack.folder / "saves").exists)
    stack.process.terminate()
    assert stack.process.wait(TIMEOUT) == 0
    rclpy.spin_until_future_complete(stack.node, answer, stack._executor, TIMEOUT)
    assert answer.result().success
    assert [path.name for path in (stack.folder / "saves").iterdir()] == ["dug.tif"]
    assert Terrain.load(stack.folder / "saves/dug.tif").heights().sum() * 0.05**2 == pytest.approx(ground)
    assert "Traceback" not in stack.output

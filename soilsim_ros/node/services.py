"""Offer the node's services. To add one, list it here, and write what it does in `session.commands`."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from grid_map_msgs.srv import GetGridMap
from rclpy import task
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from soilsim.srv import AddBody, Load, Pour, RemoveBody, Save
from std_srvs.srv import Trigger

from soilsim_ros.config.parameters import check_body_name
from soilsim_ros.errors import REFUSALS, RecurringWarning, Warn, one_line
from soilsim_ros.node import messages
from soilsim_ros.session.commands import Commands
from soilsim_ros.session.map_requests import requested_map
from soilsim_ros.session.simulation import Simulation

_POLL_SECONDS = 0.01

Command = Callable[[Any], str | Future[str]]


class Services:
    def __init__(
        self,
        node: Node,
        simulation: Simulation,
        commands: Commands,
        *,
        advertise: Callable[[str], None],
        before_command: Callable[[], None],
        after_command: Callable[[], None],
        warn: Warn,
    ) -> None:
        """`advertise` opens the topics of a body, and `warn` is told of each map that is refused."""
        self._node, self._simulation, self._commands = node, simulation, commands
        self._advertise, self._warn = advertise, warn
        self.owes_answer = False
        self._before_command, self._after_command = before_command, after_command
        # A command waits here for a save to end, so they keep their order. The timers do not wait.
        self._queue = MutuallyExclusiveCallbackGroup()
        self._serve(Trigger, "~/reset", commands.reset)
        self._serve(AddBody, "~/add_body", self._add_body)
        self._serve(RemoveBody, "~/remove_body", commands.remove_body)
        self._serve(Pour, "~/pour", commands.pour)
        self._serve(Save, "~/save", commands.save)
        self._serve(Load, "~/load", commands.load)
        node.create_service(GetGridMap, "~/get_map", self._get_map)

    def _serve(self, service_type: type, name: str, command: Command) -> None:
        answer = partial(self._answer, name, command)
        self._node.create_service(service_type, name, answer, callback_group=self._queue)

    async def _answer(self, name: str, command: Command, request: Any, response: Any) -> Any:
        self._before_command()
        try:
            outcome = command(request)
            response.message = outcome if isinstance(outcome, str) else await self._result_of(outcome)
            response.success = True
        except REFUSALS as error:
            response.message = one_line(error)
        except MemoryError:
            # If the simulator is lost too, the next look at it raises again, and ends the node.
            response.message = "there is not enough memory"
        if not response.success:
            self._node.get_logger().warning(f"refused {name}: {response.message}")
        self._after_command()
        return response

    async def _result_of(self, work: Future[str]) -> str:
        """A timer watches it, so that its thread never calls ROS, which may have shut down meanwhile."""
        ended = task.Future()

        def poll() -> None:
            if work.done():
                timer.cancel()
                ended.set_result(None)

        timer = self._node.create_timer(_POLL_SECONDS, poll, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self.owes_answer = True
        await ended
        self.owes_answer = False
        self._node.destroy_timer(timer)
        return work.result()

    def _add_body(self, request: AddBody.Request) -> str:
        check_body_name(request.name)
        self._advertise(request.name)
        return self._commands.add_body(request)

    def _get_map(self, request: GetGridMap.Request, response: GetGridMap.Response) -> GetGridMap.Response:
        """The type has no field for a refusal, so that is a map with no layers."""
        try:
            region, layers = requested_map(self._simulation, request)
            response.map = messages.grid_map(messages.site_header(self._simulation), region, layers)
        except ValueError as error:
            # The log alone tells the cause, so no refusal may hide a different one.
            text = f"refused ~/get_map: {error}"
            self._warn(RecurringWarning(kind=text, text=text))
        return response

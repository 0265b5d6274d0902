"""Own the clock: publish /clock, and pause, step and reset it through simulation_interfaces."""

import time
from collections.abc import Callable
from typing import Any

from rclpy import task
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from rclpy.timer import Timer
from rosgraph_msgs.msg import Clock
from simulation_interfaces.msg import Result, SimulationState, SimulatorFeatures
from simulation_interfaces.srv import (
    GetSimulationState,
    GetSimulatorFeatures,
    ResetSimulation,
    SetSimulationState,
    StepSimulation,
)

from soilsim_ros.config.clock import ClockSettings
from soilsim_ros.errors import REFUSALS, one_line
from soilsim_ros.node import messages, qos
from soilsim_ros.tf.stamps import SECOND

_STOPPED, _PLAYING, _PAUSED = (
    getattr(SimulationState, f"STATE_{each}") for each in ("STOPPED", "PLAYING", "PAUSED")
)
_FEATURES = [f"SIMULATION_{each}" for each in ("RESET", "RESET_TIME", "RESET_STATE")]
_FEATURES += [f"SIMULATION_STATE_{each}" for each in ("GETTING", "SETTING", "PAUSE")]
_FEATURES += ["STEP_SIMULATION_SINGLE", "STEP_SIMULATION_MULTIPLE"]
_BURST_SECONDS = 0.01  # of stepping, after which the services and the maps get their turn
_MOST_LAG_SECONDS = 0.1  # of wall time: what it is later than that, it does not make up


class OwnClock:
    def __init__(
        self,
        node: Node,
        settings: ClockSettings,
        *,
        every: Callable[[float, Callable[[], None]], Timer],
        advance: Callable[[], None],
        reset: Callable[[], None],
    ) -> None:
        """`advance` brings the simulation up to `now`, and `reset` puts it back as it was at the start."""
        self.now = 0
        self._settings, self._advance, self._reset = settings, advance, reset
        self._state = _PAUSED if settings.paused else _PLAYING
        self._period = settings.step / settings.speed if settings.speed else 0.0  # of wall time
        self._due = time.monotonic()
        self._owed, self._paid = 0, task.Future()  # the steps of a call in hand, and its end
        self._publisher = node.create_publisher(Clock, "/clock", qos.LATCHED)
        self._pace, self._hurry = every(min(max(self._period, 1e-3), 0.1), self._run), every(1e-4, self._run)
        self._set_timers()
        node.create_service(GetSimulatorFeatures, "~/get_simulator_features", self._get_features)
        node.create_service(GetSimulationState, "~/get_simulation_state", self._get_state)
        node.create_service(SetSimulationState, "~/set_simulation_state", self._set_state)
        node.create_service(ResetSimulation, "~/reset_simulation", self._reset_simulation)
        in_turn = MutuallyExclusiveCallbackGroup()  # of its own, so that a long call holds up no other
        node.create_service(
            StepSimulation, "~/step_simulation", self._step_simulation, callback_group=in_turn
        )
        self._publish()

    @property
    def is_paced(self) -> bool:
        """Whether it keeps up with the wall's time. If not, it loses nothing by waiting."""
        return bool(self._state == _PLAYING and self._period)

    def _publish(self) -> None:
        self._publisher.publish(Clock(clock=messages.time(self.now)))

    def repeat(self) -> None:
        """While it stands, for the nodes that have started since."""
        if self._state != _PLAYING:
            self._publish()

    def _run(self) -> None:
        start = time.monotonic()
        self._due = max(self._due, start - _MOST_LAG_SECONDS)
        while (wall := time.monotonic()) < start + _BURST_SECONDS:
            if self._owed:
                self._owed -= 1
            elif self._state == _PLAYING and wall >= self._due - self._period / 2:
                self._due += self._period
            else:
                break
            self._advance()  # first, for machines that have not seen the clock yet
            self.now += round(self._settings.step * SECOND)
            self._publish()
            self._advance()
        if not self._owed:
            self._end_call(True)

    def _end_call(self, is_complete: bool) -> None:
        self._owed = 0
        if not self._paid.done():
            self._paid.set_result(is_complete)
            self._set_timers()

    def _set_timers(self) -> None:
        is_playing = self._state == _PLAYING
        is_hurried = self._owed or (is_playing and self._period < 1e-3)
        for timer, is_on in ((self._pace, is_playing and not is_hurried), (self._hurry, is_hurried)):
            (timer.reset if is_on else timer.cancel)()

    def _get_features(self, _request: Any, response: Any) -> Any:
        response.features.features = [getattr(SimulatorFeatures, name) for name in _FEATURES]
        return response

    def _get_state(self, _request: Any, response: Any) -> Any:
        response.state.state = self._state
        return _answer(response)

    def _set_state(self, request: Any, response: Any) -> Any:
        state = request.state.state
        if state not in (_STOPPED, _PLAYING, _PAUSED):
            return _answer(response, Result.RESULT_FEATURE_UNSUPPORTED, "it can only stop, play and pause")
        self._end_call(False)
        if state == self._state:
            return _answer(response, SetSimulationState.Response.ALREADY_IN_TARGET_STATE)
        self._state, self._due = state, time.monotonic()
        self._set_timers()
        if state == _STOPPED:
            return self._reset_simulation(ResetSimulation.Request(), response)
        return _answer(response)

    def _reset_simulation(self, request: Any, response: Any) -> Any:
        scope = request.scope or request.SCOPE_ALL
        if not scope & (request.SCOPE_TIME | request.SCOPE_STATE):
            return _answer(
                response, Result.RESULT_FEATURE_UNSUPPORTED, "it resets only the time and the state"
            )
        self._end_call(False)
        before, self.now = self.now, 0 if scope & request.SCOPE_TIME else self.now
        try:
            if scope & request.SCOPE_STATE:
                self._reset()
        except REFUSALS as error:
            self.now = before
            return _answer(response, Result.RESULT_OPERATION_FAILED, one_line(error))
        self._publish()
        self._advance()
        return _answer(response)

    async def _step_simulation(self, request: Any, response: Any) -> Any:
        if self._state != _PAUSED:
            return _answer(
                response, Result.RESULT_OPERATION_FAILED, "pause it first, with ~/set_simulation_state"
            )
        self._owed, self._paid = request.steps, task.Future()
        paid = self._paid
        self._run()
        self._set_timers()
        if await paid:
            return _answer(response)
        return _answer(response, Result.RESULT_OPERATION_FAILED, "another call ended it early")


def _answer(response: Any, code: int = Result.RESULT_OK, cause: str = "") -> Any:
    response.result = Result(result=code, error_message=cause)
    return response

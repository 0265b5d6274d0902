"""Run one replay, from the parameter files to the results."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.config.parameter_types import Flag
from soilsim_ros.config.parameters import Settings, read_settings
from soilsim_ros.config.site import summary
from soilsim_ros.errors import ParameterError
from soilsim_ros.replay import results
from soilsim_ros.replay.bag import open_bag
from soilsim_ros.replay.console import Console
from soilsim_ros.replay.picture import draw
from soilsim_ros.replay.player import Player
from soilsim_ros.replay.remapping import NameResolver
from soilsim_ros.replay.step_log import StepLog
from soilsim_ros.replay.table import Table
from soilsim_ros.session.simulation import Simulation

_USE_SIM_TIME = Flag("use_sim_time", "Follow /clock.", False)
_OF_EVERY_NODE = (_USE_SIM_TIME.name, "start_type_description_service")


def replay(
    path: Path,
    parameter_files: list[Path],
    names: NameResolver,
    output: Path,
    *,
    overwrite: bool,
    table_rate: float,
) -> bool:
    """Tells whether the results are complete. If no body could be moved, it raises, and writes none."""
    with results.drafting(output, overwrite=overwrite) as drafts, closing(Console()) as console:
        settings, use_sim_time = _read_parameters(parameter_files, names.node)
        if settings.machines:
            console.say(
                "machines are not driven in a replay: to follow their recorded TF, list links in bodies"
            )
        if settings.sensors:
            console.say("sensors are not read in a replay: for their topics, play the bag to the node")
        simulation = Simulation(replace(settings, machines={}), warn=console.warn, advise=console.say)
        with open_bag(path) as bag, (drafts / results.TABLE).open("w", newline="", encoding="utf-8") as file:
            player = Player(bag, simulation, names, console, use_sim_time=use_sim_time)
            if settings.terrain:
                console.say(summary(settings.terrain, settings.frame_id))
            log = StepLog(simulation.site, simulation.stepper, Table(file, settings.bodies, table_rate))
            player.play()
            log.finish()
            shortfalls = player.shortfalls()
        if shortfalls and not log.seconds:
            raise ValueError("; ".join(shortfalls))

        simulation.simulator.survey().save(drafts / results.TERRAIN)
        simulation.simulator.save(drafts / results.STATE)
        written = list(results.FILES)
        if simulation.site.cut_fill:
            simulation.site.cut_fill.save(drafts / results.CUT_FILL)
            written.append(results.CUT_FILL)
        draw(simulation.site, log, path.resolve().name, drafts / results.PICTURE)

    print(*_summary(simulation, log), f"wrote {', '.join(written)} in {output}", sep="\n", flush=True)
    for remark in player.early_ends():
        console.say(remark)
    for shortfall in shortfalls:
        console.say(f"incomplete: {shortfall}")
    return not shortfalls


def _read_parameters(files: list[Path], node: str) -> tuple[Settings, bool]:
    given = {name: value for file in files for name, value in values_for(node, file).items()}
    settings = read_settings({name: value for name, value in given.items() if name not in _OF_EVERY_NODE})
    if not settings.bodies:
        raise ParameterError("the parameter 'bodies' is empty, so nothing would dig")
    return settings, _USE_SIM_TIME.read(given)


def _summary(simulation: Simulation, log: StepLog) -> Iterator[str]:
    ledger = simulation.simulator.ledger
    yield f"{log.seconds:,.1f} s of work, dropped poses {simulation.tf.dropped_poses:,}"
    yield (
        f"before swell: ground {ledger.ground:+.3f} m3, carried {ledger.carried:.3f} m3, "
        f"off the site {ledger.left:.3f} m3"
    )
    dug = zip(simulation.site.soil_names, ledger.dug, strict=True)
    yield f"dug: {', '.join(f'{name} {volume:.3f} m3' for name, volume in dug)}"
    if cut_fill := simulation.site.cut_fill:
        cut, fill = cut_fill.remaining()
        yield f"left to reach the design: cut {cut:.3f} m3, fill {fill:.3f} m3"
        share = cut_fill.share_within_tolerance()
        yield f"within {cut_fill.tolerance:g} m of the design: {share:.1%} of its area"
    records = simulation.stepper.records
    for name, body in simulation.simulator.bodies.items():
        yield (
            f"{name}: payload {body.payload_volume:.3f} m3 (peak {log.payloads[name].peak:.3f}), "
            f"peak force {log.forces[name].peak / 1e3:,.1f} kN, jumps {records[name].jumps:,}"
        )

import subprocess
import sys

from samples import SECOND, VALUES, bucket

from soilsim_ros.config.parameters import read_settings
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.transform import Transform


def test_one_bodys_bad_pose_does_not_hold_back_another():
    warnings = []
    settings = read_settings(VALUES | {"bodies": ["scoop", "other"]} | bucket("other", "other_link"))
    simulation = Simulation(settings, warnings.append)
    for stamp, height in enumerate([3.0, -500.0]):
        links = [
            ("map", "bucket_link", stamp * SECOND, Transform(-3.0, 0.0, height)),
            ("map", "other_link", stamp * SECOND, Transform(3, stamp, 3)),
        ]
        simulation.tf.receive(links, SECOND, static=False)
    assert simulation.finish()

    bodies = simulation.simulator.bodies
    assert bodies["scoop"].pose.position == (-3.0, 0.0, 3.0)
    assert bodies["other"].pose.position == (3.0, 1.0, 3.0)
    assert simulation.tf.dropped_poses == len(warnings) == 1
    assert warnings[0].text.startswith("dropped a pose of scoop: ")


def test_the_simulation_and_its_parameters_import_nothing_of_ros(tmp_path):
    code = "from soilsim_ros.session import commands, health, map_requests, wrenches, survey_messages"
    code += "; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert "soilsim_ros.tf.timeline" in modules
    assert [name for name in modules if name == "rclpy" or name.endswith(".msg")] == []

"""What every environment promises."""

import copy
import math
import pickle
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from markdown_pages import code_blocks

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("mujoco")

from gymnasium.utils.env_checker import check_env, data_equivalence  # noqa: E402

from soilsim_core import DepthCamera, Lidar, Pose, Simulator, Soil, Terrain  # noqa: E402
from soilsim_core.envs import Site  # noqa: E402
from soilsim_core.envs.operators import scripted  # noqa: E402
from soilsim_core.envs.rollouts import at_random, episode, rollout  # noqa: E402
from soilsim_core.machines import MachineModel  # noqa: E402

every_task = pytest.mark.parametrize("task", ["Scoop", "Trench", "Grade"])


def make(task, **options):
    return gymnasium.make(f"soilsim_core.envs:soilsim/{task}-v0", **options)


def steps(env, count, seed=0):
    actions = np.random.default_rng(seed).uniform(-0.3, 1, (count, *env.action_space.shape))
    return [env.step(action) for action in actions]


def level_site(soil="loam", size=(40.0, 30.0)):
    return Simulator(Terrain.flat(size, 0.1), Soil.preset(soil))


@every_task
@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checker(task):
    env = make(task, render_mode="rgb_array").unwrapped
    check_env(env, skip_render_check=True)
    first = env.render()
    steps(env, 5)
    assert (first.shape, first.dtype) == ((320, 480, 3), np.uint8)
    assert 0.002 < (env.render() != first).mean() < 0.2
    assert str(env.observation_space.shape[0]) in type(env).__doc__


@every_task
@pytest.mark.filterwarnings("error")
def test_stable_baselines_takes_it_as_it_is(task):
    baselines = pytest.importorskip("stable_baselines3")
    pytest.importorskip("stable_baselines3.common.env_checker").check_env(make(task))
    model = baselines.PPO("MlpPolicy", make(task), n_steps=32, batch_size=32, n_epochs=1, device="cpu")
    assert model.learn(32).num_timesteps == 32


@every_task
def test_it_repeats_from_a_seed_whatever_it_has_been_through_and_goes_on_from_a_copy(task):
    env, other = make(task), make(task)
    other.reset(seed=1)
    steps(other, 20)
    assert data_equivalence(
        (env.reset(seed=5), steps(env, 25)), (other.reset(seed=5), steps(other, 25)), True
    )
    twins = pickle.loads(pickle.dumps(env)), copy.deepcopy(env)
    expected = steps(env, 25, seed=1), env.reset()
    for twin in twins:
        assert data_equivalence((steps(twin, 25, seed=1), twin.reset()), expected, exact=True)


@every_task
def test_ground_soil_and_strata_vary(task):
    env = make(task).unwrapped
    sims = [env.reset(seed=0 if number == 0 else None) and env.sim for number in range(12)]
    assert len({sim.heights().tobytes() for sim in sims}) == len({sim.soil for sim in sims}) == 12
    assert {len(sim.strata) for sim in sims} == {0, 1, 2}


@every_task
@pytest.mark.parametrize("soil", [None, "sand"])
def test_doing_nothing_earns_nothing(task, soil):
    env = make(task, soil=soil, max_episode_steps=30)
    for seed in range(4):
        outcome = rollout(env, lambda _: lambda _: np.zeros(env.action_space.shape, np.float32), seed)
        assert (outcome.steps, outcome.total_reward, outcome.info["score"]) == (30, 0, 0)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_of_them_goes_as_each_does_alone(mode):
    envs = gymnasium.make_vec("soilsim/Scoop-v0", 2, mode, max_episode_steps=3)
    envs.reset(seed=7)
    observations = [envs.step(np.full((2, 3), 0.5, np.float32))[0] for _ in range(5)]
    envs.close()
    alone = make("Scoop")
    alone.reset(seed=8)
    assert np.array_equal(observations[0][1], alone.step([0.5] * 3)[0])
    assert np.array_equal(observations[3][1], alone.reset()[0])


@pytest.mark.parametrize(
    ("task", "options", "seeds", "least"),
    [
        ("Scoop", {}, 6, 0.8),
        ("Scoop", {"cell_size": 0.05, "timestep": 0.01}, 2, 0.8),
        ("Trench", {}, 1, 0.7),
        ("Grade", {}, 1, 0.5),
    ],
)
def test_a_script_earns_its_last_score(task, options, seeds, least):
    env = make(task, **options)
    for seed in range(seeds):
        outcome = rollout(env, scripted, seed)
        assert not outcome.info["fault"]
        assert least <= outcome.info["score"] < 1.3
        assert outcome.total_reward == pytest.approx(outcome.info["score"])
        env.unwrapped.sim.check()


def test_the_capacity_is_that_of_the_prism_inside_the_buckets_plates():
    assert make("Scoop").unwrapped.capacity == pytest.approx(1.37 * 0.97 / 2 * 1.14, rel=0.015)
    assert make("Scoop", capacity=2.0).unwrapped.capacity == 2.0


def test_a_load_that_is_left_in_the_ground_earns_little():
    env = make("Scoop", soil="sand")
    info = next(step.info for step in episode(env, scripted, 0) if step.info["fill"] > 0.7)
    assert not info["is_success"]
    assert info["score"] < 0.5 * info["fill"]


@pytest.mark.parametrize(
    ("task", "options", "levers", "fault"),
    [
        ("Scoop", {"soil": "rock"}, (1, 0, 0), "lifted itself"),
        ("Scoop", {"soil": "sand"}, (0.2, 1, 0), "undercarriage"),
        ("Grade", {}, (1, 0, -1, 0), "off the site"),
        ("Grade", {}, (-1, 0, 0, 0), "off the site"),
    ],
)
def test_breaking_a_limit_ends_it_and_keeps_no_score(task, options, levers, fault):
    env = make(task, **options)
    outcome = rollout(env, lambda _: lambda _: np.array(levers, np.float32), 3)
    assert fault in outcome.info["fault"]
    assert outcome.total_reward <= 1e-9
    assert not outcome.info["is_success"]


def test_the_arm_may_not_go_through_the_ground():
    env = make("Scoop", site=level_site("sand"), levers=["arm_joint", "boom_joint", "drive"]).unwrapped
    env.reset(seed=0)
    env.sim.pour(env.tool.pose.position[:2], 150.0)
    assert "buried its arm" in env.step(np.zeros(3))[4]["fault"]


def test_soil_that_only_lies_on_a_buried_bucket_is_not_dug():
    env, spare = make("Trench", max_episode_steps=150), []
    for step in episode(env, scripted, 0):
        tool = env.unwrapped.tool
        if not step.info["piled"] > 0:
            assert step.info["dug"] * env.unwrapped._volume <= tool.payload_volume + 0.01
        spare.append(tool.soil_volume - tool.payload_volume)
    assert max(spare) > 0.1


def test_soil_that_is_not_from_the_trench_or_not_on_the_pile_earns_nothing():
    env = make("Trench").unwrapped
    env.reset(seed=0)
    rest = np.zeros(4)
    env.sim.pour(env.site.spoil[:2], 0.5)
    assert env.step(rest)[1] == 0
    env.sim.pour((0.0, 9.0), 0.5)
    assert env.step(rest)[1] < -0.1


@every_task
def test_a_users_own_site_is_copied_and_may_lie_anywhere(task):
    x = np.arange(300) * 0.1
    heights = 80 + 0.15 * np.outer(np.sin(x), np.cos(x)) * (x[None, :] > 13)
    sim = Simulator(Terrain.from_heights(heights, 0.1, (5e5, 4e6), origin=(4e5, 3e6, 0)), Soil.preset("loam"))
    site = Site(sim, np.array([1e5, 1e6 - 5]), heading=math.pi / 2)
    env = make(task, site=site, max_episode_steps=300)
    outcome = rollout(env, scripted, 0)
    assert (outcome.info["fault"], sim.revision, list(sim.bodies)) == ("", 0, [])
    assert outcome.info["score"] > {"Scoop": 0.8, "Trench": 0.08, "Grade": 0.02}[task]


def test_a_function_may_draw_the_sites_and_give_the_design():
    def site(random):
        sim = Simulator(Terrain.flat((30.0, 20.0), 0.1), Soil(cohesion=random.uniform(0, 1e4)))
        pad = np.where((abs(sim.terrain.x[:, None] - 7) < 2) & (abs(sim.terrain.y) < 1), -0.1, np.nan)
        return Site(sim, design=Terrain.from_heights(pad, 0.1))

    env = make("Grade", site=site, max_episode_steps=150)
    assert rollout(env, scripted, 0) == rollout(env, scripted, 0) != rollout(env, scripted, 1)
    assert rollout(env, scripted, 0).info["score"] > 0.5


@pytest.mark.parametrize(("task", "soil"), [("Grade", "sand"), ("Trench", "sand")])
def test_standing_on_the_work_earns_nothing(task, soil):
    sim = level_site(soil)
    pad = np.where((abs(sim.terrain.x[:, None] - 2) < 6) & (abs(sim.terrain.y) < 1.5), -0.05, np.nan)
    env = make(task, site=Site(sim, design=Terrain.from_heights(pad, 0.1)), max_episode_steps=30)
    outcome = rollout(env, lambda _: lambda _: np.zeros(4, np.float32), 0)
    assert (outcome.total_reward, outcome.info["is_success"]) == (0, False)


def test_the_spoil_is_kept_off_a_users_design():
    sim = level_site()
    trench = np.where((abs(sim.terrain.x[:, None] - 4) < 1) & (abs(sim.terrain.y) < 7), -0.5, np.nan)
    site = Site(sim, design=Terrain.from_heights(trench, 0.1))
    env = make("Trench", site=site).unwrapped
    for seed in range(4):
        env.reset(seed=seed)
        assert env._volume == pytest.approx(2 * 14 * 0.5, rel=0.011)
    with pytest.raises(ValueError, match="on the work"):
        make("Trench", site=replace(site, spoil=(4, 4, 2))).reset()


@every_task
def test_a_small_hole_in_the_survey_is_no_fault(task):
    x = np.arange(400) * 0.1 - 20
    heights = np.tile(0.2 * np.exp(-((x[:, None] - 8) ** 2)), 300)
    heights[258:262, 148:152] = np.nan
    env = make(
        task, site=Simulator(Terrain.from_heights(heights, 0.1), Soil.preset("loam")), max_episode_steps=100
    )
    assert rollout(env, scripted, 0).info["fault"] == ""


def test_a_users_own_reward_reads_the_machine():
    def reward(env, ours):
        return ours + env.machine.velocities["boom_joint"]

    env = make("Scoop", reward=reward, levers=["boom_joint"])
    env.reset(seed=0)
    assert [env.step([-0.4])[1] for _ in range(8)][-1] == pytest.approx(-0.2, abs=0.01)


def test_a_loader_drives_into_a_pile():
    env = make("Scoop", machine="loader", max_episode_steps=110)
    assert env.unwrapped.levers == ["lift_joint", "bucket_joint", "drive"]

    def policy(env):
        task = env.unwrapped

        def act(_):
            if task.gauges.payload > 0.7 * task.capacity or task.fleet.time > 8:
                return [-0.6, -1, 0.02]
            return [-4 * (task.machine.positions["lift_joint"] + 0.02), 0, 0.2]

        return act

    assert rollout(env, policy, 0).info["score"] > 0.5


def test_a_public_excavator_scoops(shared):
    from soilsim_core.machines import Tracks

    pytest.importorskip("trimesh")
    zx200 = MachineModel.from_urdf(
        shared / "data/machines/zx200_description/urdf/zx200.xacro",
        tools=["bucket_link"],
        mass=20_000,
        tracks=Tracks(length=3.4, width=0.6, gauge=2.2),
        efforts={"swing_joint": 68e3, "boom_joint": 700e3, "arm_joint": 400e3, "bucket_joint": 200e3},
        posture={"boom_joint": -0.7, "arm_joint": 1.2},
    )
    env = make("Scoop", machine=zx200, soil="loam", max_episode_steps=250)
    assert 0.5 < env.unwrapped.capacity < 0.8  # 0.58 on its data sheet
    assert rollout(env, scripted, 0).info["is_success"]


def test_sensors_are_read_at_their_rates_with_noise_from_the_seed():
    mount = Pose.from_angles((1.2, 0.85, 2.8), pitch=0.6)
    camera = DepthCamera(16, 12, link="cab_link", mount=mount, noise=0.01, max_range=20)
    sensors = {"depth": camera, "lidar": Lidar(4, 32, mount=Pose((0, 0, 3.5)), rate=5, noise=0.01)}
    env = make("Scoop", sensors=sensors)
    check_env(env.unwrapped, skip_render_check=True)
    seen = [env.reset(seed=0)[0], *(step[0] for step in steps(env, 4))]
    changes = {name: [(a[name] != b[name]).any() for a, b in pairwise(seen)] for name in sensors}
    assert changes == {"depth": [1, 1, 1, 1], "lidar": [0, 1, 0, 1]}
    assert 1 < seen[0]["depth"].min() < 4 < seen[0]["depth"].max() == 20
    assert data_equivalence(env.reset(seed=0)[0], seen[0], exact=True)


def test_a_human_watches_it_in_a_browser_across_resets():
    pytest.importorskip("viser")
    from view_client import Client

    with make("Grade", render_mode="human") as env:
        env.reset(seed=0)
        with Client(env.unwrapped._viewer.url) as client:
            env.step([1, 0, 0, 0])
            env.reset()
            assert env.render() is None
            client.read_until(lambda: "Score 0.00" in client.html and "blade_link" in str(client.messages))
        pickle.loads(pickle.dumps(env.unwrapped)).close()


def test_the_guide_runs(capsys):
    exec("".join(code_blocks("docs/guides/learning.md", "python")), {})
    assert capsys.readouterr().out == "(54,) (48, 64)\n"


def test_levers_stop_at_their_ends_and_a_bad_action_moves_nothing():
    env, twin = make("Scoop").unwrapped, make("Scoop").unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0, 0])
    assert data_equivalence(env.reset(seed=0), twin.reset(seed=0))
    with pytest.raises(ValueError, match="takes no options: give soil to"):
        env.reset(options={"soil": "clay"})
    for bad in [0, math.nan, 0], [0, 0], [[0, 0, 0]]:
        with pytest.raises(ValueError, match="a number for each of boom_joint, arm_joint, bucket_joint"):
            env.step(bad)
    assert data_equivalence(env.step([-math.inf, math.inf, 7]), twin.step([-1, 1, 1]), exact=True)


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("Scoop", {"machine": "crane"}, "no machine 'crane'"),
        ("Scoop", {"machine": 3}, "machine must be"),
        ("Scoop", {"machine": "carrier"}, "breaks a limit as it starts"),
        ("Scoop", {"machine": replace(MachineModel.preset("dozer"), mounts={})}, "lacks a tool"),
        ("Scoop", {"tool": "arm_link"}, "its tools are bucket_link"),
        ("Scoop", {"levers": ["stick"]}, "no lever 'stick'"),
        ("Scoop", {"levers": []}, "levers must name"),
        ("Scoop", {"soil": "mud"}, "no soil preset"),
        ("Scoop", {"cell_size": 0}, "cell_size"),
        ("Scoop", {"timestep": 0.015}, "must divide"),
        ("Scoop", {"site": level_site(), "soil": "clay"}, "either it or those"),
        ("Scoop", {"site": "survey.tif"}, "site must be"),
        ("Scoop", {"site": lambda _: None}, "site must return"),
        ("Scoop", {"site": level_site(size=(2.0, 2.0))}, "off the site"),
        ("Scoop", {"reward": 1.0}, "reward must be a function"),
        ("Scoop", {"sensors": {"eye": Lidar(link="roof")}}, "on the link 'roof'"),
        ("Scoop", {"sensors": {"state": Lidar()}}, "cannot be named"),
        ("Grade", {"site": level_site()}, "nothing to do"),
        ("Grade", {"site": Site(level_site(), design=Terrain.flat((1.0, 1.0), 0.1))}, "not on the cells"),
        ("Trench", {"site": Site(level_site(), spoil=(99, 0, 1))}, "off the site"),
    ],
)
def test_bad_options_are_refused(task, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make(task, **options).reset()


def test_random_levers_earn_next_to_nothing_and_lose_no_soil():
    env = make("Scoop")
    for outcome in map(partial(rollout, env, at_random), range(10)):
        assert -1e-9 < outcome.total_reward < 0.5
        env.unwrapped.sim.check()

"""Obstacles that gravity, forces and contact move, against the closed forms of rigid bodies."""

import signal
from pathlib import Path

import numpy as np
import pytest
from harness import frames_written, read_csv, results, sets, sinew, start, wait_until
from mechanics import G, history, tilted
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

SCENE = """\
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 40}
bodies:
  pad:
    mesh: {box: {size: [0.1, 0.04, 0.1], cells: [2, 1, 2], element: hex8}, translate: [-0.05, 0, -0.05]}
    material: {model: neo_hookean, young: 1.0e+5, poisson: 0, density: 1000}
    supports: {ymin: {}}
obstacles:
  floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}}
output: {every: 10, history_every: 1}
"""
# A scene needs a body, so what is about obstacles alone happens beside the pad.
BALL = "sphere: {center: [1, 0.02, 0], radius: 0.02}"
PLATE = "{box: {center: [0, 0.047, 0], size: [0.12, 0.01, 0.12]}, friction: 0.3, free: {mass: 1}}"
BRICK = "box: {center: [1, 0.01, 0], size: [0.08, 0.02, 0.04]}"


@pytest.fixture(autouse=True)
def _scene(_in_scratch_folder):
    Path("scene.yaml").write_text(SCENE)


def vectors(columns, name):
    return np.stack([columns[name + axis] for axis in "xyz"], axis=1)


def acceleration(columns, name):
    return 2 * np.polyfit(columns["time"][5:], columns[name][5:], 2)[0]


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        ("sphere: {center: [1, 1, 0], radius: 0.02}", 4 / 3 * np.pi * 0.02**3),
        ("capsule: {from: [1, 1, 0], to: [1, 1, 0.1], radius: 0.02}", np.pi * 0.02**2 * (0.1 + 0.08 / 3)),
        ("box: {center: [1, 1, 0], size: [0.1, 0.2, 0.3]}", 0.006),
        ("mesh: {nodes: [[1, 1, 0], [2, 1, 0], [1, 1, 1]], triangles: [[0, 1, 2]]}, thickness: 0.002", 0.001),
    ],
)
def test_a_force_and_gravity_accelerate_it(shape, volume):
    columns = history(
        f"obstacles.it={{{shape}, free: {{density: 500, force: [0.1, 0, 0], velocity: [0, 1, 0]}}}}",
        "solver.integrator=newmark",
    )
    t = columns["time"]
    assert columns["it.ux"] == pytest.approx(0.1 / (500 * volume) * t**2 / 2, rel=1e-5)
    assert columns["it.uy"] == pytest.approx(t - G * t**2 / 2, abs=1e-6)
    drawn = np.load("run/obstacle_positions.npy")[:, -1]
    assert drawn[-1] - drawn[0] == pytest.approx(vectors(columns, "it.u")[-1], abs=1e-6)


def test_a_brick_tumbles_by_eulers_equations():
    size, spin = np.array([0.08, 0.02, 0.04]), [1, 0.5, 8]
    inertia = (size @ size - size**2) / 12

    def rates(_, state):
        w, v, own = state[3], state[:3], state[4:]
        return [*((w * own + np.cross(v, own)) / 2), -v @ own / 2, *(np.cross(inertia * own, own) / inertia)]

    exact = solve_ivp(rates, (0, 1), [0, 0, 0, 1, *spin], rtol=1e-10, atol=1e-12).y[:4, -1]
    columns = history(
        f"obstacles={{it: {{{BRICK}, free: {{mass: 2, angular_velocity: {spin}}}}}}}",
        "gravity=[0, 0, 0]",
        "time={dt: 0.005, steps: 200}",
        "solver.integrator=newmark",
    )
    error = Rotation.from_rotvec(vectors(columns, "it.r")[-1]) * Rotation.from_quat(exact).inv()
    assert error.magnitude() < 5e-3
    assert columns["kinetic"] == pytest.approx(inertia @ np.square(spin), rel=1e-3)


@pytest.mark.parametrize(
    ("friction", "share"), [(0, 1), (0.5, 5 / 7), (0.05, 1 - 0.05 / np.tan(np.radians(20)))]
)
def test_a_ball_slides_or_rolls_down_a_slope(friction, share):
    columns = history(f"obstacles.it={{{BALL}, friction: {friction}, free: {{mass: 0.1}}}}", tilted(20))
    pull = G * np.sin(np.radians(20))
    assert acceleration(columns, "it.ux") == pytest.approx(share * pull, rel=1e-3)
    assert -0.02 * acceleration(columns, "it.rz") == pytest.approx(2.5 * (1 - share) * pull, abs=1e-3 * pull)
    assert np.abs(columns["it.uy"]).max() < 1e-6


@pytest.mark.parametrize(("degrees", "slides"), [(20, False), (23, True)])
def test_a_brick_sticks_without_creep_or_slides(degrees, slides):
    columns = history(f"obstacles.it={{{BRICK}, friction: 0.4, free: {{mass: 0.1}}}}", tilted(degrees))
    angle = np.radians(degrees)
    assert columns["floor.fy"][-1] == pytest.approx(0.1 * G * np.cos(angle), rel=1e-3)
    if slides:
        assert acceleration(columns, "it.ux") == pytest.approx(
            G * (np.sin(angle) - 0.4 * np.cos(angle)), rel=0.02
        )
    else:
        assert abs(columns["it.ux"][-1] - columns["it.ux"][5]) < 1e-8


@pytest.mark.parametrize("solver", ["{}", "{integrator: static}"])
def test_they_rest_on_a_body_and_on_each_other(solver):
    columns = history(
        f"obstacles.plate={PLATE}",
        "obstacles.cube={box: {center: [0, 0.064, 0], size: [0.02, 0.02, 0.02]}, free: {mass: 0.5}}",
        f"solver={solver}",
    )
    sink = (1.5 + 0.2) * G / 0.01 / 1e5 * 0.04
    assert columns["pad.ymin.fy"][-1] == pytest.approx(1.9 * G, rel=2e-3)
    assert columns["plate.uy"][-1] == pytest.approx(-0.002 - sink, abs=0.03 * sink)
    assert columns["cube.uy"][-1] == pytest.approx(columns["plate.uy"][-1] - 0.002, abs=1e-6)
    assert columns["cube.fy"][-1] == pytest.approx(-0.5 * G, rel=2e-3)


def test_a_weight_starts_in_equilibrium():
    columns = history(f"obstacles.it={PLATE}", "start=equilibrium", "time.steps=10")
    assert columns["it.uy"][0] < -0.002
    assert columns["it.uy"] == pytest.approx(columns["it.uy"][0], abs=1e-7)
    assert columns["it.fy"] == pytest.approx(-G, rel=1e-3)


def test_a_force_drives_an_indenter_as_far_as_that_move_would_take():
    ball = "sphere: {center: [0.01, 0.061, 0], radius: 0.02}"
    static = ["solver.integrator=static", "time={steps: 4}", "gravity=[0, 0, 0]"]
    driven = history(
        f"obstacles.it={{{ball}, free: {{mass: 1, axes: y, turns: none, force: [0, -5, 0]}}}}", *static
    )
    moved = history(f"obstacles.it={{{ball}, move: [0, {driven['it.uy'][-1]}, 0]}}", "contact={}", *static)
    assert driven["it.fy"] == pytest.approx(-5 * driven["time"], abs=1e-4)
    assert moved["it.fy"][-1] == pytest.approx(-5, rel=0.01)
    assert not np.any(vectors(driven, "it.r"))
    assert not np.any(driven["it.ux"])


def test_a_free_plane_presses_and_is_stopped_by_a_fixed_obstacle():
    columns = history(
        "obstacles.it={plane: {point: [0, 0.04, 0], normal: [0, -1, 0]}, free: {mass: 100, axes: y}}",
        "obstacles.stop={sphere: {center: [1, 0.028, 0], radius: 0.01}}",
    )
    assert columns["it.uy"][-1] == pytest.approx(-0.002, abs=1e-6)
    assert columns["it.fy"][-1] == pytest.approx(-100 * G, rel=1e-3)
    assert columns["stop.fy"][-1] + columns["pad.ymin.fy"][-1] == pytest.approx(100.4 * G, rel=1e-3)


def test_an_impact_keeps_momentum():
    columns = history(
        "obstacles={it: {sphere: {center: [0.1, 0.03, 0.02], radius: 0.02}, friction: 0.5}}",
        "obstacles.it.free={mass: 0.2, velocity: [-1, 0, 0]}",
        "gravity=[0, 0, 0]",
        "bodies.pad.supports=null",
        "time={dt: 0.005, steps: 20}",
        "output.fields=[velocity]",
    )
    shares = np.prod(np.where(np.load("run/nodes.npy")[:, [0, 2]] == 0, 2, 1), axis=1) / 32
    pad = 0.4 * shares @ np.load("run/velocity.npy")[-1]
    assert pad[0] < -0.1
    assert pad + 0.2 * np.diff(vectors(columns, "it.u"), axis=0)[-1] / 0.005 == pytest.approx(
        [-0.2, 0, 0], abs=1e-5
    )


def test_a_ball_settles_in_a_bowl_under_static():
    rim = [[1 + 0.1 * np.cos(angle), 0.1, 0.1 * np.sin(angle)] for angle in np.arange(3) * 2 * np.pi / 3]
    bowl = {"nodes": [[1, 0.05, 0], *np.array(rim).tolist()], "triangles": [[0, 1, 2], [0, 2, 3], [0, 3, 1]]}
    columns = history(
        f"obstacles.bowl={{mesh: {bowl}, thickness: 0.002}}",
        "obstacles.it={sphere: {center: [1.02, 0.12, 0.01], radius: 0.01}, free: {mass: 0.1}}",
        "solver.integrator=static",
        "time={steps: 2}",
    )
    assert vectors(columns, "it.u")[-1] == pytest.approx([-0.02, -0.07 + 0.011 * np.sqrt(2), -0.01], abs=1e-6)
    assert columns["bowl.fy"][-1] == pytest.approx(0.1 * G, rel=1e-4)


def test_a_fast_ball_does_not_pass_a_thin_wall():
    wall = "nodes: [[2, -1, -1], [2, 1, -1], [2, 1, 1], [2, -1, 1]], quads: [[0, 1, 2, 3]]"
    columns = history(
        f"obstacles={{it: {{{BALL}, free: {{mass: 1, velocity: [300, 0, 0]}}}}}}",
        f"obstacles.wall={{mesh: {{{wall}}}, thickness: 0.001}}",
        "time.steps=5",
    )
    assert columns["it.ux"][1:] == pytest.approx(1 - 0.0205, abs=1e-4)


def test_a_run_that_is_stopped_resumes_to_the_same_bytes():
    words = sets(
        "obstacles.it={capsule: {from: [0, 0.06, 0], to: [0.06, 0.08, 0.01], radius: 0.01}, friction: 0.4}",
        "obstacles.it.free={density: 2000}",
        "time.steps=60",
        "output.every=1",
    )
    sinew("run", "scene.yaml", "-o", "whole", *words)
    sinew("run", "scene.yaml", "-o", "parts", *words, "--set", "time.steps=17")
    process = start("run", "scene.yaml", "-o", "parts", "--resume", *words)
    wait_until(lambda: frames_written("parts") > 19, process)
    process.send_signal(signal.SIGINT)
    process.communicate()
    sinew("run", "scene.yaml", "-o", "parts", "--resume", *words)
    assert results("parts") == results("whole")


def test_a_sweep_gives_what_its_runs_give():
    ball = "obstacles.it={sphere: {center: [0.01, 0.061, 0], radius: 0.02}, free: {mass: 1}}"
    sinew(
        "sweep",
        "scene.yaml",
        "-o",
        "sweep",
        *sets(ball, "time.steps=8"),
        "--vary",
        "obstacles.it.free.mass=0.1,0.3",
    )
    for row, mass in zip(read_csv("sweep", "sweep.csv"), (0.1, 0.3), strict=True):
        columns = history(ball, "time.steps=8", f"obstacles.it.free.mass={mass}")
        assert (float(row["it.uy"]), float(row["it.rz"])) == (columns["it.uy"][-1], columns["it.rz"][-1])


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (
            ["obstacles.it={sphere: {center: [1, 0.01, 0], radius: 0.02}, free: {mass: 1}}"],
            "start in each other",
        ),
        (
            [
                f"obstacles.it={{{BRICK}, free: {{mass: 1}}}}",
                "obstacles.post={box: {center: [1, 0, 0], size: [0.01, 1, 0.01]}}",
            ],
            "'it' and 'post' start in each other",
        ),
    ],
)
def test_what_cannot_be_run_is_refused(overrides, message):
    assert message in sinew("check", "scene.yaml", *sets(*overrides), status=2).stderr


def test_a_speck_is_warned_of_until_the_tolerance_can_see_it():
    speck = "obstacles.speck={sphere: {center: [0, 0.05, 0], radius: 0.01}, free: {mass: 1e-10}}"
    assert "so light" in sinew("check", "scene.yaml", *sets(speck)).stderr
    columns = history(speck, "solver.newton={tolerance: 1e-10}", "time.steps=10")
    sag = 1000 * G * 0.04**2 / (2 * 1e5)
    assert columns["speck.uy"][-1] == pytest.approx(-sag, abs=0.001 * 0.04)

"""Free obstacles that are tied to bodies, against closed forms and against supports."""

from pathlib import Path

import numpy as np
import pytest
from harness import read_csv, read_history, record, results, sets, sinew
from mechanics import G, history
from scipy.spatial.transform import Rotation

SCENE = """\
time: {steps: 2}
solver: {integrator: static}
bodies:
  bar:
    mesh: {box: {size: [0.02, 0.1, 0.02], cells: [2, 5, 2], element: hex8}, translate: [-0.01, 0, -0.01]}
    material: {model: corotational, young: 1.0e+6, poisson: 0, density: 1000}
    probes: [ymin]
obstacles:
  weight: {sphere: {center: [0, -0.02, 0], radius: 0.02}, free: {mass: 0.2}}
ties:
  glue: {from: bar.ymin, to: weight}
output: {every: 1, history_every: 1, fields: [velocity]}
"""
MASS, RADIUS, SPRING = 0.2, 0.02, 1e6 * 0.02**2 / 0.1
HUNG = ("bodies.bar.supports.ymax={}", f"gravity=[0, {-G}, 0]")
SAG = (MASS + 0.04 / 2) * G / SPRING  # half of the bar's own mass counts
CENTRE = np.array([0.015, -0.02, 0.005])
ASIDE = f"obstacles.weight.sphere.center={CENTRE.tolist()}"


@pytest.fixture(autouse=True)
def _scene(_in_scratch_folder):
    Path("scene.yaml").write_text(SCENE)


def vectors(columns, name):
    return np.stack([columns[name + axis] for axis in "xyz"], axis=1)


def stepped(integrator, dt, steps):
    return f"solver.integrator={integrator}", f"time={{dt: {dt}, steps: {steps}}}"


@pytest.mark.parametrize(("precision", "error"), [("f64", 1e-6), ("f32", 1e-4)])
def test_a_weight_stretches_the_bar_that_it_hangs_on(precision, error):
    columns = history(*HUNG, f"solver.precision={precision}")
    assert columns["weight.uy"][-1] == pytest.approx(-SAG, rel=error)
    assert columns["glue.fy"][-1] == pytest.approx(-MASS * G, rel=error)
    assert columns["weight.fy"][-1] == columns["glue.fy"][-1]
    assert columns["external_work"][-1] == pytest.approx(columns["elastic"][-1], rel=error)


def test_it_bobs_as_a_mass_on_a_spring():
    light = "bodies.bar.material.density=0.1"
    columns = history(*HUNG, light, *stepped("newmark", 2e-4, 220), "obstacles.weight.free.turns=none")
    sag = MASS * G / SPRING
    bobbing = -sag * (1 - np.cos(np.sqrt(SPRING / MASS) * columns["time"]))
    assert columns["weight.uy"] == pytest.approx(bobbing, abs=2e-3 * sag)


def test_it_stays_in_the_equilibrium_that_it_starts_in():
    columns = history(*HUNG, ASIDE, *stepped("generalized_alpha", 0.005, 10), "start=equilibrium")
    assert abs(columns["weight.rz"][0]) > 0.05
    assert np.ptp(vectors(columns, "weight.u"), axis=0).max() < 1e-7
    assert columns["glue.fy"] == pytest.approx(-MASS * G, rel=1e-4)


def test_on_one_node_it_swings_under_that():
    one = (
        "bodies.bar.sets.hook.box=[[-0.001, -0.001, -0.001], [0.001, 0.001, 0.001]]",
        "ties.glue.from=bar.hook",
    )
    columns = history(*HUNG, *one, "obstacles.weight.sphere.center=[0.04, -0.04, 0]")
    assert columns["weight.rz"][-1] == pytest.approx(-np.pi / 4, rel=1e-5)


def tumble(steps):
    """For a turn and a half. Returns how far the angular momentum wanders, as a share of its size."""
    dt, spin = 0.3 / steps, np.array([3.0, 4.0, 30.0])
    velocity = np.cross(spin, CENTRE - [0, 0.05, 0])
    columns = history(
        ASIDE,
        *stepped("generalized_alpha", dt, steps),
        "bodies.bar.damping.stiffness=0.01",
        f"bodies.bar.initial.angular_velocity={spin.tolist()}",
        f"obstacles.weight.free.angular_velocity={spin.tolist()}",
        f"obstacles.weight.free.velocity={velocity.tolist()}",
    )
    rest, x, v = (np.load(f"run/{name}.npy") for name in ("nodes", "positions", "velocity"))
    centre, turns = CENTRE + vectors(columns, "weight.u"), Rotation.from_rotvec(vectors(columns, "weight.r"))
    tied = np.isclose(rest[:, 1], 0)
    assert np.linalg.norm(vectors(columns, "weight.r")[-1]) > 2 * np.pi
    assert x[-1, tied] == pytest.approx(centre[-1] + turns[-1].apply(rest[tied] - CENTRE), abs=1e-8)

    outer = np.isclose(rest, rest.min(axis=0)) | np.isclose(rest, rest.max(axis=0))
    masses = (1000 * 0.01 * 0.02 * 0.01 / 2.0 ** outer.sum(axis=1))[:, None]
    first_moment = (masses * (x - rest)).sum(axis=1) + MASS * (centre - CENTRE)
    assert first_moment == pytest.approx(np.outer(columns["time"], MASS * velocity), abs=1e-8)

    # The history has no speeds of the weight, so those are central differences.
    orbit = np.cross(centre[1:-1], MASS * (centre[2:] - centre[:-2]) / (2 * dt))
    own = 0.4 * MASS * RADIUS**2 * (turns[2:] * turns[:-2].inv()).as_rotvec() / (2 * dt)
    angular = np.cross(x, masses * v).sum(axis=1)[1:-1] + orbit + own
    return np.ptp(angular, axis=0).max() / np.linalg.norm(angular[0])


def test_a_spinning_body_with_a_weight_aside_keeps_its_momenta():
    """The angular one has the integrator's error, which falls with the square of the step."""
    coarse, fine = tumble(75), tumble(150)
    assert fine < 0.005
    assert coarse / fine == pytest.approx(4, rel=0.1)


def test_a_heavy_weight_costs_few_iterations():
    history(*HUNG, *stepped("implicit_euler", 0.01, 5))
    assert record("run")["newton"]["iterations"] <= 4 * 5


def test_a_static_weight_bends_the_bar_far_in_few_iterations():
    sideways = ("bodies.bar.supports.ymax={}", f"gravity=[{G}, 0, 0]", "obstacles.weight.free.mass=0.5")
    columns = history(*sideways, "time.steps=8")
    assert columns["weight.rz"][-1] > 0.8
    assert columns["glue.fx"][-1] == pytest.approx(0.5 * G, rel=1e-5)
    assert record("run")["newton"]["iterations"] <= 8 * 8


def test_a_plate_that_a_force_pushes_acts_as_a_support_that_moves_as_far():
    rubber = (
        "bodies.bar.supports.ymax={}",
        "bodies.bar.material={model: neo_hookean, young: 1.0e+5, poisson: 0.4}",
    )
    plate = "box: {center: [0, -0.005, 0], size: [0.05, 0.01, 0.05]}"
    pushed = history(
        *rubber, f"obstacles.weight={{{plate}, free: {{mass: 1, axes: xy, turns: none, force: [0.2, 1, 0]}}}}"
    )
    shape, move = np.load("run/positions.npy")[-1], vectors(pushed, "weight.u")[-1]
    moved = history(*rubber, "ties=null", "obstacles=null", f"bodies.bar.supports.ymin.move={move.tolist()}")
    assert move[0] > 0.01
    assert shape == pytest.approx(np.load("run/positions.npy")[-1], abs=1e-7)
    for part in ("fx", "fy", "mz"):
        assert pushed[f"glue.{part}"][-1] == pytest.approx(moved[f"bar.ymin.{part}"][-1], rel=1e-5)


def test_a_plane_of_symmetry_leaves_half_of_the_weight_to_half_of_the_bar():
    half = ("bodies.bar.mesh.translate=[0, 0, -0.01]", "bodies.bar.supports.xmin.fix=x")
    columns = history(*HUNG, *half, "obstacles.weight.free={mass: 0.2, axes: yz, turns: x}")
    assert columns["weight.uy"][-1] == pytest.approx(-SAG, rel=1e-6)


def test_the_tied_faces_may_lie_in_it_and_no_others():
    sunk = "obstacles.weight.sphere.center=[0, {}, 0]"
    columns = history(*HUNG, sunk.format(-0.005))
    assert columns["weight.uy"][-1] == pytest.approx(-SAG, rel=1e-6)
    assert columns["weight.fy"][-1] == columns["glue.fy"][-1]
    assert (
        "starts inside an obstacle"
        in sinew("check", "scene.yaml", *sets(sunk.format(0.015)), status=2).stderr
    )


def test_a_shell_that_lies_on_it_keeps_its_thickness():
    sheet = (
        "bodies.bar.mesh={sheet: {size: [0.1, 0.02], cells: [10, 2]}, translate: [-0.1, 0, -0.01]}",
        "bodies.bar.material={model: linear, young: 1.0e+9, poisson: 0, thickness: 0.004}",
        "bodies.bar.sets.end.box=[[-0.011, -1, -1], [1, 1, 1]]",
        "bodies.bar.supports.xmin.clamp=true",
        "bodies.bar.probes=[end]",
    )
    columns = history(*sheet, "ties.glue.from=bar.end", "obstacles.weight.free.force=[0, -0.1, 0]")
    # It is a cantilever whose last tenth is rigid.
    assert columns["weight.uy"][-1] == pytest.approx(
        -0.1 * (0.1**3 - 0.01**3) / (3 * 1e9 * 0.02 * 0.004**3 / 12), rel=0.02
    )
    assert columns["glue.fy"][-1] == pytest.approx(-0.1, rel=1e-5)


def test_it_still_meets_the_rest_of_the_scene():
    """The floor stops it where it bears half of the weight."""
    drop = SAG - MASS * G / 2 / SPRING
    floor = f"obstacles.floor.plane={{point: [0, {-2 * RADIUS - drop}, 0], normal: [0, 1, 0]}}"
    columns = history(*HUNG, floor)
    assert columns["glue.fy"][-1] == pytest.approx(-MASS * G / 2, rel=0.01)
    assert columns["floor.fy"][-1] - columns["glue.fy"][-1] == pytest.approx(MASS * G, rel=1e-5)


def test_under_newmark_a_weight_that_turns_goes_by_generalized_alpha():
    sinew("run", "scene.yaml", *sets(*HUNG, ASIDE, *stepped("newmark", 0.005, 40)), "-o", "run")
    [warning] = record("run")["warnings"]
    assert "goes by generalized_alpha" in warning
    assert np.abs(read_history("run")["glue.fy"]).max() < 3 * MASS * G


@pytest.mark.parametrize("precision", ["f64", "f32"])
def test_a_resumed_run_has_the_same_bits(precision):
    words = sets(*HUNG, ASIDE, *stepped("generalized_alpha", 0.01, 8), f"solver.precision={precision}")
    sinew("run", "scene.yaml", *words, "-o", "whole")
    sinew("run", "scene.yaml", *words, *sets("time.steps=3"), "-o", "parts")
    sinew("run", "scene.yaml", *words, "-o", "parts", "--resume")
    assert results("parts") == results("whole")


def test_a_sweep_varies_where_it_is():
    words, places = (*HUNG, *stepped("implicit_euler", 0.01, 5)), (0, 0.01, -0.02)
    vary = "obstacles.weight.sphere.center.0=" + ",".join(map(str, places))
    sinew("sweep", "scene.yaml", *sets(*words), "--vary", vary, "-o", "sweep")
    for x, row in zip(places, read_csv("sweep", "sweep.csv"), strict=True):
        history(*words, f"obstacles.weight.sphere.center=[{x}, -0.02, 0]")
        assert row["digest"] == record("run")["digest"]


@pytest.mark.parametrize(
    ("command", "overrides", "message"),
    [
        ("check", stepped("rk4", 1e-5, 1), "a tie to a free obstacle needs an implicit integrator"),
        ("check", ["ties.glue.within=1"], "takes the whole set"),
        ("run", [*HUNG, "start=loaded"], "'start: loaded' cannot go with"),
        ("modes", [], "the modes leave the obstacles out"),
    ],
)
def test_what_cannot_be_run_is_refused(command, overrides, message):
    assert message in sinew(command, "scene.yaml", *sets(*overrides), status=2).stderr

"""The `contact` key: bodies that touch each other and themselves."""

import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import (
    ROOT,
    SINEW,
    frames_written,
    read_csv,
    record,
    results,
    sets,
    sinew,
    start,
    too_slow_sanitized,
    wait_until,
)

MIXTURE = ROOT / "tests/digests/touching.yaml"
PATCH = ROOT / "scenes/validation/patch_test.yaml"
HEAD = """\
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 30}
contact: {friction: 0.4, pairs: {face: {between: [base, top]}}}
obstacles:
  floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}, friction: 0.4}
bodies:
"""
BASE = """\
  base:
    mesh: {box: {size: [0.1, 0.05, 0.1], cells: [2, 1, 2], element: hex8}}
    material: {model: neo_hookean, young: 1.0e+6, poisson: 0.3, density: 1000}
"""
TOP = """\
  top:
    mesh: {box: {size: [0.05, 0.04, 0.05], cells: [2, 1, 2]}, translate: [0.01, 0.06, 0.02]}
    material: {model: neo_hookean, young: 1.0e+6, poisson: 0.3, density: 1000}
    probes: [all]
"""


@pytest.fixture(autouse=True)
def _scene(_in_scratch_folder):
    Path("stack.yaml").write_text(HEAD + BASE + TOP)


def last_row(scene, *overrides):
    sinew("run", scene, "-o", "run", "--force", *sets(*overrides))
    return {name: float(value) for name, value in read_csv("run", "history.csv")[-1].items()}


@pytest.mark.parametrize(
    ("solver", "noise"), [("{}", 1e-3), ("{integrator: static}", 1e-5), ("{precision: f32}", 1e-2)]
)
def test_a_dropped_block_comes_to_rest_with_no_gap(solver, noise):
    row = last_row("stack.yaml", f"solver={solver}")
    assert row["face.fy"] == pytest.approx(0.1 * 9.81, rel=noise)
    assert row["floor.fy"] == pytest.approx(0.6 * 9.81, rel=noise)
    assert row["face.mz"] == pytest.approx((0.035 + row["top.all.ux"]) * row["face.fy"], rel=5e-3)
    assert row["face.area"] == pytest.approx(0.05**2, rel=0.01)
    assert row["top.all.uy"] == pytest.approx(-0.01, abs=1e-4)


@pytest.mark.parametrize("height", [0.051, 0.06, 0.1])
@pytest.mark.parametrize("degrees", [5, 15])
def test_a_block_falls_onto_another_under_static_and_sticks(height, degrees):
    sideways, down = 9.81 * np.sin(np.radians(degrees)), 9.81 * np.cos(np.radians(degrees))
    start = f"bodies.top.mesh.translate=[{0.02 - (height - 0.05) * sideways / down}, {height}, 0.02]"
    row = last_row(
        "stack.yaml",
        "solver.integrator=static",
        "time={steps: 2}",
        f"gravity=[{sideways}, {-down}, 0]",
        start,
    )
    assert (row["face.fx"], row["face.fy"]) == pytest.approx((-0.1 * sideways, 0.1 * down), rel=1e-3)


GLANCING = """\
gravity: [0, -9.81, 0]
time: {dt: 0.01, steps: 2}
contact: {friction: 0.3, pairs: {face: {between: [base, top]}}}
bodies:
  base:
    mesh: {box: &box {size: [0.1, 0.05, 0.05], cells: [8, 4, 4]}}
    material: &gel {model: stable_neo_hookean, young: 1.0e+5, poisson: 0.4, density: 1000}
    supports: {ymin: {}}
  top: {mesh: {box: *box, translate: [0.03, 0.055, 0.02]}, material: *gel}
"""


@too_slow_sanitized
@pytest.mark.parametrize("velocity", ["[1, -3, 0]", "[2, -3, 0]", "[3, -2, 0]"])
def test_a_rim_that_slides_into_its_dent_cuts_no_step(velocity):
    Path("glancing.yaml").write_text(GLANCING)
    assert last_row("glancing.yaml", f"bodies.top.initial.velocity={velocity}")["face.fy"] > 0
    assert record("run")["newton"]["step_cuts"] == 0


def test_the_order_of_the_bodies_does_not_matter():
    Path("turned.yaml").write_text(HEAD + TOP + BASE)
    first, second = last_row("stack.yaml"), last_row("turned.yaml")
    for name in ("face.fy", "face.mx", "top.all.uy"):
        assert second[name] == pytest.approx(first[name], rel=1e-3)


@pytest.mark.parametrize("change", ["contact=null", "contact.pairs.face.ignore=true"])
def test_bodies_can_pass_through_each_other(change):
    row = last_row("stack.yaml", change)
    assert "face.fy" not in row
    assert row["top.all.uy"] == pytest.approx(-0.06, abs=1e-4)


@pytest.mark.parametrize("elements", [("tet4", "hex8"), ("tet10", "hex20"), ("hex20", "tet4")])
def test_both_sides_show_the_uniform_pressure(elements):
    meshes = [
        f"bodies.{name}.mesh.box.element={kind}"
        for name, kind in zip(("lower", "upper"), elements, strict=True)
    ]
    last_row(PATCH, *meshes, "output.fields=[contact_pressure]", "time.steps=1")
    pressure, away = np.load("run/contact_pressure.npy")[-1], np.abs(np.load("run/nodes.npy")[:, 2] - 0.01)
    assert pressure[away < 1e-9] == pytest.approx(72770.18, rel=0.01)
    assert not pressure[away > 0.003].any()


def test_an_obstacle_alone_shows_its_pressure():
    last_row("stack.yaml", "contact=null", "bodies.top=null", "output.fields=[contact_pressure]")
    shares = np.outer([1, 2, 1], [1, 2, 1]).ravel() / 16
    pressure = np.load("run/contact_pressure.npy")[-1, np.load("run/nodes.npy")[:, 1] == 0]
    assert shares @ pressure == pytest.approx(1000 * 9.81 * 0.05, rel=1e-3)


def test_contact_does_not_pull():
    row = last_row(PATCH, "bodies.upper.supports.zmax.move=[0, 0, 0.002]", "contact.friction=0.5")
    assert (row["face.fz"], row["face.area"]) == (0, 0)
    assert abs(row["upper.zmax.fz"]) < 1e-6


def test_a_sliding_block_dissipates_its_energy():
    sliding = ["bodies.top.mesh.translate=[0.005, 0.05, 0.02]", "bodies.top.initial.velocity=[0.4, 0, 0]"]
    sliding += ["bodies.base.supports.ymin={}", "obstacles=null", "time={dt: 0.001, steps: 130}"]
    row = last_row("stack.yaml", *sliding, "solver.integrator=newmark")
    assert row["top.all.ux"] == pytest.approx(0.4**2 / (2 * 0.4 * 9.81), rel=0.03)
    assert row["dissipated"] == pytest.approx(0.1 * 0.4**2 / 2, rel=0.03)


def test_an_obstacles_work_is_stored():
    ram = "obstacles.ram={plane: {point: [0, 0.1, 0], normal: [0, -1, 0]}, move: [0, -0.015, 0]}"
    touching = [
        "bodies.top.mesh.translate=[0.025, 0.05, 0.025]",
        "bodies.top.mesh.box.size=[0.05, 0.05, 0.05]",
    ]
    held = ["bodies.base.supports.ymin={}", "obstacles.floor=null", "gravity=null", "contact.friction=2"]
    row = last_row("stack.yaml", ram, *touching, *held, "solver.integrator=static", "time={steps: 6}")
    assert row["external_work"] == pytest.approx(row["elastic"], rel=0.01)


@pytest.mark.parametrize(("touches", "sunk"), [("true", 0.1), ("false", 0.25)])
def test_a_body_touches_itself(touches, sunk):
    """One mesh has two blocks, and the upper one falls."""
    corners = np.array([(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))], float)
    nodes = np.vstack([corners * [1, 0.15, 1], corners / 2 + [0.2, 0.25, 0.3]]).tolist()
    mesh = f"{{nodes: {nodes}, hexes: {np.arange(16).reshape(2, 8).tolist()}}}"
    one = ["bodies.top=null", f"bodies.base.mesh={mesh}", "bodies.base.material.young=1e8", "time.steps=60"]
    last_row("stack.yaml", *one, f"contact={{self: {touches}}}")
    assert 0.25 - np.load("run/positions.npy")[-1, 8:, 1].min() == pytest.approx(sunk, abs=2e-3)
    assert f"self: {touches}" in Path("run/scene.yaml").read_text()


def test_surfaces_that_supports_drive_through_each_other_fail_with_the_place():
    driven = [
        "bodies.base.supports.all={}",
        "bodies.top.supports.all={move: [0, -0.03, 0]}",
        "obstacles=null",
    ]
    result = sinew("run", "stack.yaml", *sets(*driven, "time.steps=3"), status=3)
    assert "cannot be kept apart at node" in result.stderr


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("contact.pairs.face.between=[base, tpo]", "no body 'tpo'; did you mean 'top'?"),
        ("contact.pairs.again={between: [top, base]}", "the pair 'face' has these bodies already"),
        ("contact.pairs.floor={between: [top, top]}", "named like those of obstacles.floor"),
        ("contact.self=maybe", "false or true"),
        ("solver.newton=linearized", "needs Newton's method"),
        ("bodies.top.mesh.translate=[0, 0.02, 0]", "'base' and 'top' overlap"),
    ],
)
def test_a_mistake_is_named(change, words):
    assert words in sinew("check", "stack.yaml", *sets(change), status=2).stderr


def test_a_run_that_is_stopped_or_extended_gives_the_same_bytes():
    sinew("run", MIXTURE, "-o", "whole", *sets("obstacles.finger.move=null"))
    words = ["run", MIXTURE, "-o", "run", "--resume", *sets("obstacles.finger.move=null")]
    sinew(*words, *sets("time.steps=2"))
    with start(*words) as process:
        wait_until(lambda: frames_written("run") > 3, process)
        process.send_signal(signal.SIGTERM)
        process.communicate()
    sinew(*words)
    assert results("run") == results("whole")


def test_a_variant_of_a_sweep_is_its_single_run():
    sinew("sweep", MIXTURE, "--vary", "contact.friction=0,0.3,0.8", "-o", "sweep")
    sinew("run", MIXTURE, "-o", "run")
    rows = read_csv("sweep", "sweep.csv")
    assert [row["digest"] == record("run")["digest"] for row in rows] == [False, True, False]
    assert float(rows[1]["grip.fy"]) == float(read_csv("run", "history.csv")[-1]["grip.fy"])


@too_slow_sanitized
@pytest.mark.parametrize("options", [["--count=12"], ["--count=2", "--explicit"]])
def test_random_scenes_have_no_crossing(options):
    words = [sys.executable, ROOT / "scripts/contact_gauntlet.py", SINEW, *options]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


STEEL = [
    "bodies.top=null",
    "contact={}",
    "bodies.base.material={model: corotational, young: 2e11, poisson: 0.3, density: 1000}",
    "bodies.base.mesh.translate=[0, 0.02, 0]",
    "obstacles.floor.plane.normal=[0.1, 1, 0]",
    "time={dt: 0.01, steps: 40}",
    "output.every=1",
]


@pytest.mark.parametrize("integrator", ["implicit_euler", "newmark"])
def test_a_stiff_block_that_has_landed_lies_still(integrator):
    last_row("stack.yaml", *STEEL, "bodies.base.mesh.box.element=tet10", f"solver.integrator={integrator}")
    rows = read_csv("run", "history.csv")
    assert [float(row["floor.fy"]) for row in rows[-4:]] == pytest.approx([0.5 * 9.81] * 4, rel=1e-3)
    assert (
        int(rows[-1]["cg_iterations"]) - int(rows[-5]["cg_iterations"]) < int(rows[-1]["cg_iterations"]) / 20
    )


def test_f32_keeps_a_stiff_blocks_weight_and_says_what_it_cannot_resolve():
    last_row("stack.yaml", *STEEL, "bodies.base.material.young=5e9", "solver.precision=f32")
    # Along the floor's normal. Across it, the nodes' noise is greater than friction's limit.
    pushes = [
        float(row["floor.fy"]) + 0.1 * float(row["floor.fx"]) for row in read_csv("run", "history.csv")[-10:]
    ]
    assert pushes == pytest.approx([0.5 * 9.81] * 10, rel=1e-3)
    assert "solver.precision: f64" in "".join(record("run")["warnings"])

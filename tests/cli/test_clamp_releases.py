"""Clamps that let go of a shell, against the same shell without them."""

from pathlib import Path

import numpy as np
import pytest
from harness import read_csv, read_history, record, results, sets, sinew

# The mesh is irregular, so that the facets beside a clamp draw on its angle too.
FLAP = """\
gravity: [0, -9.81, 0]
time: {dt: 0.0002, steps: 200}
bodies:
  b:
    mesh:
      nodes: [[0, 0, 0], [0, 0, 0.1], [0.1, 0, 0.12], [0.1, 0, 0], [0.2, 0, 0.1], [0.17, 0, -0.02]]
      triangles: [[0, 1, 2], [0, 2, 3], [3, 2, 5], [2, 4, 5]]
      refine: 2
    material: {model: stvk, young: 1.0e+6, poisson: 0.3, density: 1000, thickness: 0.01}
    sets:
      edge: {box: [[-1, -1, -1], [0.001, 1, 1]]}
      half: {box: [[-1, -1, -1], [0.101, 1, 1]]}
      middle: {box: [[0.099, -1, -1], [0.101, 1, 1]]}
output: {every: 100, history_every: 1, fields: [velocity]}
"""
BEAM = """\
gravity: [0, -0.01, 0]
gravity_curve: at_once
curves: {at_once: [[0, 0], [0.25, 1]]}
time: {steps: 4}
solver: {integrator: static}
bodies:
  b:
    mesh: {sheet: {size: [0.1, 0.02], cells: [40, 2]}}
    material: {model: linear, young: 1.2e+7, poisson: 0, density: 1000, thickness: 0.001}
    sets: {middle: {box: [[0.049, -1, -1], [0.051, 1, 1]]}}
    supports: {xmin: {}, xmax: {}}
    probes: [middle]
output: {history_every: 1}
"""
SAG = 0.01 * 1000 * 0.001 * 0.1**4 / (1.2e7 * 0.001**3 / 12)  # q L^4 / EI
WRENCH = ("fx", "fy", "fz", "mx", "my", "mz")


@pytest.fixture(autouse=True)
def _scenes(_in_scratch_folder):
    Path("flap.yaml").write_text(FLAP)
    Path("beam.yaml").write_text(BEAM)


def run(scene, *changes, folder="out"):
    sinew("run", f"{scene}.yaml", *sets(*changes), "-o", folder, "--force")
    assert record(folder)["warnings"] == []
    return read_history(folder)


def clamp(where, until, name="grip", more=""):
    return f"bodies.b.supports.{name}={{set: {where}, clamp: true, until: {until}{more}}}"


@pytest.mark.parametrize("where", ["edge", "middle"])
@pytest.mark.parametrize(
    ("solver", "error"),
    [
        ("{integrator: symplectic_euler}", 1e-12),
        ("{integrator: rk4, precision: f32}", 1e-6),
        ("{integrator: implicit_euler, newton: {tolerance: 1.0e-10}}", 1e-10),
    ],
)
def test_it_goes_on_as_a_shell_that_had_no_support(where, solver, error):
    history = run("flap", f"solver={solver}", clamp(where, 0.02))
    assert abs(history["b.grip.mz"][99]) > 1e-3
    assert not any(history[f"b.grip.{part}"][101:].any() for part in WRENCH)
    positions = np.load("out/positions.npy")
    np.save("x.npy", positions[1].astype(float))
    np.save("v.npy", np.load("out/velocity.npy")[1].astype(float))
    start = "bodies.b.initial={positions: x.npy, velocities: v.npy}"
    run("flap", f"solver={solver}", start, "time.steps=100", folder="free")
    assert positions[2] == pytest.approx(np.load("free/positions.npy")[1], abs=error, rel=0)


@pytest.mark.parametrize("where", ["edge", "middle"])
def test_until_then_it_holds_as_a_clamp_that_stays(where):
    run("flap", "solver.integrator=rk4", clamp(where, 1))
    run("flap", "solver.integrator=rk4", f"bodies.b.supports.{where}.clamp=true", folder="stays")
    assert np.load("out/positions.npy") == pytest.approx(np.load("stays/positions.npy"), abs=1e-12, rel=0)


@pytest.mark.parametrize("where", ["edge", "half"])
@pytest.mark.parametrize("integrator", ["rk4", "newmark"])
def test_the_energy_that_it_takes_along_is_its_work(integrator, where):
    history = run("flap", f"solver.integrator={integrator}", clamp(where, 0.02))
    balance = history["kinetic"] + history["elastic"] - history["external_work"]
    lost = history["elastic"][100] - history["elastic"][101]
    assert lost > 0.05 * history["elastic"][100]
    assert np.abs(balance).max() < 1e-3 * lost


def test_a_beam_loses_its_clamps_one_by_one():
    """The second clamp on the left edge outlasts the first."""
    history = run(
        "beam", clamp("xmin", 0.25, "first"), clamp("xmin", 0.75, "left"), clamp("xmax", 0.5, "right")
    )
    assert -history["b.middle.uy"][1:] / SAG == pytest.approx([1 / 384, 1 / 384, 1 / 192, 5 / 384], rel=0.01)
    assert history["external_work"] == pytest.approx(history["elastic"], rel=1e-6)


def test_a_clamp_that_goes_on_turning_does_no_more_work():
    turning = clamp("xmin", 0.5, more=", rotate: {axis: [0, 0, 1], degrees: 0.1}")
    history = run(
        "beam", "gravity=[0, 0, 0]", "bodies.b.supports.xmin.fix=y", turning, "bodies.b.supports.grip.fix=z"
    )
    assert history["elastic"][2] > 0
    assert np.abs(history["external_work"][3:]).max() < 1e-6 * history["elastic"][2]


def test_a_static_shell_is_warned_of_the_spin_that_is_left():
    sinew(
        "run",
        "beam.yaml",
        *sets("bodies.b.supports.xmax.until=0", "gravity=[0, 0, 0]", clamp("xmin", 0.5)),
        "-o",
        "out",
    )
    assert any("free to spin about an axis along z" in warning for warning in record("out")["warnings"])


@pytest.mark.parametrize("stop", [3, 5, 7])
@pytest.mark.parametrize("integrator", ["symplectic_euler", "implicit_euler", "newmark"])
def test_a_run_resumes_on_either_side_of_the_release(integrator, stop):
    changes = (f"solver.integrator={integrator}", clamp("middle", 0.001), "output.every=1")
    run("flap", *changes, "time.steps=10", folder="whole")
    run("flap", *changes, f"time.steps={stop}", folder="parts")
    sinew("run", "flap.yaml", *sets(*changes, "time.steps=10"), "-o", "parts", "--resume")
    assert results("parts") == results("whole")


@pytest.mark.parametrize("integrator", ["symplectic_euler", "newmark"])
def test_the_variants_of_a_sweep_let_go_each_at_its_time(integrator):
    changes = (f"solver.integrator={integrator}", "time.steps=20", clamp("edge", 0.002, "other"))
    times = (0, 0.001, 0.003, 1)
    vary = "bodies.b.supports.grip.until=" + ",".join(map(str, times))
    sinew("sweep", "flap.yaml", *sets(*changes, clamp("edge", 0)), "--vary", vary, "-o", "sweep")
    for until, row in zip(times, read_csv("sweep", "sweep.csv"), strict=True):
        run("flap", *changes, clamp("edge", until))
        assert row["digest"] == record("out")["digest"]

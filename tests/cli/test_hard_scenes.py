"""Large turns, stiff bodies and rubber come out right with the default settings, or the run says why not."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, SINEW, is_sanitized, read_csv, record, sets, sinew, too_slow_sanitized

SCENES = ROOT / "tests/hard_scenes"
with (SCENES / "expect.tsv").open(newline="") as table:
    RANGES = list(csv.DictReader(table, delimiter="\t"))

SLOW = ("step_rubber_punch", "step_rubber_bend", "step_newmark_flail", "touch_probe_in_gel")

TWIST = """\
time: {steps: 20}
solver: {integrator: static}
bodies:
  bar:
    mesh: {box: {size: [0.02, 0.02, 0.1], cells: [1, 1, 2], element: hex8}}
    material: {model: corotational, young: 1.0e+6, poisson: 0.3}
    supports:
      zmin: {fix: xyz}
      zmax: {rotate: {axis: [0, 0, 1], center: [0.01, 0.01, 0], degrees: 720}}
"""


def run(name, *overrides, status=0):
    return sinew("run", SCENES / f"{name}.yaml", "-o", "run", "--force", *sets(*overrides), status=status)


def column(name):
    return np.array([float(row[name]) for row in read_csv("run", "history.csv")])


def measure(quantity):
    """`peak` is of a field's last frame; `min` and `max` are over the second half of the history."""
    kind, name = quantity.split(":")
    if kind == "peak":
        return np.abs(np.load(f"run/{name}.npy")[-1]).max()
    if kind == "run":
        group, key = name.split(".")
        return record("run")[group][key]
    values = column(name)
    late = values[len(values) // 2 :]
    return (
        values[-1] / values[0]
        if kind == "gain"
        else {"last": late[-1], "min": late.min(), "max": late.max()}[kind]
    )


@pytest.mark.parametrize("name", sorted({row["scene"] for row in RANGES}))
def test_figures_are_in_their_ranges(name):
    if is_sanitized() and name in SLOW:
        pytest.skip("too slow under the sanitizers")
    run(name)
    for row in RANGES:
        if row["scene"] == name:
            assert float(row["low"]) <= measure(row["quantity"]) <= float(row["high"]), row["quantity"]


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("step_crushed_cube", 3, ["cell", "collapsed", "stable_neo_hookean"]),
        ("step_inside_out", 0, ["cell", "inverted at step", "neo_hookean"]),
        ("step_linear_turns", 0, ["cell", "has turned by", "corotational"]),
        ("step_short_pulse", 0, ["curve 'tap'", "0.025"]),
        ("step_newmark_spin", 0, ["gain energy at step", "generalized_alpha"]),
    ],
)
def test_a_doubtful_result_has_its_place_and_cure(name, status, words):
    run(name, status=status)
    said = record("run")["reason"] if status else " ".join(record("run")["warnings"])
    assert all(word in said for word in words), said


def test_a_twist_that_slips_a_turn_is_warned_of():
    Path("twist.yaml").write_text(TWIST)
    assert "slipped a whole turn" in sinew("run", "twist.yaml").stderr
    fine = sets("bodies.bar.mesh.box.cells=[1, 1, 20]", "bodies.bar.supports.zmax.rotate.degrees=180")
    assert "warning" not in sinew("run", "twist.yaml", "--force", *fine).stderr


def test_energy_from_nowhere_is_warned_of():
    unstable = sets("solver.integrator=forward_euler", "time={dt: 0.002, steps: 400}")
    assert "energy balance is far off" in sinew("run", "cloth.yaml", *unstable).stderr


def test_auto_iterates_only_the_steps_that_need_it():
    sinew("run", "beam.yaml", "-o", "auto")
    sinew("run", "beam.yaml", "-o", "linearized", *sets("solver.newton=linearized"))
    assert record("auto")["digest"] == record("linearized")["digest"]
    assert record("auto")["newton"]["iterated_steps"] == 0
    assert 0 < record("auto")["newton"]["worst_defect"] <= 0.025
    run("step_hinge_steel")
    assert record("run")["newton"]["iterated_steps"] > 0


def test_auto_costs_little_more_than_newton_while_it_iterates_and_stops_once_the_motion_has():
    scene = ROOT / "scenes/benchmarks/beam.yaml"
    soft = [
        "bodies.beam.mesh.box.cells=[2, 2, 10]",
        "bodies.beam.material.young=1e5",
        "time={dt: 0.02, steps: 200}",
    ]
    sinew("run", scene, "-o", "auto", *sets(*soft))
    sinew("run", scene, "-o", "newton", *sets(*soft, "solver.newton={}"))
    assert 100 < record("auto")["newton"]["iterated_steps"] < 180
    assert record("auto")["cg"]["iterations"] < 1.1 * record("newton")["cg"]["iterations"]


def test_linearized_steps_that_are_far_off_are_kept_and_warned_of():
    assert "solver.newton: auto" in run("step_hinge_steel", "solver.newton=linearized").stderr
    assert record("run")["newton"]["iterated_steps"] == 0


@pytest.mark.parametrize("integrator", ["newmark", "generalized_alpha", "rk4"])
def test_stiffness_damping_does_not_brake_a_rigid_turn(integrator):
    Path("spin.yaml").write_text("""\
time: {dt: 2.0e-4, steps: 500}
bodies:
  cube:
    mesh: {box: {size: [0.1, 0.1, 0.1], cells: [1, 1, 1], element: hex8}}
    material: {model: neo_hookean, young: 1.0e+6, poisson: 0.3, density: 1000}
    damping: {stiffness: 5.0e-4}
    initial: {angular_velocity: [0, 0, 10]}
""")
    sinew("run", "spin.yaml", "-o", "run", *sets(f"solver.integrator={integrator}"))
    assert measure("gain:kinetic") == pytest.approx(1, abs=2e-3)


def test_generalized_alpha_is_of_second_order():
    tips = []
    for steps in (100, 200, 400):
        options = ["solver.integrator=generalized_alpha", f"time={{duration: 0.1, steps: {steps}}}"]
        options += ["bodies.beam.material.young=1e4", "solver.cg.tolerance=1e-12"]
        sinew("run", "beam.yaml", "-o", "run", "--force", *sets(*options))
        tips.append(np.load("run/positions.npy")[-1])
    order = np.log2(np.linalg.norm(tips[0] - tips[1]) / np.linalg.norm(tips[1] - tips[2]))
    assert order == pytest.approx(2, abs=0.1)


def test_a_stiffening_body_keeps_its_frame_times():
    run("step_auto_dt")
    assert np.load("run/times.npy")[-1] == pytest.approx(0.5, rel=1e-12)
    assert np.allclose(column("time"), column("step") * record("run")["dt"], rtol=1e-12)


@too_slow_sanitized
@pytest.mark.parametrize("seed", [1, 2])
def test_random_ordinary_scenes_are_sound(seed):
    words = [sys.executable, ROOT / "scripts/gauntlet.py", SINEW, f"--seed={seed}", "--count=36"]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr

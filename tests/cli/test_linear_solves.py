"""What saves CG its time must not change what it solves."""

from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, record, sets, sinew, too_slow_sanitized

BEAM = ROOT / "scenes/benchmarks/beam.yaml"
SMALL = "bodies.beam.mesh.box.cells=[4, 4, 20]"
FROM_ZERO = "solver.cg.unconverged=continue"


def run(name, scene, *changes):
    sinew("run", scene, "-o", name, *sets(*changes))
    positions = np.load(Path(name, "positions.npy"))
    return record(name), positions[-1] - positions[0]


def distance(moves, reference):
    return np.abs(moves - reference).max() / np.abs(reference).max()


@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_a_start_from_earlier_solutions_saves_iterations_and_keeps_the_answer(precision):
    changes = (SMALL, f"solver.precision={precision}")
    guessed, moves = run("guessed", BEAM, *changes)
    plain, reference = run("plain", BEAM, *changes, FROM_ZERO)
    assert guessed["cg"]["iterations"] < 0.8 * plain["cg"]["iterations"]
    assert distance(moves, reference) < 1e-4


def test_a_resumed_run_starts_from_the_same_guesses():
    whole, _ = run("whole", BEAM, SMALL)
    run("parts", BEAM, SMALL, "time.steps=9")
    sinew("run", BEAM, "-o", "parts", "--resume", *sets(SMALL))
    assert record("parts")["cg"] == whole["cg"]
    assert np.array_equal(np.load("parts/positions.npy")[-1], np.load("whole/positions.npy")[-1])


@too_slow_sanitized
def test_a_split_matrix_leaves_a_true_residual_far_below_the_rounding_of_floats():
    """For a linear body, Newton's residual is the solve's."""
    strict = ("solver.cg.tolerance=1e-12", "solver.newton={tolerance: 1e-10}")
    summary, _ = run("split", ROOT / "tests/digests/split.yaml", "bodies.slab.material.model=linear", *strict)
    assert summary["newton"]["iterations"] == summary["steps"]


def test_a_linear_body_takes_one_iteration_a_step_under_newton():
    summary, _ = run(
        "linear",
        BEAM,
        SMALL,
        "bodies.beam.material.model=linear",
        "solver={newton: {}}",
        "solver.cg.tolerance=1e-8",
    )
    assert summary["newton"]["iterations"] == summary["steps"]

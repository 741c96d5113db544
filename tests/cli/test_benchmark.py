"""The benchmark checks answers. No test here looks at a time."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from harness import QUICK, ROOT, SINEW, YOUNG, read_json, sets, too_slow_sanitized

SMALL_BLOCK = sets("bodies.block.mesh.box.cells=[2, 2, 2]")


def benchmark(*words, status=0):
    command = [sys.executable, ROOT / "scripts/benchmark", "--sinew", SINEW, *QUICK, *words]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert status in (None, result.returncode), result.stdout + result.stderr
    return result


def test_the_small_beam_has_the_right_tip():
    benchmark("converged S", "--no-peers", "--json", "results.json")
    single, double = read_json("results.json")
    assert (single["name"], double["name"]) == ("converged S f32", "converged S f64")
    assert single["tip"] == pytest.approx(-0.117269, rel=3e-3)
    assert double["tip"] == pytest.approx(-0.117269, rel=5e-4)


def test_a_wrong_tip_fails():
    result = benchmark("converged S f64", "--no-peers", *sets(f"{YOUNG}=1.1e+6"), status=1)
    assert "WRONG TIP" in result.stdout


def test_the_artery_has_the_right_growth():
    benchmark("artery", *sets("bodies.tube.mesh.refine=0"), "--json", "results.json")
    names = [row["name"] for row in read_json("results.json")]
    assert names == ["artery f64", "artery holzapfel f64", "artery ogden f64"]


@pytest.mark.parametrize(
    ("row", "smaller"),
    [
        ("newton L", ["bodies.beam.mesh.box.cells=[2, 2, 8]"]),
        ("rubber", ["bodies.beam.mesh.box.cells=[1, 1, 4]"]),
        (
            "indent",
            ["bodies.gel.mesh.box.cells=[2, 1, 2]", "time.steps=2", "obstacles.probe.move=[0, -0.001, 0]"],
        ),
        ("net", ["bodies.net.mesh.sheet.cells=[6, 6]", "time.steps=20"]),
    ],
)
def test_a_nonlinear_row_counts_its_iterations(row, smaller):
    assert "Newton and" in benchmark(f"^{row} f64", *sets(*smaller)).stdout


def test_a_drape_that_falls_too_slowly_is_wrong():
    coarse = sets("bodies.cloth.mesh.sheet.cells=[4, 4]", "time.steps=20", "gravity=[0, -1, 0]")
    assert "heights 0.6145" in benchmark("drape 128", *coarse, status=1).stdout


@too_slow_sanitized
def test_a_pile_whose_cubes_pass_through_each_other_is_wrong():
    coarse = sets(*(f"bodies.c{n}.mesh.box.cells=[1, 1, 1]" for n in range(27)), "time.steps=20")
    assert "; 0 crossings" in benchmark("pile 8", *coarse, status=None).stdout
    ghosts = sets("contact.pairs={ghosts: {between: [c0, c3], ignore: true}}")
    assert "; 0 crossings" not in benchmark("pile 8", *coarse, *ghosts, status=1).stdout


def test_a_filter_that_matches_nothing_fails():
    assert "No row matches 'nothing'" in benchmark("nothing", status=1).stderr


def test_scipy_runs_beside_sinew():
    result = benchmark("jacobi100 S f64")
    assert "SciPy's CG alone" in result.stdout
    assert not result.stderr


@pytest.mark.skipif(not shutil.which("ccx"), reason="no CalculiX")
def test_calculix_finds_the_same_force_on_the_block():
    options = ["--calculix-seconds", "100", "--calculix-threads", "1", "--json", "results.json"]
    benchmark("block", *SMALL_BLOCK, *options)
    _, calculix = read_json("results.json")
    assert (calculix["name"], calculix["unit"], calculix["right"]) == ("block CalculiX f64", "s", True)


@pytest.mark.skipif(not find_spec("matplotlib"), reason="no matplotlib")
def test_saved_results_give_the_same_plot():
    benchmark("converged S f32", "--no-peers", "--json", "results.json", "--plot", "direct.png")
    benchmark("--from-json", "results.json", "--plot", "saved.png")
    assert Path("direct.png").read_bytes().startswith(b"\x89PNG")
    assert Path("direct.png").read_bytes() == Path("saved.png").read_bytes()

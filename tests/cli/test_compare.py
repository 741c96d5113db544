import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import STIFFNESS, YOUNG, is_sanitized, read_csv, record, sets, sinew


def compare(*words, status):
    found = json.loads(sinew("compare", *words, "--json", status=status).stdout)
    assert found["passed"] == (status == 0)
    return found


def moving(frames=3, nodes=5):
    """The largest displacement is 2."""
    positions = np.zeros((frames, nodes, 3))
    positions[:, :, 0] = np.linspace(1, 3, frames)[:, None]
    return positions


def save_both(run, reference):
    np.save("run.npy", run)
    np.save("reference.npy", reference)
    return "run.npy", "reference.npy"


@pytest.mark.parametrize(
    ("tolerance", "status"),
    [("", 1), ("--atol 0.625", 0), ("--atol 0.62", 1), ("--rtol 0.3125", 0), ("--rtol 0.31", 1)]
    + [("--atol 0.125 --rtol 0.25", 0)],
)
def test_the_tolerance_is_a_distance_and_scales_with_the_largest_displacement(tolerance, status):
    run = moving()
    run[1, 2, 1:] = 0.375, 0.5
    found = compare(*save_both(run, moving()), *tolerance.split(), status=status)
    assert (found["max_error"], found["largest_displacement"]) == (0.625, 2)
    assert found["rms_error"] == pytest.approx(0.625 / 15**0.5)


def test_the_first_frame_past_the_tolerance_need_not_be_the_worst():
    run = moving(frames=5)
    run[1, 0, 1], run[2, 3, 1], run[4, 1, 1] = 0.01, 0.2, 0.7
    found = compare(*save_both(run, moving(frames=5)), "--atol", "0.1", status=1)
    assert [found["first_difference"][key] for key in ("frame", "node")] == [2, 3]
    assert [found["worst"][key] for key in ("frame", "node", "position")] == [4, 1, [3, 0.7, 0]]


def test_one_wrong_node_in_a_million_fails():
    reference = moving(frames=2, nodes=1_000_000).astype(np.float32)
    run = reference.copy()
    run[1, 987_654, 2] = 1e-3
    assert compare(*save_both(run, reference), "--rtol", "1e-4", status=1)["worst"]["node"] == 987_654


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_what_is_not_finite_never_passes_even_against_itself(value):
    broken = moving()
    broken[2, 4, 0] = value
    for pair in ((broken, moving()), (moving(), broken), (broken, broken)):
        assert "NaN" in compare(*save_both(*pair), "--rtol", "1e308", status=1)["problems"][0]


@pytest.mark.parametrize(
    ("run", "reference", "problem"),
    [(moving()[:2], moving(), "missing"), (moving(nodes=4), moving(), "4 nodes")]
    + [(moving(), moving()[:0], "no frames")],
)
def test_other_sizes_never_pass(run, reference, problem):
    assert problem in compare(*save_both(run, reference), "--atol", "100", status=1)["problems"][0]


def test_the_layout_of_a_file_does_not_matter():
    assert compare(*save_both(np.asfortranarray(moving()), moving().astype(">f4")), status=0)["identical"]


def test_what_is_not_a_trajectory_is_bad_input_and_a_missing_reference_fails():
    assert "(5, 3)" in sinew("compare", *save_both(moving(), moving()[0]), status=2).stderr
    sinew("compare", "absent.npy", "run.npy", status=2)
    sinew("compare", ".", "run.npy", status=2)
    assert "missing" in sinew("compare", "run.npy", "absent.npy", status=1).stdout


@pytest.mark.skipif(is_sanitized(), reason="ASan reserves terabytes")
def test_a_trajectory_larger_than_the_memory_allowed_streams():
    np.lib.format.open_memmap("large.npy", "w+", np.float64, (12, 1_000_000, 3))
    sinew("compare", "large.npy", "large.npy", before=["prlimit", f"--data={64 << 20}"])


def test_frames_pair_up_by_time():
    sinew("run", "beam.yaml", "-o", "coarse")
    sinew("run", "beam.yaml", "-o", "fine", *sets("output={every: 2}"))
    assert compare("fine", "coarse", status=0)["frames"] == 4
    assert "frame 1 (time 0.02)" in compare("coarse", "fine", "--rtol", "1", status=1)["problems"][0]
    sinew("compare", "coarse", "coarse/positions.npy")


def test_the_report_names_the_body_the_node_and_the_change_of_scene():
    other = "bodies.other={mesh: {sheet: {size: [1, 1], cells: [1, 1]}}, material: {model: springs, "
    other += "stiffness: 1, mass: 1}, initial: {velocity: [0, 0, 0]}}"
    sinew("run", "beam.yaml", "-o", "a", *sets(other, "bodies.other.initial.velocity.0=1"))
    sinew("run", "beam.yaml", "-o", "b", *sets(other))
    found = compare("a", "b", "--rtol", "1e-3", status=1)
    assert found["worst"]["body"] == "other"
    assert found["worst"]["node_in_body"] == found["worst"]["node"] - 16
    text = sinew("compare", "a", "b", "--rtol", "1e-3", status=1).stdout
    assert "the first frame that differs is frame 1 (time 0.04)" in text
    assert "bodies.other.initial.velocity" in text


def test_the_same_motion_under_doubled_forces_fails():
    sinew("run", "beam.yaml", "-o", "a")
    sinew("run", "beam.yaml", "-o", "b", *sets(f"{YOUNG}=2e6", "bodies.beam.material.density=2000"))
    sinew("compare", "b", "a/positions.npy", "--rtol", "1e-9")
    found = compare("b", "a", "--rtol", "1e-4", status=1)
    assert "the force of beam.zmin" in found["problems"][0]
    assert "the moment of beam.zmin" in found["problems"][1]
    assert found["force"]["max_error"] == pytest.approx(found["force"]["largest"])


def test_a_run_that_did_not_complete_never_passes():
    sinew("run", "cloth.yaml", *sets(f"{STIFFNESS}=1e6"), status=3)
    assert "did not complete" in compare("out/cloth", "out/cloth", status=1)["problems"][0]


def test_another_version_is_mentioned_and_a_later_format_refused():
    sinew("run", "beam.yaml", "-o", "new")
    shutil.copytree("new", "old")
    Path("old/run.json").write_text(json.dumps(record("new") | {"version": "0.0.1"}))
    assert "0.0.1" in sinew("compare", "new", "old").stdout
    Path("old/run.json").write_text(json.dumps(record("new") | {"version": "9.0", "format": 99}))
    assert "sinew 9.0" in sinew("compare", "new", "old", status=2).stderr


@pytest.mark.parametrize("summary", [[], ["--summary-only"]])
def test_sweeps_compare_variant_by_variant(summary):
    for folder, values in (("a", "1e6,2e6,3e6"), ("b", "1e6,2.001e6,3e6"), ("short", "1e6,2e6")):
        sinew("sweep", "beam.yaml", "--vary", f"{YOUNG}={values}", "-o", folder, *summary)
    assert compare("a", "a", status=0)["identical"]
    assert [failure["variant"] for failure in compare("b", "a", status=1)["failures"]] == [1]
    assert "variant 00002 FAIL: the run lacks" in sinew("compare", "short", "a", status=1).stdout
    sinew("compare", "b", "a", "--rtol", "0.01", status=1 if summary else 0)
    sinew("compare", "a", "beam.yaml", status=2)


def test_the_largest_force_is_of_all_the_references_rows():
    sinew("run", "beam.yaml", "-o", "fine", *sets("output={every: 10, history_every: 1}"))
    sinew("run", "beam.yaml", "-o", "coarse", *sets("output={every: 10}"))
    sizes = [
        np.hypot.reduce([float(row[f"beam.zmin.f{k}"]) for k in "xyz"])
        for row in read_csv("fine/history.csv")
    ]
    assert max(sizes) > max(sizes[0], sizes[-1])
    assert compare("coarse", "fine", status=0)["force"]["largest"] == pytest.approx(max(sizes))

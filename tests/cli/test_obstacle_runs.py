"""Obstacles in the run folder and in each command. The mechanics of contact are tested with the solver."""

import json
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from harness import (
    assert_sound,
    contents,
    frames_written,
    read_csv,
    record,
    results,
    sets,
    sinew,
    start,
)
from scipy.spatial import ConvexHull
from shown_runs import obstacles_of

# A block slides along the floor, and a ball comes down on it. The other shapes stand aside.
SCENE = """\
gravity: [0, -9.81, 0]
time: {dt: 0.005, steps: 40}
curves: {press: [[0, 0], [0.2, 1], [0.4, 0], [0.6, 1]]}
bodies:
  block:
    mesh: {box: {size: [0.1, 0.1, 0.1], cells: [2, 2, 2]}}
    material: {model: corotational, young: 1.0e+5, poisson: 0.3, density: 1000}
    initial: {velocity: [0.2, 0, 0]}
obstacles:
  floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}, friction: 0.3}
  ball:
    sphere: {center: [0.055, 0.145, 0.05], radius: 0.04}
    friction: 0.1
    move: [0, -0.012, 0]
    curve: press
  pin:
    capsule: {from: [0.2, 0.02, 0], to: [0.2, 0.1, 0], radius: 0.01}
    rotate: {axis: [1, 0, 0], center: [0.2, 0.02, 0], degrees: 90}
    curve: press
  step: {box: {center: [-0.06, 0.03, 0.05], size: [0.04, 0.06, 0.08]}}
  wedge: {mesh: {file: wedge.obj, scale: 0.05, translate: [0, 0, 0.13]}}
output: {every: 8, history_every: 3, fields: [contact_force]}
"""
WEDGE = "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
SHAPES = {"floor": "plane", "ball": "sphere", "pin": "capsule", "step": "box", "wedge": "mesh"}
PRESS, RUN = "inputs/press.yaml", Path("out/press")


@pytest.fixture(autouse=True)
def _inputs(_in_scratch_folder):
    Path("inputs").mkdir()
    Path(PRESS).write_text(SCENE)
    Path("inputs/wedge.obj").write_text(WEDGE)


def test_check_lists_them_and_counts_their_frames():
    text = sinew("check", PRESS).stdout
    assert (
        "obstacles\n  floor    plane, friction 0.3, at rest\n  ball     sphere, friction 0.1, moves\n" in text
    )
    report = json.loads(sinew("check", PRESS, "--json").stdout)
    assert {name: entry["shape"] for name, entry in report["obstacles"].items()} == SHAPES
    assert report["obstacles"]["pin"] == {"shape": "capsule", "friction": 0, "motion": "rotate"}
    sinew("run", PRESS)
    arrays = ("positions", "contact_force", "obstacle_positions")
    assert report["output_bytes"] == sum(np.load(RUN / f"{name}.npy").nbytes for name in arrays)


def test_each_frame_has_the_obstacle_where_it_then_is():
    sinew("run", PRESS)
    triangles, vertices = obstacles_of(RUN)
    assert (triangles.dtype, vertices.dtype) == (np.int32, np.float32)
    assert triangles.max() == vertices.shape[1] - 1
    assert np.load(RUN / "positions.npy").shape == (6, 27, 3)
    parts = {
        name: vertices[:, entry["first_vertex"] :][:, : entry["vertices"]]
        for name, entry in record(RUN)["obstacles"].items()
    }
    assert list(parts) == list(SHAPES)
    assert np.array_equal(np.concatenate(list(parts.values()), axis=1), vertices)
    assert parts["floor"][..., 1] == pytest.approx(0)
    assert parts["wedge"].max(axis=(0, 1)) == pytest.approx([0.075, 0.05, 0.18])
    assert parts["pin"][[0, -1]].max(axis=1) == pytest.approx(
        np.array([[0.21, 0.11, 0.01], [0.21, 0.03, 0.09]])
    )
    for now, frame in zip(np.load(RUN / "times.npy"), parts["ball"], strict=True):
        centre = [0.055, 0.145 - 0.012 * now / 0.2, 0.05]
        assert np.linalg.norm(frame - centre, axis=1) == pytest.approx(0.04, rel=1e-5)


def test_the_runs_scene_repeats_it():
    sinew("run", PRESS)
    sinew("run", RUN / "scene.yaml", "-o", "again")
    assert results("again") == results(RUN)
    assert record(RUN)["newton"]["iterations"] > 0


def test_a_scene_without_obstacles_has_no_trace_of_them():
    sinew("run", PRESS)
    sinew("run", PRESS, "--force", *sets("obstacles=null"))
    assert list(RUN.glob("obstacle*")) == []
    assert not {"obstacles", "worst_penetration"} & set(record(RUN))
    assert "obstacle" not in (RUN / "frames.xdmf").read_text()


def test_a_users_file_of_the_same_name_is_left_alone():
    sinew("run", PRESS, *sets("obstacles=null"))
    (RUN / "obstacle_positions.npy").write_text("mine")
    sinew("export", RUN, "--to", "obj")
    assert "sinew did not write" in sinew("run", PRESS, "--force", status=2).stderr
    sinew("run", PRESS, "--force", *sets("obstacles=null"))
    assert (RUN / "obstacle_positions.npy").read_text() == "mine"


@pytest.mark.parametrize(
    "method",
    [
        ["time.steps=150"],
        ["solver.integrator=symplectic_euler", "time={dt: 1e-4, steps: 5000}", "output.every=250"],
    ],
)
def test_a_run_that_is_stopped_and_killed_ends_with_the_same_bits(method):
    words = ["run", PRESS, *sets(*method)]
    sinew(*words, "-o", "whole")
    for number, frames in ((signal.SIGTERM, 3), (signal.SIGKILL, 7), (signal.SIGKILL, 11)):
        with start(*words, "--resume", "--checkpoint-every=0.002") as process:
            while process.poll() is None and frames_written(RUN) < frames:
                time.sleep(0.0005)
            process.send_signal(number)
            process.communicate()
        assert assert_sound(RUN, "whole") <= len(obstacles_of(RUN)[1])
    sinew(*words, "--resume")
    assert results(RUN) == results("whole")
    assert record(RUN)["worst_penetration"] == record("whole")["worst_penetration"]


def test_a_finished_run_extends_to_the_same_as_a_longer_one():
    sinew("run", PRESS, *sets("time.steps=29"))
    assert "from step 29" in sinew("run", PRESS, "--resume").stderr
    sinew("run", PRESS, "-o", "whole")
    assert results(RUN) == results("whole")
    assert record(RUN)["worst_penetration"] == record("whole")["worst_penetration"]


def test_a_motion_with_no_curve_cannot_be_extended():
    words = ["run", PRESS, *sets("obstacles.ball.curve=null"), "--resume"]
    sinew(*words, *sets("time.steps=20"))
    assert "grows over the whole run" in sinew(*words, status=2).stderr


@pytest.mark.parametrize(
    "words",
    [
        ["run", PRESS, "-o", "kept"],
        ["sweep", PRESS, "-o", "kept", "--summary-only", "--vary", "obstacles.floor.friction=0,1"],
        ["regress", PRESS, "--references", "kept", "--record"],
    ],
    ids=lambda words: words[0],
)
def test_a_changed_obstacle_is_refused_by_name(words):
    words = [*words, *sets("time.steps=2"), "--resume"]
    sinew(*words)
    before = contents("kept")
    result = sinew(*words, *sets("obstacles.ball.friction=0.2"), status=2)
    assert "obstacles.ball.friction was 0.1" in result.stdout + result.stderr
    Path("inputs/wedge.obj").write_text(WEDGE.replace("1.5", "1.25"))
    result = sinew(*words, status=2)
    assert "obstacles.wedge.mesh holds other data" in result.stdout + result.stderr
    assert contents("kept") == before


def test_a_sweep_over_friction_and_place_gives_what_single_runs_give():
    varied = {
        "obstacles.floor.friction": "0,0.5",
        "obstacles.ball.sphere.center.1": "0.142,0.146",
        "obstacles.wedge.mesh.translate.2": "0.11,0.13",
    }
    sinew("sweep", PRESS, *(word for key, values in varied.items() for word in ("--vary", f"{key}={values}")))
    rows = read_csv(RUN, "sweep.csv")
    for row in rows:
        sinew("run", PRESS, "-o", "single", "--force", *sets(*(f"{key}={row[key]}" for key in varied)))
        assert row["digest"] == record("single")["digest"]
        assert results(RUN / row["variant"].zfill(5)) == results("single")
    # The wedge touches nothing.
    assert (len(rows), len({row["digest"] for row in rows})) == (8, 4)
    assert float(rows[0]["floor.fx"]) == 0 != float(rows[-1]["floor.fx"])


def test_variants_share_the_tree_of_an_obstacle_that_they_do_not_change():
    points = np.random.default_rng(1).normal(size=(3000, 3))
    points = 0.5 + 0.5 * points / np.linalg.norm(points, axis=1, keepdims=True)
    lines = [f"v {x} {y} {z}" for x, y, z in points]
    lines += [f"f {a} {b} {c}" for a, b, c in ConvexHull(points).simplices + 1]
    Path("inputs/wedge.obj").write_text("\n".join(lines))
    fine = sets("time.steps=2")

    def sweep(folder, varied):
        sinew("sweep", PRESS, "-o", folder, *fine, "--vary", varied)
        return json.loads(Path(folder, "timing.json").read_text())["peak_device_bytes"]

    shared = sweep("shared", "obstacles.floor.friction=0.1:0.8:8")
    assert shared < sweep("apart", "obstacles.wedge.mesh.translate.2=0.13:0.14:8") / 3
    sinew("run", PRESS, "-o", "single", *fine, *sets("obstacles.floor.friction=0.8"))
    assert results("shared/00007") == results("single")


def test_a_reference_keeps_the_obstacles():
    sinew("regress", PRESS, "--references", "references", "--record")
    sinew("run", PRESS)
    assert results("references/press") == results(RUN)
    assert [path.name for path in Path("references").iterdir()] == ["press"]
    assert "identical" in sinew("regress", PRESS, "--references", "references").stdout


def test_the_contact_field_adds_up_to_the_obstacles_forces():
    sinew("run", PRESS, *sets("output.history_every=8"))
    rows = read_csv(RUN, "history.csv")
    totals = [[sum(float(row[f"{name}.f{axis}"]) for name in SHAPES) for axis in "xyz"] for row in rows]
    assert np.load(RUN / "contact_force.npy").sum(axis=1) == pytest.approx(np.array(totals), abs=1e-9)
    assert float(rows[-1]["ball.fy"]) < 0 < float(rows[-1]["floor.fy"])
    assert float(rows[-1]["ball.uy"]) == pytest.approx(-0.012)
    assert 0 <= record(RUN)["worst_penetration"] < 0.01 * 0.05


def test_the_same_motion_under_doubled_contact_forces_fails():
    doubled = sets("bodies.block.material.young=2e5", "bodies.block.material.density=2000")
    sinew("regress", PRESS, "--references", "references", "--record")
    sinew("run", PRESS, *doubled)
    sinew("compare", RUN, "references/press/positions.npy", "--rtol", "1e-4")
    for words in (
        ["compare", RUN, "references/press"],
        ["regress", PRESS, "--references", "references", *doubled],
    ):
        report = sinew(*words, "--rtol", "1e-2", status=1).stdout
        assert "the force of floor" in report
        assert "the moment of " in report

import json
import random
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from harness import (
    YOUNG,
    assert_sound,
    contents,
    frame_count,
    frames_written,
    needs_gpu,
    record,
    results,
    sets,
    sinew,
    start,
    too_slow_sanitized,
    wait_until,
)

LONG = sets("time.steps=3000", "output.every=2", "output.history_every=7")

TRIANGLE = "# vtk DataFile Version 2.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 3 double\n"
TRIANGLE += "0 0 0 1 0 0 0 0 1.5\nCELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n5\n"
FROM_FILES = """\
time: {dt: 0.01, steps: 4}
gravity: [0, -1, 0]
gravity_curve: ramp
curves: {ramp: {file: ramp.csv}}
bodies:
  sail:
    mesh: {file: sail.vtk}
    material: {model: springs, stiffness: 1, mass: 1}
    initial: {positions: start.npy}
"""


def write_scene_with_files(folder):
    folder.mkdir()
    (folder / "sail.yaml").write_text(FROM_FILES)
    (folder / "sail.vtk").write_text(TRIANGLE)
    (folder / "ramp.csv").write_text("0,0\n1,1.5\n")
    np.save(folder / "start.npy", np.eye(3))
    return folder / "sail.yaml"


def test_an_interrupt_that_a_launcher_passes_on_twice_counts_once():
    with start("run", "beam.yaml", *LONG, *sets("time.steps=100000000")) as process:
        wait_until(lambda: frame_count("out/beam") > 3, process)
        process.send_signal(signal.SIGINT)
        time.sleep(0.0005)  # or the two would merge
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert (process.returncode, record("out/beam")["status"]) == (128 + signal.SIGINT, "interrupted")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_at_a_checkpoint_from_which_the_run_goes_on(number):
    with start("run", "beam.yaml", *LONG, *sets("time.steps=100000000")) as process:
        wait_until(lambda: frame_count("out/beam") > 3, process)
        process.send_signal(number)
        assert "--resume" in process.communicate()[1]
    assert process.returncode == 128 + number
    stopped = record("out/beam")
    assert (stopped["status"], stopped["reason"]) == ("interrupted", f"stopped by {number.name}")
    with start("run", "beam.yaml", *LONG, *sets("time.steps=100000000"), "--resume") as process:
        wait_until(lambda: frames_written("out/beam") > stopped["steps"] // 2 + 3, process)
        process.send_signal(number)
        assert f"from step {stopped['steps']}\n" in process.communicate()[1]
    sinew("run", "beam.yaml", *LONG, *sets(f"time.steps={record('out/beam')['steps'] + 20}"), "-o", "whole")
    assert assert_sound("out/beam", "whole") == record("out/beam")["steps"] // 2 + 1


@pytest.mark.parametrize("seed", range(4))
def test_a_hundred_kills_at_random_moments_lose_nothing(seed):
    """Each seed has 25 of them."""
    sinew("run", "beam.yaml", *LONG, "-o", "whole")
    moments = random.Random(seed)
    kills, resumed_late = 0, False
    while kills < 25:
        frames = frame_count("run") + moments.randrange(40)
        with start("run", "beam.yaml", *LONG, "-o", "run", "--resume", "--checkpoint-every=0.002") as process:
            while process.poll() is None and frames_written("run") < frames:
                time.sleep(0.0005)
            time.sleep(moments.uniform(0, 0.004))
            process.kill()
            messages = process.communicate()[1]
        assert process.returncode in (0, -signal.SIGKILL), messages
        assert_sound("run", "whole")
        kills += process.returncode != 0
        resumed_late |= "from step" in messages and "from step 0" not in messages
        if process.returncode == 0:
            shutil.rmtree("run")
    assert resumed_late
    sinew("run", "beam.yaml", *LONG, "-o", "run", "--resume")
    assert results("run") == results("whole")


@pytest.mark.parametrize("limit", [700, 5000, 20000])
def test_a_full_disk_leaves_whole_frames_and_the_run_can_be_finished(limit):
    words = ["run", "beam.yaml", *sets("time.steps=200", "output.every=2")]
    sinew(*words, "-o", "whole")
    small_disk = ["prlimit", f"--fsize={limit}"]
    result = sinew(*words, "-o", "run", "--checkpoint-every=0.001", before=small_disk, status=4)
    assert "cannot write" in result.stderr
    assert assert_sound("run", "whole") < 101
    sinew(*words, "-o", "run", "--resume")
    assert results("run") == results("whole")


def test_resume_starts_a_missing_run_and_leaves_a_finished_one_alone():
    first = sinew("run", "beam.yaml", "--resume")
    before = contents("out/beam")
    assert sinew("run", "beam.yaml", "--resume").stdout == first.stdout
    assert contents("out/beam") == before


@pytest.mark.parametrize("scene", ["beam", "cloth"])
@pytest.mark.parametrize("steps", [10, 12])
def test_a_finished_run_extends_to_the_same_as_a_longer_one(scene, steps):
    sinew("run", f"{scene}.yaml", *sets(f"time.steps={steps}"), "-o", "run")
    result = sinew("run", f"{scene}.yaml", *sets("time.steps=57"), "-o", "run", "--resume")
    assert f"from step {steps}" in result.stderr
    sinew("run", f"{scene}.yaml", *sets("time.steps=57"), "-o", "whole")
    assert results("run") == results("whole")


def test_an_extended_run_keeps_its_default_interval_and_its_scene_repeats_it():
    sinew("run", "cloth.yaml", *sets("output=null", "time.steps=151"), "-o", "run")
    sinew("run", "cloth.yaml", *sets("output=null", "time.steps=1000"), "-o", "run", "--resume")
    assert frame_count("run") == 501
    sinew("run", "run/scene.yaml", "-o", "whole")
    assert results("run") == results("whole")


def test_an_automatic_step_that_would_change_can_be_kept():
    sinew("run", "cloth.yaml", *sets("time={dt: auto, duration: 0.3}"), "-o", "run")
    longer = ["run", "cloth.yaml", *sets("time={dt: auto, duration: 0.71}")]
    keep = f"time.dt={record('run')['dt']}"
    assert f"--set {keep} " in sinew(*longer, "-o", "run", "--resume", status=2).stderr
    sinew(*longer, *sets(keep), "-o", "run", "--resume")
    sinew("run", "run/scene.yaml", "-o", "whole")
    assert results("run") == results("whole")


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ([], [f"{YOUNG}=2e6"], f"{YOUNG} was 1000000, and is now 2000000"),
        ([], ["solver.precision=f32"], "solver.precision"),
        ([], ["output.every=5"], "output.every"),
        ([], ["time.steps=9"], "only 9"),
        (["bodies.beam.supports.zmin.move=[0, 0.1, 0]"], ["time.steps=20"], "grows over the whole run"),
    ],
)
def test_a_changed_scene_is_refused_by_name(first, second, message):
    sinew("run", "beam.yaml", *sets(*first))
    before = contents("out/beam")
    assert message in sinew("run", "beam.yaml", *sets(*first, *second), "--resume", status=2).stderr
    assert contents("out/beam") == before


@pytest.mark.parametrize(
    ("name", "key"),
    [("sail.vtk", "sail.mesh"), ("ramp.csv", "curves.ramp"), ("start.npy", "initial.positions")],
)
def test_a_changed_file_is_refused_by_name(name, key):
    scene = write_scene_with_files(Path("inputs"))
    sinew("run", scene)
    path = Path("inputs", name)
    if name == "start.npy":
        np.save(path, 2 * np.eye(3))
    else:
        path.write_text(path.read_text().replace("1.5", "2.5"))
    assert f"{key} holds other data" in sinew("run", scene, "--resume", status=2).stderr


def test_a_mesh_may_move():
    scene = write_scene_with_files(Path("inputs"))
    sinew("run", scene)
    Path("inputs/sail.vtk").rename("moved.vtk")
    moved = sets("bodies.sail.mesh.file=moved.vtk", "time.steps=8")
    assert "from step 4" in sinew("run", scene, *moved, "--resume").stderr


def test_a_damaged_or_foreign_checkpoint_is_refused():
    sinew("run", "beam.yaml", "-o", "run")
    sinew("run", "beam.yaml", "-o", "other", *sets(f"{YOUNG}=2e6"))
    path, longer = (
        Path("run/checkpoint.bin"),
        ["run", "beam.yaml", "-o", "run", *sets("time.steps=20"), "--resume"],
    )
    good = path.read_bytes()
    for data in (b"", good[:-8], good[:-1] + bytes([good[-1] ^ 1])):
        path.write_bytes(data)
        assert "damaged" in sinew(*longer, status=2).stderr
    shutil.copy("other/checkpoint.bin", path)
    assert "another run" in sinew(*longer, status=2).stderr
    path.unlink()
    assert "from step 0" in sinew(*longer).stderr


@needs_gpu
@pytest.mark.parametrize("scene", ["beam.yaml", "cloth.yaml"])
@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_a_run_goes_on_on_the_other_backend(scene, precision):
    words = ["run", scene, "--precision", precision]
    for steps, device in ((10, "cuda"), (21, "cpu"), (57, "cuda")):
        sinew(*words, *sets(f"time.steps={steps}"), "--device", device, "-o", "run", "--resume")
    sinew(*words, *sets("time.steps=57"), "-o", "whole")
    assert results("run") == results("whole")


def test_only_a_path_may_differ_as_a_moved_file():
    words = ["run", "beam.yaml", *sets("bodies.beam.sets.file={nodes: [15]}")]
    sinew(*words, *sets("bodies.beam.masses.file=1"))
    assert "masses.file" in sinew(*words, *sets("bodies.beam.masses.file=2"), "--resume", status=2).stderr


def test_a_run_or_a_checkpoint_in_a_later_format_is_refused_and_left_alone():
    longer = ["run", "beam.yaml", "-o", "run", *sets("time.steps=20")]
    sinew(*longer[:4])
    with Path("run/checkpoint.bin").open("r+b") as checkpoint:
        checkpoint.seek(8)
        checkpoint.write(b"\3")
    assert "later version" in sinew(*longer, "--resume", status=2).stderr
    Path("run/run.json").write_text(json.dumps(record("run") | {"version": "9.0", "format": 2}))
    before = contents("run")
    for flag in ("--resume", "--force"):
        assert "sinew 9.0" in sinew(*longer, flag, status=2).stderr
    assert contents("run") == before


def stop_in_the_first_step(cells):
    scene = ["solver.integrator=static", "time={steps: 1}", f"bodies.beam.mesh.box.cells={cells}"]
    words = ["run", "beam.yaml", *sets(*scene, "bodies.beam.material.young=2e4")]
    with start(*words) as process:
        wait_until(lambda: frames_written("out/beam") > 0, process)
        process.send_signal(signal.SIGTERM)
        process.communicate()
    return words


@too_slow_sanitized
def test_a_signal_drops_the_step_under_way():
    stop_in_the_first_step([12, 12, 60])
    assert (record("out/beam")["status"], record("out/beam")["steps"]) == ("interrupted", 0)


def test_a_dropped_step_leaves_no_trace():
    words = stop_in_the_first_step([3, 3, 15])
    sinew(*words, "--resume")
    sinew(*words, "-o", "whole")
    assert results("out/beam") == results("whole")

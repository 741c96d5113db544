import os
import pty
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import (
    BEAM,
    STIFFNESS,
    YOUNG,
    command,
    contents,
    frame_count,
    read_csv,
    read_json,
    record,
    results,
    sets,
    sinew,
    start,
    wait_until,
)

ENDLESS = sets("time.steps=1000000000", "output.every=100000000")


@pytest.mark.parametrize(("precision", "dtype"), [("f32", np.float32), ("f64", np.float64)])
def test_arrays_have_a_frame_for_the_start_each_interval_and_the_end(precision, dtype):
    fields = "output.fields=[displacement, velocity, force, stress, von_mises]"
    sinew("run", "beam.yaml", "--precision", precision, *sets(fields))
    arrays = {path.stem: np.load(path) for path in Path("out/beam").glob("*.npy")}
    assert arrays["times"].tolist() == [0, 0.04, 0.08, 0.1]
    for name in ("positions", "displacement", "velocity", "force"):
        assert (arrays[name].shape, arrays[name].dtype) == ((4, 16, 3), dtype)
    assert arrays["stress"].shape == (4, 16, 6)
    assert arrays["von_mises"].shape == (4, 16)
    assert arrays["positions"] == pytest.approx(arrays["nodes"] + arrays["displacement"], abs=1e-7)
    assert record("out/beam")["precision"] == precision


def test_history_follows_its_own_interval_and_agrees_with_the_frames():
    sinew("run", "beam.yaml", *sets("output.fields=[displacement]"))
    rows = read_csv("out/beam/history.csv")
    assert [row["step"] for row in rows] == ["0", "3", "6", "9", "10"]
    assert ",".join(rows[0]).startswith("step,time,kinetic,elastic,external_work,dissipated,cg_iterations,")
    assert float(rows[-1]["beam.tip.uy"]) == np.load("out/beam/displacement.npy")[-1, 15, 1] < 0


def test_the_default_interval_gives_at_most_a_hundred_frames_and_the_first():
    sinew("run", "cloth.yaml", *sets("output=null", "time.steps=250"))
    assert np.load("out/cloth/times.npy") == pytest.approx(0.0005 * np.array([*range(0, 250, 3), 250]))


def test_the_records_say_how_it_went():
    result = sinew("run", "beam.yaml", "--quiet")
    run, timing = record("out/beam"), read_json("out/beam/timing.json")
    assert result.stderr == ""
    assert run["digest"] in result.stdout
    expected = {"status": "completed", "reason": None, "steps": 10, "format": 1, "device": "cpu", "dt": 0.01}
    assert run == run | expected
    assert run["cg"]["iterations"] == int(read_csv("out/beam/history.csv")[-1]["cg_iterations"]) > 0
    assert 0.9 < run["smallest_j"] < 1
    assert timing["wall_s"] == pytest.approx(timing["setup_s"] + timing["step_s"] + timing["output_s"])
    assert timing["ms_per_step"] == pytest.approx(100 * timing["step_s"])
    assert timing["peak_host_bytes"] > 1e6
    assert {"phases", "device_name", "peak_device_bytes"} <= timing.keys()


def test_the_stored_scene_repeats_the_run():
    sinew("run", "beam.yaml", "--precision", "f32", *sets(f"{YOUNG}=3e5"))
    sinew("run", "out/beam/scene.yaml", "-o", "again, and deeper/é")
    assert results("again, and deeper/é") == results("out/beam")


def test_a_blow_up_leaves_its_reason_and_the_frames_so_far():
    result = sinew("run", "cloth.yaml", *sets(f"{STIFFNESS}=1e6", "output.every=1"), status=3)
    run = record("out/cloth")
    assert (run["status"], run["digest"]) == ("failed", None)
    assert run["reason"] in result.stderr
    assert run["warnings"][0] in result.stderr
    positions = np.load("out/cloth/positions.npy")
    assert 1 <= len(positions) < 200
    assert np.isfinite(positions).all()


def test_only_force_replaces_a_run_and_it_spares_the_users_files():
    sinew("run", "beam.yaml", "-o", "run")
    for name in ("notes.txt", "stress.npy"):
        Path("run", name).write_text("mine")
    before = contents("run")
    assert "--force" in sinew("run", "cloth.yaml", "-o", "run", status=2).stderr
    sinew("run", "beam.yaml", "-o", "run", "--force", *sets("bodies.beam.probes=[absent]"), status=2)
    refusal = sinew("run", "beam.yaml", "-o", "run", "--force", *sets("output.fields=[stress]"), status=2)
    assert "stress.npy" in refusal.stderr
    assert contents("run") == before
    sinew("run", "cloth.yaml", "-o", "run", "--force")
    assert np.load("run/positions.npy").shape == (5, 25, 3)
    assert not Path("run/velocity.npy").exists()
    assert Path("run/notes.txt").read_text() == Path("run/stress.npy").read_text() == "mine"


@pytest.mark.parametrize(("name", "text"), [("scene.yaml", BEAM), ("run.json", '{"status": "completed"}')])
def test_force_does_not_overwrite_a_users_file_of_the_same_name(name, text):
    Path(name).write_text(text)
    assert name in sinew("run", "beam.yaml", "-o", ".", "--force", status=2).stderr
    assert Path(name).read_text() == text


def test_two_processes_cannot_write_one_folder():
    with start("run", "cloth.yaml", *ENDLESS) as first:
        try:
            wait_until(lambda: frame_count("out/cloth"), first)
            assert record("out/cloth")["status"] == "running"
            for option in ("--force", "--resume"):
                assert "another sinew process" in sinew("run", "cloth.yaml", option, status=2).stderr
        finally:
            first.kill()


def test_a_terminal_shows_progress_with_an_eta():
    ours, theirs = pty.openpty()
    with subprocess.Popen(command("run", "cloth.yaml", *ENDLESS), stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"ETA" not in shown:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
    os.close(ours)
    assert b"/1000000000 steps" in shown
    assert process.returncode == 130


def test_a_name_cannot_become_a_formula():
    Path("formula.yaml").write_text(BEAM.replace("  beam:", "  '=SUM(1,\"2\")':"))
    sinew("run", "formula.yaml")
    assert '\'=SUM(1,"2").tip.uy' in read_csv("out/formula/history.csv")[0]
    sinew("compare", "out/formula", "out/formula")


def test_a_job_too_large_for_memory_is_refused_with_its_size():
    free = int(Path("/proc/meminfo").read_text().split()[1]) * 1024
    if free > 5e11:
        pytest.skip("this machine may hold the job")
    body = (
        "{mesh: {box: {size: [1, 1, 1], cells: [250, 250, 250], element: tet4}}, "
        "material: {model: linear, young: 1, poisson: 0.3, density: 1}}"
    )
    bodies = ", ".join(f"b{i}: {body}" for i in range(60))
    result = sinew("run", "beam.yaml", *sets(f"bodies={{{bodies}}}"), status=4)
    assert "GiB of memory" in result.stderr
    assert not Path("out").exists()

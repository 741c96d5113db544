"""What earlier releases stored, in tests/releases, is still read and continued."""

import shutil
from pathlib import Path

import meshio
import numpy as np
import pytest
from harness import ROOT, contents, frame_count, read_csv, read_json, record, results, sinew

RELEASES = ROOT / "tests/releases"
VERSIONS = sorted(path.name for path in RELEASES.glob("[0-9]*"))

# For each stored run: how far from its release's result it may end, relative to its largest displacement.
# A later solver may stop elsewhere within its tolerance, and a later contact method is another model. So is
# damping by the rate of strain, in "explicit".
RUNS = {
    "explicit": 1e-4,
    "explicit_plain": 0,
    "linearised": 0,
    "quadratic": 0,
    "multilevel": 1e-4,
    "static": 1e-4,
    "contact_implicit": 0.05,
    "contact_explicit": 0.05,
}
# The runs whose method is still that of every release.
SAME_METHOD = ["explicit_plain", "quadratic"]
SWEEPS = {"sweep": [], "sweep_summary": ["--summary-only"]}


@pytest.fixture(autouse=True, params=VERSIONS)
def release(request, monkeypatch, _in_scratch_folder):
    """Works in a copy of a release's folder, and returns the original."""
    original = RELEASES / request.param
    shutil.copytree(RELEASES / "scenes", "scenes")
    shutil.copytree(original, request.param)
    monkeypatch.chdir(request.param)
    return original


def resume_run(name):
    folder = Path("stopped", name)
    step = record(folder)["steps"]
    assert 0 < step < record(folder)["planned_steps"]
    assert f"from step {step}\n" in sinew("run", f"../scenes/{name}.yaml", "-o", folder, "--resume").stderr
    return folder


def resume_sweep(name):
    folder = Path("stopped", name)
    assert [row["status"] for row in read_csv(folder, "sweep.csv")] == ["completed", "pending", "pending"]
    variants = ["--table", "../scenes/variants.csv", *SWEEPS[name]]
    sinew("sweep", "../scenes/sweep.yaml", *variants, "-o", folder, "--resume")
    return folder


@pytest.mark.parametrize("name", SAME_METHOD)
def test_a_run_resumes_to_the_same_bytes(name):
    expected = results(f"finished/{name}")
    # 0.1.0 described stress in a shape that older versions of VTK misread.
    expected["frames.xdmf"] = expected["frames.xdmf"].replace(b' 6 1" Seek', b' 1 6" Seek')
    assert results(resume_run(name)) == expected


@pytest.mark.parametrize("name", RUNS)
def test_a_run_keeps_what_it_stored_and_ends_close_to_its_releases_result(name, release):
    folder, stored, finished = resume_run(name), release / "stopped" / name, Path("finished", name)
    assert record(folder)["status"] == "completed"
    for path in stored.glob("*.npy"):
        before, after = np.load(path), np.load(folder / path.name)
        assert after.shape == np.load(finished / path.name).shape
        assert after[: len(before)].tobytes() == before.tobytes(), path.name
    rows, stored_rows = read_csv(folder, "history.csv"), read_csv(stored, "history.csv")
    assert [row["step"] for row in rows] == [row["step"] for row in read_csv(finished, "history.csv")]
    assert all(row.items() >= stored_row.items() for row, stored_row in zip(rows, stored_rows, strict=False))
    sinew("compare", folder, finished / "positions.npy", "--rtol", RUNS[name])


@pytest.mark.parametrize("name", ["static", "contact_explicit"])
def test_the_extremes_of_a_run_that_kept_none_start_where_it_resumes(name):
    stopped = record(Path("stopped", name))
    resumed = record(resume_run(name))
    assert resumed["extremes_from"] == stopped["steps"] * stopped["dt"]
    assert min(column["max_time"] for column in resumed["extremes"].values()) >= resumed["extremes_from"]


@pytest.mark.parametrize("name", SWEEPS)
def test_a_sweep_resumes_to_the_same_bytes(name):
    folder, finished = resume_sweep(name), Path("finished", name)
    assert (folder / "sweep.csv").read_bytes() == (finished / "sweep.csv").read_bytes()
    for variant in finished.glob("0*"):
        assert results(folder / variant.name) == results(variant)
    sinew("compare", folder, finished)


@pytest.mark.parametrize("name", SWEEPS)
def test_a_sweep_goes_on_from_its_checkpoint(name):
    """Starting the stopped variant again would give the same bytes, but take all ten steps."""
    folder = Path("stopped", name)
    variants = ["--table", "../scenes/variants.csv", *SWEEPS[name], "--shard", "1/3"]
    sinew("sweep", "../scenes/sweep.yaml", *variants, "-o", folder, "--resume")
    assert read_json(folder, "timing-1-of-3.json")["steps"] == 5


@pytest.mark.parametrize("name", [*RUNS, "sweep/00001"])
def test_a_run_is_viewed_exported_and_compared_as_it_is(name):
    folder = Path("stopped", name)
    before = contents(folder)
    sinew("view", folder, "-o", "page.html")
    assert record(folder)["reason"] in Path("page.html").read_text()
    for form in ("vtu", "obj"):
        sinew("export", folder, "--to", form, "-o", form)
        assert len(list(Path(form).glob(f"frame_*.{form}"))) == frame_count(folder)
    last = meshio.read(f"vtu/frame_{frame_count(folder) - 1:05}.vtu")
    assert np.array_equal(last.points, np.load(folder / "positions.npy")[-1])
    sinew("compare", f"finished/{name}", folder / "positions.npy")
    assert "interrupted" in sinew("compare", folder, f"finished/{name}", status=1).stdout
    assert contents(folder) == before


@pytest.mark.parametrize("name", SWEEPS)
def test_a_sweep_is_viewed_and_compared_as_it_is(name):
    folder = Path("stopped", name)
    sinew("view", folder, "-o", "page.html")
    assert read_csv(folder, "sweep.csv")[0]["digest"] in Path("page.html").read_text()
    sinew("compare", folder, f"finished/{name}", status=1)


def test_a_sweep_is_exported_as_it_is():
    sinew("export", "stopped/sweep", "--to", "vtu", "-o", "vtu")
    for variant in ("00000", "00001"):
        assert len(list(Path("vtu", variant).glob("*.vtu"))) == frame_count(f"stopped/sweep/{variant}")


def test_a_reference_still_passes_exactly():
    sinew("regress", "../scenes/explicit_plain.yaml", "--references", "references", "--rtol", "0")


def test_a_reference_of_a_changed_method_is_still_close():
    sinew("regress", "../scenes/explicit.yaml", "--references", "references", "--rtol", RUNS["explicit"])

import signal
from pathlib import Path

import meshio
import numpy as np
import pytest
import pyvista
from harness import YOUNG, contents, frame_count, sets, sinew
from shown_runs import BLOW_UP, SLAB, obstacles_of, run_until_signal, run_zoo


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_meshio_reads_every_kind_of_cell_and_the_exact_fields(precision):
    run = run_zoo("--precision", precision)
    assert sinew("export", run, "--to", "vtu").stdout == "zoo/vtu: exported 4 frames\n"
    positions = np.load(run / "positions.npy")
    for frame in range(4):
        mesh = meshio.read(run / f"vtu/frame_{frame:05}.vtu")
        assert mesh.points.dtype == positions.dtype
        assert np.array_equal(mesh.points, positions[frame])
        for field in ("velocity", "stress", "von_mises"):
            assert np.array_equal(mesh.point_data[field], np.load(run / f"{field}.npy")[frame])
        displacement = positions[frame] - np.load(run / "nodes.npy")
        assert np.array_equal(mesh.point_data["displacement"], displacement.astype(positions.dtype))
    kinds = {
        cells.type: (len(cells), *set(bodies))
        for cells, bodies in zip(mesh.cells, mesh.cell_data["body"], strict=True)
    }
    assert kinds == {
        "tetra": (72, 0),
        "tetra10": (12, 1),
        "hexahedron": (8, 2),
        "quad": (1, 3),
        "triangle": (1, 3),
        "line": (2, 4),
    }


def test_pyvista_plays_the_same_cells_as_in_the_xdmf_and_the_obstacles():
    run = run_zoo(*SLAB)
    triangles, corners = obstacles_of(run)
    sinew("export", run, "--to", "vtu", "-o", "far/away")
    cells = pyvista.read(run / "frames.xdmf")["bodies"]
    reader = pyvista.get_reader("far/away/frames.pvd")
    assert reader.time_values == list(np.load(run / "times.npy"))
    for frame, positions in enumerate(np.load(run / "positions.npy")):
        reader.set_active_time_point(frame)
        bodies, obstacles = reader.read()
        assert np.array_equal(bodies.points, positions)
        assert bodies.field_data["TimeValue"] == reader.time_values[frame]
        assert np.array_equal(bodies.cells, cells.cells)
        assert np.array_equal(obstacles.points, corners[frame])
        assert np.array_equal(obstacles.cells_dict[pyvista.CellType.TRIANGLE], triangles)


@pytest.mark.parametrize("mesh", ["box.element=tet4", "box.element=hex8", "order=2"])
def test_an_obj_is_a_closed_surface_that_faces_out(mesh):
    sinew("run", "beam.yaml", *sets("bodies.beam.mesh.box.cells=[2,2,3]", f"bodies.beam.mesh.{mesh}"))
    sinew("export", "out/beam", "--to", "obj")
    surface = pyvista.read("out/beam/obj/frame_00000.obj").triangulate()
    assert surface.n_open_edges == 0
    assert surface.n_points < len(np.load("out/beam/nodes.npy"))
    assert np.linalg.det(surface.points[surface.regular_faces]).sum() / 6 == pytest.approx(0.1 * 0.1 * 0.4)
    last = {tuple(point) for point in np.load("out/beam/positions.npy")[-1]}
    assert {tuple(point) for point in meshio.read("out/beam/obj/frame_00003.obj").points} <= last


def test_an_obj_has_an_object_for_each_body_and_the_obstacles():
    run = run_zoo(*SLAB)
    triangles, corners = obstacles_of(run)
    sinew("export", run, "--to", "obj")
    path = run / "obj/frame_00003.obj"
    objects = [line.split()[1:] for line in path.read_text().splitlines() if line.startswith("o ")]
    odd = "</script><img_src=x_onerror=alert(1)>__&"
    assert objects == [["tets"], ["quadratic"], [odd], ["sheet"], ["rope"], ["obstacles"]]
    mesh = meshio.read(path)
    assert np.array_equal(
        mesh.points[mesh.cells[-1].data[-len(triangles) :]].astype(np.float32), corners[3][triangles]
    )
    rope = [line.split()[1:] for line in path.read_text().splitlines() if line.startswith("l ")]
    assert np.array_equal(
        mesh.points[np.array(rope, int) - 1], np.load(run / "positions.npy")[3][[[-4, -2], [-2, -1]]]
    )


@pytest.mark.parametrize("status", ["failed", "interrupted", "running"])
def test_a_run_that_did_not_complete_exports_its_frames_with_a_warning(status):
    if status == "failed":
        sinew("run", "cloth.yaml", "-o", "stopped", *BLOW_UP, status=3)
    else:
        run_until_signal(signal.SIGTERM if status == "interrupted" else signal.SIGKILL)
    assert f"its status is {status}" in sinew("export", "stopped", "--to", "vtu").stderr
    assert len(pyvista.get_reader("stopped/vtu/frames.pvd").time_values) == frame_count("stopped")


def test_a_sweep_exports_a_folder_for_each_variant_that_has_one():
    sweep = ("sweep", "beam.yaml", "--vary", f"{YOUNG}=1e5,1e6,1e7")
    sinew(*sweep, "--shard", "0/2")
    assert "1 of the 3 variants" in sinew("export", "out/beam", "--to", "vtu").stderr
    assert names("out/beam/vtu") == ["00000", "00002"]
    last = meshio.read("out/beam/vtu/00002/frame_00003.vtu").points
    assert np.array_equal(last, np.load("out/beam/00002/positions.npy")[-1])
    sinew(*sweep, "--summary-only", "-o", "summary")
    assert "--summary-only" in sinew("export", "summary", "--to", "vtu", status=2).stderr


def test_an_export_replaces_an_earlier_one_whole():
    sinew("run", "beam.yaml", *SLAB)
    sinew("export", "out/beam", "--to", "vtu", "-o", "frames")
    Path("frames/notes.txt").write_text("mine")
    sinew("run", "beam.yaml", "-o", "short", *sets("time.steps=1"))
    sinew("export", "short", "--to", "vtu", "-o", "frames")
    assert names("frames") == ["frame_00000.vtu", "frame_00001.vtu", "frames.pvd", "notes.txt"]


@pytest.mark.parametrize("name", ["frame_00002.vtu", "frames.pvd", "frame_00002.obj"])
def test_an_export_never_overwrites_a_users_file(name):
    sinew("run", "beam.yaml")
    Path("frames").mkdir()
    Path("frames", name).write_text("mine")
    result = sinew("export", "out/beam", "--to", "obj" if "obj" in name else "vtu", "-o", "frames", status=2)
    assert name in result.stderr
    assert contents("frames") == {Path(name): b"mine"}


DAMAGE = [
    ("cells.npy", lambda cells: cells[:-1]),
    ("cells.npy", lambda cells: np.append(cells, 6)),
    ("cells.npy", lambda cells: np.append(99, cells[1:])),
    ("cells.npy", lambda cells: np.append(cells[:-1], -1)),
    ("cells.npy", lambda cells: np.append(cells[:-1], 16)),
    ("nodes.npy", lambda nodes: nodes[:-1]),
    ("positions.npy", lambda frames: frames[:-1]),
    ("velocity.npy", lambda frames: frames[:, :-1]),
    ("times.npy", lambda times: times[:, None]),
    ("obstacle_triangles.npy", lambda triangles: triangles + 1),
    ("obstacle_positions.npy", lambda frames: frames[:-1]),
]


@pytest.mark.parametrize(("name", "damage"), DAMAGE)
def test_a_damaged_array_is_named_and_nothing_is_written(name, damage):
    sinew("run", "beam.yaml", "-o", "run", *SLAB)
    np.save(f"run/{name}", damage(np.load(f"run/{name}")))
    before = names("run")
    assert name in sinew("export", "run", "--to", "obj", status=2).stderr
    assert name in sinew("view", "run", status=2).stderr
    assert names("run") == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export .", "--to vtu or --to obj"),
        ("export . --to stl", "found 'stl'"),
        ("export . --to vtu", "holds no run"),
        ("export beam.yaml --to vtu", "holds no run"),
        ("view absent", "does not exist"),
        ("view . -o .", "names a folder"),
    ],
)
def test_bad_usage_is_named(line, message):
    assert message in sinew(*line.split(), status=2).stderr
    assert names(".") == ["beam.yaml", "cloth.yaml"]


@pytest.mark.parametrize("words", [["run"], ["sweep", "--vary", f"{YOUNG}=1e6,2e6"]])
def test_force_removes_the_page_and_the_exports_of_what_it_replaces(words):
    sinew(*words, "beam.yaml", "-o", "run")
    fresh = set(contents("run"))
    sinew("view", "run")
    sinew("view", "run", "-o", "run/kept.html")
    for kind in ("vtu", "obj"):
        sinew("export", "run", "--to", kind)
    Path("run/obj/frame_00099.obj").write_text("mine")
    sinew(*words, "beam.yaml", "-o", "run", "--force")
    assert set(contents("run")) - fresh == {Path("kept.html"), Path("obj/frame_00099.obj")}
    assert not Path("run/vtu").exists()
    Path("run/view.html").write_text("mine")
    sinew(*words, "beam.yaml", "-o", "run", "--force")
    assert Path("run/view.html").read_text() == "mine"

"""`sinew modes`, against dense eigensolves, closed forms, and the swinging of a run."""

import json
import signal
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, contents, needs_gpu, read_csv, read_json, sets, sinew, start, wait_until

BEAM = "bodies.beam"
FREE = f"{BEAM}.supports=null"
CLOSE_STRINGS = [(20, 0.5, 100 + 1e-3 * i) for i in range(12)]  # more than the block holds, so that it widens


def modes(*words, scene="beam.yaml"):
    sinew("modes", scene, "-o", "m", "--force", *words)
    rows = read_csv("m/modes.csv")
    assert [row["mode"] for row in rows] == [str(i + 1) for i in range(len(rows))]
    assert max(read_json("m/modes.json")["residuals"]) <= 1e-5
    return np.array([float(row["frequency"]) for row in rows]), np.load("m/modes.npy")


def write_scene(**bodies):
    Path("scene.yaml").write_text(json.dumps({"time": {"dt": 0.1, "steps": 1}, "bodies": bodies}))
    return "scene.yaml"


def tet_matrices(nodes, tets, consistent):
    """Of the material of beam.yaml."""
    mu, lame = 1e6 / 2.6, 0.3e6 / (1.3 * 0.4)
    stiffness, mass = np.zeros((len(nodes), 3, len(nodes), 3)), np.zeros((len(nodes), len(nodes)))
    for tet in tets:
        corners = np.c_[np.ones(4), nodes[tet]]
        g, volume = np.linalg.inv(corners)[1:].T, abs(np.linalg.det(corners)) / 6
        block = lame * np.einsum("ai,bj->aibj", g, g) + mu * np.einsum("aj,bi->aibj", g, g)
        block += mu * np.einsum("ab,ij->aibj", g @ g.T, np.eye(3))
        stiffness[np.ix_(tet, range(3), tet, range(3))] += volume * block
        mass[np.ix_(tet, tet)] += 1000 * volume * ((1 + np.eye(4)) / 20 if consistent else np.eye(4) / 4)
    return stiffness.reshape(3 * len(nodes), -1), np.kron(mass, np.eye(3))


def assert_solves(found, stiffness, mass, free):
    frequencies, shapes = found
    shapes = shapes.reshape(len(shapes), -1)
    assert not shapes[:, ~free].any()
    stiffness, mass, shapes = stiffness[free][:, free], mass[free][:, free], shapes[:, free]
    factor = np.linalg.inv(np.linalg.cholesky(mass))
    squares = np.linalg.eigvalsh(factor @ stiffness @ factor.T)
    rounding, squares = 1e-13 * squares[-1], squares[: len(shapes)]
    squares[squares < rounding] = 0
    assert frequencies == pytest.approx(np.sqrt(squares) / (2 * np.pi), rel=1e-7, abs=0)
    assert shapes @ mass @ shapes.T == pytest.approx(np.eye(len(shapes)), abs=1e-7)
    assert shapes @ stiffness @ shapes.T == pytest.approx(np.diag(squares), abs=1e-7 * squares[-1] + rounding)


@pytest.mark.parametrize(
    ("fix", "count", "solver", "consistent"),
    [
        ("xyz", 6, "{}", False),
        ("xyz", 1, "{precision: f32, mass: consistent, newton: linearized}", True),
        ("z", 9, "{integrator: static, mass: consistent}", True),
        ("xy", 30, "{integrator: symplectic_euler, cg: {preconditioner: jacobi}}", False),
        ("", 6, "{integrator: newmark}", False),
        ("", 7, "{integrator: static}", False),
        ("", 162, "{mass: consistent}", True),
    ],
)
def test_solids_match_a_dense_eigensolve(fix, count, solver, consistent):
    held = f"{BEAM}.supports.zmin.fix={fix}" if fix else FREE
    changes = sets(held, f"solver={solver}", f"{BEAM}.mesh.box.cells=[2, 2, 5]")
    found = modes("--count", count, *changes)
    nodes, tets = np.load("m/nodes.npy"), np.load("m/cells.npy").reshape(-1, 5)[:, 1:]
    free = ~np.outer(nodes[:, 2] == 0, [axis in fix for axis in "xyz"]).ravel()
    assert len(found[0]) == count
    assert_solves(found, *tet_matrices(nodes, tets, consistent), free)


def test_a_hinge_a_loose_piece_and_an_unused_node():
    nodes = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, -1, 0], [0, 0, -1], [9, 9, 9]], float)
    nodes = np.r_[nodes, nodes[:4] + 3]
    tets = [[0, 1, 2, 3], [0, 1, 4, 5], [7, 8, 9, 10]]
    body = {
        "mesh": {"nodes": nodes.tolist(), "tets": tets},
        "material": {"model": "neo_hookean", "young": 1e6, "poisson": 0.3, "density": 1000},
        "sets": {"base": {"nodes": [0, 1, 2]}},
        "supports": {"base": {}},
    }
    found = modes("--count", 10, scene=write_scene(b=body))
    assert np.count_nonzero(found[0] == 0) == 7
    assert_solves(found, *tet_matrices(nodes, tets, False), np.repeat(~np.isin(range(11), [0, 1, 2, 6]), 3))


def string(links, rest_scale, stiffness=100.0):
    """Between two walls, with links and nodes of unit length and mass."""
    return {
        "mesh": {"nodes": [[i, 0, 0] for i in range(links + 1)], "lines": [[i, i + 1] for i in range(links)]},
        "material": {"model": "springs", "stiffness": stiffness, "mass": links + 1, "rest_scale": rest_scale},
        "sets": {"ends": {"nodes": [0, links]}},
        "supports": {"ends": {}},
    }


def string_frequencies(links, rest_scale, stiffness=100.0):
    along = np.sqrt(stiffness) * np.sin(np.pi * np.arange(1, links) / (2 * links)) / np.pi
    return np.r_[along, np.tile(along * np.sqrt(1 - rest_scale), 2)]


@pytest.mark.parametrize(
    ("strings", "count"),
    [
        ([(40, 0.5)], 12),
        ([(2000, 0.99)], 5),  # far below the first shift
        ([(8, 1)], 16),  # slack, so fourteen are mechanisms
        ([(200, 1)], 6),
        ([(20, 0.5)] * 7, 15),  # fourteen alike
        (CLOSE_STRINGS, 3),
        ([(20, 0.5, 1e9), (20, 0.5, 1)], 6),
    ],
)
def test_strings_lose_no_repeated_or_close_mode(strings, count):
    scene = write_scene(**{f"s{i}": string(*one) for i, one in enumerate(strings)})
    frequencies, shapes = modes("--count", count, scene=scene)
    expected = np.sort(np.concatenate([string_frequencies(*one) for one in strings]))[:count]
    assert frequencies == pytest.approx(expected, rel=1e-6, abs=0)
    assert np.einsum("anx,bnx->ab", shapes, shapes) == pytest.approx(np.eye(count), abs=1e-7)


@pytest.mark.parametrize(
    ("element", "formulation"), [("tet4", "mixed"), ("hex8", "mixed"), ("tet10", "displacement")]
)
def test_a_run_that_starts_in_a_shape_swings_at_its_frequency(element, formulation):
    material = "{model: neo_hookean, young: 1.0e+6, poisson: 0.48, density: 1000}"
    changes = sets(f"{BEAM}.mesh.box.element={element}", f"{BEAM}.formulation={formulation}", "gravity=null")
    changes += sets(f"{BEAM}.material={material}", "solver={integrator: newmark, cg: {tolerance: 1.0e-10}}")
    frequencies, shapes = modes(*changes)
    shape, dt = 1e-7 * shapes[2], 0.05 / frequencies[2]
    np.save("bent.npy", np.load("m/nodes.npy") + shape)
    sinew("run", "beam.yaml", *changes, *sets(f"{BEAM}.initial.positions=bent.npy", f"time.dt={dt}"))
    turned = 10 * 2 * np.arctan(np.pi * 0.05)  # with the trapezoidal rule's lag
    last = np.load("out/beam/positions.npy")[-1] - np.load("m/nodes.npy")
    assert last == pytest.approx(np.cos(turned) * shape, abs=1e-4 * np.abs(shape).max())


def test_damping_motion_loads_and_obstacles_change_nothing():
    plain = modes()
    changes = sets(
        f"{BEAM}.damping={{mass: 3, stiffness: 0.1}}",
        f"{BEAM}.initial.angular_velocity=[1, 2, 3]",
        f"{BEAM}.loads={{ymax: {{pressure: 1.0e+4}}}}",
        "obstacles={floor: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}}}",
    )
    assert all(map(np.array_equal, modes(*changes), plain))
    (warning,) = read_json("m/modes.json")["warnings"]
    assert "leave the obstacles out" in warning


def test_a_free_thread_keeps_its_rigid_modes_apart_from_bending():
    """Its bending is some 1e-11 of a cell's squared frequency, so rounding sets the tolerance."""
    box = f"{BEAM}.mesh.box={{size: [0.01, 0.01, 20], cells: [1, 1, 20], element: hex8}}"
    sinew("modes", "beam.yaml", "--count", 8, "-o", "m", *sets(FREE, box))
    frequencies = read_json("m/modes.json")["frequencies"]
    assert frequencies[:6] == [0] * 6
    assert frequencies[6] == pytest.approx(frequencies[7], rel=1e-4)
    assert frequencies[6] > 0


def test_a_turned_body_keeps_its_frequencies():
    plain, _ = modes("--count", 9, *sets(FREE))
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
    turned = np.load("m/nodes.npy") @ (turn * np.linalg.det(turn)) + 1
    np.save("turned.npy", turned)
    frequencies, _ = modes("--count", 9, *sets(FREE, f"{BEAM}.initial.positions=turned.npy"))
    assert frequencies == pytest.approx(plain, rel=1e-8, abs=0)
    assert np.load("m/start.npy") == pytest.approx(turned)


@pytest.mark.parametrize("rest_scale", [1.5, 1 + 1e-7])  # beyond the shift, and within it
def test_an_unstable_state_fails(rest_scale):
    scene = write_scene(taut=string(50, 0.9), pressed=string(2, rest_scale))
    result = sinew("modes", scene, "-o", "m", status=3)
    assert "unstable" in result.stderr
    assert not result.stdout
    assert read_json("m/modes.json")["status"] == "failed"
    assert not Path("m/modes.csv").exists()
    assert "no modes to show" in sinew("view", "m", status=2).stderr


def test_fewer_freedoms_than_modes():
    frequencies, _ = modes(scene=write_scene(s=string(2, 0.5)))
    assert frequencies == pytest.approx(np.sort(string_frequencies(2, 0.5)))
    assert "only 3 degrees of freedom" in read_json("m/modes.json")["warnings"][0]
    assert "hold every node" in sinew("modes", write_scene(s=string(1, 0.5)), status=2).stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (sets("solver.integrator=static", "gravity=null", f"{BEAM}.material.density=null"), 2, "no mass"),
        (["--count", "0"], 2, "--count"),
        (["--count", "201"], 2, "200"),
        (sets("solver.cg.max_iterations=2"), 3, "did not converge"),
    ],
)
def test_refusals(words, status, message):
    assert message in sinew("modes", "beam.yaml", *words, status=status).stderr


def test_a_folder_is_replaced_only_by_force():
    assert len(sinew("modes", "beam.yaml").stdout.splitlines()) == 7
    before = contents("out/beam-modes")
    assert "--resume" not in sinew("modes", "beam.yaml", status=2).stderr
    assert contents("out/beam-modes") == before
    sinew("modes", "out/beam-modes/scene.yaml", "-o", "again")
    assert Path("again/modes.npy").read_bytes() == before[Path("modes.npy")]
    Path("mine").mkdir()
    Path("mine/modes.csv").write_text("mine")
    sinew("modes", "beam.yaml", "-o", "mine", "--force", status=2)
    assert Path("mine/modes.csv").read_text() == "mine"


def test_a_signal_stops_it():
    process = start("modes", ROOT / "scenes/validation/box.yaml", "--count", 200, "-o", "m")
    wait_until(Path("m/modes.json").exists, process)
    process.send_signal(signal.SIGTERM)
    assert "SIGTERM" in process.communicate()[1]
    assert process.returncode == 128 + signal.SIGTERM
    assert read_json("m/modes.json")["status"] == "interrupted"


@pytest.mark.parametrize("other", [("--threads", 3), pytest.param(("--device", "cuda"), marks=needs_gpu)])
def test_the_same_bits_everywhere(other):
    large = ROOT / "tests/digests/split.yaml"  # whose steps would split their matrix
    assert all(
        map(np.array_equal, modes("--count", 1, scene=large), modes("--count", 1, *other, scene=large))
    )
    words = ["--count", 3, *sets(f"{BEAM}.mesh.box.cells=[5, 5, 40]", "solver.mass=consistent")]
    assert all(map(np.array_equal, modes(*words), modes(*words, *other)))
    scene = write_scene(**{f"s{i}": string(*one) for i, one in enumerate(CLOSE_STRINGS)})
    assert all(
        map(np.array_equal, modes("--count", 3, scene=scene), modes("--count", 3, *other, scene=scene))
    )

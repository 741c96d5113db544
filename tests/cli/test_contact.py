"""Contact as users meet it. Penetration is measured here, over the faces, from the frames alone."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, is_sanitized, read_csv, record, sets, sinew, too_slow_sanitized

# The sanitizers slow the kernels several times over, so there the costliest scenes are coarser.
SMALL = is_sanitized()

# By XDMF's code: a cell's number of nodes, and its faces.
CELLS = {
    5: (4, [(0, 1, 2, 3)]),
    6: (4, [(0, 1, 2), (0, 1, 3), (1, 2, 3), (0, 2, 3)]),
    9: (8, [(0, 1, 2, 3), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]),
    48: (
        20,
        [
            (0, 1, 2, 3, 8, 9, 10, 11),
            (4, 5, 6, 7, 12, 13, 14, 15),
            (0, 1, 5, 4, 8, 17, 12, 16),
            (1, 2, 6, 5, 9, 18, 13, 17),
            (2, 3, 7, 6, 10, 19, 14, 18),
            (3, 0, 4, 7, 11, 16, 15, 19),
        ],
    ),
    38: (10, [(0, 1, 2, 4, 5, 6), (0, 1, 3, 4, 8, 7), (1, 2, 3, 5, 9, 8), (0, 2, 3, 6, 9, 7)]),
}
GRAVITY = [0, -9.81, 0]
RUBBER = {"model": "stable_neo_hookean", "young": 1e5, "poisson": 0.4, "density": 1000}
FLOOR = {"plane": {"point": [0, 0, 0], "normal": [0, 1, 0]}, "friction": 0.3}


def shape_functions(nodes, divisions):
    """At a grid of points on a face, as [points, nodes]."""
    u, v = np.mgrid[0 : divisions + 1, 0 : divisions + 1].reshape(2, -1) / divisions
    if nodes == 4:
        return np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1)
    if nodes == 8:
        middles = 4 * np.stack(
            [u * (1 - u) * (1 - v), v * (1 - v) * u, u * (1 - u) * v, v * (1 - v) * (1 - u)], axis=1
        )
        return np.hstack(
            [shape_functions(4, divisions) - (middles + np.roll(middles, 1, axis=1)) / 2, middles]
        )
    linear = np.stack([1 - u - v, u, v], axis=1)[u + v < 1 + 1e-9]
    if nodes == 3:
        return linear
    return np.hstack([linear * (2 * linear - 1), 4 * linear * np.roll(linear, -1, axis=1)])


class Run:
    """Runs a scene whose cells are all of one kind."""

    def __init__(self, scene, *words):
        if isinstance(scene, dict):
            Path("scene.yaml").write_text(json.dumps(scene))
            scene = "scene.yaml"
        sinew("run", scene, "-o", "run", "--force", *words)
        self.positions = np.load("run/positions.npy")
        self.worst_penetration = record("run")["worst_penetration"]
        self.times = np.load("run/times.npy")
        self.rows = read_csv("run/history.csv")
        cells = np.load("run/cells.npy")
        count, sides = CELLS[cells[0]]
        faces = np.concatenate([cells.reshape(-1, count + 1)[:, 1:][:, side] for side in sides])
        uses = Counter(frozenset(face) for face in faces)
        self.faces = np.array([face for face in faces if uses[frozenset(face)] == 1])

    def __getitem__(self, column):
        return np.array([float(row[column]) for row in self.rows])

    def assert_stays_out(self, depth, divisions=6):
        """`depth` takes points and the time, and is positive inside an obstacle."""
        corners = self.positions[0][self.faces[:, : 4 if self.faces.shape[1] in (4, 8) else 3]]
        sizes = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).mean(axis=1)
        weights = shape_functions(self.faces.shape[1], divisions)
        frames = zip(self.positions, self.times, strict=True)
        deepest = np.max([depth(weights @ x[self.faces], time).max(axis=1) for x, time in frames], axis=0)
        assert -0.01 < (deepest / sizes).max() < 0.01  # it touches, and no more
        if self.faces.shape[1] == 6:  # run.json measures at the corners of flat triangles, and between them
            points = shape_functions(6, 4)
            frames = zip(self.positions, self.times, strict=True)
            deepest = np.array([depth(points @ x[self.faces], time).max() for x, time in frames])
        rounding = np.spacing(np.abs(self.positions).max())
        assert deepest.max() <= self.worst_penetration + 2 * rounding


def in_capsule(points, start, end, radius):
    axis = np.subtract(end, start)
    along = np.clip((points - start) @ axis / (axis @ axis), 0, 1)
    return radius - np.linalg.norm(points - start - along[..., None] * axis, axis=-1)


def in_sphere(points, centre, radius):
    return radius - np.linalg.norm(points - centre, axis=-1)


def ball(centre, **keys):
    """Of radius 0.05. A cube's nodes, pushed out or in, make one with few cells."""
    n = 3 if SMALL else 5  # nodes along an edge
    grid = np.indices((n, n, n)).reshape(3, -1).T * 2 / (n - 1) - 1
    lengths = np.maximum(np.linalg.norm(grid, axis=1, keepdims=True), 1e-9)
    nodes = 0.05 * grid * np.abs(grid).max(axis=1, keepdims=True) / lengths + centre
    first = np.arange(n**3).reshape(n, n, n)[:-1, :-1, :-1].reshape(-1, 1)
    hexes = first + np.array([0, n * n, n * n + n, n, 1, n * n + 1, n * n + n + 1, n + 1])
    return {"mesh": {"nodes": nodes.tolist(), "hexes": hexes.tolist()}, "material": RUBBER, **keys}


def block(element="tet4", order=1, **keys):
    box = {"size": [0.1, 0.1, 0.1], "cells": [2 if SMALL and order == 2 else 3] * 3, "element": element}
    return {"mesh": {"box": box, "order": order}, "material": RUBBER, **keys}


@pytest.mark.parametrize(
    ("integrator", "dt", "least_rebound"),
    [
        ("implicit_euler", 0.002, 0.1),
        ("newmark", 0.002, 0.5),
        ("symplectic_euler", "auto", 0.5),
        ("rk4", "auto", 0.5),
    ],
)
def test_a_dropped_ball_bounces_and_gains_no_energy(integrator, dt, least_rebound):
    height = 0.1
    run = Run(
        {
            "gravity": GRAVITY,
            "time": {"dt": dt, "duration": 0.5},
            "solver": {"integrator": integrator},
            "bodies": {"ball": ball([0, 0.05 + height, 0], probes=["all"])},
            "obstacles": {"floor": FLOOR},
            "output": {"history_every": 1},
        }
    )
    mass = json.loads(sinew("check", "scene.yaml", "--json").stdout)["bodies"]["ball"]["mass"]
    gain = run["kinetic"] + run["elastic"] - run["external_work"]
    assert gain.max() < 0.01 * mass * 9.81 * height
    assert 1 + run["ball.all.uy"][run["time"] > 0.17].max() / height > least_rebound
    run.assert_stays_out(lambda points, _: -points[..., 1])


def write_bowl(path, sectors=12):
    """A faceted half shell that opens upward. Returns the triangles of its hollow, which is convex."""
    turns = np.linspace(0, 2 * np.pi, sectors, endpoint=False)
    tilts = np.radians([22, 45, 68, 90])
    profile = [(0.12, tilt) for tilt in tilts] + [(0.13, tilt) for tilt in tilts[::-1]]
    rings = [
        [r * np.array([np.sin(t) * np.cos(a), -np.cos(t), np.sin(t) * np.sin(a)]) for a in turns]
        for r, t in profile
    ]
    vertices = np.vstack([[0, -0.12, 0], *rings, [0, -0.13, 0]])
    rows = [
        [0] * sectors,
        *(1 + np.arange(len(rings) * sectors).reshape(-1, sectors)),
        [len(vertices) - 1] * sectors,
    ]
    triangles = [
        triangle
        for low, high in zip(rows, rows[1:], strict=False)
        for i in range(sectors)
        for triangle in ((low[i - 1], low[i], high[i]), (low[i - 1], high[i], high[i - 1]))
        if len(set(triangle)) == 3
    ]
    lines = [f"v {x} {y} {z}" for x, y, z in vertices] + [
        f"f {a + 1} {b + 1} {c + 1}" for a, b, c in triangles
    ]
    Path(path).write_text("\n".join(lines))
    return vertices[[triangle for triangle in triangles if max(triangle) <= len(tilts) * sectors]]


@pytest.mark.parametrize(("integrator", "dt"), [("implicit_euler", 0.02), ("symplectic_euler", "auto")])
def test_a_ball_settles_in_a_concave_mesh(integrator, dt):
    hollow = write_bowl("bowl.obj")
    normals = np.cross(hollow[:, 1] - hollow[:, 0], hollow[:, 2] - hollow[:, 0])
    normals /= (normals * hollow[:, 0]).sum(axis=1, keepdims=True)  # so that a plane is n . x = 1
    run = Run(
        {
            "gravity": GRAVITY,
            "time": {"dt": dt, "duration": 3},
            "solver": {"integrator": integrator},
            "bodies": {"ball": ball([0.04, -0.03, 0.01], damping={"mass": 8})},
            "obstacles": {"bowl": {"mesh": {"file": "bowl.obj"}, "friction": 0.2}},
        }
    )
    mass = json.loads(sinew("check", "scene.yaml", "--json").stdout)["bodies"]["ball"]["mass"]
    assert run["bowl.fy"][-1] == pytest.approx(mass * 9.81, rel=1e-3)
    assert run["kinetic"][-1] < 1e-5 * run["kinetic"].max()
    assert run.positions[-1].mean(axis=0) == pytest.approx([0, -0.065, 0], abs=0.015)
    run.assert_stays_out(lambda x, _: ((x @ normals.T - 1) / np.linalg.norm(normals, axis=1)).max(axis=-1))


@pytest.mark.parametrize(("integrator", "dt"), [("implicit_euler", 0.02), ("symplectic_euler", "auto")])
def test_a_cloth_settles_on_a_sphere(integrator, dt):
    cells = [9, 9] if SMALL else [15, 15]
    coarse = sets(f"bodies.cloth.mesh.sheet.cells={cells}", "time.duration=3")
    run = Run(ROOT / "scenes/cloth.yaml", *coarse, *sets(f"solver.integrator={integrator}", f"time.dt={dt}"))
    assert run["ball.fy"][-1] == pytest.approx(0.2 * 9.81, rel=0.01)
    assert run["kinetic"][-1] < 1e-3 * run["kinetic"].max()
    assert run.positions[-1, 0, 1] < -0.2  # a corner hangs down
    run.assert_stays_out(lambda points, _: in_sphere(points, [0, 0, 0], 0.25))


def in_probe(points, time):
    return in_capsule(points + [0, 0.012 * time, 0], [0, 0.038, 0], [0, 0.06, 0], 0.008)


def test_a_probe_in_an_organ_gives_a_rising_force():
    run = Run(ROOT / "scenes/organ.yaml", *sets(f"bodies.organ.mesh.order={1 if SMALL else 2}"))
    assert run["probe.uy"] == pytest.approx(np.linspace(0, -0.012, 13))
    assert (np.diff(-run["probe.fy"]) > 0).all()
    assert run["probe.fy"] == pytest.approx(-run["organ.underside.fy"], rel=1e-4)
    run.assert_stays_out(in_probe)
    assert record("run")["newton"]["iterations"] <= 10 * 12


@too_slow_sanitized
@pytest.mark.parametrize("element", ["tet4", "hex8"])
def test_a_ball_meets_the_curved_faces_of_its_dent_and_not_their_flat_pieces(element):
    centre, radius, cell = np.array([0.052, 0.14, 0.047]), 0.04, 0.1 / 4
    gel = block(element, 2, supports={"ymin": {"fix": "xyz"}})
    gel["mesh"]["box"]["cells"] = [4, 4, 4]
    sphere = {"center": centre.tolist(), "radius": radius}
    run = Run(
        {
            "time": {"steps": 10},
            "solver": {"integrator": "static"},
            "bodies": {"gel": gel},
            "obstacles": {"tool": {"sphere": sphere, "friction": 0.2, "move": [0, -0.02, 0]}},
        }
    )
    weights = shape_functions(run.faces.shape[1], 40)
    deepest = max(
        in_sphere(weights @ x[run.faces], centre - [0, 0.02 * time, 0], radius).max()
        for x, time in zip(run.positions, run.times, strict=True)
    )
    assert deepest < 0.007 * cell
    assert run.worst_penetration == pytest.approx(deepest, abs=0.001 * cell)
    assert record("run")["newton"]["iterations"] <= 10 * 10


@too_slow_sanitized
def test_a_frictionless_probes_force_does_not_depend_on_the_steps():
    scene, slippery = ROOT / "tests/hard_scenes/touch_probe_in_gel.yaml", "obstacles.probe.friction=0"
    long, short = (Run(scene, *sets(slippery, f"time.steps={n}"))["probe.fy"][-1] for n in (8, 16))
    assert long == pytest.approx(short, rel=0.01)


@pytest.mark.parametrize("precision", ["f64", "f32"])
@pytest.mark.parametrize(("element", "order"), [("tet4", 1), ("hex8", 1), ("tet4", 2), ("hex8", 2)])
def test_a_wire_does_not_slip_between_nodes(element, order, precision):
    start, end = [0.04, 0.102, -0.1], [0.043, 0.102, 0.2]
    wire = {"capsule": {"from": start, "to": end, "radius": 0.002}, "friction": 0.2, "move": [0, -0.01, 0]}
    run = Run(
        {
            "time": {"steps": 4},
            "solver": {"integrator": "static", "precision": precision},
            "bodies": {"block": block(element, order, supports={"ymin": {"fix": "xyz"}})},
            "obstacles": {"wire": wire},
        }
    )
    assert (np.diff(-run["wire.fy"]) > 0).all()
    run.assert_stays_out(lambda x, time: in_capsule(x + [0, 0.01 * time, 0], start, end, 0.002), divisions=60)


def pressed(unit=1.0, origin=0.0):
    """The force on a sphere that presses a block on a floor, in lengths of `unit` metres."""
    body = block(material=RUBBER | {"young": 1e5 * unit**2})
    body["mesh"] |= {"scale": 1 / unit, "translate": [origin] * 3}
    centre, radius, move = (
        np.array([0.045, 0.13, 0.055]) / unit + origin,
        0.03 / unit,
        np.array([0, -0.015, 0]) / unit,
    )
    floor = FLOOR | {"plane": {"point": [origin] * 3, "normal": [0, 1, 0]}}
    sphere = {"sphere": {"center": centre.tolist(), "radius": radius}, "friction": 0.3, "move": move.tolist()}
    run = Run(
        {
            "time": {"steps": 3},
            "solver": {"integrator": "static"},
            "bodies": {"block": body},
            "obstacles": {"floor": floor, "sphere": sphere},
        }
    )
    run.assert_stays_out(
        lambda x, time: np.maximum(in_sphere(x, centre + time * move, radius), origin - x[..., 1]),
        divisions=20,
    )
    return run["sphere.fy"]


def test_the_force_does_not_depend_on_the_units_or_the_place():
    expected = pytest.approx(pressed(), rel=1e-3)
    assert pressed(unit=0.001) == expected
    assert pressed(origin=1000.0) == expected


STIFF_BLOCK = """
gravity: [0, -9.81, 0]
time: {dt: 0.0014, steps: 50}
solver: {integrator: newmark}
bodies:
  block:
    mesh: {box: {size: [0.012, 0.006, 0.012], cells: [2, 1, 2]}, order: 2}
    material: {model: neo_hookean_log, young: 1.0e+9, poisson: 0.48, density: 800}
obstacles:
  slope: {plane: {point: [0, -0.0014, 0], normal: [0.1, 1, 0]}}
"""


@too_slow_sanitized
def test_friction_seldom_throws_the_iterates_of_a_light_stiff_block():
    Path("block.yaml").write_text(STIFF_BLOCK)
    cuts = []
    for tenths in range(3, 10):
        sinew("run", "block.yaml", "-o", "run", "--force", *sets(f"obstacles.slope.friction={tenths / 10}"))
        cuts.append(record("run")["newton"]["step_cuts"])
    assert np.mean(cuts) <= 2, cuts


@too_slow_sanitized
def test_a_nearly_rigid_block_lands_on_a_slope_in_few_iterations():
    Path("block.yaml").write_text(STIFF_BLOCK)
    iterations = []
    for tenths in range(3, 10):
        changes = sets(f"obstacles.slope.friction={tenths / 10}", "bodies.block.material.young=1e10")
        sinew("run", "block.yaml", "-o", "run", "--force", *changes)
        iterations.append(record("run")["newton"]["iterations"])
    assert np.mean(iterations) < 12 * 50


def test_a_slow_press_takes_about_as_many_iterations_as_a_static_one():
    tool = {"sphere": {"center": [0.05, 0.13, 0.05], "radius": 0.03}, "friction": 0.2, "move": [0, -0.02, 0]}
    counts = []
    for integrator in ("static", "implicit_euler"):
        scene = {
            "time": {"steps": 10, "duration": 100},
            "solver": {"integrator": integrator},
            "bodies": {"block": block(supports={"ymin": {"fix": "xyz"}})},
            "obstacles": {"tool": tool},
        }
        Run(scene)
        counts.append(record("run")["newton"]["iterations"])
    assert counts[1] < 1.5 * counts[0]

"""The cases of rubber and tissue."""

import json
from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.common import Array, Check, Run, Runner, mesh, reference_rows

FAMILIES = f"[{{direction: [{3**0.5}, 1, 0]}}, {{direction: [{3**0.5}, -1, 0]}}]"
LAWS = {
    "yeoh": "yeoh, c10: 25000, c20: -2000, c30: 400",
    "ogden": "ogden, terms: [{mu: 40000, alpha: 4}, {mu: 10000, alpha: -2}]",
    "goh": f"holzapfel, c10: 15000, k1: 60000, k2: 3, kappa: 0.1, fibers: {FAMILIES}",
    "hgo": f"holzapfel, c10: 15000, k1: 60000, k2: 3, fibers: {FAMILIES}",
}


def homogeneous(law: str, simulate: Runner) -> Iterator[Check]:
    forces, sides, stresses = [], [], []
    cube = partial(simulate, "uniaxial", f"bodies.cube.material={{model: {LAWS[law]}, bulk: 5.0e+6}}")
    for row in reference_rows("uniaxial", law):
        run = cube(f"bodies.cube.supports.xmax.move.0={row['stretch_x'] - 1}")
        forces.append(run.column("xmax.fx")[-1] / row["nominal_xx"] - 1)
        sides += [1 + run.column(f"{axis}max.u{axis}")[-1] - row[f"stretch_{axis}"] for axis in "yz"]
    for row in reference_rows("simple_shear", law):
        supports = f"bodies.cube.supports={{ymin: {{}}, ymax: {{move: [{row['gamma']}, 0, 0]}}}}"
        stress = cube(supports).field("stress")[-1, :, :4]
        expected = np.array([row[f"cauchy_{part}"] for part in ("xx", "yy", "zz", "xy")])
        stresses.append(np.abs(stress - expected).max() / np.abs(expected).max())
    yield Check("uniaxial force", "stress formula", 0, np.abs(forces).max(), 1e-5)
    yield Check("lateral stretches", "stress formula", 0, np.abs(sides).max(), 1e-6)
    yield Check("stress in simple shear", "stress formula", 0, max(stresses), 1e-5)


def relaxation(simulate: Runner) -> Iterator[Check]:
    def frames(run: Run, rows: list[dict[str, float]]) -> list[int]:
        return [int(np.abs(run.column("time") - row["time"]).argmin()) for row in rows]

    def force_error(*overrides: str) -> float:
        run, rows = simulate("relaxation", *overrides), reference_rows("prony_uniaxial", "")
        expected = np.array([row["nominal_xx"] for row in rows])
        return float(np.abs(run.column("xmax.fx")[frames(run, rows)] - expected).max() / expected.max())

    coarse, fine = force_error(), force_error("time.dt=0.005")
    yield Check("uniaxial force, over its peak", "hereditary integral", 0, coarse, 1e-3)
    yield Check("order in time", "", 2, np.log2(coarse / fine), 0.05)
    run = simulate("relaxation", "bodies.cube.supports={ymin: {}, ymax: {move: [0.5, 0, 0], curve: ramp}}")
    rows = reference_rows("prony_shear", "")
    expected = np.array([[row[f"cauchy_{part}"] for part in ("xx", "yy", "zz", "xy")] for row in rows])
    error = np.abs(run.field("stress")[frames(run, rows), 0, :4] - expected).max() / expected.max()
    yield Check("stress in simple shear, over its peak", "hereditary integral", 0, error, 1e-3)


def newton_iterations(run: Run) -> int:
    return int(json.loads((run.folder / "run.json").read_text())["newton"]["iterations"])


def centre_shapes(element: str) -> tuple[Array, Array]:
    """The values and the slopes of the shape functions at a cell's centre."""
    corners = np.vstack([-np.ones(3), np.eye(3)])
    if element == "tet4":
        return np.full(4, 1 / 4), corners
    if element == "hex8":
        square = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        return np.full(8, 1 / 8), np.array([(x, y, z) for z in (-1, 1) for x, y in square]) / 8
    edges = [corners[a] + corners[b] for a, b in ((0, 1), (1, 2), (0, 2), (0, 3), (1, 3), (2, 3))]
    return np.array([-1 / 8] * 4 + [1 / 4] * 6), np.vstack([np.zeros((4, 3)), edges])


def wall_stress_errors(run: Run, element: str) -> Array:
    """Of the radial, hoop and axial stresses at the cells' centres, over the largest hoop stress."""
    values, slopes = centre_shapes(element)
    cells = np.load(run.folder / "cells.npy").reshape(-1, 1 + len(values))[:, 1:]
    rest, now = run.field("nodes")[cells], run.field("positions")[-1, cells]
    xx, yy, zz, xy, _, _ = (values @ run.field("stress")[-1, cells]).T
    if element == "hex8":  # its nodal values smear the deviator, so take that from the cell's own deformation
        f = now.swapaxes(1, 2) @ slopes @ np.linalg.inv(rest.swapaxes(1, 2) @ slopes)
        own = 1e5 * np.linalg.det(f)[:, None, None] ** (-5 / 3) * f @ f.swapaxes(1, 2)
        mean = (xx + yy + zz - np.trace(own, axis1=1, axis2=2)) / 3
        xx, yy, zz, xy = (own[:, i, j] + mean * (i == j) for i, j in ((0, 0), (1, 1), (2, 2), (0, 1)))
    radius, (x, y, _) = np.linalg.norm((values @ rest)[:, :2], axis=1), (values @ now).T
    radial = (xx * x * x + 2 * xy * x * y + yy * y * y) / (x * x + y * y)
    wall = reference_rows("tube_wall", "")
    errors = [
        stress - np.interp(radius, [row["R"] for row in wall], [row[name] for row in wall])
        for name, stress in (("cauchy_rr", radial), ("cauchy_hoop", xx + yy - radial), ("cauchy_zz", zz))
    ]
    return np.asarray(np.array(errors) / wall[0]["cauchy_hoop"], dtype=np.float64)


def tube(element: str, simulate: Runner) -> Iterator[Check]:
    run, end = simulate("tube", mesh("tube", f"tube_{element}")), reference_rows("tube_inflation", "")[-1]
    tolerance, stress_tolerance = (0.02, 0.05) if element == "tet4" else (0.005, 0.02)
    inner = 1e3 * run.column("inner_point.ux")[-1]
    yield Check("inner radius's growth, mm", "radial ODE", 1e3 * end["u_inner"], inner, tolerance)
    yield Check("axial force, N", "radial ODE", end["axial_force"], 4 * run.column("top.fz")[-1], tolerance)
    errors = wall_stress_errors(run, element)
    yield Check("worst cell's stress", "radial ODE", 0, np.abs(errors).max(), stress_tolerance)
    yield Check("Newton iterations a load step", "", 0, newton_iterations(run) / 5, 6)


def cell_stress_errors(run: Run, element: str, wall: list[dict[str, float]]) -> Array:
    """Of each cell's worst among its radial, hoop and axial stresses, over the largest hoop stress."""
    values, _ = centre_shapes(element)
    cells = np.load(run.folder / "cells.npy").reshape(-1, 1 + len(values))[:, 1:]
    x, y, _ = (values @ run.field("nodes")[cells]).T
    xx, yy, zz, xy, _, _ = run.field("cell_stress")[-1].T
    radial = (xx * x * x + 2 * xy * x * y + yy * y * y) / (x * x + y * y)
    errors = [
        stress - np.interp(np.hypot(x, y), [row["R"] for row in wall], [row[name] for row in wall])
        for name, stress in (("cauchy_rr", radial), ("cauchy_hoop", xx + yy - radial), ("cauchy_zz", zz))
    ]
    return np.asarray(np.abs(errors).max(axis=0) / wall[0]["cauchy_hoop"])


def artery(law: str, element: str, simulate: Runner) -> Iterator[Check]:
    cells = [] if element == "hex8" else [mesh("tube", f"artery_{element}")]
    cells += ["bodies.tube.mesh.refine=1"] if element == "tet10" else []  # docs/validation.md says why
    run = simulate("artery", f"bodies.tube.material.kappa={0.15 if law == 'goh' else 0}", *cells)
    rows, tolerance = reference_rows("artery_inflation", law), 0.02 if element == "tet4" else 0.005
    ours = np.array([run.column(f"{side}_point.ux")[1:] for side in ("inner", "outer")])
    theirs = np.array([[row[f"u_{side}"] for row in rows] for side in ("inner", "outer")])
    force = 4 * run.column("top.fz")[-1]
    yield Check("inner radius's growth, mm", "radial ODE", 1e3 * theirs[0, -1], 1e3 * ours[0, -1], tolerance)
    worst = (np.abs(ours - theirs) / theirs[:, -1:]).max()
    yield Check("both radii at six pressures", "radial ODE", 0, worst, tolerance)
    yield Check("axial force, N", "radial ODE", rows[-1]["axial_force"], force, tolerance)
    if element == "hex8":  # single tets miss this; docs/validation.md says by how much
        errors = cell_stress_errors(run, element, reference_rows("artery_wall", law))
        yield Check("worst cell's stress", "radial ODE", 0, errors.max(), 0.03)
    yield Check("Newton iterations a load step", "", 0, newton_iterations(run) / 6, 8)


def cardiac_beam(simulate: Runner) -> Iterator[Check]:
    run = simulate("cardiac_beam")
    for axis, start, reference in (("x", 10, 9.177), ("z", 1, 4.168)):
        place = start + run.column(f"tip.u{axis}")[-1]
        yield Check(f"tip's {axis}, mm", "felupe", reference, place, 0.02 / reference)


def patch_load(element: str, simulate: Runner) -> Iterator[Check]:
    run = simulate("patch_load", f"bodies.block.mesh.box.element={element}")
    sinking = -1e4 * run.column("corner.uz")[2::2]
    for load, reference, value in zip(
        (100, 200, 300, 400), (22.03, 42.59, 58.66, 69.44), sinking, strict=True
    ):
        yield Check(
            f"sinking at {load} kPa, %", "felupe", reference, value, 0.05 if element == "tet4" else 0.02
        )

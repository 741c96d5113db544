"""The rows with contact: a beam on a floor, piles and drapes."""

import csv
import json
from collections.abc import Callable, Iterator
from functools import partial

from cases import BEAM, DRAPE, FLOOR, PILE, Case, beam
from figure import Figure, Settings, effort

# Of Newton's method: the loosest powers of ten that keep the heights within 0.1 mm of the default's.
TOLERANCES = {"pile 8": 0.1, "pile 16": 0.1, "drape 128": 0.01, "drape 256": 0.001}


def floor(settings: Settings, precision: str) -> Iterator[Figure]:
    """All the time from the first touch on is charged to the steps that end with a contact force."""
    runner, case = settings.runner, Case("contact M", FLOOR, [])
    whole = runner.run(case, precision)
    work = effort(runner, whole)
    with (runner.folder / "history.csv").open(newline="") as file:
        touching = [int(row["step"]) for row in csv.DictReader(file) if float(row["floor.fy"]) > 0]
    fall = runner.run(case, precision, f"time.steps={touching[0] - 1}")
    ms = 1e3 * (whole.timing["step_s"] - fall.timing["step_s"]) / len(touching)
    clamped = runner.run(Case("converged M", BEAM, beam("M")), precision).ms
    note = f"{ms / clamped:.1f}x the clamped step; {len(touching)} steps in contact; {work}"
    weight = 5 * 9.81
    yield Figure(
        case.name, ms, "ms", 10 * clamped, note, abs(float(whole.last["floor.fy"]) / weight - 1) < 0.05
    )


def touching(
    case: Case, peer: float, target: float, stated: tuple[float, float], settings: Settings, precision: str
) -> Iterator[Figure]:
    """`peer` and `stated` are libuipc's time, and its heights at steps 10 and 20, whose surfaces stay up to
    1 mm apart. Newton's tolerance is loose, but the default's height must be within 0.1 mm."""
    import frames

    runner = settings.runner
    runner.run(case, precision, "time.steps=20")
    strict = frames.heights(runner.folder)[1]
    tolerance = TOLERANCES[case.name]
    run = runner.run(case, precision, f"solver.newton.tolerance={tolerance}")
    heights, crossings = frames.heights(runner.folder), frames.crossings(runner.folder)
    off = abs(heights[1] - strict)
    right = all(abs(own - theirs) < 0.003 for own, theirs in zip(heights, stated, strict=True))
    note = (
        f"libuipc {peer} ms, stated; heights {heights[0]:.4f} and {heights[1]:.4f}, {1e3 * off:.3f} mm from "
    )
    note += f"the default tolerance's, at {tolerance}; {crossings} crossings; {effort(runner, run)}"
    yield Figure(case.name, run.ms, "ms", target, note, right and off < 1e-4 and crossings == 0)


def pile(side: int) -> Case:
    return Case(
        f"pile {side}", PILE, [f"bodies.c{n}.mesh.box.cells=[{side}, {side}, {side}]" for n in range(27)]
    )


def drape(side: int) -> Case:
    return Case(f"drape {side}", DRAPE, [f"bodies.cloth.mesh.sheet.cells=[{side - 1}, {side - 1}]"])


def further_cube(n: int) -> str:
    """The pile's pattern, continued along z."""
    x, y, z = n % 9 // 3, n % 3, n // 9
    corner = [0.12 * x + 0.03 * y, 0.02 + 0.12 * y, 0.12 * z + 0.02 * y]
    mesh = {"box": {"size": [0.1, 0.1, 0.1], "cells": [8, 8, 8]}, "translate": corner}
    material = {"model": "stable_neo_hookean", "young": 129720.85, "poisson": 0.362069, "density": 1000}
    return f"bodies.c{n}={json.dumps({'mesh': mesh, 'material': material})}"


def ten_piles(settings: Settings, precision: str) -> Iterator[Figure]:
    """The first 30 steps, after which the piles topple in ways of their own."""
    case = Case("piles", PILE, [f"solver.newton.tolerance={TOLERANCES['pile 8']}", "time.steps=30"])
    one = settings.runner.run(case, precision)
    ten = settings.runner.run(case, precision, *map(further_cube, range(27, 270)))
    note = f"270 cubes take {ten.ms:.1f} ms a step, and 27 take {one.ms:.1f}"
    yield Figure("piles time", ten.ms / one.ms, "times", note=note)
    many, few = (run.timing["peak_device_bytes"] for run in (ten, one))
    yield Figure("piles memory", many / few, "times", note=f"{many / 1e6:.0f} MB against {few / 1e6:.0f}")


ROWS: dict[tuple[str, str], Callable[[Settings, str], Iterator[Figure]]] = {
    ("contact M", "f32"): floor,
    ("contact M", "f64"): floor,
    ("pile 8", "f64"): partial(touching, pile(8), 68, 14, (0.1504, 0.1497)),
    ("pile 16", "f64"): partial(touching, pile(16), 466, 93, (0.1503, 0.1493)),
    ("drape 128", "f64"): partial(touching, drape(128), 224, 45, (0.5671, 0.4499)),
    ("drape 256", "f64"): partial(touching, drape(256), 737, 147, (0.5671, 0.4498)),
    ("piles", "f64"): ten_piles,
}

"""Run folders for the tests of `view` and `export`."""

import signal
from pathlib import Path

import numpy as np
from harness import frame_count, sets, sinew, start, wait_until

ODD_NAME = "</script><img src=x onerror=alert(1)> #&"

# Each kind of cell, in bodies side by side. The mesh file is removed after the run.
ZOO = f"""\
title: "<!--<script>{ODD_NAME}"
gravity: [0, -9.81, 0]
time: {{dt: 0.02, steps: 6}}
curves:
  grow: {{file: grow.csv}}
bodies:
  tets:
    mesh: {{box: {{size: [0.1, 0.1, 0.4], cells: [2, 2, 3], element: tet4}}}}
    material: &rubber {{model: corotational, young: 1.0e+5, poisson: 0.3, density: 1000}}
    supports: {{zmin: {{fix: xyz}}}}
    loads: {{zmax: {{force: [0, 1, 0], curve: grow}}}}
    probes: [zmax]
  quadratic:
    mesh:
      box: {{size: [0.1, 0.1, 0.4], cells: [1, 1, 2], element: tet4}}
      order: 2
      translate: [0.2, 0, 0]
    material: *rubber
    supports: {{zmin: {{fix: xyz}}}}
  "{ODD_NAME}":
    mesh: {{box: {{size: [0.1, 0.1, 0.4], cells: [2, 2, 2], element: hex8}}, translate: [0.4, 0, 0]}}
    material: *rubber
    supports: {{zmin: {{fix: xyz}}}}
  sheet:
    mesh: {{file: sheet.obj}}
    material: &springs {{model: springs, stiffness: 100, mass: 0.1}}
  rope:
    mesh: {{nodes: [[0.8, 0, 0], [9, 9, 9], [0.8, 0, 0.2], [0.8, 0, 0.4]], lines: [[0, 2], [2, 3]]}}
    material: *springs
    sets: {{end: {{nodes: [0]}}}}
    supports: {{end: {{fix: xyz}}}}
output: {{every: 2, fields: [velocity, stress, von_mises]}}
"""

SHEET = "v 0.6 0 0\nv 0.7 0 0\nv 0.7 0 0.2\nv 0.6 0 0.2\nv 0.65 0 0.4\nf 1 2 3 4\nf 4 3 5\n"

BLOW_UP = sets("solver.integrator=forward_euler", "time.dt=0.02", "output.every=1")

# A slab that rises towards the bodies, and does not reach them.
SLAB = sets("obstacles.slab={box: {center: [0.4, -0.3, 0.2], size: [1, 0.01, 0.6]}, move: [0, 0.06, 0]}")


def run_zoo(*options):
    inputs = {"zoo.yaml": ZOO, "sheet.obj": SHEET, "grow.csv": "0,0\n1,1\n"}
    for name, text in inputs.items():
        Path(name).write_text(text)
    sinew("run", "zoo.yaml", "-o", "zoo", *options)
    for name in inputs:
        Path(name).unlink()
    return Path("zoo")


def run_until_signal(number=signal.SIGTERM):
    process = start("run", "cloth.yaml", "-o", "stopped", *sets("time.steps=1000000000", "output.every=5000"))
    wait_until(lambda: frame_count("stopped") >= 2, process)
    process.send_signal(number)
    process.communicate()
    return Path("stopped")


def obstacles_of(folder):
    """Their triangles, and their vertices in each frame."""
    return np.load(folder / "obstacle_triangles.npy"), np.load(folder / "obstacle_positions.npy")

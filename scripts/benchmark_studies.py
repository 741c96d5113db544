"""Times a small beam that Python drives one step a call, a large beam's modes, and a fit of three constants.

Usage: PYTHONPATH=python python scripts/benchmark_studies.py [--sinew FILE] [--device DEVICE] [--cells N]
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import sinew

BEAM = Path(__file__).resolve().parents[1] / "scenes/benchmarks/beam.yaml"

# A rubber cube that is glued to two plates, and stretched by half.
CUBE = """\
time: {steps: 6}
solver: {integrator: static}
bodies:
  cube:
    mesh: {box: {size: [0.02, 0.02, 0.02], cells: [1, 1, 1], element: tet10}}
    material: {model: mooney_rivlin, c10: 3000, c01: 1000, bulk: 8.0e+4}
    sets: {side: {nearest: [0.02, 0.01, 0.01]}}
    supports: {ymin: {fix: xyz}, ymax: {move: [0, 0.01, 0]}}
    probes: [ymax, side]
"""
RANGES = {"c10": "500:2e4:log", "c01": "100:1e4:log", "bulk": "2e4:3e5:log"}
COLUMNS = ["cube.ymax.uy", "cube.ymax.fy", "cube.side.ux"]


def time_fit(program: str, device: str, cells: int, folder: Path) -> None:
    scene, data = folder / "cube.yaml", folder / "data.csv"
    scene.write_text(CUBE)
    options = [f"--device={device}", f"--set=bodies.cube.mesh.box.cells={[cells] * 3}"]
    subprocess.run([program, "run", scene, *options, "-q", "-o", folder / "true"], check=True)
    history = np.genfromtxt(folder / "true/history.csv", delimiter=",", names=True, deletechars="")
    table = np.transpose([history[name] for name in COLUMNS])
    table[:, 1:] *= 1 + 0.02 * np.random.default_rng(0).standard_normal(table[:, 1:].shape)
    np.savetxt(data, table, delimiter=",", header=",".join(COLUMNS), comments="")
    options += [f"--vary=bodies.cube.material.{key}={bounds}" for key, bounds in RANGES.items()]
    start = time.perf_counter()
    subprocess.run([program, "fit", scene, "--data", data, *options, "-o", folder / "fit"], check=True)
    seconds = time.perf_counter() - start
    iterations = json.loads((folder / "fit/fit.json").read_text())["iterations"]
    print(f"fit: {(2 * cells + 1) ** 3} nodes, {iterations} iterations, {seconds:.1f} s")


def time_drive(program: str, device: str, folder: Path) -> None:
    steps = 2000
    overrides = {"bodies.beam.mesh.box.cells": [4, 4, 20], "curves.g": [[0, 1]], "gravity_curve": "g"}
    with sinew.Run(BEAM, folder / "driven", overrides=overrides, device=device, program=program) as run:
        start = time.perf_counter()
        for step in range(steps):
            run.step({"g": np.cos(step / 20)})  # so that the beam never comes to rest
        seconds = time.perf_counter() - start
    solver = json.loads((folder / "driven/timing.json").read_text())["ms_per_step"]
    print(f"drive: {steps / seconds:.0f} steps a second, with {solver:.3f} ms of each in the solver")


def time_modes(program: str, device: str, folder: Path) -> None:
    options = ["--count=10", f"--device={device}", "--set=bodies.beam.mesh.box.cells=[28, 28, 140]"]
    start = time.perf_counter()
    subprocess.run([program, "modes", BEAM, *options, "-o", folder / "modes"], check=True)
    seconds = time.perf_counter() - start
    iterations = json.loads((folder / "modes/modes.json").read_text())["cg_iterations"]
    print(f"modes: {iterations} iterations of CG, {seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sinew", default=os.environ.get("SINEW", "build/sinew"))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--cells", type=int, default=11, help="along an edge of the fitted cube")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_drive(options.sinew, options.device, Path(folder))
        time_modes(options.sinew, options.device, Path(folder))
        time_fit(options.sinew, options.device, options.cells, Path(folder))


if __name__ == "__main__":
    main()

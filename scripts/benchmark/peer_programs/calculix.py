"""Solves scenes/benchmarks/block.yaml with CalculiX, on the mesh of a run folder."""

import argparse
import json
import os
import re
import resource
import signal
import subprocess
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

STEPS, COMPRESSION = 6, 0.012
C10, BULK = 5e4, 5e6


@dataclass(frozen=True)
class Outcome:
    seconds: float
    steps: int
    iterations: int
    force: float | None  # on the top face, along z; None if it ran out of time


def write_deck(run: Path, deck: Path) -> None:
    """CalculiX keeps its default tolerances, and tries each step in one increment."""
    nodes = np.load(run / "nodes.npy")
    cells = np.load(run / "cells.npy").reshape(-1, 11)[:, 1:]  # a type code, then nodes in C3D10's order
    lines = ["*NODE"] + [f"{i},{x:.12e},{y:.12e},{z:.12e}" for i, (x, y, z) in enumerate(nodes, 1)]
    lines += ["*ELEMENT,TYPE=C3D10,ELSET=BLOCK"]
    lines += [",".join(map(str, [i, *cell])) for i, cell in enumerate(cells + 1, 1)]
    heights = nodes[:, 2]
    for name, height in ("BOTTOM", heights.min()), ("TOP", heights.max()):
        lines += [f"*NSET,NSET={name}", *map(str, np.flatnonzero(np.isclose(heights, height)) + 1)]
    lines += ["*MATERIAL,NAME=RUBBER", "*HYPERELASTIC,NEO HOOKE", f"{C10},{2 / BULK:.12e}"]
    lines += ["*SOLID SECTION,ELSET=BLOCK,MATERIAL=RUBBER"]
    for step in range(1, STEPS + 1):
        lines += ["*STEP,NLGEOM", "*STATIC", "1.,1.,1e-4,1.", "*BOUNDARY", "BOTTOM,1,3", "TOP,1,2"]
        lines += [f"TOP,3,3,{-COMPRESSION * step / STEPS:.12e}"]
        lines += ["*NODE PRINT,NSET=TOP,TOTALS=ONLY,FREQUENCY=9999", "RF", "*END STEP"]
    deck.write_text("\n".join(lines) + "\n")


def solve(run: Path, threads: int, limit: int) -> Outcome:
    """Stops it after `limit` seconds of processor time a thread, which a busy machine cannot eat into."""
    write_deck(run, run / "block.inp")
    budget = limit * threads
    start = time.perf_counter()
    with (run / "block.log").open("w") as log:
        status = subprocess.run(
            ["ccx", "block"],
            cwd=run,
            env=os.environ | {"OMP_NUM_THREADS": str(threads)},
            stdout=log,
            stderr=log,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (budget, budget)),
        ).returncode
    seconds = time.perf_counter() - start
    # Running out of memory ends in the same signal, but sooner.
    stopped = status == -signal.SIGKILL and seconds >= 0.99 * limit
    forces = re.findall(r"total force.*\n\s*\S+\s+\S+\s+(\S+)", (run / "block.dat").read_text())
    if not stopped and (status != 0 or len(forces) != STEPS):
        raise RuntimeError(f"ccx ended with status {status}:\n{(run / 'block.log').read_text()[-1000:]}")
    iterations = len(re.findall(r"^ +\d+ +\d+ ", (run / "block.cvg").read_text(), re.MULTILINE))
    if stopped:
        return Outcome(limit, len(forces), iterations, None)
    return Outcome(seconds, STEPS, iterations, float(forces[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="CalculiX's files go there too")
    parser.add_argument("threads", type=int)
    parser.add_argument("limit", type=int, help="in seconds")
    print(json.dumps(asdict(solve(**vars(parser.parse_args())))))


if __name__ == "__main__":
    main()

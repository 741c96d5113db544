#!/usr/bin/env python3
"""Times `sinew check` on binary Gmsh files of half a million and five million tets. Needs NumPy.

Exits with 1 if the larger takes 3 s or more, or over twelve times the time or memory of the smaller.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SIDE = 44  # cubes across the beam
LENGTHS = (44, 440)  # cubes along it


def beam(length: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Unit cubes of six tets each. Half of the tets are wound the wrong way, so mending is timed too."""
    k, j, i = (axis.ravel() for axis in np.indices((length + 1, SIDE + 1, SIDE + 1)))
    strides = (1, SIDE + 1, (SIDE + 1) ** 2)
    walks = np.array([np.cumsum((0, *steps)) for steps in itertools.permutations(strides)])
    cubes = np.flatnonzero((i < SIDE) & (j < SIDE) & (k < length))
    return np.stack([i, j, k], 1).astype(np.float64), (cubes[:, None, None] + walks).reshape(-1, 4)


def one_block(kind: int, count: int) -> bytes:
    return struct.pack("<4Q3iQ", 1, count, 1, count, 3, 1, kind, count)


def write_gmsh(path: Path, length: int, shuffle: bool) -> None:
    nodes, tets = beam(length)
    if shuffle:
        random = np.random.default_rng(0)
        order = random.permutation(len(nodes))
        nodes, tets = nodes[order], np.argsort(order)[tets][random.permutation(len(tets))]
    with path.open("wb") as file:
        file.write(b"$MeshFormat\n4.1 1 8\n" + struct.pack("<i", 1) + b"\n$EndMeshFormat\n$Entities\n")
        file.write(struct.pack("<4Qi6dQiQ", 0, 0, 0, 1, 1, 0, 0, 0, SIDE, SIDE, length, 1, 1, 0))
        file.write(b"\n$EndEntities\n$Nodes\n" + one_block(0, len(nodes)))
        file.write(np.arange(1, len(nodes) + 1, dtype="<u8").tobytes() + nodes.astype("<f8").tobytes())
        file.write(b"\n$EndNodes\n$Elements\n" + one_block(4, len(tets)))
        file.write((np.column_stack([np.arange(len(tets)), tets]) + 1).astype("<u8").tobytes())
        file.write(b"\n$EndElements\n")


def check(sinew: str, path: Path, cells: int) -> tuple[float, float]:
    """Returns the seconds and the peak MB."""
    start = time.perf_counter()
    with subprocess.Popen([sinew, "check", str(path), "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        report = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status or json.loads(report)["bodies"]["mesh"]["cells"] != cells:
        sys.exit(f"sinew did not read the {cells} cells of {path}")
    return seconds, usage.ru_maxrss / 1000


def measure(sinew: str, length: int, shuffle: bool, repeats: int) -> tuple[float, float]:
    cells = 6 * SIDE * SIDE * length
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "beam.msh"
        # In another process, since a child's peak memory starts from its parent's.
        writer = multiprocessing.Process(target=write_gmsh, args=(path, length, shuffle))
        writer.start()
        writer.join()
        seconds, megabytes = min(check(sinew, path, cells) for _ in range(repeats))
        size = path.stat().st_size / 1e6
    print(f"{cells:>9} tets  {size:4.0f} MB file  {seconds:5.2f} s  {megabytes:4.0f} MB peak")
    return seconds, megabytes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sinew", default=str(Path(__file__).parents[1] / "build" / "sinew"))
    parser.add_argument("--repeats", type=int, default=5, help="runs of each file; the fastest counts")
    parser.add_argument("--shuffle", action="store_true", help="number nodes and cells at random")
    options = parser.parse_args()
    small, large = (measure(options.sinew, length, options.shuffle, options.repeats) for length in LENGTHS)
    ratios = (large[0] / small[0], large[1] / small[1])
    print(f"ten times the cells: {ratios[0]:.1f} times the time, {ratios[1]:.1f} times the memory")
    return int(large[0] >= 3 or max(ratios) > 12)


if __name__ == "__main__":
    sys.exit(main())

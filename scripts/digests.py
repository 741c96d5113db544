#!/usr/bin/env python3
"""Checks that every way of running a scene gives the pinned digest, in f32 and f64.

The ways are CPU thread counts and instruction sets and, where there is a GPU, each kind of team at two launch
shapes. A missing barrier shows as a digest that depends on the shape.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "tests/digests/pinned.json"
BEAM = ROOT / "scenes/benchmarks/beam.yaml"


@dataclass(frozen=True)
class Way:
    name: str
    options: tuple[str, ...]
    environment: dict[str, str] = field(default_factory=dict)
    small_scenes_only: bool = False


def gpu_way(team: str, blocks: int, warps: int, shared_bytes: int) -> Way:
    shape = {"TEAM": team, "TEAM_BLOCKS": blocks, "BLOCK_WARPS": warps, "SHARED_BYTES": shared_bytes}
    environment = {f"SINEW_{key}": str(value) for key, value in shape.items()}
    environment |= {"SINEW_TILES": "1"} if shared_bytes else {}
    return Way(f"gpu-{team}-{blocks}x{warps}", ("--device", "cuda"), environment)


CPU_WAYS = [
    Way("cpu-1", ("--device", "cpu", "--threads", "1")),
    Way("cpu-3", ("--device", "cpu", "--threads", "3"), {"SINEW_TEAM": "all", "OMP_WAIT_POLICY": "passive"}),
    Way("cpu-plain", ("--device", "cpu", "--threads", "1"), {"SINEW_NO_AVX2": "1"}, small_scenes_only=True),
]
GPU_WAYS = [
    Way("gpu", ("--device", "cuda")),
    gpu_way("block", 1, 3, 0),
    gpu_way("block", 1, 16, 200_000),
    gpu_way("cluster", 2, 5, 30_000),
    gpu_way("cluster", 8, 2, 200_000),
    gpu_way("grid", 7, 4, 0),
    gpu_way("grid", 100, 16, 200_000),
    gpu_way("grid", 40, 24, 100_000),
]


def find_scenes(shared: Path) -> dict[str, list[str]]:
    """Each scene's name, and the words that run it."""
    paths = sorted(ROOT.glob("tests/trajectories/*.yaml")) + sorted(ROOT.glob("tests/digests/*.yaml"))
    paths += sorted(shared.glob("trajectories/liver_*.yaml"))
    scenes = {path.stem: [str(path)] for path in paths}
    scenes["beam_S"] = [str(BEAM), "--set", "bodies.beam.mesh.box.cells=[4,4,20]"]
    scenes["beam_M"] = [str(BEAM)]
    return scenes


def run_digest(command: list[str], words: list[str], precision: str, way: Way) -> str:
    with tempfile.TemporaryDirectory() as folder:
        full = [*command, "run", *words, "-o", folder, "--precision", precision, "--quiet", *way.options]
        result = subprocess.run(full, env=os.environ | way.environment, capture_output=True, text=True)
        if result.returncode != 0:
            return f"status {result.returncode}: {(result.stdout + result.stderr).strip()}"
        return str(json.loads(Path(folder, "run.json").read_text())["digest"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sinew", default=os.environ.get("SINEW", str(ROOT / "build/sinew")))
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="holds SOFA's liver")
    parser.add_argument("--scenes", default="", help="a regular expression for their names")
    parser.add_argument("--ways", default="", help="likewise")
    parser.add_argument("--sanitizer", help="run under this tool of compute-sanitizer, such as racecheck")
    parser.add_argument("--jobs", type=int, default=min(8, os.cpu_count() or 1))
    parser.add_argument("--record", action="store_true", help="pin what one CPU thread gives now")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    devices = subprocess.run([arguments.sinew, "devices"], capture_output=True, text=True, check=True).stdout
    has_gpu = re.search(r"^cuda:\d", devices, re.MULTILINE) is not None
    ways = [way for way in CPU_WAYS + GPU_WAYS * has_gpu if re.search(arguments.ways, way.name)]
    command = [arguments.sinew]
    if arguments.sanitizer:
        command = ["compute-sanitizer", "--tool", arguments.sanitizer, "--error-exitcode", "9", *command]
    runs = [
        (f"{name} {precision}", words, precision, way)
        for name, words in find_scenes(arguments.shared).items()
        for precision in ("f32", "f64")
        for way in (CPU_WAYS[:1] if arguments.record else ways)
        if re.search(arguments.scenes, f"{name} {precision}")
        and not (way.small_scenes_only and name == "beam_M")
    ]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        digests = list(pool.map(lambda run: run_digest(command, *run[1:]), runs))
    pins = json.loads(PINS.read_text())
    if arguments.record:
        pins |= {run[0]: digest for run, digest in zip(runs, digests, strict=True) if " " not in digest}
        PINS.write_text(json.dumps(pins, indent=2, sort_keys=True) + "\n")
    wrong = [(run, digest) for run, digest in zip(runs, digests, strict=True) if digest != pins.get(run[0])]
    for (key, _, _, way), digest in wrong:
        print(f"FAIL {key} on {way.name}: {digest}, and {pins.get(key)} is pinned")
    print(f"{len(runs) - len(wrong)} of {len(runs)} digests agree" + ("" if has_gpu else "; there is no GPU"))
    return 1 if wrong or not runs else 0


if __name__ == "__main__":
    sys.exit(main())

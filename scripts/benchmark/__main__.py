"""Times sinew on the benchmark's cases, beside the peers that are installed.

Usage: python3 scripts/benchmark [FILTER]. FILTER is a regular expression for lines like "converged M f32".
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import peers
from cases import ROOT, Case, all_cases, scanned_body

PRECISIONS = ("f32", "f64")
TIP_TOLERANCE = {"f32": 3e-3, "f64": 5e-4}
SCANS = {"armadillo": "polyfem_Armadillo13K.msh", "polyp": "polyp_tet4_large.vtu"}


@dataclass
class Result:
    name: str
    ms: float
    iterations: float
    timing: dict[str, Any]
    tip: float
    peer: str = ""
    peer_ms: float | None = None
    target: float | None = None
    bandwidth_share: float | None = None
    right: bool = True


def simulate(arguments: argparse.Namespace, case: Case, precision: str, *extra: str) -> Result:
    overrides = [word for override in (*case.overrides, *arguments.set, *extra) for word in ("--set", override)]
    options = ["--precision", precision, "--device", arguments.device, "--quiet", *case.sweep]
    options += ["--threads", arguments.threads] if arguments.threads else []
    with tempfile.TemporaryDirectory() as folder:
        command = [arguments.sinew, "sweep" if case.sweep else "run", case.scene, "-o", folder, *overrides]
        done = subprocess.run(command + options, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{case.name} {precision} failed:\n{done.stderr}")
        timing = json.loads(Path(folder, "timing.json").read_text())
        with Path(folder, "sweep.csv" if case.sweep else "history.csv").open(newline="") as file:
            last = list(csv.DictReader(file))[-1]
    steps = int(last["step"])
    iterations, tip = int(last["cg_iterations"]) / steps, float(last.get("beam.tip.uy", 0))
    return Result(f"{case.name} {precision}", 1e3 * timing["step_s"] / steps, iterations, timing, tip)


def least_bytes(case: Case, precision: str, iterations: float) -> float | None:
    """What a step must move if no cache helps: a matrix and 12 vectors an iteration, or a cloth's state."""
    real = 4 if precision == "f32" else 8
    if case.cells:
        x, y, z = case.cells
        nodes = (x + 1) * (y + 1) * (z + 1)
        edges = 7 * x * y * z + 3 * (x * y + y * z + x * z) + x + y + z
        return iterations * (2 * edges * (9 * real + 4) + nodes * 37 * real)
    if case.cloth_nodes:
        stages, vectors = (4, 28) if "rk4" in case.name else (1, 5)
        return case.cloth_nodes * (stages * (36 + real) + 3 * vectors * real)
    return None


def measure(arguments: argparse.Namespace, case: Case, precision: str, bandwidth: float | None) -> Result:
    result = simulate(arguments, case, precision)
    index = PRECISIONS.index(precision)
    result.right = case.tip is None or abs(result.tip / case.tip - 1) <= TIP_TOLERANCE[precision]
    result.target = case.target[index] if case.target else None
    if case.stated:
        result.peer, result.peer_ms = "Warp, stated", case.stated[index]
    if case.against_jacobi:
        jacobi = simulate(arguments, case, precision, "solver.cg.preconditioner=jacobi")
        result.peer, result.peer_ms, result.target = "jacobi", jacobi.ms, jacobi.ms / 4
        result.right = abs(result.tip - jacobi.tip) <= 10 * TIP_TOLERANCE[precision] * abs(jacobi.tip)
    moved = least_bytes(case, precision, result.iterations)
    result.bandwidth_share = moved / (1e-3 * result.ms) / bandwidth if moved and bandwidth else None
    return result


def report(result: Result) -> None:
    line = f"{result.name:32} {result.ms:9.4f} ms {result.iterations:7.1f} its"
    line += f"  set-up {result.timing['setup_s']:5.2f} s"
    if result.peer_ms:
        line += f"  {result.peer_ms / result.ms:5.1f}x {result.peer}"
    if result.target:
        line += f"  target {result.target:.4g} {'met' if result.ms <= result.target else 'MISSED'}"
    if result.bandwidth_share:
        line += f"  {100 * result.bandwidth_share:.0f} % of copy"
    print(line + ("" if result.right else f"  WRONG TIP {result.tip}"), flush=True)


def scanned_cases(arguments: argparse.Namespace) -> list[Case]:
    cases = []
    for name, file in SCANS.items():
        path = (arguments.meshes / file).resolve()
        if not path.exists():
            print(f"hard {name}: skipped, since {path} is absent")
            continue
        check = subprocess.run([arguments.sinew, "check", path, "--json"], capture_output=True, check=True)
        mesh = json.loads(check.stdout)["bodies"]["mesh"]
        cases.append(scanned_body(name, path, mesh["min"], mesh["max"]))
    return cases


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("filter", nargs="?", default="")
    parser.add_argument("--sinew", default=os.environ.get("SINEW", str(ROOT / "build/sinew")))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--threads")
    parser.add_argument("--set", action="append", default=[], help="as for sinew run")
    parser.add_argument("--meshes", type=Path, default=ROOT.parent / "shared/meshes", help="holds the scans")
    parser.add_argument("--no-peers", action="store_true", help="time sinew alone")
    parser.add_argument("--phases", action="store_true", help="also print where a step's time goes")
    parser.add_argument("--json", type=Path, help="also write the results there")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    on_gpu = arguments.device != "cpu"
    bandwidth = peers.copy_bandwidth() if on_gpu and not arguments.no_peers else None
    if bandwidth:
        print(f"A copy on the GPU moves {bandwidth / 1e12:.2f} TB/s")
    results = []
    for case in all_cases() + scanned_cases(arguments):
        for precision in PRECISIONS:
            if not re.search(arguments.filter, f"{case.name} {precision}"):
                continue
            result = measure(arguments, case, precision, bandwidth)
            results.append(result)
            report(result)
            if arguments.phases:
                share = result.ms / result.timing["step_s"]
                print("   ", *(f"{name} {time * share:.4f}" for name, time in result.timing["phases"].items()))
            for peer, ms in [] if arguments.no_peers else peers.time_peers(case, precision, on_gpu):
                print(f"    {peer}, in this run: {ms:.4f} ms, {ms / result.ms:.1f}x", flush=True)
    if arguments.json:
        arguments.json.write_text(json.dumps([asdict(result) for result in results], indent=1) + "\n")
    return 0 if results and all(result.right for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Times sinew on the benchmark's cases, beside the peers that are installed.

FILTER is a regular expression for the rows that --list prints, such as "converged M f32". The status is 1 if
an answer is wrong, and never because of a time.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

import figures
import peers
from cases import PRECISIONS, ROOT, TIP_TOLERANCE, Case, all_cases, scanned_body
from figure import Figure, Settings
from plot import plot_converged
from runner import Runner, resolve_device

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
    peers_in_this_run: list[peers.PeerTime] = field(default_factory=list)


def least_bytes(case: Case, precision: str, iterations: float) -> float | None:
    """What a step must move if no cache helps: a matrix and 12 vectors an iteration, or a cloth's state."""
    real = 4 if precision == "f32" else 8
    if case.beam and case.beam.iterations and case.beam.variants == 1:
        x, y, z = case.beam.cells
        nodes = (x + 1) * (y + 1) * (z + 1)
        edges = 7 * x * y * z + 3 * (x * y + y * z + x * z) + x + y + z
        entry = 4 if 2 * edges > 400_000 else real  # a large matrix is split
        return iterations * (2 * edges * (9 * entry + 4) + nodes * 37 * real)
    if case.cloth:
        stages, vectors = (4, 28) if case.cloth.integrator == "rk4" else (1, 5)
        return case.cloth.n**2 * (stages * (36 + real) + 3 * vectors * real)
    return None


def measure(runner: Runner, case: Case, precision: str, bandwidth: float | None) -> Result:
    run = runner.run(case, precision)
    result = Result(f"{case.name} {precision}", run.ms, run.iterations, run.timing, run.tip)
    index = PRECISIONS.index(precision)
    result.right = case.tip is None or abs(result.tip / case.tip - 1) <= TIP_TOLERANCE[precision]
    result.target = case.target[index] if case.target else None
    if case.stated:
        result.peer, result.peer_ms = "Warp, stated", case.stated[index]
    if case.against_jacobi:
        jacobi = runner.run(case, precision, "solver.cg.preconditioner=jacobi")
        result.peer, result.peer_ms, result.target = "jacobi", jacobi.ms, jacobi.ms / 4
        result.right = abs(result.tip - jacobi.tip) <= 10 * TIP_TOLERANCE[precision] * abs(jacobi.tip)
    moved = least_bytes(case, precision, result.iterations)
    result.bandwidth_share = moved / (1e-3 * result.ms) / bandwidth if moved and bandwidth else None
    return result


def verdict(value: float, target: float | None) -> str:
    return f"  target {target:.4g} {'met' if value <= target else 'MISSED'}" if target else ""


def report(result: Result) -> None:
    line = f"{result.name:32} {result.ms:9.4f} ms {result.iterations:7.1f} its"
    line += f"  set-up {result.timing['setup_s']:5.2f} s"
    if result.peer_ms:
        line += f"  {result.peer_ms / result.ms:5.1f}x {result.peer}"
    line += verdict(result.ms, result.target)
    if result.bandwidth_share:
        line += f"  {100 * result.bandwidth_share:.0f} % of copy"
    print(line + ("" if result.right else f"  WRONG TIP {result.tip}"), flush=True)


def report_figure(figure: Figure) -> None:
    line = f"{figure.name:32} {figure.value:9.4f} {figure.unit}{verdict(figure.value, figure.target)}"
    print(f"{line}  {figure.note}".rstrip() + ("" if figure.right else "  WRONG ANSWER"), flush=True)


def is_wanted(arguments: argparse.Namespace, name: str, precision: str) -> bool:
    return re.search(arguments.filter, f"{name} {precision}") is not None


def scanned_cases(arguments: argparse.Namespace) -> list[Case]:
    cases = []
    for name, file in SCANS.items():
        path = (arguments.meshes / file).resolve()
        if not any(is_wanted(arguments, f"hard {name}", precision) for precision in PRECISIONS):
            continue
        if not path.exists():
            print(f"hard {name}: skipped, since {path} is absent")
            continue
        check = subprocess.run([arguments.sinew, "check", path, "--json"], capture_output=True, check=True)
        mesh = json.loads(check.stdout)["bodies"]["mesh"]
        cases.append(scanned_body(name, path, mesh["min"], mesh["max"]))
    return cases


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", metavar="FILTER")
    parser.add_argument("--list", action="store_true", help="print the rows, and run nothing")
    parser.add_argument("--sinew", default=os.environ.get("SINEW", str(ROOT / "build/sinew")))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--set", action="append", default=[], help="as for sinew run")
    parser.add_argument("--meshes", type=Path, default=ROOT.parent / "shared/meshes", help="holds the scans")
    parser.add_argument("--no-peers", action="store_true", help="time sinew alone")
    parser.add_argument("--slow-peers", action="store_true", help="run peers where they take long too")
    parser.add_argument(
        "--calculix-seconds", type=int, default=0, help="run CalculiX beside the block, for at most this long"
    )
    parser.add_argument("--calculix-threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--phases", action="store_true", help="also print where a step's time goes")
    parser.add_argument("--json", type=Path, help="also write the results there")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="plot the converged beams")
    parser.add_argument("--from-json", type=Path, help="run nothing, and plot what --json wrote there")
    arguments = parser.parse_args()
    if arguments.from_json and not arguments.plot:
        parser.error("--from-json needs --plot")
    return arguments


def time_steps(
    arguments: argparse.Namespace, runner: Runner, rows: list[tuple[Case, str]]
) -> Iterator[Result]:
    with_peers = not arguments.no_peers
    bandwidth = (
        peers.copy_bandwidth(runner.device) if rows and with_peers and runner.device != "cpu" else None
    )
    if bandwidth:
        print(f"A copy on the GPU moves {bandwidth / 1e12:.2f} TB/s")
    for case, precision in rows:
        result = measure(runner, case, precision, bandwidth)
        report(result)
        if arguments.phases:
            share = result.ms / result.timing["step_s"]
            print("   ", *(f"{name} {time * share:.4f}" for name, time in result.timing["phases"].items()))
        if with_peers and (arguments.slow_peers or not peers.is_slow(case, runner.device)):
            result.peers_in_this_run = peers.time_peers(case, precision, runner.device)
        for peer in result.peers_in_this_run:
            print(f"    {peer.name}, in this run: {peer.ms:.4f} ms, {peer.ms / result.ms:.1f}x", flush=True)
        yield result


def take_figures(
    arguments: argparse.Namespace, runner: Runner, rows: list[tuple[str, str]]
) -> Iterator[Figure]:
    settings = Settings(
        runner, not arguments.no_peers, arguments.calculix_seconds, arguments.calculix_threads
    )
    for name, precision in rows:
        for figure in figures.ROWS[name, precision](settings, precision):
            named = replace(figure, name=f"{figure.name} {precision}")
            report_figure(named)
            yield named


def main() -> int:
    arguments = parse_arguments()
    if arguments.from_json:
        plot_converged(json.loads(arguments.from_json.read_text()), arguments.plot)
        return 0
    cases = all_cases() + scanned_cases(arguments)
    steps = [(case, p) for case in cases for p in PRECISIONS if is_wanted(arguments, case.name, p)]
    others = [row for row in figures.ROWS if is_wanted(arguments, *row)]
    if not steps and not others:
        sys.exit(f"No row matches '{arguments.filter}'; --list alone prints them all.")
    if arguments.list:
        for row in [(case.name, precision) for case, precision in steps] + others:
            print(*row)
        return 0
    results = []
    device = resolve_device(arguments.sinew, arguments.device)
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(
            arguments.sinew, device, arguments.threads, tuple(arguments.set), Path(scratch, "run")
        )
        rows: Iterator[Result | Figure] = chain(
            time_steps(arguments, runner, steps), take_figures(arguments, runner, others)
        )
        for result in rows:
            results.append(asdict(result))
            if arguments.json:  # after each row, so that a run that is cut short loses none
                arguments.json.write_text(json.dumps(results, indent=1) + "\n")
    if arguments.plot:
        plot_converged(results, arguments.plot)
    return 0 if all(result["right"] for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())

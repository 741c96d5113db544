"""Runs the peers that are installed. Each is a program of its own in peer_programs, which prints JSON.

So none holds GPU memory while sinew runs, and one that fails takes nothing else with it.
"""

import ctypes.util
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cases import TIP_TOLERANCE, Case

PROGRAMS = Path(__file__).with_name("peer_programs")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


@dataclass(frozen=True)
class PeerTime:
    name: str
    ms: float


def ask(modules: tuple[str, ...], program: str, *words: object) -> dict[str, Any] | None:
    """None if one of the modules is not installed, or if the program fails, which it reports."""
    if not all(map(find_spec, modules)):
        return None
    command = [sys.executable, str(PROGRAMS / program), *map(str, words)]
    done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
    if done.returncode != 0:
        print(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}", file=sys.stderr)
        return None
    return dict(json.loads(done.stdout.splitlines()[-1]))


def copy_bandwidth(device: str) -> float | None:
    answer = ask(("cupy",), "copy_bandwidth.py", device)
    return answer["bandwidth"] if answer else None


def sparse_cg(device: str, precision: str, cells: tuple[int, ...], iterations: int) -> dict[str, Any] | None:
    modules = ("scipy",) if device == "cpu" else ("scipy", "cupy")
    return ask(modules, "sparse_cg.py", device, precision, *cells, "--iterations", iterations)


def direct_solver(device: str, precision: str, cells: tuple[int, ...]) -> dict[str, dict[str, Any]]:
    if device == "cpu" or ctypes.util.find_library("cudss") != "libcudss.so.0":
        return {}
    answer = ask(("scipy", "cupy"), "cudss.py", device, precision, *cells)
    if not answer:
        return {}
    return {
        f"cuDSS's factorisation and solve, to a residual of {answer['residual']:.0e}": answer,
        "cuDSS's solve alone": {"ms": answer["solve_ms"]},
    }


def is_slow(case: Case, device: str) -> bool:
    """Whether its peers take more than a few seconds there."""
    if case.beam:
        return case.beam.tets * case.beam.variants > (2_000 if device == "cpu" else 2_000_000)
    return device == "cpu" and case.cloth is not None and case.cloth.n > 32


def time_peers(case: Case, precision: str, device: str) -> list[PeerTime]:
    answers = {}
    if cloth := case.cloth:
        answers["Warp"] = ask(("warp",), "warp_cloth.py", device, precision, cloth.integrator, cloth.n)
    if beam := case.beam:
        words = [*beam.cells, "--iterations", beam.iterations, "--variants", beam.variants]
        warp = ask(("warp",), "warp_beam.py", device, precision, *words)
        wrong = warp and case.tip and not abs(warp["tip"] / case.tip - 1) <= TIP_TOLERANCE[precision]
        answers["Warp, WITH A WRONG TIP" if wrong else "Warp"] = warp
        if beam.variants == 1:
            name = f"{'SciPy' if device == 'cpu' else 'CuPy'}'s CG alone, on the first step"
            answers[name] = sparse_cg(device, precision, beam.cells, beam.iterations)
        if beam.variants == 1 and not beam.iterations:
            answers |= direct_solver(device, precision, beam.cells)
    return [PeerTime(name, answer["ms"]) for name, answer in answers.items() if answer]

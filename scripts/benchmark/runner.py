"""Runs sinew on a case, and reads what it wrote."""

import csv
import json
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cases import Case


@dataclass(frozen=True)
class Run:
    seconds: float  # of the whole process
    timing: dict[str, Any]
    last: dict[str, str]  # the history's last row; in a sweep, that of the last variant
    digest: str

    @property
    def ms(self) -> float:
        return float(1e3 * self.timing["step_s"] / int(self.last["step"]))

    @property
    def iterations(self) -> float:
        return int(self.last["cg_iterations"]) / int(self.last["step"])

    @property
    def tip(self) -> float:
        return float(self.last.get("beam.tip.uy", 0))


@dataclass(frozen=True)
class Runner:
    sinew: str
    device: str  # cpu or cuda:N
    threads: int | None
    overrides: tuple[str, ...]  # the user's, which come after a case's own
    folder: Path  # holds the latest run

    def run(self, case: Case, precision: str, *extra: str) -> Run:
        shutil.rmtree(self.folder, ignore_errors=True)
        command = [self.sinew, "sweep" if case.sweep else "run", case.scene, "-o", str(self.folder)]
        command += [
            word for override in (*case.overrides, *self.overrides, *extra) for word in ("--set", override)
        ]
        command += ["--precision", precision, "--device", self.device, "--quiet", *case.sweep]
        command += ["--threads", str(self.threads)] if self.threads else []
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{case.name} {precision} failed:\n{done.stderr}")
        with (self.folder / ("sweep.csv" if case.sweep else "history.csv")).open(newline="") as file:
            last = list(csv.DictReader(file))[-1]
        summary = last if case.sweep else json.loads((self.folder / "run.json").read_text())
        return Run(seconds, json.loads((self.folder / "timing.json").read_text()), last, summary["digest"])


def resolve_device(sinew: str, request: str) -> str:
    """The peers must be told which device sinew would pick."""
    if request != "auto":
        return "cuda:0" if request == "cuda" else request
    devices = subprocess.run([sinew, "devices"], capture_output=True, text=True, check=True).stdout
    gpu = re.search(r"^cuda:\d+", devices, re.MULTILINE)
    return gpu[0] if gpu else "cpu"

"""What a row that is not a step beside Warp's gets, and what it gives."""

import json
from dataclasses import dataclass

from runner import Run, Runner


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    target: float | None = None  # the most that it should be
    note: str = ""
    right: bool = True


@dataclass(frozen=True)
class Settings:
    runner: Runner
    with_peers: bool
    calculix_seconds: int
    calculix_threads: int


def effort(runner: Runner, run: Run) -> str:
    newton = json.loads((runner.folder / "run.json").read_text())["newton"]["iterations"]
    return f"in all {newton} Newton and {run.last['cg_iterations']} CG iterations"

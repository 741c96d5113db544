"""The rows whose figure is something other than the time of a step beside Warp's."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import contact
import peers
from cases import (
    ARTERY,
    BEAM,
    BEAM_CELLS,
    BLOCK,
    TIP,
    TIP_TOLERANCE,
    Case,
    beam,
    jacobi,
    nonlinear_cases,
)
from figure import Figure, Settings, effort
from runner import Run


def cpu_name() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else "an unnamed CPU"


def setup(settings: Settings, precision: str) -> Iterator[Figure]:
    """The first step builds the preconditioner, so its share of that step counts."""
    timing = settings.runner.run(Case("setup XL", BEAM, [*beam("XL"), "time.steps=1"]), precision).timing
    yield Figure("setup XL", timing["setup_s"] + timing["phases"]["preconditioner"], "s", 5)
    record = json.loads((settings.runner.folder / "run.json").read_text())
    per_tet = timing["peak_device_bytes"] / record["bodies"]["beam"]["cells"]
    yield Figure("setup XL memory", per_tet, "bytes a tet", 600 if precision == "f64" else None)


def frames(settings: Settings, precision: str) -> Iterator[Figure]:
    """100 steps that write every tenth frame, against the same with only the first and the last."""
    case = Case("frames L", BEAM, [*beam("L"), "time.steps=100"])
    runs = [settings.runner.run(case, precision, f"output.every={every}") for every in (100, 10)]
    bare, full = (run.timing["step_s"] + run.timing["output_s"] for run in runs)
    note = f"{full:.3f} s against {bare:.3f} s, without set-up"
    yield Figure(case.name, 100 * (full / bare - 1), "% slower", 10, note, runs[0].digest == runs[1].digest)


def nonlinear(case: Case, target: float, settings: Settings, precision: str) -> Iterator[Figure]:
    run = settings.runner.run(case, precision)
    yield Figure(case.name, run.ms, "ms", target, effort(settings.runner, run))


def large_sweep(settings: Settings, precision: str) -> Iterator[Figure]:
    sweep = ["--vary", "bodies.beam.material.young=5e5:5e6:10000:log", "--summary-only"]
    case = Case("sweep 10000", BEAM, [*beam("S"), "time.steps=100"], sweep=sweep)
    run = settings.runner.run(case, precision)
    yield Figure(
        case.name, run.seconds, "s", 30, f"whole process, of which set-up {run.timing['setup_s']:.2f} s"
    )


def block(settings: Settings, precision: str) -> Iterator[Figure]:
    run = settings.runner.run(Case("block", BLOCK, []), precision)
    force = float(run.last["block.zmax.fz"])
    note = f"whole process, {run.last['cg_iterations']} its, force {force:.6g} N"
    yield Figure("block", run.seconds, "s", note=note)
    if not (settings.with_peers and settings.calculix_seconds):
        return
    if not shutil.which("ccx"):
        print("block: no CalculiX, since ccx is not installed")
        return
    threads = settings.calculix_threads
    peer = peers.ask(("numpy",), "calculix.py", settings.runner.folder, threads, settings.calculix_seconds)
    if not peer:
        return
    ratio, machine = peer["seconds"] / run.seconds, f"{threads} thread(s) of {cpu_name()}"
    if peer["force"] is None:
        progress = f"stopped after {peer['steps']} of 6 steps and {peer['iterations']} Newton iterations"
        note = f"more than {ratio:.1f}x sinew's time (target 50x); {progress}; {machine}"
        yield Figure("block CalculiX", peer["seconds"], "s and more", note=note)
    else:
        note = f"{ratio:.1f}x sinew's time (target 50x); force {peer['force']:.6g} N; {machine}"
        yield Figure(
            "block CalculiX", peer["seconds"], "s", None, note, abs(force / peer["force"] - 1) <= 1e-4
        )


def artery(settings: Settings, precision: str) -> Iterator[Figure]:
    """108,273 nodes. The other laws are about as stiff as the fibres make the wall, so CG has like work."""
    runner, case = settings.runner, Case("artery", ARTERY, ["bodies.tube.mesh.refine=3"])

    def iteration_ms(run: Run) -> tuple[float, float]:
        """Of one Newton iteration: in all, and in the forces and the assembly, where the law is."""
        count = json.loads((runner.folder / "run.json").read_text())["newton"]["iterations"]
        phases = run.timing["phases"]
        return 1e3 * run.timing["step_s"] / count, 1e3 * (phases["forces"] + phases["assembly"]) / count

    def with_law(law: str) -> Run:
        return runner.run(case, precision, f"bodies.tube.material={{model: {law}, bulk: 3.0e+7}}")

    run = runner.run(case, precision)
    growth = float(run.last["tube.inner_point.ux"])
    note = f"whole process, {run.last['cg_iterations']} its, growth {1e3 * growth:.5f} mm"
    yield Figure(case.name, run.seconds, "s", note=note, right=abs(growth / 1.83419e-3 - 1) < 0.005)
    costs = {
        "holzapfel": iteration_ms(run),
        "ogden": iteration_ms(with_law("ogden, terms: [{mu: 8.0e+4, alpha: 6}, {mu: 2.0e+4, alpha: -2}]")),
    }
    plain, plain_cells = iteration_ms(with_law("neo_hookean, c10: 8.0e+4"))
    for law, (whole, cells) in costs.items():
        note = f"a Newton iteration, {whole / plain:.2f}x neo_hookean's; its cells {cells / plain_cells:.2f}x"
        yield Figure(f"artery {law}", whole, "ms", 1.5 * plain, note)


def against_scipy(settings: Settings, precision: str) -> Iterator[Figure]:
    runner = replace(settings.runner, device="cpu", threads=1)
    case = Case("cpu M", BEAM, beam("M"))

    def beside(name: str, ms: float, iterations: int, speed_up: float) -> Figure:
        peer = peers.sparse_cg("cpu", precision, BEAM_CELLS["M"], iterations) if settings.with_peers else None
        if not peer:
            return Figure(name, ms, "ms")
        peer_ms = peer["ms"] / (iterations or 1)
        note = (
            f"{peer_ms / ms:.1f}x SciPy's CG alone, in this run: {peer_ms:.4g} ms, {peer['iterations']} its"
        )
        return Figure(name, ms, "ms", peer_ms / speed_up, note)

    run = runner.run(case, precision, jacobi(100))
    yield beside(
        "cpu M iteration", 1e3 * run.timing["phases"]["cg"] / int(run.last["cg_iterations"]), 100, 1.5
    )
    run = runner.run(case, precision)
    right = abs(run.tip / TIP["M"] - 1) <= TIP_TOLERANCE[precision]
    yield replace(beside("cpu M converged", run.ms, 0, 10), right=right)


def thread_scaling(settings: Settings, precision: str) -> Iterator[Figure]:
    case = Case("cpu L", BEAM, [*beam("L"), "time.steps=5"])
    alone = replace(settings.runner, device="cpu", threads=1).run(case, precision)
    yield Figure("cpu L 1 thread", alone.ms, "ms", note=cpu_name())
    for threads in sorted({2, len(os.sched_getaffinity(0))} - {1}):
        run = replace(settings.runner, device="cpu", threads=threads).run(case, precision)
        target, note = alone.ms / 1.6 if threads == 2 else None, f"{alone.ms / run.ms:.2f}x one thread"
        yield Figure(f"cpu L {threads} threads", run.ms, "ms", target, note, run.digest == alone.digest)


ROWS: dict[tuple[str, str], Callable[[Settings, str], Iterator[Figure]]] = {
    ("setup XL", "f32"): setup,
    ("setup XL", "f64"): setup,
    ("frames L", "f32"): frames,
    ("frames L", "f64"): frames,
    **contact.ROWS,
    **{(name, "f64"): partial(nonlinear, *row) for name, row in nonlinear_cases().items()},
    ("sweep 10000", "f64"): large_sweep,
    ("block", "f64"): block,
    ("artery", "f64"): artery,
    ("cpu M", "f64"): against_scipy,
    ("cpu L", "f64"): thread_scaling,
}

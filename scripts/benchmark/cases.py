"""The benchmark's cases, with the peers' stated figures and the targets, for an H100 80GB HBM3."""

import math
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BEAM = str(ROOT / "scenes/benchmarks/beam.yaml")
CLOTH = str(ROOT / "scenes/benchmarks/cloth.yaml")
FLOOR = str(ROOT / "scenes/benchmarks/floor.yaml")
PILE = str(ROOT / "scenes/benchmarks/pile.yaml")
BLOCK = str(ROOT / "scenes/benchmarks/block.yaml")
DRAPE = str(ROOT / "scenes/benchmarks/drape.yaml")
ARTERY = str(ROOT / "scenes/validation/artery.yaml")

PRECISIONS = ("f32", "f64")
Pair = tuple[float, float]  # f32, f64

BEAM_CELLS = {"S": (4, 4, 20), "M": (12, 12, 60), "L": (28, 28, 140), "XL": (56, 56, 280)}
TIP = {"S": -0.117269, "M": -0.148222, "L": -0.152377, "XL": -0.153198}
TIP_TOLERANCE = {"f32": 3e-3, "f64": 5e-4}

# In ms a step: NVIDIA Warp 1.17, then the target.
CONVERGED = {
    "S": ((6.3, 6.9), (0.27, 0.29)),
    "M": ((18.0, 19.4), (0.55, 0.60)),
    "L": ((104, 150), (2.4, 3.8)),
    "XL": ((998, 1721), (25, 38)),
}
EQUAL_WORK = {
    "S": ((2.44, 2.69), (0.55, 0.65)),
    "M": ((2.65, 2.91), (0.9, 1.1)),
    "L": ((8.3, 12.2), (4.5, 7.0)),
    "XL": ((43, 75), (28, 50)),
}
CLOTHS = {
    ("symplectic_euler", 32): ((0.0056, 0.0060), (0.0028, 0.0032)),
    ("symplectic_euler", 256): ((0.0066, 0.0078), (0.0033, 0.0045)),
    ("symplectic_euler", 1024): ((0.067, 0.102), (0.036, 0.058)),
    ("symplectic_euler", 2048): ((0.237, 0.383), (0.135, 0.220)),
    ("rk4", 32): ((0.025, 0.027), (0.012, 0.014)),
    ("rk4", 256): ((0.031, 0.036), (0.015, 0.020)),
    ("rk4", 1024): ((0.339, 0.537), (0.170, 0.280)),
    ("rk4", 2048): ((1.209, 2.040), (0.620, 1.060)),
}


@dataclass(frozen=True)
class BeamWork:
    cells: tuple[int, int, int]
    iterations: int = 0  # of Jacobi CG in each step; 0 converges
    variants: int = 1

    @property
    def tets(self) -> int:
        return 6 * math.prod(self.cells)


@dataclass(frozen=True)
class ClothWork:
    integrator: str
    n: int  # nodes along a side


@dataclass(frozen=True)
class Case:
    name: str
    scene: str
    overrides: list[str]
    stated: Pair | None = None  # Warp's
    target: Pair | None = None
    tip: float | None = None
    sweep: list[str] = field(default_factory=list)
    against_jacobi: bool = False  # the peer is sinew itself, and the target a quarter of its time
    beam: BeamWork | None = None  # this and the next say what a peer must do to match
    cloth: ClothWork | None = None


def beam(size: str) -> list[str]:
    return [f"bodies.beam.mesh.box.cells={list(BEAM_CELLS[size])}"]


def jacobi(iterations: int) -> str:
    fixed_count = f"tolerance: 0, max_iterations: {iterations}, unconverged: continue"
    return f"solver.cg={{preconditioner: jacobi, {fixed_count}}}"


def cloth(integrator: str, n: int) -> list[str]:
    mass, stiffness = 0.2 / n**2, 100
    steps = 20_000 if n <= 256 else 500
    return [
        f"solver.integrator={integrator}",
        f"bodies.cloth.mesh.sheet.cells=[{n - 1}, {n - 1}]",
        f"bodies.cloth.material.damping={0.1 * (stiffness * mass) ** 0.5}",
        f"time={{dt: {0.25 * (mass / stiffness) ** 0.5}, steps: {steps}}}",
        f"output.every={steps}",
    ]


def scanned_body(name: str, path: Path, low: list[float], high: list[float]) -> Case:
    """Scaled to 0.5 m long, with the lowest 4 cm along its longest axis held."""
    axis = max(range(3), key=lambda k: high[k] - low[k])
    scale = 0.5 / (high[axis] - low[axis])
    corner = [scale * low[k] + 0.04 if k == axis else 1e3 for k in range(3)]
    overrides = [
        f"bodies.beam.mesh={{file: '{path}', scale: {scale}}}",
        f"bodies.beam.sets={{tip: {{nearest: [0, 0, 0]}}, base: {{box: [[-1e3, -1e3, -1e3], {corner}]}}}}",
        "bodies.beam.supports={base: {fix: xyz}}",
    ]
    return Case(f"hard {name}", BEAM, overrides, against_jacobi=True)


def hard_beams() -> list[Case]:
    quadratic = [
        "bodies.beam.mesh.order=2",
        "bodies.beam.material.poisson=0.49",
        "solver.cg.max_iterations=50000",
    ]
    stiff = [
        "bodies.beam.sets.middle={box: [[0, 0, 0.2], [0.1, 0.1, 0.3]]}",
        "bodies.beam.regions={middle: {material: "
        "{model: corotational, young: 1e9, poisson: 0.4, density: 1000}}}",
        "solver.cg.max_iterations=50000",
    ]
    return [
        Case("hard tet10", BEAM, quadratic, against_jacobi=True),
        Case("hard stiff", BEAM, stiff, against_jacobi=True),
    ]


def nonlinear_cases() -> dict[str, tuple[Case, float]]:
    """By name, each with its target in ms a step, in f64."""
    folder = ROOT / "scenes/benchmarks"
    iterated = ["bodies.beam.material.model=neo_hookean", "solver.newton={}", "solver.cg.tolerance=null"]
    rows = [
        (Case("newton L", BEAM, [*beam("L"), *iterated]), 10),
        (Case("rubber", str(folder / "rubber.yaml"), ["bodies.beam.formulation=mixed"]), 170),
        (Case("indent", str(folder / "indent.yaml"), []), 200),
        (Case("net", str(folder / "net.yaml"), ["time.steps=60"]), 60),
    ]
    return {case.name: (case, target) for case, target in rows}


def all_cases() -> list[Case]:
    cases = [
        Case(f"converged {size}", BEAM, beam(size), *CONVERGED[size], TIP[size], beam=BeamWork(cells))
        for size, cells in BEAM_CELLS.items()
    ]
    cases += [
        Case(
            f"jacobi100 {size}",
            BEAM,
            [*beam(size), jacobi(100)],
            *EQUAL_WORK[size],
            beam=BeamWork(cells, 100),
        )
        for size, cells in BEAM_CELLS.items()
    ]
    cases += [
        Case(f"cloth {integrator} {n}", CLOTH, cloth(integrator, n), *figures, cloth=ClothWork(integrator, n))
        for (integrator, n), figures in CLOTHS.items()
    ]
    explicit = ["solver={integrator: symplectic_euler}", "time={dt: auto, steps: 1000}", "output.every=1000"]
    cases.append(Case("explicit L", BEAM, [*beam("L"), *explicit]))
    sweep = ["--vary", "bodies.beam.material.young=5e5:5e6:1024:log", "--summary-only"]
    overrides, work = [*beam("S"), jacobi(25)], BeamWork(BEAM_CELLS["S"], 25, 1024)
    cases.append(Case("sweep jacobi25", BEAM, overrides, (8.6, 12.9), (3.0, 5.0), sweep=sweep, beam=work))
    cases.append(Case("sweep converged", BEAM, beam("S"), None, (12, 20), sweep=sweep))
    return cases + hard_beams()

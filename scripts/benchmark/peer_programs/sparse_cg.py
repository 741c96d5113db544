"""Times the Jacobi CG of SciPy (on the CPU) or CuPy (on a GPU) on the matrix of the beam's first step.

Only the solve is timed: neither library has to assemble anything.
"""

import argparse
import importlib
import inspect
import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
from beam_mesh import DENSITY, DIAGONAL, DT, GRAVITY, LAMBDA, MU, SIZE, STENCIL, TETS, YOUNG, Array, beam_mesh


def kinds_of_row(cells: list[int]) -> tuple[Array, Array]:
    """The blocks and masses of 2 x 2 x 2 cells, whose 27 nodes are the only kinds that the beam has."""
    spacing = SIZE / cells
    volume = spacing.prod() / 6
    blocks, masses = np.zeros((3, 3, 3, len(STENCIL), 3, 3)), np.zeros((3, 3, 3))
    for tet in TETS:
        inverse = np.linalg.inv(((tet[1:] - tet[0]) * spacing).T)
        gradients = np.vstack([-inverse.sum(0), inverse])
        for corner, a in zip(tet, gradients, strict=True):
            rows: Any = tuple(slice(low, low + 2) for low in corner[::-1])
            masses[rows] += DENSITY * volume / 4
            for other, b in zip(tet, gradients, strict=True):
                block = LAMBDA * np.outer(a, b) + MU * (np.outer(b, a) + a @ b * np.eye(3))
                blocks[rows][..., STENCIL.index(tuple(other - corner)), :, :] += (
                    DT**2 * YOUNG * volume * block
                )
    blocks[:, :, :, DIAGONAL] += masses[..., None, None] * np.eye(3)
    return blocks.reshape(-1, 3, 3), masses.ravel()


def first_step(cells: list[int]) -> tuple[Any, Array]:
    """M + dt^2 K and dt M g, without the fixed nodes. Zeros in a block stay, since a bent beam has none."""
    mesh = beam_mesh(cells)
    blocks, masses = kinds_of_row(cells)
    x, y, z = (np.r_[0, np.ones(count - 1, int), 2] for count in cells)
    kinds = (9 * z[:, None, None] + 3 * y[:, None] + x).ravel()
    which = (len(STENCIL) * kinds[:, None] + np.arange(len(STENCIL)))[mesh.present]
    matrix = scipy.sparse.bsr_matrix((blocks[which], mesh.columns, mesh.offsets)).tocsr()
    load = np.outer(masses[kinds], [0, DT * GRAVITY, 0]).ravel()
    fixed = 3 * len(x) * len(y)
    return matrix[fixed:, fixed:], load[fixed:]


def least_ms(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


def time_cg(device: str, precision: str, cells: list[int], iterations: int) -> dict[str, float]:
    """Runs that many iterations or, for 0, converges to 1e-5."""
    names = ("numpy", "scipy") if device == "cpu" else ("cupy", "cupyx.scipy")
    arrays, sparse, linalg = map(
        importlib.import_module, (names[0], f"{names[1]}.sparse", f"{names[1]}.sparse.linalg")
    )
    if device != "cpu":
        arrays.cuda.Device(int(device.removeprefix("cuda:"))).use()
    real = np.float32 if precision == "f32" else np.float64
    on_host, load = first_step(cells)
    matrix = sparse.csr_matrix(on_host.astype(real))
    load, scale = arrays.asarray(load, real), arrays.asarray(1 / on_host.diagonal(), real)
    jacobi = linalg.LinearOperator(matrix.shape, matvec=lambda residual: scale * residual, dtype=real)
    # Both libraries renamed it.
    tolerance = "rtol" if "rtol" in inspect.signature(linalg.cg).parameters else "tol"
    options = {"M": jacobi, "atol": 0.0, "maxiter": iterations or 50_000}
    options[tolerance] = 1e-30 if iterations else 1e-5
    done: list[None] = []
    _, status = linalg.cg(matrix, load, callback=lambda _: done.append(None), **options)  # also warms up
    if status != iterations:
        raise RuntimeError(f"CG stopped with status {status} after {len(done)} iterations")
    # Reading a value waits for the GPU.
    ms = least_ms(lambda: float(linalg.cg(matrix, load, **options)[0][0]), 3 if iterations else 1)
    return {"ms": ms, "iterations": len(done)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", help="cpu or cuda:N")
    parser.add_argument("precision", choices=["f32", "f64"])
    parser.add_argument("cells", type=int, nargs=3)
    parser.add_argument("--iterations", type=int, default=0)
    print(json.dumps(time_cg(**vars(parser.parse_args()))))


if __name__ == "__main__":
    main()

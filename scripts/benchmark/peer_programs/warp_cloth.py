"""Times scenes/benchmarks/cloth.yaml in NVIDIA Warp, with a table of neighbours that would fit any mesh."""

import argparse
import itertools
import json

import numpy as np
import warp as wp
from warp_common import IntTable, Real, RealTable, Vec, Vecs, graphed, ints, mean_ms, parser, reals

MASS, STIFFNESS, GRAVITY = 0.2, 100.0, -9.81
STEPS_A_GRAPH = 100


@wp.struct
class Cloth:
    neighbours: IntTable  # [8, nodes]; -1 for none
    lengths: RealTable
    fixed: int  # the first so many nodes
    stiffness: Real  # this and the next are divided by a node's mass
    damping: Real
    dt: Real


@wp.func
def acceleration(cloth: Cloth, i: int, x: Vecs, v: Vecs) -> Vec:
    if i < cloth.fixed:
        return Vec()
    position = x[i]
    velocity = v[i]
    total = Vec(Real(0.0), Real(GRAVITY), Real(0.0))
    for k in range(8):
        j = cloth.neighbours[k, i]
        if j >= 0:
            d = x[j] - position
            inverse = Real(1.0) / wp.length(d)
            elastic = cloth.stiffness * (Real(1.0) - cloth.lengths[k, i] * inverse)
            total += d * (elastic + cloth.damping * wp.dot(v[j] - velocity, d) * inverse * inverse)
    return total


@wp.kernel
def euler(cloth: Cloth, x: Vecs, v: Vecs, x_out: Vecs, v_out: Vecs) -> None:
    i = wp.tid()
    velocity = v[i] + cloth.dt * acceleration(cloth, i, x, v)
    v_out[i] = velocity
    x_out[i] = x[i] + cloth.dt * velocity


@wp.kernel
def rk4(
    cloth: Cloth,
    stage: int,
    x0: Vecs,
    v0: Vecs,
    x: Vecs,
    v: Vecs,
    x_sum: Vecs,
    v_sum: Vecs,
    x_out: Vecs,
    v_out: Vecs,
) -> None:
    i = wp.tid()
    dv = acceleration(cloth, i, x, v)
    dx = v[i]
    dt = cloth.dt
    if stage == 0:
        x_sum[i] = dx
        v_sum[i] = dv
    elif stage < 3:
        x_sum[i] = x_sum[i] + Real(2.0) * dx
        v_sum[i] = v_sum[i] + Real(2.0) * dv
    else:
        dx = x_sum[i] + dx
        dv = v_sum[i] + dv
        dt = cloth.dt / Real(6.0)
    if stage < 2:
        dt = Real(0.5) * cloth.dt
    x_out[i] = x0[i] + dt * dx
    v_out[i] = v0[i] + dt * dv


def make_cloth(n: int) -> tuple[Cloth, Vecs]:
    row, column = np.indices((n, n), dtype=np.int32).reshape(2, -1)
    steps = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)]
    inside = [(row + a >= 0) & (row + a < n) & (column + b >= 0) & (column + b < n) for a, b in steps]
    frequency = (STIFFNESS * n * n / MASS) ** 0.5
    cloth = Cloth()
    cloth.neighbours = ints(np.where(inside, [(row + a) * n + column + b for a, b in steps], -1))
    cloth.lengths = reals([np.full(n * n, np.hypot(a, b) / (n - 1)) for a, b in steps])
    cloth.fixed, cloth.stiffness, cloth.damping, cloth.dt = n, frequency**2, 0.1 * frequency, 0.25 / frequency
    return cloth, reals(np.stack([column, 0 * column, row], 1) / (n - 1), Vec)


def time_cloth(integrator: str, n: int) -> dict[str, float]:
    cloth, x = make_cloth(n)
    state = (x, wp.zeros_like(x))
    first, second, sums = ((wp.zeros_like(x), wp.zeros_like(x)) for _ in range(3))

    def advance() -> None:
        if integrator == "rk4":
            for _ in range(STEPS_A_GRAPH):
                for stage, (old, new) in enumerate(itertools.pairwise((state, first, second, first, state))):
                    wp.launch(rk4, n * n, [cloth, stage, *state, *old, *sums, *new])
        else:
            for old, new in [(state, first), (first, state)] * (STEPS_A_GRAPH // 2):
                wp.launch(euler, n * n, [cloth, *old, *new])

    advance()
    launch = graphed(advance)
    launch()
    repeats = 2 if n > 256 else 20
    ms = mean_ms(launch, repeats) / STEPS_A_GRAPH
    if not np.isfinite(x.numpy()).all():
        raise RuntimeError("the cloth blew up")
    return {"ms": ms, "steps": (repeats + 2) * STEPS_A_GRAPH, "corner": float(x.numpy()[-1, 1])}


def main() -> None:
    own = argparse.ArgumentParser(description=__doc__, parents=[parser])
    own.add_argument("integrator", choices=["symplectic_euler", "rk4"])
    own.add_argument("n", type=int, help="nodes along a side")
    arguments = own.parse_args()
    print(json.dumps(time_cloth(arguments.integrator, arguments.n)))


if __name__ == "__main__":
    main()

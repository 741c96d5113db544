"""Warp's kernels for implicit Euler on corotational tets, with a matrix of 3 x 3 blocks."""

import warp as wp
from beam_mesh import DENSITY, DT, GRAVITY, LAMBDA, MU
from warp_common import SINGLE, Ints, IntTable, Mat, Mats, Real, Reals, Tets, Vec, Vecs

POLAR_TOLERANCE = 1e-7 if SINGLE else 1e-16


@wp.struct
class Body:
    tets: Tets
    fixed: Ints
    rest_inverse: Mats
    weight: Reals  # volume times Young's modulus
    mass: Reals
    u: Vecs
    v: Vecs
    load: Vecs


@wp.func
def edges(x: Vecs, n: wp.vec4i) -> Mat:
    first = x[n[0]]
    return wp.matrix_from_cols(x[n[1]] - first, x[n[2]] - first, x[n[3]] - first)


@wp.func
def scaled_identity(scale: Real) -> Mat:
    return wp.identity(n=3, dtype=Real) * scale


@wp.kernel
def rest_state(body: Body, x: Vecs, young: Reals) -> None:
    t = wp.tid()
    n = body.tets[t]
    shape = edges(x, n)
    volume = wp.abs(wp.determinant(shape)) / Real(6.0)
    body.rest_inverse[t] = wp.inverse(shape)
    body.weight[t] = volume * young[t]
    for a in range(4):
        wp.atomic_add(body.mass, n[a], Real(DENSITY) * volume * Real(0.25))


@wp.kernel
def find_slots(body: Body, offsets: Ints, columns: Ints, slots: IntTable, counts: Ints) -> None:
    pair, t = wp.tid()
    n = body.tets[t]
    i = n[pair // 4]
    j = n[pair % 4]
    slots[pair, t] = -1
    if body.fixed[i] == 0 and body.fixed[j] == 0:
        for k in range(offsets[i], offsets[i + 1]):
            if columns[k] == j:
                slots[pair, t] = k
                wp.atomic_add(counts, k, 1)


@wp.kernel
def invert_slots(slots: IntTable, cursors: Ints, sources: Ints) -> None:
    t, pair = wp.tid()
    slot = slots[pair, t]
    if slot >= 0:
        sources[wp.atomic_add(cursors, slot, 1)] = t * 16 + pair


@wp.func
def polar(deformation: Mat) -> Mat:
    """By Newton's iteration, which is cheaper than wp.svd3."""
    rotation = deformation
    for _k in range(20):
        better = Real(0.5) * (rotation + wp.transpose(wp.inverse(rotation)))
        change = better - rotation
        rotation = better
        if wp.ddot(change, change) < Real(POLAR_TOLERANCE):
            break
    return rotation


@wp.func
def add_forces(body: Body, t: int) -> Mat:
    """Adds dt (f - dt K v) to the load. Returns the turned gradients 1 to 3, times dt sqrt(weight)."""
    n = body.tets[t]
    inverse = body.rest_inverse[t]
    weight = body.weight[t]
    identity = scaled_identity(Real(1.0))
    deformation = identity + edges(body.u, n) * inverse
    back = wp.transpose(polar(deformation))
    strain = (back * deformation - identity) + Real(DT) * (back * (edges(body.v, n) * inverse))
    stress = Real(MU) * (strain + wp.transpose(strain)) + scaled_identity(Real(LAMBDA) * wp.trace(strain))
    f = (-Real(DT) * weight) * (inverse * stress * back)
    if body.fixed[n[0]] == 0:
        wp.atomic_add(body.load, n[0], -(f[0] + f[1] + f[2]))
    for a in range(3):
        if body.fixed[n[a + 1]] == 0:
            wp.atomic_add(body.load, n[a + 1], f[a])
    return (Real(DT) * wp.sqrt(weight)) * (inverse * back)


@wp.func
def gradient(gradients: Mat, a: int) -> Vec:
    if a == 0:
        return -(gradients[0] + gradients[1] + gradients[2])
    return gradients[a - 1]


@wp.func
def stiffness(outer: Mat) -> Mat:
    return Real(LAMBDA) * outer + Real(MU) * wp.transpose(outer) + scaled_identity(Real(MU) * wp.trace(outer))


@wp.kernel
def begin_step(body: Body, change: Vecs) -> None:
    i = wp.tid()
    impulse = wp.where(body.fixed[i] == 0, Real(DT) * Real(GRAVITY) * body.mass[i], Real(0.0))
    body.load[i] = Vec(Real(0.0), impulse, Real(0.0))
    change[i] = Vec()


@wp.kernel
def scatter_blocks(body: Body, slots: IntTable, blocks: Mats) -> None:
    t = wp.tid()
    g = add_forces(body, t)
    for a in range(4):
        for b in range(4):
            slot = slots[a * 4 + b, t]
            if slot >= 0:
                wp.atomic_add(blocks, slot, stiffness(wp.outer(gradient(g, a), gradient(g, b))))


@wp.kernel
def store_gradients(body: Body, gradients: Vecs) -> None:
    t = wp.tid()
    g = add_forces(body, t)
    for a in range(4):
        gradients[4 * t + a] = gradient(g, a)


@wp.kernel
def gather_blocks(starts: Ints, sources: Ints, gradients: Vecs, blocks: Mats) -> None:
    slot = wp.tid()
    outer = Mat()
    for k in range(starts[slot], starts[slot + 1]):
        source = sources[k]
        outer += wp.outer(gradients[source >> 2], gradients[((source >> 4) << 2) + (source & 3)])
    blocks[slot] = stiffness(outer)


@wp.kernel
def finish_diagonal(body: Body, diagonals: Ints, blocks: Mats, jacobi: Vecs) -> None:
    i = wp.tid()
    block = blocks[diagonals[i]] + scaled_identity(body.mass[i])
    blocks[diagonals[i]] = block
    jacobi[i] = Vec(Real(1.0) / block[0, 0], Real(1.0) / block[1, 1], Real(1.0) / block[2, 2])


@wp.kernel
def end_step(body: Body, change: Vecs, iterations: Ints, total: Ints) -> None:
    i = wp.tid()
    velocity = body.v[i] + change[i]
    body.v[i] = velocity
    body.u[i] = body.u[i] + Real(DT) * velocity
    if i == 0:
        total[0] = total[0] + iterations[0]

"""Times the beam in NVIDIA Warp: a CUDA graph a step, with Warp's own Jacobi CG looping on the device."""

import argparse
import json
from collections.abc import Callable

import numpy as np
import warp as wp
import warp.sparse
import warp_tets as kernels
from beam_mesh import DIAGONAL, YOUNG, Mesh, beam_mesh
from warp.optim.linear import aslinearoperator, cg
from warp_common import ON_GPU, Mat, Real, Vec, graphed, ints, mean_ms, parser, reals

STEPS = 20


class Beams:
    """Copies of a mesh in one matrix, each with its own modulus."""

    def __init__(self, mesh: Mesh, moduli: list[float]) -> None:
        self.copies = copies = len(moduli)
        self.nodes, self.tets = copies * len(mesh.nodes), copies * len(mesh.tets)
        self.blocks = copies * len(mesh.columns)
        first_nodes = len(mesh.nodes) * np.arange(copies)[:, None]
        offsets = mesh.offsets[:-1] + len(mesh.columns) * np.arange(copies)[:, None]
        self.diagonals = ints((offsets + mesh.present[:, :DIAGONAL].sum(1)).ravel())
        self.matrix = matrix = warp.sparse.bsr_zeros(self.nodes, self.nodes, Mat)
        matrix.offsets = ints(np.append(offsets, self.blocks))
        matrix.columns = ints((mesh.columns + first_nodes).ravel())
        matrix.values, matrix.nnz = wp.zeros(self.blocks, dtype=Mat), self.blocks

        x = np.tile(mesh.nodes, (copies, 1))
        self.body = body = kernels.Body()
        body.tets = ints((mesh.tets.ravel() + first_nodes).reshape(-1, 4), wp.vec4i)
        body.fixed, body.mass = ints(x[:, 2] == 0), wp.zeros(self.nodes, dtype=Real)
        body.rest_inverse, body.weight = wp.empty(self.tets, dtype=Mat), wp.empty(self.tets, dtype=Real)
        body.u, body.v, body.load, self.change, self.jacobi = (wp.zeros(len(x), dtype=Vec) for _ in range(5))
        wp.launch(
            kernels.rest_state, self.tets, [body, reals(x, Vec), reals(np.repeat(moduli, len(mesh.tets)))]
        )

        self.slots, counts = wp.empty((16, self.tets), dtype=int), wp.zeros(self.blocks, dtype=int)
        wp.launch(
            kernels.find_slots, (16, self.tets), [body, matrix.offsets, matrix.columns, self.slots, counts]
        )
        starts = np.r_[0, np.cumsum(counts.numpy())]
        self.starts, self.sources = ints(starts), wp.empty(int(starts[-1]), dtype=int)
        wp.launch(kernels.invert_slots, (self.tets, 16), [self.slots, ints(starts), self.sources])
        self.gradients = wp.empty(4 * self.tets, dtype=Vec)
        self.iterations = wp.zeros(1, dtype=int)
        self.assemble = min(self.scatter, self.gather, key=time_assembly)

    def scatter(self) -> None:
        self.matrix.values.zero_()
        wp.launch(kernels.scatter_blocks, self.tets, [self.body, self.slots, self.matrix.values])

    def gather(self) -> None:
        wp.launch(kernels.store_gradients, self.tets, [self.body, self.gradients])
        inputs = [self.starts, self.sources, self.gradients, self.matrix.values]
        wp.launch(kernels.gather_blocks, self.blocks, inputs)

    def stepper(self, iterations: int) -> Callable[[], None]:
        """A step with that many iterations or, for 0, converged."""
        matrix = self.matrix
        if self.copies > 1:  # each has a CG of its own
            rows = 3 * self.nodes // self.copies
            offsets = ints(rows * np.arange(self.copies + 1))
            matrix = aslinearoperator(matrix, batch_offsets=offsets, max_batch_length=rows)
        on_host = not ON_GPU and not iterations
        solve = cg(
            matrix,
            self.body.load,
            self.change,
            tol=0.0 if iterations else 1e-5,
            atol=0.0,
            maxiter=iterations or 20_000,
            M=self.jacobi,
            use_cuda_graph=not iterations,  # a fixed count is unrolled into the step's graph
            run=False,
            check_every=int(on_host),
        )

        def step() -> None:
            wp.launch(kernels.begin_step, self.nodes, [self.body, self.change])
            self.assemble()
            inputs = [self.body, self.diagonals, self.matrix.values, self.jacobi]
            wp.launch(kernels.finish_diagonal, self.nodes, inputs)
            done = solve()[0]
            done = ints([done]) if on_host else done
            wp.launch(kernels.end_step, self.nodes, [self.body, self.change, done, self.iterations])

        return step

    def time_from_rest(self, step: Callable[[], None]) -> float:
        for array in self.body.u, self.body.v, self.iterations:
            array.zero_()
        return mean_ms(step, STEPS)


def time_assembly(assemble: Callable[[], None]) -> float:
    assemble()
    launch = graphed(assemble)
    launch()
    return mean_ms(launch, 10 if ON_GPU else 1)


def main() -> None:
    own = argparse.ArgumentParser(description=__doc__, parents=[parser])
    own.add_argument("cells", type=int, nargs=3)
    own.add_argument("--iterations", type=int, default=0, help="of CG in each step; 0 converges to 1e-5")
    own.add_argument("--variants", type=int, default=1, help="several have moduli from 5e5 to 5e6")
    arguments = own.parse_args()
    mesh = beam_mesh(arguments.cells)
    beams = Beams(
        mesh, list(np.geomspace(5e5, 5e6, arguments.variants)) if arguments.variants > 1 else [YOUNG]
    )
    beams.stepper(2)()  # loads every kernel
    step = beams.stepper(arguments.iterations)
    launch = graphed(step)
    launch()
    ms = beams.time_from_rest(launch)
    if ms < 10:  # a pass this short is noisy
        ms = min(ms, beams.time_from_rest(launch), beams.time_from_rest(launch))
    tip = float(beams.body.u.numpy()[mesh.tip, 1])
    print(json.dumps({"ms": ms, "iterations": int(beams.iterations.numpy()[0]) / STEPS, "tip": tip}))


if __name__ == "__main__":
    main()

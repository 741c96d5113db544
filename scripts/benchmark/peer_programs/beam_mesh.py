"""The mesh and material of scenes/benchmarks/beam.yaml, with the pattern of its matrix."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SIZE = np.array([0.1, 0.1, 0.5])
YOUNG, POISSON, DENSITY, DT, GRAVITY = 1e6, 0.4, 1000.0, 0.01, -9.81
MU, LAMBDA = 1 / (2 * (1 + POISSON)), POISSON / ((1 + POISSON) * (1 - 2 * POISSON))  # for a modulus of 1

# The corners of a cell's six tets, which share its diagonal.
TETS = np.array(
    [
        np.vstack([[0, 0, 0], np.cumsum(np.eye(3, dtype=int)[list(axes)], 0)])
        for axes in itertools.permutations(range(3))
    ]
)
# From a node to each of its neighbours, in the order of their numbers.
STENCIL = sorted({tuple(b - a) for tet in TETS for a in tet for b in tet}, key=lambda step: step[::-1])
DIAGONAL = STENCIL.index((0, 0, 0))


@dataclass(frozen=True)
class Mesh:
    nodes: Array
    tets: Array
    offsets: Array  # of each node's row of blocks
    columns: Array
    present: Array  # [nodes, STENCIL]
    tip: int


def beam_mesh(cells: list[int]) -> Mesh:
    nx, ny, nz = cells
    places = np.indices((nz + 1, ny + 1, nx + 1), dtype=np.int32).reshape(3, -1)[::-1].T
    stride = np.array([1, nx + 1, (nx + 1) * (ny + 1)])
    numbers = np.arange(len(places), dtype=np.int32)
    corners = numbers[(places < cells).all(1)]
    present = np.stack([((places + step >= 0) & (places + step <= cells)).all(1) for step in STENCIL], 1)
    return Mesh(
        nodes=places * (SIZE / cells),
        tets=(corners[:, None, None] + (TETS @ stride).astype(np.int32)).reshape(-1, 4),
        offsets=np.r_[0, np.cumsum(present.sum(1))].astype(np.int32),
        columns=(numbers[:, None] + (np.array(STENCIL) @ stride).astype(np.int32))[present],
        present=present,
        tip=int(stride @ [nx // 2, ny // 2, nz]),
    )

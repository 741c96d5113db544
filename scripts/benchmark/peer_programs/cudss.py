"""Times NVIDIA's direct solver cuDSS 0.7 on the matrix of the beam's first step.

The matrix changes from step to step, and its pattern does not. So a step is a factorisation and a solve, and
the analysis is not timed.
"""

import argparse
import ctypes
import json
from ctypes import byref, c_int64, c_void_p
from functools import partial
from typing import Any

import cupy
import scipy.sparse
from sparse_cg import first_step, least_ms

# From cudss.h and library_types.h.
ANALYSIS, FACTORIZATION, SOLVE = 0x3, 0x4, 0x3F0
POSITIVE_DEFINITE, LOWER, FROM_ZERO, BY_COLUMN = 3, 1, 0, 0
DATA_TYPES = {"float32": 0, "float64": 1, "int32": 10}

LIBRARY = ctypes.CDLL("libcudss.so.0")


def call(name: str, *arguments: object) -> None:
    if status := LIBRARY[f"cudss{name}"](*arguments):
        raise RuntimeError(f"cudss{name} returned {status}")


def create(name: str, *arguments: object, owner: tuple[c_void_p, ...] = ()) -> c_void_p:
    made = c_void_p()
    call(name, *owner, byref(made), *arguments)
    return made


def column(vector: Any) -> c_void_p:
    size, kind = c_int64(len(vector)), DATA_TYPES[vector.dtype.name]
    return create("MatrixCreateDn", size, c_int64(1), size, c_void_p(vector.data.ptr), kind, BY_COLUMN)


def lower_triangle(starts: Any, columns: Any, values: Any) -> c_void_p:
    sizes = map(c_int64, (len(starts) - 1, len(starts) - 1, len(values)))
    arrays = map(c_void_p, (starts.data.ptr, None, columns.data.ptr, values.data.ptr))
    kinds = (DATA_TYPES[columns.dtype.name], DATA_TYPES[values.dtype.name])
    return create("MatrixCreateCsr", *sizes, *arrays, *kinds, POSITIVE_DEFINITE, LOWER, FROM_ZERO)


def time_solver(device: str, precision: str, cells: list[int]) -> dict[str, float]:
    cupy.cuda.Device(int(device.removeprefix("cuda:"))).use()
    real = {"f32": "float32", "f64": "float64"}[precision]
    whole, load = first_step(cells)
    lower = scipy.sparse.tril(whole, format="csr")
    arrays = [
        *(cupy.asarray(part, "int32") for part in (lower.indptr, lower.indices)),
        cupy.asarray(lower.data, real),
    ]
    solution, rhs = cupy.zeros(len(load), real), cupy.asarray(load, real)
    handle = create("Create")
    state = (create("ConfigCreate"), create("DataCreate", owner=(handle,)))
    system = (lower_triangle(*arrays), column(solution), column(rhs))

    def execute(*phases: int) -> None:
        for phase in phases:
            call("Execute", handle, phase, *state, *system)
        cupy.cuda.Device().synchronize()

    execute(ANALYSIS, FACTORIZATION, SOLVE)
    step, solve = (least_ms(partial(execute, *phases), 3) for phases in ((FACTORIZATION, SOLVE), (SOLVE,)))
    miss = whole @ solution.get() - load
    return {"ms": step, "solve_ms": solve, "residual": float((miss @ miss / (load @ load)) ** 0.5)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", help="cuda:N")
    parser.add_argument("precision", choices=["f32", "f64"])
    parser.add_argument("cells", type=int, nargs=3)
    print(json.dumps(time_solver(**vars(parser.parse_args()))))


if __name__ == "__main__":
    main()

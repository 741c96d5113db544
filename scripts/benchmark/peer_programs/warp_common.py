"""What the Warp programs share. Their first two arguments are the device and the precision.

Warp reads a kernel's types as it is defined, so these two are taken as this module loads.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import warp as wp

parser = argparse.ArgumentParser(add_help=False)
parser.add_argument("device", help="cpu or cuda:N")
parser.add_argument("precision", choices=["f32", "f64"])
chosen, _ = parser.parse_known_args()

wp.config.log_level = wp.LOG_WARNING
wp.config.cuda_output = "cubin"
wp.config.enable_backward = False
wp.init()
wp.set_device(chosen.device)

ON_GPU = chosen.device != "cpu"
SINGLE = chosen.precision == "f32"
Real: Any = wp.float32 if SINGLE else wp.float64
Vec: Any = wp.vec3f if SINGLE else wp.vec3d
Mat: Any = wp.mat33f if SINGLE else wp.mat33d
Reals: Any = wp.array(dtype=Real)
Vecs: Any = wp.array(dtype=Vec)
Mats: Any = wp.array(dtype=Mat)
Ints: Any = wp.array(dtype=int)
Tets: Any = wp.array(dtype=wp.vec4i)
RealTable: Any = wp.array2d(dtype=Real)
IntTable: Any = wp.array2d(dtype=int)


def reals(values: Any, kind: Any = Real) -> Any:
    return wp.array(np.ascontiguousarray(values, np.float32 if SINGLE else np.float64), dtype=kind)


def ints(values: Any, kind: Any = int) -> Any:
    return wp.array(np.ascontiguousarray(values, np.int32), dtype=kind)


def graphed(work: Callable[[], None]) -> Callable[[], None]:
    """The same work as one CUDA graph. Its kernels must have run before."""
    if not ON_GPU:
        return work
    with wp.ScopedCapture(force_module_load=False) as capture:
        work()
    return lambda: wp.capture_launch(capture.graph)


def mean_ms(work: Callable[[], None], repeats: int) -> float:
    wp.synchronize()
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    wp.synchronize()
    return 1e3 * (time.perf_counter() - start) / repeats

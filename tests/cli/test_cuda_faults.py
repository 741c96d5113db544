"""Fails the Nth CUDA call, for every N."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import ROOT, SINEW, assert_sound, needs_gpu, results, sets, sinew

PROGRAM = SINEW.with_name("sinew_failing_cuda")
WORDS = ["run", "beam.yaml", "--quiet", *sets("time.steps=1", "solver.cg.preconditioner=jacobi")]
RELEASES = {"cudaFree", "cudaFreeHost", "cudaStreamDestroy"}


def run_failing(number, folder):
    return subprocess.run(
        [PROGRAM, *WORDS, "--device", "cuda", "--threads", "1", "-o", folder],
        env=os.environ | {"FAIL_CUDA_CALL": str(number)},
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_the_shim_has_every_function_that_the_backend_calls():
    source = "".join(path.read_text() for path in ROOT.glob("cuda/*.cu*"))
    called = set(re.findall(r"\b(cuda[A-Z]\w+)\(", source)) - {"cudaGetErrorString"}
    shim = Path(__file__).with_name("failing_cuda.c").read_text()
    assert called | RELEASES == set(re.findall(r"^WRAP\((\w+)", shim, re.MULTILINE))


@needs_gpu
@pytest.mark.skipif(not PROGRAM.exists(), reason=f"no {PROGRAM.name}, which SINEW_TESTS=ON builds")
def test_each_cuda_call_may_fail():
    whole = run_failing(0, "whole")
    assert whole.returncode == 0, whole.stderr
    numbers = range(1, int(re.search(r"shim: (\d+) calls", whole.stderr)[1]) + 1)
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(run_failing, numbers, map(str, numbers)))
    failed = set()
    for number, run in zip(numbers, runs, strict=True):
        folder, call = str(number), re.search(r"shim: failing (\w+)", run.stderr)[1]
        failed.add(call)
        if call in RELEASES:  # by then, every result has been waited for and checked
            assert run.returncode == 0, (number, run.stderr)
        else:
            assert run.returncode == 4, (number, run.stderr)
            assert re.search(r"sinew: error: .*GPU.*ECC error", run.stderr), (number, run.stderr)
            assert_sound(folder, "whole")
            sinew(*WORDS, "-o", folder, "--resume")  # on the CPU, as one would after losing a card
        assert results(folder) == results("whole"), (number, run.stderr)
    assert failed >= {"cudaMalloc", "cudaMemcpyAsync", "cudaLaunchKernelExC", "cudaStreamSynchronize"}

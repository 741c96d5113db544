"""Fails the Nth allocation or system call, or kills the program there, for every N."""

import itertools
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import assert_sound, is_sanitized, results, sets, sinew

TINY = """\
gravity: [0, -1, 0]
time: {dt: 0.1, steps: 3}
bodies:
  b:
    mesh: {nodes: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], tets: [[0, 1, 2, 3]]}
    material: {model: corotational, young: 100, poisson: 0.3, density: 1}
    sets: {s: {nodes: [0]}}
    supports: {s: {}}
output: {every: 2}
"""

COMMANDS = {
    "run": ["run", "tiny.yaml", "--quiet"],
    "sweep": ["sweep", "tiny.yaml", "--quiet", "--vary", "gravity.0=1"],
}


class Case:
    """A command, and what must hold after any fault in it."""

    def __init__(self, name):
        Path("tiny.yaml").write_text(TINY)
        self.words = COMMANDS[name]
        self.folder = "00000" if name == "sweep" else "."
        sinew(*self.words, "-o", "whole")

    def run(self, *words, **options):
        return sinew(*self.words, "-o", "out", *words, **options)

    def assert_sound(self):
        assert_sound(Path("out", self.folder), Path("whole", self.folder))

    def assert_whole(self):
        assert results(Path("out", self.folder)) == results(Path("whole", self.folder))
        for summary in Path("whole").glob("sweep.csv"):
            assert Path("out/sweep.csv").read_bytes() == summary.read_bytes()

    def assert_resumes(self):
        self.assert_sound()
        self.run("--resume")
        self.assert_whole()


@pytest.fixture(params=COMMANDS)
def case(request):
    return Case(request.param)


@pytest.fixture(scope="session")
def failing_malloc(tmp_path_factory):
    if is_sanitized() or not shutil.which("cc"):
        pytest.skip("needs a C compiler, and a program without ASan's own malloc")
    library = tmp_path_factory.mktemp("preload") / "failing_malloc.so"
    source = Path(__file__).with_name("failing_malloc.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


def test_each_allocation_may_fail(case, failing_malloc):
    refusals = 0
    for number in itertools.count(1):
        shutil.rmtree("out", ignore_errors=True)
        environment = os.environ | {"LD_PRELOAD": str(failing_malloc), "FAIL_ALLOCATION": str(number)}
        result = case.run(env=environment, status=None)
        if result.returncode == 0:  # the C library does without some, such as a stream's buffer
            case.assert_whole()
        else:
            assert (result.returncode, "memory" in result.stderr) == (4, True), (number, result.stderr)
            case.assert_sound()
            refusals += 1
        if "no allocation failed" in result.stderr:
            break
    assert refusals > 100


@pytest.mark.parametrize("scene", ["beam.yaml", "cloth.yaml"])
def test_steps_and_frames_allocate_nothing(failing_malloc, scene):
    def allocations(steps):
        environment = os.environ | {"LD_PRELOAD": str(failing_malloc), "FAIL_ALLOCATION": "1000000"}
        length = sets(f"time.steps={steps}", "output={every: 1, fields: [velocity, force]}")
        result = sinew("run", scene, *length, "-o", steps, env=environment)
        return 1000000 - int(result.stderr.split()[-1])

    assert allocations(510) - allocations(10) < 100  # frames.xdmf is refreshed by the clock


def each_injection(case, call, fault, *words, prepare=lambda: None):
    """Yields the result of the command with the fault at each of its calls in turn."""
    if not shutil.which("strace"):
        pytest.skip("no strace")
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}  # that cannot work under a tracer
    for number in itertools.count(1):
        shutil.rmtree("out", ignore_errors=True)
        prepare()
        strace = ["strace", "-o", "trace", f"--trace={call}", f"--inject={call}:{fault}:when={number}"]
        result = case.run(*words, "--checkpoint-every=0", before=strace, env=environment, status=None)
        if not any(sign in Path("trace").read_text() for sign in ("INJECTED", "SIGKILL")):
            assert result.returncode == 0, result.stderr
            assert number > 1
            return
        yield result


@pytest.mark.parametrize("call", ["write", "pwrite64", "/^rename", "/^mkdir", "ftruncate", "fdatasync"])
def test_each_write_may_fail(case, call):
    for result in each_injection(case, call, "error=ENOSPC"):
        assert result.returncode == 4
        assert "No space left on device" in result.stderr
        case.assert_resumes()


@pytest.mark.parametrize("call", ["pwrite64", "/^rename"])
def test_a_kill_may_come_before_each_write(case, call):
    for result in each_injection(case, call, "signal=SIGKILL"):
        assert result.returncode == -signal.SIGKILL
        case.assert_resumes()


def test_a_kill_may_come_while_force_removes_the_old_run():
    case = Case("run")
    for _ in each_injection(
        case, "/^unlink", "signal=SIGKILL", "--force", prepare=lambda: shutil.copytree("whole", "out")
    ):
        case.run("--resume")
        case.assert_whole()


@pytest.mark.parametrize("call", ["pwrite64", "/^rename", "ftruncate"])
def test_a_kill_may_come_while_a_run_is_extended(call):
    case = Case("run")
    shutil.move("whole", "short")
    case.words = [*case.words, "--set", "time.steps=5"]
    sinew(*case.words, "-o", "whole")
    for _ in each_injection(
        case, call, "signal=SIGKILL", "--resume", prepare=lambda: shutil.copytree("short", "out")
    ):
        case.run("--resume")
        case.assert_whole()

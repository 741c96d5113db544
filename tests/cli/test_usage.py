import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, command, has_gpu, record, sinew

COMMANDS = re.findall(r"^  ([a-z]+) ", sinew("--help").stdout, re.MULTILINE)


def test_version_is_the_one_that_runs_record():
    sinew("run", "beam.yaml")
    assert sinew("--version").stdout == f"sinew {record('out/beam')['version']}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_has_every_option_in_the_help(name):
    text = sinew(name, "--help").stdout
    assert text.startswith(f"Usage: sinew {name}")
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE):
        assert option in manual


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Usage"),
        ("walk", "unknown command 'walk'"),
        ("run", "too few arguments"),
        ("run beam.yaml cloth.yaml", "unexpected argument 'cloth.yaml'"),
        ("run absent.yaml", "absent.yaml"),
        ("run beam.yaml --for", "unknown option --for"),
        ("run beam.yaml --force=no", "takes no value"),
        ("run beam.yaml -o", "-o needs a value"),
        ("run beam.yaml -o --force", "-o needs a value"),
        ("run beam.yaml -o cloth.yaml", "is a file"),
        ("run beam.yaml --threads 0", "--threads"),
        ("run beam.yaml --threads 1.5", "--threads"),
        ("run beam.yaml --precision f16", "f32 or f64"),
        ("run beam.yaml --device tpu", "tpu"),
        ("run beam.yaml --force --resume", "only one"),
        ("run beam.yaml --set time.stpes=3", "stpes"),
        ("compare a b --rtol -1", "--rtol"),
        ("compare a b --atol nan", "--atol"),
        ("sweep beam.yaml", "--vary"),
        ("sweep beam.yaml --vary gravity.1=1,2 --seed 1", "--sample"),
        ("sweep beam.yaml --vary gravity.1=1,2 --shard 2/2", "--shard"),
        ("regress beam.yaml", "--references"),
    ],
)
def test_bad_usage_is_named_and_writes_nothing(line, message):
    result = sinew(*line.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert not Path("out").exists()


def test_devices_lists_the_cpu():
    assert sinew("devices").stdout.startswith("cpu ")


def test_auto_says_which_device_it_took():
    result = sinew("run", "beam.yaml", "--device=auto")
    device = record("out/beam")["device"]
    assert device.startswith("cuda:") == has_gpu()
    assert f"using {device}" in result.stderr


@pytest.mark.skipif(has_gpu(), reason="has a GPU")
def test_cuda_never_falls_back():
    sinew("run", "beam.yaml", "--device", "cuda", status=4)
    assert not Path("out").exists()


def test_a_result_that_cannot_be_printed_is_a_failure():
    with Path("/dev/full").open("w") as full:
        assert subprocess.run(command("check", "beam.yaml"), stdout=full, check=False).returncode == 4

"""The reference trajectories, and the pinned digests."""

import re
import subprocess
import sys

import pytest
from harness import ROOT, SINEW, is_sanitized, needs_gpu, sinew

SCENES = sorted(ROOT.glob("tests/trajectories/*.yaml"))
SCENES += [ROOT.parent / f"shared/trajectories/liver_{rotation}.yaml" for rotation in ("polar", "qr")]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)
def test_a_reference_trajectory_is_met(scene, device, tmp_path):
    if not scene.exists():
        pytest.skip("SOFA's liver mesh is not beside this checkout")
    sinew("run", scene, "-o", tmp_path / "run", "--device", device)
    assert sinew("compare", tmp_path / "run", scene.with_suffix(".npy"), "--rtol", "1e-8").stdout.startswith(
        "PASS"
    )


@pytest.mark.parametrize("way", ["cpu-1", "cpu-3", "cpu-plain", pytest.param("gpu", marks=needs_gpu)])
def test_the_digests_are_the_pinned_ones(way):
    slow = is_sanitized() or way == "cpu-plain"  # these take one scene of each kind of kernel
    scenes = "cloth_rk4|beam_qr|mixed|twist" if slow else ""
    script = [
        sys.executable,
        ROOT / "scripts/digests.py",
        "--sinew",
        SINEW,
        "--ways",
        way,
        "--scenes",
        scenes,
    ]
    result = subprocess.run(script, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"^(\d+) of \1 digests agree", result.stdout)

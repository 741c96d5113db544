import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import BEAM, STIFFNESS, YOUNG, contents, needs_gpu, record, sets, sinew

SCENES = ("beam.yaml", "cloth.yaml")


def regress(*words, status=0):
    Path("scratch").mkdir(exist_ok=True)
    environment = os.environ | {"TMPDIR": "scratch"}
    result = sinew("regress", *words, "--references", "refs", status=status, env=environment)
    assert os.listdir("scratch") == []  # noqa: PTH208
    return result.stdout


def test_recorded_references_pass_with_identical_bits():
    assert regress(*SCENES, "--record").startswith("RECORDED beam")
    assert sorted(path.name for path in Path("refs").iterdir()) == ["beam", "cloth"]
    before = contents("refs")
    assert regress(*SCENES) == "PASS beam: the bits are identical\nPASS cloth: the bits are identical\n"
    assert contents("refs") == before


@pytest.mark.parametrize(
    ("precision", "young", "status"),
    [("f64", 1.00001e6, 0), ("f64", 1.001e6, 1), ("f32", 1.001e6, 0), ("f32", 1.1e6, 1)],
)
def test_the_default_tolerance_follows_the_precision(precision, young, status):
    regress("beam.yaml", "--precision", precision, "--record")
    changed = ["beam.yaml", "--precision", precision, *sets(f"{YOUNG}={young}")]
    assert "identical" not in regress(*changed, status=status)
    assert YOUNG in regress(*changed, "--rtol", "0", status=1)


def test_junit_tells_passes_failures_and_errors_apart():
    odd = "a<b & 'c\""
    Path(f"{odd}.yaml").write_text(BEAM)
    Path("broken.yaml").write_text("bodies: <none>")
    regress(*SCENES, "--record")
    Path("beam.yaml").write_text(BEAM.replace("1.0e+6", "2.0e+6"))
    regress(f"{odd}.yaml", status=1)
    regress(*SCENES, f"{odd}.yaml", "broken.yaml", "--junit", "reports/junit.xml", status=2)
    suite = ElementTree.parse("reports/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "2", "1"]
    outcomes = {case.get("name"): case[0] for case in suite}
    assert [outcome.tag for outcome in outcomes.values()] == ["failure", "system-out", "failure", "error"]
    assert "missing" in outcomes[odd].get("message")
    assert YOUNG in outcomes["beam"].text


def test_a_reference_is_replaced_only_with_force_and_by_a_run_that_completes():
    regress("cloth.yaml", "--record")
    before = contents("refs")
    assert "already in" in regress("cloth.yaml", "--record", "--resume")
    assert contents("refs") == before
    regress("cloth.yaml", "--record", "--force", *sets(f"{STIFFNESS}=1e6"), status=3)
    assert contents("refs") == before
    stiffer = ["cloth.yaml", *sets(f"{STIFFNESS}=200")]
    assert "--force" in regress(*stiffer, "--record", status=2)
    regress(*stiffer, "--record", "--force")
    regress(*stiffer)
    regress("cloth.yaml", status=1)


def test_an_automatic_step_is_taken_from_the_reference():
    regress("cloth.yaml", "--record", *sets("time={dt: 0.00125, duration: 0.1}"))
    automatic = sets("time={dt: auto, duration: 0.1}")
    assert json.loads(sinew("check", "cloth.yaml", "--json", *automatic).stdout)["dt"] != 0.00125
    assert "identical" in regress("cloth.yaml", *automatic, "-o", "kept")
    assert record("kept/cloth")["dt"] == 0.00125


def test_two_equal_stems_are_refused():
    Path("beam.yml").write_text(BEAM)
    regress("beam.yaml", "beam.yml", "--record", status=2)
    assert not Path("refs").exists()


@needs_gpu
@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_a_reference_from_the_gpu_passes_exactly_on_the_cpu(precision):
    regress(*SCENES, "--precision", precision, "--record", "--device", "cuda")
    assert record("refs/beam")["device"].startswith("cuda")
    assert regress(*SCENES, "--precision", precision, "--rtol", "0").count("identical") == 2


def test_junit_is_written_through_a_link_and_the_link_stays():
    Path("link.xml").symlink_to("report.xml")
    regress("beam.yaml", "--record", "--junit", "link.xml")
    assert Path("link.xml").is_symlink()
    assert ElementTree.parse("report.xml").getroot().get("tests") == "1"

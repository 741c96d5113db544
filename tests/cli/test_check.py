import json
from pathlib import Path

import pytest
from harness import STIFFNESS, record, sets, sinew

# Two separate tets, the second wound the wrong way, and a node that no cell uses.
TETS = """\
# vtk DataFile Version 2.0
two tets
ASCII
DATASET UNSTRUCTURED_GRID
POINTS 9 double
0 0 0  1 0 0  0 1 0  0 0 1  5 0 0  6 0 0  5 1 0  5 0 2  9 9 9
CELLS 2 10
4 0 1 2 3
4 5 4 6 7
CELL_TYPES 2
10 10
"""


def report(*words):
    return json.loads(sinew("check", *words, "--json").stdout)


def test_a_scene_is_reported_and_not_run():
    found = report("beam.yaml")
    beam = found["bodies"]["beam"]
    assert beam == beam | {"nodes": 16, "nodes_used": 16, "cells": 18, "reoriented": 0, "pieces": 1}
    assert (beam["measure"], beam["mass"]) == pytest.approx((0.004, 4))
    assert [beam["sets"][name]["nodes"] for name in ("tip", "zmin", "all")] == [1, 4, 16]
    assert found["warnings"] == []
    assert found["memory_bytes"] > 0
    assert found["output_bytes"] == 4 * 16 * 6 * 8
    assert not Path("out").exists()


def test_a_bare_mesh_is_one_body_and_what_was_mended_is_said():
    Path("tets.vtk").write_text(TETS)
    mesh = report("tets.vtk")["bodies"]["mesh"]
    assert mesh == mesh | {
        "nodes": 9,
        "nodes_used": 8,
        "cells": 2,
        "reoriented": 1,
        "pieces": 2,
        "mass": None,
    }
    assert mesh["measure"] == pytest.approx(0.5)
    text = sinew("check", "tets.vtk").stdout
    assert "2 tet4, in 2 connected pieces" in text
    assert "wound the wrong way: 1" in text


def test_members_of_a_set_that_the_deck_does_not_define_are_counted():
    nodes = "*NODE\n1,0,0,0\n2,1,0,0\n3,0,1,0\n4,0,0,1\n"
    Path("tet.inp").write_text(nodes + "*ELEMENT,TYPE=C3D4\n1,1,2,3,4\n*NSET,NSET=base\n1,2,3,77,78\n")
    assert report("tet.inp")["bodies"]["mesh"]["stray_members"] == 2
    assert "does not define them: 2" in sinew("check", "tet.inp").stdout


def test_a_move_along_a_free_axis_gets_one_error():
    move = sets("bodies.beam.supports.zmax={fix: z, move: [1, 0, 1]}")
    [message] = sinew("check", "beam.yaml", *move, status=2).stderr.splitlines()
    assert "along x, which 'fix' leaves free" in message


def test_a_scene_needs_no_extension():
    Path("beam.yaml").rename("beam")
    assert "beam" in report("beam")["bodies"]


def test_the_stable_step_shrinks_with_stiffness_and_run_gives_the_same_warning():
    undamped = sets("bodies.cloth.material.damping=0")
    stiff = undamped + sets(f"{STIFFNESS}=1e6")
    found = report("cloth.yaml", *stiff)
    assert found["stable_dt"] == pytest.approx(report("cloth.yaml", *undamped)["stable_dt"] / 100, rel=1e-3)
    assert found["warnings"][0] in sinew("check", "cloth.yaml", *stiff).stderr
    sinew("run", "cloth.yaml", *stiff, status=3)
    assert record("out/cloth")["warnings"] == found["warnings"]


@pytest.mark.parametrize("name", ["cut.vtk", "cut.yaml"])
def test_a_bad_file_is_refused_by_name(name):
    Path(name).write_text(TETS[:120])
    assert name in sinew("check", name, status=2).stderr

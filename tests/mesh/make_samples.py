"""Rewrites the samples whose names start with gmsh_, meshio_ or vtk_, using those writers' Python packages.

Each is the box from the origin to (2, 1, 1), or its surface. test_samples.c says what they must give.
"""

import os
from pathlib import Path

import gmsh
import meshio
import numpy as np
import vtk
from vtk.util.numpy_support import numpy_to_vtk


def gmsh_box():
    """Two unit cubes, `left` and `right`, with the side x = 0 as `fixed end`."""
    gmsh.clear()
    geo = gmsh.model.geo
    edge = geo.extrude([(0, geo.addPoint(0, 0, 0))], 0, 1, 0, [1])[1]
    side = geo.extrude([edge], 0, 0, 1, [1])[1]
    first = geo.extrude([side], 1, 0, 0, [1])
    second = geo.extrude([first[0]], 1, 0, 0, [1])
    geo.synchronize()
    gmsh.model.addPhysicalGroup(2, [side[1]], 5, "fixed end")
    gmsh.model.addPhysicalGroup(3, [first[1][1]], 1, "left")
    gmsh.model.addPhysicalGroup(3, [second[1][1]], 2, "right")
    gmsh.model.mesh.generate(3)


def gmsh_write(name, version=4.1, binary=0, parametric=0):
    gmsh.option.setNumber("Mesh.MshFileVersion", version)
    gmsh.option.setNumber("Mesh.Binary", binary)
    gmsh.option.setNumber("Mesh.SaveParametric", parametric)
    gmsh.write(f"gmsh_{name}")


def write_with_gmsh():
    gmsh.initialize()
    gmsh.option.setNumber("General.Verbosity", 1)
    gmsh.option.setNumber("Mesh.SaveGroupsOfNodes", 1)
    gmsh_box()
    gmsh_write("1.msh", 1)
    gmsh_write("22.msh", 2.2)
    gmsh_write("22_parametric.msh", 2.2, parametric=1)
    gmsh_write("22_binary.msh", 2.2, binary=1)
    gmsh_write("40.msh", 4)
    gmsh_write("41.msh")
    gmsh_write("41_binary_parametric.msh", binary=1, parametric=1)
    for name in ("tet4.vtk", "tet4.mesh", "tet4.inp"):
        gmsh_write(name)
    gmsh_write("binary.vtk", binary=1)
    gmsh.model.mesh.setOrder(2)
    for name in ("tet10.msh", "tet10.vtk", "tet10.mesh", "tet10.inp"):
        gmsh_write(name)
    gmsh_box()
    gmsh.model.mesh.partition(2)
    gmsh_write("41_partitioned.msh", binary=1)
    gmsh_write("22_partitioned.msh", 2.2)
    gmsh.finalize()


def write_with_meshio():
    read = meshio.read("gmsh_22.msh", "gmsh")
    tags = {"material": [read.get_cell_data("gmsh:physical", "tetra")]}
    mesh = meshio.Mesh(read.points, [("tetra", read.get_cells_type("tetra"))], cell_data=tags)
    meshio.gmsh.write("meshio_40_binary.msh", meshio.Mesh(mesh.points, mesh.cells), "4.0")
    meshio.vtk.write("meshio_42.vtk", mesh, "4.2")
    meshio.vtu.write("meshio_plain.vtu", mesh, compression=None)
    for name in ("zlib.vtu", "51.vtk", "binary.meshb", "tet4.node"):
        mesh.write(f"meshio_{name}")


def vtk_grid():
    reader = vtk.vtkUnstructuredGridReader()
    reader.SetFileName("meshio_42.vtk")
    reader.Update()
    grid = reader.GetOutput()
    velocity = numpy_to_vtk(np.ones((grid.GetNumberOfPoints(), 3)), deep=True)
    velocity.SetName("a velocity")
    velocity.SetComponentName(1, "up")
    velocity.GetRange(-1)
    grid.GetPointData().SetVectors(velocity)
    note, flags = vtk.vtkStringArray(), vtk.vtkBitArray()
    note.SetName("note")
    flags.SetName("flags")
    for text in ("two words", "", "long " * 20):
        note.InsertNextValue(text)
        flags.InsertNextValue(1)
    grid.GetFieldData().AddArray(note)
    grid.GetFieldData().AddArray(flags)
    return grid


def vtk_write(writer, data, name, **settings):
    writer.SetInputData(data)
    writer.SetFileName(f"vtk_{name}")
    for key, value in settings.items():
        getattr(writer, f"Set{key}")(value)
    writer.Write()


def write_with_vtk():
    grid = vtk_grid()
    vtk_write(vtk.vtkUnstructuredGridWriter(), grid, "51.vtk")
    vtk_write(vtk.vtkUnstructuredGridWriter(), grid, "42_binary.vtk", FileType=2, FileVersion=42)
    xml = vtk.vtkXMLUnstructuredGridWriter
    vtk_write(xml(), grid, "ascii.vtu", DataMode=0)
    vtk_write(xml(), grid, "base64.vtu", DataMode=1, CompressorType=0, HeaderType=64)
    vtk_write(xml(), grid, "appended_base64_zlib.vtu", BlockSize=64)
    vtk_write(xml(), grid, "appended_raw_big_endian.vtu", EncodeAppendedData=0, CompressorType=0, ByteOrder=0)
    vtk_write(xml(), grid, "appended_raw_zlib.vtu", EncodeAppendedData=0, HeaderType=64)
    skin, strips = vtk.vtkGeometryFilter(), vtk.vtkStripper()
    skin.SetInputData(grid)
    strips.SetInputConnection(skin.GetOutputPort())
    strips.Update()
    vtk_write(vtk.vtkXMLPolyDataWriter(), skin.GetOutput(), "surface.vtp")
    vtk_write(vtk.vtkPolyDataWriter(), strips.GetOutput(), "surface_strips.vtk", FileType=2)
    vtk_write(vtk.vtkOBJWriter(), skin.GetOutput(), "surface.obj")
    for kind, name in ((1, "surface"), (2, "surface_binary")):
        vtk_write(vtk.vtkSTLWriter(), skin.GetOutput(), f"{name}.stl", FileType=kind)
        vtk_write(vtk.vtkPLYWriter(), skin.GetOutput(), f"{name}.ply", FileType=kind, DataByteOrder=1)
    meshio.read("vtk_surface.stl").write("meshio_surface.off")


if __name__ == "__main__":
    os.chdir(Path(__file__).parent / "samples")
    write_with_gmsh()
    write_with_meshio()
    write_with_vtk()

"""What the rows with contact check in a run's frames, with geometry of their own."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

Array = np.ndarray[Any, Any]
TET_FACES = [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)]
CORNERS = {4: 3, 5: 4, 6: 4}  # by the code of a triangle, a quad and a tet


def cells_of(folder: Path) -> tuple[int, Array]:
    """Their code, which all must share, and their nodes."""
    table = np.load(folder / "cells.npy")
    return int(table[0]), table.reshape(-1, 1 + CORNERS[table[0]])[:, 1:]


def heights(folder: Path) -> list[float]:
    """Of the centre of mass of equal cells, in the second and the third frame."""
    cells = cells_of(folder)[1]
    return [float(frame[cells, 1].mean(dtype=float)) for frame in np.load(folder / "positions.npy")[1:3]]


def surface_of(folder: Path) -> tuple[Array, Array]:
    """In the last frame. Solids in touch overlap a little, so their points lie 3 % of a cell inside."""
    code, cells = cells_of(folder)
    points = np.load(folder / "positions.npy", mmap_mode="r")[-1].astype(float)
    if code != 6:
        return points, np.concatenate([cells[:, [0, k, k + 1]] for k in range(1, cells.shape[1] - 1)])
    faces = cells[:, TET_FACES].reshape(-1, 3)
    _, first, counts = np.unique(np.sort(faces), axis=0, return_index=True, return_counts=True)
    triangles = faces[first[counts == 1]]
    a, b, c = points[triangles.T]
    areas, normals = np.cross(b - a, c - a), np.zeros_like(points)
    np.add.at(normals, triangles, areas[:, None])
    inset = 0.03 * np.median(np.linalg.norm(areas, axis=1)) ** 0.5
    return points - inset * normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-300), triangles


def volume(a: Array, b: Array, c: Array, d: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", np.cross(b - a, c - a), d - a))


def crossings(folder: Path) -> int:
    """How often an edge passes through a triangle in the last frame."""
    points, triangles = surface_of(folder)
    middles = points[triangles].mean(axis=1)
    reach = 2 * np.linalg.norm(points[triangles] - middles[:, None], axis=2).max()
    pairs = cKDTree(middles).query_pairs(reach, output_type="ndarray")
    corners = points[triangles]
    low, high = corners.min(axis=1), corners.max(axis=1)
    pairs = pairs[
        ((low[pairs[:, 0]] <= high[pairs[:, 1]]) & (low[pairs[:, 1]] <= high[pairs[:, 0]])).all(axis=1)
    ]
    first, second = triangles[pairs[:, 0]], triangles[pairs[:, 1]]
    apart = (first[:, :, None] != second[:, None, :]).all(axis=(1, 2))
    count = 0
    for own, other in ((first[apart], second[apart]), (second[apart], first[apart])):
        a, b, c = points[other.T]
        for k in range(3):
            p, q = points[own[:, k]], points[own[:, k - 1]]
            turns = np.array([volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)])
            inside = (turns > 0).all(axis=0) | (turns < 0).all(axis=0)
            count += int((inside & (volume(a, b, c, p) * volume(a, b, c, q) < 0)).sum())
    return count

"""Plots the time of a converged step against the size of the mesh."""

import sys
from pathlib import Path
from typing import Any

from cases import BEAM_CELLS, CONVERGED, PRECISIONS, BeamWork


def plot_converged(results: list[dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure  # only this option needs it

    converged = {result["name"]: result for result in results if result["name"].startswith("converged ")}
    if not converged:
        sys.exit("There is nothing to plot: no result is of a converged beam.")
    devices = ", ".join(sorted({result["timing"]["device_name"] for result in converged.values()}))
    tets = {size: BeamWork(cells).tets for size, cells in BEAM_CELLS.items()}
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for index, (precision, style) in enumerate(zip(PRECISIONS, ("o--", "s-"), strict=True)):
        stated = [CONVERGED[size][0][index] for size in tets]
        axes.loglog(
            list(tets.values()), stated, style, color="grey", label=f"Warp {precision}, stated for an H100"
        )
        if sizes := [size for size in tets if f"converged {size} {precision}" in converged]:
            ms = [converged[f"converged {size} {precision}"]["ms"] for size in sizes]
            axes.loglog([tets[size] for size in sizes], ms, style, color="C0", label=f"sinew {precision}")
    axes.set_xticks(list(tets.values()), [f"{count:,}\n{size}" for size, count in tets.items()])
    axes.set_xticks([], minor=True)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Tets", ylabel="ms a step", title=f"The beam, converged to 1e-5; sinew on {devices}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=120)

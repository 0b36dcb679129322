"""Time against radius, from the results of kernels.py.

usage: plot.py OUTPUT.png RESULTS.json...
"""

import json
import sys
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

COLOURS = {
    "gpublur": "#d1384f",
    "NPP": "#4c9a2a",
    "CuPy": "#3a76af",
    "CV-CUDA": "#8a63b8",
    "OpenCV": "#3a76af",
}
TITLES = {"gaussian": "Gaussian", "box": "Box"}


def draw_panel(axes: Axes, results: dict[str, Any], filter_name: str) -> None:
    rows = [row for row in results["cases"] if row["pixels"] == "RGBA8" and row["filter"] == filter_name]
    if not rows:
        return
    for name, colour in COLOURS.items():
        points = [(row["radius"], row["ms"][name]) for row in rows if name in row["ms"]]
        if points:
            axes.plot(*zip(*points, strict=True), "o-", color=colour, label=name, markersize=3)
    axes.axhline(rows[0]["copy_ms"], color="grey", linestyle=":", label="a plain copy")
    axes.set(xscale="log", yscale="log", xlabel="radius", ylabel="milliseconds")
    axes.set_xticks([2, 8, 32, 128, 512], minor=False)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")
    size = f"{results['width']}x{results['height']} RGBA8"
    axes.set_title(f"{TITLES[filter_name]}, {size}\n{results['hardware']}", fontsize=10)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, fontsize=9)


def plot(sweeps: list[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(10, 3.7 * len(sweeps)), layout="constrained")
    for panels, results in zip(figure.subplots(len(sweeps), 2, squeeze=False), sweeps, strict=True):
        for axes, filter_name in zip(panels, TITLES, strict=True):
            draw_panel(axes, results, filter_name)
    figure.savefig(path, dpi=90)


if __name__ == "__main__":
    plot([json.loads(Path(name).read_text()) for name in sys.argv[2:]], Path(sys.argv[1]))

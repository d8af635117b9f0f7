"""A study's map and its histogram of ΔE as figures for a paper: one column wide, with text kept as text."""

import io
import warnings
from itertools import cycle

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from argv.report.study import DiversityStudy

_STYLE = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # a group's name may hold dollar signs
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "argv",
}
_NO_DATE = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_FIGURE_WIDTH = 3.5  # inches


def render_plot_files(study: DiversityStudy) -> dict[str, bytes]:
    files = {}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):  # of missing glyphs
        for name, draw, height in (("umap", _draw_map, 3.5), ("energy", _draw_energy, 2.4)):
            figure = Figure((_FIGURE_WIDTH, height), layout="constrained")
            handles, labels = zip(*draw(figure.add_subplot(), study), strict=True)
            figure.legend(handles, labels, loc="outside upper center", ncols=2, frameon=False, markerscale=2)
            for suffix, metadata in _NO_DATE.items():
                buffer = io.BytesIO()
                figure.savefig(buffer, format=suffix, dpi=300, metadata=metadata)
                files[f"{name}.{suffix}"] = buffer.getvalue()
    return files


def _draw_map(axes: Axes, study: DiversityStudy) -> list[tuple[object, str]]:
    """Draw each group with its own marker, for grayscale printing. Smaller groups are drawn on top."""
    axes.set(
        xticks=[], yticks=[], xlabel=f"{study.projection.method} 1", ylabel=f"{study.projection.method} 2"
    )
    entries: list[tuple[object, str]] = []
    for (group, color), marker in zip(study.iter_group_colors(), cycle("o^sDvPX")):
        x, y = study.projection.coordinates[group.name].T
        size, z_order = np.clip(150 / np.sqrt(len(x)), 2, 12), 2 + 1 / len(x)
        dots = axes.scatter(x, y, size, color, marker=marker, linewidths=0, alpha=0.8, zorder=z_order)
        entries.append((dots, f"{group.name} ({len(group.items):,})"))
    return entries


def _draw_energy(axes: Axes, study: DiversityStudy) -> list[tuple[object, str]]:
    axes.set(xlabel=f"ΔE to {study.corpus.name} (lower is farther)", ylabel="Share of the group")
    bins = study.energy_bins
    return [
        (
            axes.stairs(fractions, bins, fill=True, facecolor=f"{color}55", edgecolor=color, linewidth=1),
            group.name,
        )
        for group, color in study.iter_group_colors()
        if (fractions := study.compute_energy_histogram(group))
    ]

"""Box plots of groups of runs."""

from collections.abc import Mapping
from itertools import cycle
from pathlib import Path

from polyseme.errors import OptionError
from polyseme.evaluation.variance import Groups
from polyseme.options import one_of
from polyseme.storage.files import replacing

PANELS_IN_A_ROW = 3


def box_plots(
    panels: Mapping[str, Groups], baselines: Mapping[str, float], path: Path, label: str = ""
) -> None:
    """A titled panel for each set of groups, all on one scale, with a dashed line for each baseline."""
    kind = one_of("plot's extension", path.suffix.lstrip("."), ("png", "svg", "pdf"))
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise OptionError('A plot needs Matplotlib. In a clone, run: pip install ".[train]"') from None

    columns = min(len(panels), PANELS_IN_A_ROW)
    rows = -(-len(panels) // columns)
    width = max(0.8 * max(map(len, panels.values())), 3.4 if columns > 1 else 6)
    figure = Figure((width * columns, 0.8 + 3.2 * rows), layout="constrained")
    for place, (title, groups) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, place + 1, sharey=figure.axes[0] if place else None)
        axes.boxplot(list(groups.values()), medianprops={"color": "black"}, flierprops={"markersize": 3})
        slant = 30 if max(map(len, groups)) > 10 else 0
        axes.set_xticks(range(1, len(groups) + 1), list(groups), rotation=slant, parse_math=False)
        axes.set(title=title, xlabel=label, ylabel="" if place % columns else "F1")
        axes.grid(axis="y", alpha=0.3)
        styles = cycle((("--", "C3"), ("-.", "C0"), (":", "C2")))
        for (name, f1), (dashes, colour) in zip(baselines.items(), styles, strict=False):
            axes.axhline(f1, linestyle=dashes, color=colour, linewidth=1.2, label=name.replace("$", r"\$"))
    if baselines:
        handles = figure.axes[0].get_legend_handles_labels()
        figure.legend(*handles, loc="outside lower center", ncols=len(baselines), frameon=False)
    with replacing(path) as scratch:
        figure.savefig(scratch, format=kind, dpi=110)

"""Drawing a confusion matrix."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bodycue.files import atomic_write

# With more labels than this, the counts would be too small to read.
MOST_NUMBERED = 40


def plot_confusion(matrix: ArrayLike, labels: Sequence[str], path: Path) -> None:
    """Write counts (true label, predicted label) as an image, shaded by their part of each true label."""
    counts = np.asarray(matrix)
    parts = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    inches = 3 + min(0.3 * len(labels), 18)
    figure = Figure(figsize=(inches, inches), layout="constrained")
    axes = figure.subplots()
    axes.imshow(parts, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(labels)), labels, rotation=90, fontsize=8, parse_math=False)
    axes.set_yticks(range(len(labels)), labels, fontsize=8, parse_math=False)
    axes.set(xlabel="Predicted", ylabel="True")
    if len(labels) <= MOST_NUMBERED:
        for row, column in np.argwhere(counts).tolist():
            colour = "white" if parts[row, column] > 0.5 else "black"
            axes.text(column, row, str(counts[row, column]), ha="center", va="center", fontsize=7, color=colour)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:] or "png", dpi=110)

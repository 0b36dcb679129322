"""The true filter in float64, with clamped edges, on a grid of sample points."""

import math
from typing import Any

import numpy as np
from cases import Array, Case


def weights_at(points: Array, size: int, case: Case) -> Array:
    """One row for each point: how much each sample along the axis counts for it."""
    reach = math.ceil(case.radius if case.filter == "box" else 6 * case.radius)
    distance = np.arange(-reach, reach + 1)
    if case.filter == "box":
        taps = np.clip(case.radius + 1 - np.abs(distance), 0, 1)
    else:
        taps = np.exp(-0.5 * (distance / case.radius) ** 2)
    rows = [np.bincount(np.clip(point + distance, 0, size - 1), taps, size) for point in points]
    return np.array(rows) / taps.sum()


def full_scale(image: Array) -> float:
    return 1.0 if image.dtype.kind == "f" else float(np.iinfo(image.dtype).max)


class Truth:
    """For one image, and cases that share their pixels. `xp` is the image's module, NumPy or CuPy."""

    def __init__(self, image: Array, case: Case, xp: Any = np, points: int = 24) -> None:
        self.xp = xp
        self.full = full_scale(image)
        self.weighted = case.pixels.alpha != "independent"
        self.values = image.astype("float64") / self.full
        colour = self.values[..., :3]
        if case.pixels.linear:
            colour[...] = xp.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)
        if self.weighted:
            colour *= self.values[..., 3:]
        self.rows, self.columns = (np.linspace(0, side - 1, points).astype(int) for side in image.shape[:2])

    def at_points(self, case: Case) -> Array:
        xp = self.xp
        height, width, _ = self.values.shape
        down = xp.tensordot(xp.asarray(weights_at(self.rows, height, case)), self.values, 1)
        result = xp.asarray(weights_at(self.columns, width, case)) @ down
        colour = result[..., :3]
        if self.weighted:
            colour /= result[..., 3:]
        if case.pixels.linear:
            colour[...] = xp.where(colour <= 0.0031308, colour * 12.92, 1.055 * colour ** (1 / 2.4) - 0.055)
        return result

    def error(self, expected: Array, result: Array) -> float:
        """The largest, in 8-bit levels."""
        sampled = result.reshape(self.values.shape)[self.xp.ix_(self.rows, self.columns)]
        difference = sampled / self.full - expected
        if self.weighted:
            difference[..., :3] *= expected[..., 3:]
        return float(abs(difference).max()) * 255

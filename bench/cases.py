"""The jobs of the kernel sweep."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

# A NumPy or a CuPy array of shape (height, width, channels).
Array = Any
# Filters one image into another. Made by a contender for one case; None where it has no such operation.
Call = Callable[[], Array]


@dataclass(frozen=True)
class Pixels:
    name: str
    channels: int
    dtype: str = "uint8"
    alpha: str = "independent"  # or weighted, on "opaque" or on "translucent" pixels
    linear: bool = False
    odd_width: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether peers have the same operation."""
        return self.alpha == "independent" and not self.linear


@dataclass(frozen=True)
class Case:
    pixels: Pixels
    filter: str
    radius: float

    def __str__(self) -> str:
        return f"{self.pixels.name} {self.filter} {self.radius:g}"


MOTION_ANGLE = 30
BILATERAL_RANGE = 0.1  # the default
# By sigma: how far gpublur's bilateral window reaches on 8-bit pixels.
BILATERAL_REACH: dict[float, int] = {1: 3, 3: 12, 8: 35}

RGBA8 = Pixels("RGBA8", 4)
RGB8 = Pixels("RGB8", 3)
VARIANTS = [
    Pixels("grey8", 1),
    replace(RGBA8, name="RGBA8-odd", odd_width=True),
    replace(RGB8, name="RGB8-odd", odd_width=True),
    replace(RGBA8, name="RGBA8-opaque", alpha="opaque"),
    replace(RGBA8, name="RGBA8-translucent", alpha="translucent"),
    replace(RGBA8, name="RGBA8-linear", linear=True),
    replace(RGB8, name="RGB8-linear", linear=True),
    Pixels("RGBA16", 4, "uint16"),
    Pixels("RGB16", 3, "uint16"),
    Pixels("RGBA-float", 4, "float32"),
    Pixels("RGB-float", 3, "float32"),
]

# The radii include the slowest one of each method.
RADII: dict[str, list[float]] = {
    "gaussian": [1, 2, 4, 5.9, 6, 8, 12, 16, 23.9, 32, 64, 128, 256, 512],
    "box": [1, 2, 4, 8, 9, 16, 32, 64, 128, 256, 512],
}
VARIANT_RADII: dict[str, list[float]] = {
    "gaussian": [2, 3.6, 5.9, 7.5, 8, 32, 512],
    "box": [2, 8, 32, 512],
}


def sweep() -> Iterator[Case]:
    for pixels in [RGBA8, RGB8, *VARIANTS]:
        for name, radii in (VARIANT_RADII if pixels in VARIANTS else RADII).items():
            yield from (Case(pixels, name, radius) for radius in radii)

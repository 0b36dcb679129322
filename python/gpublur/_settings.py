"""The keywords that only one or two filters have."""

import re
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gpublur._filter import NO_SETTINGS, Settings, choose

# (width, height), of which one may be None; or as for the command: "1920x1080", "800x", "x600" or "50%".
Size: TypeAlias = tuple[int | None, int | None] | str

FITS = {"contain": 0, "cover": 1, "fill": 2}
METHODS = {"lanczos": 0, "cubic": 1, "linear": 2, "area": 3, "nearest": 4}
LONGEST_SIDE = 1 << 20


def read_size(size: Size, fit: str = "contain", method: str = "lanczos") -> tuple[int, int, float, int, int]:
    choices = choose("fit", fit, FITS), choose("method", method, METHODS)
    if isinstance(size, str) and size.endswith("%"):
        return 0, 0, float(size[:-1]) / 100, *choices
    if isinstance(size, str) and (match := re.fullmatch(r"(\d*)x(\d*)", size)):
        size = int(match[1]) if match[1] else None, int(match[2]) if match[2] else None
    if (
        isinstance(size, str)
        or np.shape(np.array(size, object)) != (2,)
        or all(side is None for side in size)
    ):
        raise ValueError(f'size must be (width, height), or a text such as "800x" or "50%", not {size!r}')
    if not all(side is None or 1 <= side <= LONGEST_SIDE for side in size):
        raise ValueError(f"each side of size must be 1 to {LONGEST_SIDE}")
    return size[0] or 0, size[1] or 0, 0, *choices


def read_color(color: Sequence[float]) -> tuple[float, ...]:
    if isinstance(color, str):
        raise TypeError(f"color must be numbers from 0 to 1, such as (1, 0.5, 0), not {color!r}")
    return tuple(color)


def read_tint(color: Sequence[float] | None) -> Settings:
    """Grey, or red, green and blue; and perhaps an opacity."""
    if color is None:
        return NO_SETTINGS
    color = read_color(color)
    if not 1 <= len(color) <= 4:
        raise ValueError("color must be grey, or red, green and blue; and then perhaps an opacity")
    values = (color[0], color[0], *color) if len(color) < 3 else color
    return 0, 0, 0, 0, (*values, 1)[:4]


def read_weights(weights: ArrayLike) -> tuple[bytes, int]:
    values = np.asarray(weights, np.float64)
    if values.ndim != 2:
        raise ValueError("weights must be rows of numbers")
    return values.tobytes(), values.shape[1]


def read_radius_map(radius_map: Any) -> Any:
    """One on a GPU stays there."""
    if np.ndim(radius_map) != 2 or getattr(radius_map, "mode", None) == "P":
        raise ValueError("the radius map must be grey, with two axes: height and width")
    if hasattr(radius_map, "__cuda_array_interface__"):
        return radius_map.__dlpack__(stream=-1)
    values = np.asarray(radius_map)
    return np.ascontiguousarray(values, np.float32 if values.dtype.kind in "bf" else None)

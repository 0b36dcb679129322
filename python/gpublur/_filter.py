"""From a call's keywords to the fields of the C library's structs."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

GAUSSIAN, BOX, UNSHARP, MEDIAN, BILATERAL, SOBEL, MOTION, LENS, PIXELATE, REDACT = range(10)
LINEAR, INDEPENDENT_ALPHA, USE_RADIUS_Y, DITHER, USE_COLOR, ADJOINT = (1 << bit for bit in range(6))
EDGES = {"clamp": 0, "reflect": 1, "mirror": 2, "wrap": 3, "zero": 4}
SHAPES = {"rect": 0, "ellipse": 1}
INVERT = 2

# The gpublur_alpha and the filter's flags for each value of `alpha`.
ALPHAS = {None: (0, 0), "weighted": (1, 0), "independent": (1, INDEPENDENT_ALPHA), "premultiplied": (2, 0)}

Edge: TypeAlias = Literal["clamp", "reflect", "mirror", "wrap", "zero"]

# One number, or one for each image of a batch.
Radius: TypeAlias = float | ArrayLike

# These are plain tuples, since making them is part of every call.
# Kind, radius, radius_y, edge, passes and flags; then amount, threshold, range, angle and color.
Settings: TypeAlias = tuple[float, float, float, float, tuple[float, ...]]
Filter: TypeAlias = tuple[int, float, float, int, int, int, float, float, float, float, tuple[float, ...]]
# Packed gpublur_region structs, each polygon's packed points, mask, feather, guard and flags.
Selection: TypeAlias = tuple[bytes, tuple[bytes, ...], Any, float, int, int]
# The filter, packed radii and radii_y, the selection, and the gpublur_alpha.
Job: TypeAlias = tuple[Filter, bytes | None, bytes | None, Selection | None, int]

FLAGS = 5  # their place in a Filter
NUMBERS = float, int
NO_COLOR = ()
NO_SETTINGS: Settings = (0.0, 0.0, 0.0, 0.0, NO_COLOR)


class Options(TypedDict, total=False):
    """The keywords of every filter.

    layout: the array's axes. The default is channels first for PyTorch, and last for the rest.
    out: an array like the input, for the result. It may be the input.
    backend: for arrays in host memory, "cpu", "gpu", "cuda", "opencl", or "auto" for whichever is faster.
    alpha: what the last of 2 or 4 channels is. "weighted" keeps hidden colour from bleeding, and is the
        default for Pillow images with alpha. Otherwise the default is that all channels are plain data.
    linear: filter integer colour in linear light.
    dither: round 8-bit results with a fixed pattern, against banding.
    regions: filter only these boxes of (x, y, width, height), in every image. Only in host memory.
    polygons: the same for polygons, each a sequence of (x, y).
    mask: or filter where this (height, width) array is true or white; grey is mixed. Only in host memory.
    shape: of the regions.
    feather: the width of a soft border outside the regions.
    invert: swap what is filtered and what is kept.
    """

    layout: Literal["HW", "HWC", "NHWC", "CHW", "NCHW"] | None
    out: Any
    backend: Literal["auto", "cpu", "gpu", "cuda", "opencl"]
    alpha: Literal["weighted", "independent", "premultiplied"] | None
    linear: bool
    dither: bool
    regions: ArrayLike | None
    polygons: Iterable[ArrayLike] | None
    mask: ArrayLike | None
    shape: Literal["rect", "ellipse"]
    feather: float
    invert: bool


OPTION_NAMES = frozenset(Options.__annotations__)


def choose(name: str, value: Any, choices: dict[Any, Any]) -> Any:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def read_radius(radius: Any) -> tuple[float, bytes | None]:
    """The radius of all images, or packed ones for each."""
    if isinstance(radius, NUMBERS):
        return radius, None
    if hasattr(radius, "detach"):  # PyTorch
        if radius.requires_grad:
            raise ValueError("a radius gets no gradient; detach it")
        radius = radius.detach().cpu().double().numpy()
    values = np.asarray(
        radius.get() if hasattr(radius, "__cuda_array_interface__") and hasattr(radius, "get") else radius
    )
    if values.dtype.kind not in "fiu":
        raise TypeError(f"a radius must be a number or a sequence of numbers, not {radius!r}")
    if values.ndim > 1:
        raise ValueError("radii must be one number for each image")
    return (float(values), None) if values.ndim == 0 else (0.0, values.astype(np.float64).tobytes())


def read_regions(regions: ArrayLike | None) -> bytes:
    boxes = np.asarray([] if regions is None else regions, np.float64)
    if boxes.size > 0 and (boxes.ndim != 2 or boxes.shape[1] != 4):
        raise ValueError("regions must be a sequence of (x, y, width, height)")
    if boxes.size > 0 and boxes.max() <= 1 and (boxes % 1).any():
        raise ValueError("the regions look like shares of the picture; multiply them by its size")
    return np.pad(boxes.reshape(-1, 4), ((0, 0), (0, 1))).tobytes()


def read_polygon(polygon: ArrayLike) -> bytes:
    points = np.asarray(polygon, np.float64)
    if points.ndim != 2 or points.shape[1] != 2 or len(points) < 3 or not np.isfinite(points).all():
        raise ValueError("each of the polygons must be a sequence of three or more (x, y)")
    if points.max() <= 1 and (points % 1).any():
        raise ValueError("a polygon looks like shares of the picture; multiply it by its size")
    return points.tobytes()


def read_mask(mask: Any) -> Any:
    if getattr(mask, "mode", None) == "P":
        raise ValueError("the mask has a palette; convert it to 'L' first")
    values = np.asarray(mask)
    if values.ndim != 2:
        raise ValueError("the mask must have two axes: height and width")
    if values.dtype.kind not in "bf" and values.dtype not in (np.uint8, np.uint16):
        raise TypeError(f"the mask must be bool, float, uint8 or uint16, not {values.dtype}")
    if values.dtype.kind == "u" and 0 < values.max(initial=0) < np.iinfo(values.dtype).max / 4:
        raise ValueError("the mask is nearly black, as labels are, and would hide nothing; pass `mask != 0`")
    return np.ascontiguousarray(values, np.float32 if values.dtype.kind in "bf" else None)


def read_selection(options: Options, guard: int) -> Selection | None:
    regions, polygons, mask = options.get("regions"), options.get("polygons"), options.get("mask")
    if regions is None and polygons is None and mask is None:
        if options.get("feather") or options.get("invert"):
            raise ValueError("feather and invert need regions or a mask")
        return None
    flags = choose("shape", options.get("shape", "rect"), SHAPES) | (INVERT if options.get("invert") else 0)
    return (
        read_regions(regions),
        () if polygons is None else tuple(map(read_polygon, polygons)),
        None if mask is None else read_mask(mask),
        options.get("feather", 0.0),
        guard,
        flags,
    )


def make_job(
    kind: int,
    radius: Any,
    radius_y: Any,
    edge: str,
    passes: int,
    settings: Settings,
    options: Options,
    guard: int,
) -> Job:
    selection, alpha, flags = None, 0, USE_COLOR if settings[-1] else 0
    if options:
        if unknown := options.keys() - OPTION_NAMES:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        selection = read_selection(options, guard)
        alpha, alpha_flags = choose("alpha", options.get("alpha"), ALPHAS)
        flags |= (
            alpha_flags | (LINEAR if options.get("linear") else 0) | (DITHER if options.get("dither") else 0)
        )
    across, radii = read_radius(radius)
    down, radii_y = (0.0, None) if radius_y is None else read_radius(radius_y)
    flags |= 0 if radius_y is None else USE_RADIUS_Y
    return (
        (kind, across, down, choose("edge", edge, EDGES), passes, flags, *settings),
        radii,
        radii_y,
        selection,
        alpha,
    )

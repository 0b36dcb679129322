"""From a call's keywords to the fields of the C library's structs."""

from collections.abc import Iterable
from typing import Any, Final, Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

GAUSSIAN, BOX, UNSHARP, MEDIAN, BILATERAL, SOBEL, MOTION, LENS, PIXELATE, REDACT = range(10)
RESIZE, TONE, BACKDROP, SHADOW, GLOW, HIGHPASS, ERODE, DILATE, MATRIX = range(11, 20)
LINEAR, INDEPENDENT_ALPHA, USE_RADIUS_Y, DITHER, USE_COLOR, ADJOINT = (1 << bit for bit in range(6))
USE_EDGE_Y, RELATIVE_RADIUS, EXPAND, BLUE_FIRST = (1 << bit for bit in range(6, 10))
EDGES = {"clamp": 0, "reflect": 1, "mirror": 2, "wrap": 3, "zero": 4}
SHAPES = {"rect": 0, "ellipse": 1}
INVERT, PANORAMA = 2, 4

# The gpublur_alpha and the filter's flags for each value of `alpha`.
ALPHAS = {None: (0, 0), "weighted": (1, 0), "independent": (1, INDEPENDENT_ALPHA), "premultiplied": (2, 0)}

Edge: TypeAlias = Literal["clamp", "reflect", "mirror", "wrap", "zero"]

# One number, or one for each image of a batch, or a share of the longer side such as "2%".
Radius: TypeAlias = float | str | ArrayLike

# These are plain tuples, since making them is part of every call.
# Kind, radius, radius_y, edge, passes and flags; then amount, threshold, range, angle and color.
Settings: TypeAlias = tuple[float, float, float, float, tuple[float, ...]]
Filter: TypeAlias = tuple[int, float, float, int, int, int, float, float, float, float, tuple[float, ...]]
# Packed gpublur_region structs, each polygon's packed points, mask, feather, guard and flags.
Selection: TypeAlias = tuple[bytes, tuple[bytes, ...], Any, float, int, int]


class Extras(NamedTuple):
    """What few jobs have."""

    edge_y: int = 0
    size: tuple[int, int, float, int, int] = 0, 0, 0, 0, 0  # width, height, scale, fit and method
    tone: tuple[float, float, float] = 0, 0, 0
    offset: tuple[int, int] = 0, 0
    weights: tuple[bytes, int] = b"", 0  # packed, and how many are in a row
    radius_map: Any = None
    next: Any = None  # the Job of the next step


# The filter, packed radii and radii_y, the selection, the gpublur_alpha, and the extras.
Job: TypeAlias = tuple[Filter, bytes | None, bytes | None, Selection | None, int, Extras | None]

FLAGS: Final = 5  # their place in a Filter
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
    edge_y: the edge above and below, if that is not `edge`.
    panorama: the left side continues the right, for regions too.
    expand: first add a transparent border for the filter to fill. It needs alpha.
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
    edge_y: Edge | None
    panorama: bool
    expand: bool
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
    flags |= PANORAMA if options.get("panorama") else 0
    return (
        read_regions(regions),
        () if polygons is None else tuple(map(read_polygon, polygons)),
        None if mask is None else read_mask(mask),
        options.get("feather", 0.0),
        guard,
        flags,
    )


def read_share(text: str) -> float:
    if not text.endswith("%"):
        raise TypeError(
            f'a radius must be a number, a sequence of numbers or a share such as "2%", not {text!r}'
        )
    return float(text[:-1]) / 100


def read_flags(options: Options) -> int:
    names = ("linear", LINEAR), ("dither", DITHER), ("expand", EXPAND)
    return sum(flag for name, flag in names if options.get(name))


def make_job(
    kind: int,
    radius: Any,
    radius_y: Any,
    edge: str,
    passes: int,
    settings: Settings,
    options: Options,
    guard: int,
    extras: Extras | None = None,
) -> Job:
    selection, alpha, flags = None, 0, USE_COLOR if settings[-1] else 0
    if options:
        if unknown := options.keys() - OPTION_NAMES:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        selection = read_selection(options, guard)
        alpha, alpha_flags = choose("alpha", options.get("alpha"), ALPHAS)
        flags |= alpha_flags | read_flags(options)
        if edge_y := options.get("edge_y") or ("clamp" if options.get("panorama") else None):
            extras = (extras or Extras())._replace(edge_y=choose("edge_y", edge_y, EDGES))
            flags |= USE_EDGE_Y
        edge = "wrap" if options.get("panorama") else edge
    if isinstance(radius, str):
        radius, radius_y = read_share(radius), None if radius_y is None else read_share(str(radius_y))
        flags |= RELATIVE_RADIUS
    across, radii = read_radius(radius)
    down, radii_y = (0.0, None) if radius_y is None else read_radius(radius_y)
    flags |= 0 if radius_y is None else USE_RADIUS_Y
    described = kind, across, down, choose("edge", edge, EDGES), passes, flags, *settings
    return described, radii, radii_y, selection, alpha, extras


def with_flags(job: Job, flags: int) -> Job:
    changed: Any = (*job[0][:FLAGS], job[0][FLAGS] | flags, *job[0][FLAGS + 1 :]), *job[1:]
    return changed


def steps_of(job: Job) -> list[Job]:
    return [job, *(steps_of(job[5].next) if job[5] and job[5].next else ())]


def link(steps: list[Job], alpha: int = 0) -> Job:
    """One job of all. `alpha` stands for the steps that say nothing of it."""
    alphas = {step[4] for step in steps if step[4]} or {alpha}
    if len(alphas) > 1:
        raise ValueError("the steps disagree on whether alpha is premultiplied")
    job: Any = None
    for described, radii, radii_y, selection, _, extras in reversed(steps):
        if len(steps) > 1 and (radii or radii_y):
            raise ValueError("in a chain, a step has one radius for all images")
        job = described, radii, radii_y, selection, min(alphas), (extras or Extras())._replace(next=job)
    return job

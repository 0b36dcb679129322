"""The filters. docs/filters.md has their formulas."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, Unpack

from gpublur import _core, _filter
from gpublur._arrays import CHANNELS_FIRST, apply, find_layout
from gpublur._contexts import CPU
from gpublur._filter import NO_COLOR, NO_SETTINGS, Edge, Options, Radius, Settings, make_job

Image = TypeVar("Image")

# What torch.compile can keep in its graph.
TRACED_OPTIONS = frozenset(("layout", "backend"))


class _Inquiry:
    """Given to a filter in place of an image, it gets the filter's job back."""


def _run(
    x: Any,
    kind: int,
    radius: Any,
    radius_y: Any,
    edge: Edge,
    options: Options,
    settings: Settings = NO_SETTINGS,
    passes: int = 1,
    guard: int = 0,
) -> Any:
    arguments = x, kind, radius, radius_y, edge, options, settings, passes, guard
    if not (torch := sys.modules.get("torch")):
        return _run_eagerly(*arguments)
    is_compiled = torch.compiler.is_compiling()
    if not (is_compiled or torch._C._is_tracing() or torch._C._len_torch_dispatch_stack()):
        return _run_eagerly(*arguments)
    # PyTorch is recording its operators, and would not see one that went round it.
    is_tensor = isinstance(x, torch.Tensor)
    if (
        is_tensor
        and kind in (_filter.GAUSSIAN, _filter.BOX)
        and all(name in TRACED_OPTIONS for name in options)
    ):
        from gpublur._tensors import blur_in_graph

        layout = find_layout(x.shape, options.get("layout"), CHANNELS_FIRST)
        return blur_in_graph(x, kind, radius, radius_y, edge, passes, layout, options.get("backend", "auto"))
    if is_tensor and not is_compiled:
        raise TypeError("only gaussian and box can be traced, with no options but layout and backend")
    return torch.compiler.disable(_run_eagerly)(*arguments)


def _run_eagerly(
    x: Any,
    kind: int,
    radius: Any,
    radius_y: Any,
    edge: Edge,
    options: Options,
    settings: Settings,
    passes: int,
    guard: int,
) -> Any:
    job = make_job(kind, radius, radius_y, edge, passes, settings, options, guard)
    return job if x is _Inquiry else apply(x, job, options)


def _positive(name: str, value: float) -> float:
    """The C library would take 0 for its default."""
    if not value > 0:
        raise ValueError(f"{name} must be more than 0")
    return value


def gaussian(
    x: Image,
    sigma: Radius,
    *,
    sigma_y: Radius | None = None,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """A Gaussian blur. In a batch `sigma` may be one value for each image, and 0 copies that image."""
    return _run(x, _filter.GAUSSIAN, sigma, sigma_y, edge, options)


def box(
    x: Image,
    radius: Radius,
    *,
    radius_y: Radius | None = None,
    passes: int = 1,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """The mean of a window of 2 * radius + 1, `passes` times over. A fraction weights the window's ends."""
    if not 1 <= passes <= 8:
        raise ValueError("passes must be 1 to 8")
    return _run(x, _filter.BOX, radius, radius_y, edge, options, passes=passes)


def unsharp(
    x: Image,
    sigma: Radius,
    *,
    sigma_y: Radius | None = None,
    amount: float = 1,
    threshold: float = 0,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """Adds `amount` times the difference from a Gaussian, where that is above `threshold` of full scale."""
    return _run(
        x,
        _filter.UNSHARP,
        sigma,
        sigma_y,
        edge,
        options,
        (_positive("amount", amount), threshold, 0, 0, NO_COLOR),
    )


def median(
    x: Image,
    radius: Radius,
    *,
    radius_y: Radius | None = None,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """The median of a window of 2 * radius + 1, in each channel."""
    return _run(x, _filter.MEDIAN, radius, radius_y, edge, options)


def bilateral(
    x: Image,
    sigma: Radius,
    *,
    sigma_y: Radius | None = None,
    range: float = 0.1,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """A Gaussian that keeps edges. `range` is the sigma of colour, as a share of full scale."""
    return _run(
        x, _filter.BILATERAL, sigma, sigma_y, edge, options, (0, 0, _positive("range", range), 0, NO_COLOR)
    )


def sobel(x: Image, *, edge: Edge = "clamp", **options: Unpack[Options]) -> Image:
    """The strength of edges."""
    return _run(x, _filter.SOBEL, 0, None, edge, options)


def motion(
    x: Image, radius: Radius, *, angle: float = 0, edge: Edge = "clamp", **options: Unpack[Options]
) -> Image:
    """The mean along a line, at `angle` degrees clockwise from the horizontal."""
    return _run(x, _filter.MOTION, radius, None, edge, options, (0, 0, 0, angle, NO_COLOR))


def lens(
    x: Image,
    radius: Radius,
    *,
    radius_y: Radius | None = None,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """The mean over a disc."""
    return _run(x, _filter.LENS, radius, radius_y, edge, options)


def pixelate(
    x: Image, radius: Radius, *, radius_y: Radius | None = None, **options: Unpack[Options]
) -> Image:
    """The mean of each cell, whose side is `radius`."""
    return _run(x, _filter.PIXELATE, radius, radius_y, "clamp", options)


def redact(
    x: Image, *, color: Sequence[float] | None = None, guard: int = 0, **options: Unpack[Options]
) -> Image:
    """Fills the regions, polygons or mask from the pixels more than `guard` outside them, or with `color`.

    `color` is a share of full scale for each channel, alpha included.
    """
    settings = NO_SETTINGS if color is None else (0, 0, 0, 0, tuple(color))
    return _run(x, _filter.REDACT, 0, None, "clamp", options, settings, guard=guard)


def reach(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> int:
    """How many pixels beyond a result `function(image, *arguments, **keywords)` reads: tiles' overlap."""
    described, radii, radii_y, selection, _ = function(_Inquiry, *arguments, **keywords)
    if radii or radii_y or selection:
        raise ValueError("a reach needs one radius, and neither regions nor a mask")
    return _core.reach(_core.create(CPU, 0, 1), described)

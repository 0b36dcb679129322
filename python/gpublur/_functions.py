"""The filters. docs/filters.md has their formulas."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar, Unpack

from numpy.typing import ArrayLike

from gpublur import _core, _filter
from gpublur._arrays import CHANNELS_FIRST, apply, find_layout
from gpublur._contexts import CPU
from gpublur._filter import (
    NO_COLOR,
    NO_SETTINGS,
    Edge,
    Extras,
    Options,
    Radius,
    Settings,
    link,
    make_job,
    steps_of,
)
from gpublur._settings import Size, read_color, read_radius_map, read_size, read_tint, read_weights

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
    extras: Extras | None = None,
) -> Any:
    arguments = x, kind, radius, radius_y, edge, options, settings, passes, guard, extras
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
        and not (extras or isinstance(radius, str))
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
    extras: Extras | None,
) -> Any:
    job = make_job(kind, radius, radius_y, edge, passes, settings, options, guard, extras)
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
    radius_map: Any = None,
    **options: Unpack[Options],
) -> Image:
    """A Gaussian blur. In a batch `sigma` may be one value for each image, and 0 copies that image.

    With a `radius_map`, on the image's device, a pixel's sigma is `sigma` times the map's value there.
    """
    extras = None if radius_map is None else Extras(radius_map=read_radius_map(radius_map))
    return _run(x, _filter.GAUSSIAN, sigma, sigma_y, edge, options, extras=extras)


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
    settings = NO_SETTINGS if color is None else (0, 0, 0, 0, read_color(color))
    return _run(x, _filter.REDACT, 0, None, "clamp", options, settings, guard=guard)


def resize(
    x: Image,
    size: Size,
    *,
    fit: Literal["contain", "cover", "fill"] = "contain",
    method: Literal["lanczos", "cubic", "linear", "area", "nearest"] = "lanczos",
    **options: Unpack[Options],
) -> Image:
    """To `size`, which is (width, height). "contain" keeps all, "cover" crops, and "fill" stretches."""
    return _run(
        x, _filter.RESIZE, 0, None, "clamp", options, extras=Extras(size=read_size(size, fit, method))
    )


def tone(
    x: Image,
    *,
    brightness: float = 1,
    contrast: float = 1,
    saturation: float = 1,
    color: Sequence[float] | None = None,
    **options: Unpack[Options],
) -> Image:
    """CSS's three filters, in that order. Then `color` is laid over: red, green, blue and opacity, to 1."""
    extras = Extras(tone=(brightness - 1, contrast - 1, saturation - 1))
    return _run(x, _filter.TONE, 0, None, "clamp", options, read_tint(color), extras=extras)


def backdrop(
    x: Image,
    sigma: Radius,
    *,
    size: Size,
    sigma_y: Radius | None = None,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """The image within `size`, over a blurred copy of itself that covers that."""
    return _run(x, _filter.BACKDROP, sigma, sigma_y, edge, options, extras=Extras(size=read_size(size)))


def shadow(
    x: Image,
    sigma: Radius,
    *,
    sigma_y: Radius | None = None,
    offset: tuple[int, int] = (0, 0),
    color: Sequence[float] | None = None,
    **options: Unpack[Options],
) -> Image:
    """CSS's drop-shadow, under an image whose last channel is alpha. `expand=True` makes room for it."""
    options["alpha"] = options.get("alpha") or "weighted"
    return _run(
        x, _filter.SHADOW, sigma, sigma_y, "zero", options, read_tint(color), extras=Extras(offset=offset)
    )


def glow(
    x: Image,
    sigma: Radius,
    *,
    sigma_y: Radius | None = None,
    amount: float = 1,
    threshold: float = 0,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """Adds `amount` times a Gaussian of what is above `threshold` of full scale."""
    return _run(
        x,
        _filter.GLOW,
        sigma,
        sigma_y,
        edge,
        options,
        (_positive("amount", amount), threshold, 0, 0, NO_COLOR),
    )


def highpass(
    x: Image,
    sigma: Radius,
    *,
    sigma_y: Radius | None = None,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """The difference from a Gaussian: around middle grey for integers, and around 0 for floats."""
    return _run(x, _filter.HIGHPASS, sigma, sigma_y, edge, options)


def erode(
    x: Image,
    radius: Radius,
    *,
    radius_y: Radius | None = None,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """The least of a window of 2 * radius + 1, in each channel."""
    return _run(x, _filter.ERODE, radius, radius_y, edge, options)


def dilate(
    x: Image,
    radius: Radius,
    *,
    radius_y: Radius | None = None,
    edge: Edge = "clamp",
    **options: Unpack[Options],
) -> Image:
    """The greatest of a window of 2 * radius + 1, in each channel."""
    return _run(x, _filter.DILATE, radius, radius_y, edge, options)


def matrix(x: Image, weights: ArrayLike, *, edge: Edge = "clamp", **options: Unpack[Options]) -> Image:
    """The correlation with rows of weights, which are divided by their sum unless that is 0."""
    return _run(x, _filter.MATRIX, 0, None, edge, options, extras=Extras(weights=read_weights(weights)))


def chain(x: Image, *steps: Callable[[Any], Any], **options: Unpack[Options]) -> Image:
    """Several filters in one pass, with one rounding at the end. Each step calls one of them on its argument:

        gpublur.chain(image, lambda x: gpublur.resize(x, "50%"), lambda x: gpublur.gaussian(x, 8))

    `layout`, `out`, `backend`, `alpha` and `dither` are given here, and the other keywords to the steps.
    """
    if unknown := options.keys() - {"layout", "out", "backend", "alpha", "dither"}:
        raise TypeError(f"{min(unknown)!r} is no keyword of a chain; give it to a step")
    jobs = [step(_Inquiry) for step in steps]
    if not jobs or not all(isinstance(job, tuple) for job in jobs):
        raise TypeError(
            "a chain needs steps, each of which returns what one of gpublur's filters makes of its argument"
        )
    shared, _, _, _, alpha, _ = make_job(_filter.GAUSSIAN, 0, None, "clamp", 1, NO_SETTINGS, options, 0)
    job = link(
        [_filter.with_flags(each, shared[_filter.FLAGS]) for job in jobs for each in steps_of(job)], alpha
    )
    return job if x is _Inquiry else apply(x, job, options)


def reach(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> int:
    """How many pixels beyond a result `function(image, *arguments, **keywords)` reads: tiles' overlap."""
    job = function(_Inquiry, *arguments, **keywords)
    if any(job[1:4]):
        raise ValueError("a reach needs one radius, and neither regions nor a mask")
    return _core.measure(_core.create(CPU, 0, 1), job)[0]

"""Filters each kind of array in its own memory. No library is imported here unless the caller has done so."""

import importlib
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from gpublur import _contexts
from gpublur._filter import Job, Options

LAYOUTS = "HW", "HWC", "NHWC", "CHW", "NCHW"
CHANNELS_LAST = {2: "HW", 3: "HWC", 4: "NHWC"}
CHANNELS_FIRST = {2: "HW", 3: "CHW", 4: "NCHW"}
USUAL_CHANNELS = 4

DL_CUDA, DL_NO_WAIT = 2, -1

# Is given the array, `out` or None, the layout, the job and the backend.
Handler: TypeAlias = Callable[[Any, Any, str, Job, str], Any]


def find_layout(shape: tuple[int, ...], layout: str | None, defaults: dict[int, str]) -> str:
    if layout is not None:
        if layout not in LAYOUTS or len(layout) != len(shape):
            raise ValueError(f"layout must be one of {', '.join(LAYOUTS)}, and suit the shape {tuple(shape)}")
        return layout
    if len(shape) not in defaults:
        raise ValueError(f"an image has 2 or 3 axes and a batch has 4, but the shape is {tuple(shape)}")
    layout = defaults[len(shape)]
    if layout != "HW" and (channels := shape[layout.index("C")]) > USUAL_CHANNELS:
        raise ValueError(
            f"as {layout}, the shape {tuple(shape)} would have {channels} channels; "
            "say which axes it has with layout="
        )
    return layout


def filter_numpy(x: Any, out: Any, layout: str, job: Job, backend: str) -> Any:
    if isinstance(x, np.ma.MaskedArray):
        raise TypeError("a masked array's hidden values would be blurred in; fill it first")
    if not x.flags.aligned:
        x = x.copy()
    out = np.empty_like(x, shape=_contexts.result_shape(x.shape, layout, job)) if out is None else out
    if x.dtype.kind == "V" and x.dtype.name == "bfloat16":  # ml_dtypes has no buffer format for it
        _contexts.run(x.view(np.uint16), out.view(np.uint16), layout, job, backend, is_bfloat16=True)
    else:
        _contexts.run(x, out, layout, job, backend)
    return out


def filter_cupy(x: Any, out: Any, layout: str, job: Job, backend: str) -> Any:
    cupy = sys.modules["cupy"]
    with x.device:
        out = cupy.empty_like(x, shape=_contexts.result_shape(x.shape, layout, job)) if out is None else out
        source, target = x.__dlpack__(stream=DL_NO_WAIT), out.__dlpack__(stream=DL_NO_WAIT)
        _contexts.queue(source, target, layout, job, backend, x.device.id, cupy.cuda.get_current_stream().ptr)
    return out


def filter_jax(x: Any, out: Any, layout: str, job: Job, backend: str) -> Any:
    """This waits: JAX shows no stream, and would free both arrays under work that it does not know of."""
    jax = sys.modules["jax"]
    if isinstance(x, jax.core.Tracer):
        raise TypeError("gpublur cannot be traced by JAX; call it outside jit, or through jax.pure_callback")
    if out is not None:
        raise TypeError("JAX arrays cannot be changed, so there can be no out=")
    if len(x.devices()) > 1:
        raise ValueError("the array is spread over several devices; filter each of its shards")
    kind, device = x.__dlpack_device__()
    out = jax.numpy.zeros_like(x, shape=_contexts.result_shape(x.shape, layout, job), device=x.sharding)
    source, target = (array.block_until_ready().__dlpack__() for array in (x, out))
    _contexts.run(source, target, layout, job, backend, device if kind == DL_CUDA else None)
    return out


def is_a(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


@cache
def find_handler(kind: type) -> tuple[Handler | None, dict[int, str]]:
    """And the default layouts."""
    if issubclass(kind, np.ndarray):
        return filter_numpy, CHANNELS_LAST
    if is_a(kind, "torch", "Tensor"):
        return importlib.import_module("gpublur._tensors").filter_tensor, CHANNELS_FIRST
    if is_a(kind, "cupy", "ndarray"):
        return filter_cupy, CHANNELS_LAST
    return filter_jax if is_a(kind, "jax", "Array") or is_a(
        kind, "jax.core", "Tracer"
    ) else None, CHANNELS_LAST


def filter_into(handler: Handler, x: Any, out: Any, layout: str, job: Job, backend: str) -> Any:
    if find_handler(out.__class__)[0] is not handler:
        raise TypeError(f"out is a {type(out).__name__}, and the input a {type(x).__name__}")
    if (out.shape, out.dtype, getattr(out, "device", "cpu")) != (
        _contexts.result_shape(x.shape, layout, job) or x.shape,
        x.dtype,
        getattr(x, "device", "cpu"),
    ):
        raise ValueError("out must have the result's shape, and the input's type and device")
    if 0 in x.shape:
        return out
    try:
        return handler(x, out, layout, job, backend)
    except ValueError as error:
        if "input and the output overlap" not in str(error):
            raise
    out[...] = handler(x, None, layout, job, backend)
    return out


def apply(x: Any, job: Job, options: Options) -> Any:
    handler, defaults = find_handler(x.__class__)
    if not handler:
        if is_a(type(x), "PIL.Image", "Image"):
            return importlib.import_module("gpublur._pillow").filter_pillow(x, job, options)
        raise TypeError(
            f"gpublur takes NumPy, PyTorch, CuPy and JAX arrays and Pillow images, not {type(x).__name__}"
        )
    shape = x.shape
    layout, backend = find_layout(shape, options.get("layout"), defaults), options.get("backend", "auto")
    if (out := options.get("out")) is not None:
        return filter_into(handler, x, out, layout, job, backend)
    if 0 in shape and _contexts.result_shape(shape, layout, job):
        raise ValueError("an empty array has no size to change")
    return x[...] if 0 in shape else handler(x, None, layout, job, backend)

"""NPP and CuPy on device memory. Gaussians are cut at 3 sigma, which is in their favour."""

import ctypes
import math
from collections.abc import Callable
from ctypes import byref, c_float, c_int, c_size_t, c_void_p
from functools import cache
from typing import Any

import cupy
from cases import BILATERAL_RANGE, BILATERAL_REACH, Array, Call, Case
from cupyx.scipy import ndimage

REPLICATE = 2
NPP_BILATERAL_REACH = 32  # the most that it takes
NPP_TYPES = {"uint8": "8u", "uint16": "16u", "float32": "32f"}


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", c_int), ("y", c_int))


class Rectangle(ctypes.Structure):
    _fields_ = (("x", c_int), ("y", c_int), ("width", c_int), ("height", c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_int),
        ("reserved", c_int),
    )


@cache
def npp(library: str = "if") -> tuple[ctypes.CDLL, StreamContext]:
    gpu = cupy.cuda.runtime.getDeviceProperties(0)
    names = "multiProcessorCount maxThreadsPerMultiProcessor maxThreadsPerBlock sharedMemPerBlock major minor"
    context = StreamContext(None, 0, *(gpu[name] for name in names.split()))
    return ctypes.CDLL(f"libnpp{library}.so.{cupy.cuda.runtime.runtimeGetVersion() // 1000}"), context


@cache
def npp_function(library: str, name: str) -> Callable[..., Any]:
    """It takes all but the last argument, which is the context."""
    loaded, context = npp(library)
    function = getattr(loaded, f"nppi{name}_Ctx")

    def call(*arguments: Any) -> None:
        if (status := function(*arguments, context)) < 0:
            raise RuntimeError(f"nppi{name} returned {status}")

    return call


def call_npp(name: str, source: Array, target: Array, *arguments: Any, library: str = "if") -> Array:
    height, width, channels = source.shape
    function = npp_function(library, f"{name}_{NPP_TYPES[source.dtype.name]}_C{channels}R")
    size = Pair(width, height)
    reading = c_void_p(source.data.ptr), source.strides[0], size, Pair(0, 0)
    function(*reading, c_void_p(target.data.ptr), target.strides[0], size, *arguments)
    return target


def npp_separable(case: Case, source: Array, target: Array) -> Call:
    reach = math.ceil(case.radius if case.filter == "box" else 3 * case.radius)
    distance = cupy.arange(-reach, reach + 1)
    taps = (
        cupy.ones(distance.size) if case.filter == "box" else cupy.exp(-0.5 * (distance / case.radius) ** 2)
    )
    taps = (taps / taps.sum()).astype("float32")
    between = cupy.empty_like(source)
    suffix = "Border" if source.dtype.kind == "f" else "Border32f"

    def call() -> Array:
        arguments = c_void_p(taps.data.ptr), taps.size, reach, REPLICATE
        call_npp(f"FilterRow{suffix}", source, between, *arguments)
        return call_npp(f"FilterColumn{suffix}", between, target, *arguments)

    return call


def box_arguments(case: Case) -> tuple[Pair, Pair, int]:
    radius = int(case.radius)
    return Pair(2 * radius + 1, 2 * radius + 1), Pair(radius, radius), REPLICATE


def npp_box(case: Case, source: Array, target: Array) -> Call | None:
    if case.filter != "box":
        return None
    return lambda: call_npp("FilterBoxBorder", source, target, *box_arguments(case))


def npp_box_advanced(case: Case, source: Array, target: Array) -> Call | None:
    if case.filter != "box":
        return None
    height, width, channels = source.shape
    size = c_int()
    npp()[0].nppiFilterBoxBorderAdvancedGetDeviceBufferSize(Pair(width, height), channels, byref(size))
    buffer = cupy.empty(size.value, "uint8")
    name = "FilterBoxBorderAdvanced"
    return lambda: call_npp(name, source, target, *box_arguments(case), c_void_p(buffer.data.ptr))


def npp_window(case: Case, source: Array, target: Array) -> Call:
    if case.filter == "bilateral":
        reach = min(BILATERAL_REACH[case.radius], NPP_BILATERAL_REACH)
        variances = c_float((255 * BILATERAL_RANGE) ** 2), c_float(case.radius**2)
        return lambda: call_npp("FilterBilateralGaussBorder", source, target, reach, 1, *variances, REPLICATE)
    return npp_median(case, source, target)


def npp_median(case: Case, source: Array, target: Array) -> Call:
    """FilterMedianBorder is the faster call up to 5x5, and beyond that it overruns the scratch it asks for.
    FilterMedian then gets a copy that is padded beforehand, in strips that keep its scratch small."""
    library, context = npp()
    window, anchor, border = box_arguments(case)
    if case.radius <= 2:
        unused = cupy.empty(1, "uint8")
        name = "FilterMedianBorder"
        return lambda: call_npp(name, source, target, window, anchor, c_void_p(unused.data.ptr), border)
    height, width, _ = source.shape
    padded = cupy.pad(source, ((anchor.y, anchor.y), (anchor.x, anchor.x), (0, 0)), "edge")
    rows = min(height, (1 << 30) // (source.strides[0] * window.x * window.y))
    size = c_size_t()
    library.nppiFilterMedianGetBufferSize_8u_C3R_Ctx(Pair(width, rows), window, byref(size), context)
    buffer = cupy.empty(size.value + 1, "uint8")

    def call() -> Array:
        for top in range(0, height, rows):
            reading = c_void_p(padded[top + anchor.y :, anchor.x :].data.ptr), padded.strides[0]
            writing = c_void_p(target[top:].data.ptr), target.strides[0], Pair(width, min(rows, height - top))
            scratch = c_void_p(buffer.data.ptr)
            if library.nppiFilterMedian_8u_C3R_Ctx(*reading, *writing, window, anchor, scratch, context) < 0:
                raise RuntimeError("nppiFilterMedian failed")
        return target

    return call


def cupy_filter(case: Case, source: Array, target: Array) -> Call:
    side = 2 * int(case.radius) + 1
    if case.filter == "box":
        return lambda: ndimage.uniform_filter(source, (side, side, 1), target, "nearest")
    sigmas = case.radius, case.radius, 0
    return lambda: ndimage.gaussian_filter(source, sigmas, output=target, mode="nearest", truncate=3)


# A peer's figure is that of its best call. FilterGaussAdvancedBorder takes seconds, and is left out.
PEERS: dict[str, list[Callable[[Case, Array, Array], Call | None]]] = {
    "NPP": [npp_separable, npp_box, npp_box_advanced],
    "CuPy": [cupy_filter],
}

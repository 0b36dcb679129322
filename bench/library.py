"""libgpublur through ctypes, on NumPy or CuPy arrays."""

import ctypes
from ctypes import (
    byref,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

from cases import MOTION_ANGLE, Array, Case

BACKENDS = {"cpu": 1, "cuda": 2, "opencl": 3}
SAMPLE_TYPES = {"uint8": 0, "uint16": 1, "float32": 2}
FILTERS = {"gaussian": 0, "box": 1, "median": 3, "bilateral": 4, "motion": 6, "lens": 7}
FILTERS |= {"resize": 11, "tone": 12, "erode": 17, "dilate": 18, "matrix": 19}
LINEAR, INDEPENDENT_ALPHA = 1, 2
DISABLE_AVX512, DISABLE_TENSOR, DISABLE_TUNED_GPU = 2, 4, 8


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Sized(ctypes.Structure):
    _fields_ = fields(c_size_t, "struct_size")

    def __init__(self, **values: Any) -> None:
        super().__init__(struct_size=ctypes.sizeof(type(self)), **values)


class Options(Sized):
    _fields_ = (
        fields(c_uint64, "max_memory")
        + fields(c_int32, "backend device")
        + fields(c_uint32, "threads band_rows")
        + fields(c_uint64, "disable")
    )


class Image(Sized):
    _fields_ = (
        fields(c_void_p, "pixels")
        + fields(c_size_t, "stride")
        + fields(c_uint32, "width height channels type max_value alpha")
        + fields(c_int64, "memory")
    )


class Filter(Sized):
    _fields_ = (
        fields(c_double, "radius radius_y")
        + fields(c_uint32, "kind edge passes flags")
        + fields(c_double, "amount threshold range angle")
        + fields(c_float * 4, "color")
        + fields(c_void_p, "selection source next radius_map weights")
        + fields(c_uint32, "weights_width weights_height width height")
        + fields(c_double, "scale")
        + fields(c_int32, "fit method")
        + fields(c_double, "brightness_change contrast_change saturation_change")
    )


class Selection(Sized):
    _fields_ = (
        fields(c_void_p, "regions")
        + fields(c_size_t, "region_count")
        + fields(c_void_p, "mask")
        + fields(c_double, "feather")
        + fields(c_uint32, "guard flags")
    )


class Report(Sized):
    _fields_ = (
        fields(c_char_p, "cpu_name gpu_name reason")
        + fields(c_uint64, "cpu_rows gpu_rows")
        + fields(c_double, "startup_ms upload_ms kernel_ms download_ms")
    )


def describe(array: Array) -> Image:
    on_device = hasattr(array, "__cuda_array_interface__")
    height, width, channels = array.shape
    return Image(
        pixels=array.data.ptr if on_device else array.ctypes.data,
        width=width,
        height=height,
        channels=channels,
        type=SAMPLE_TYPES[array.dtype.name],
        alpha=channels % 2 == 0,
        memory=on_device,
    )


class Context:
    def __init__(self, path: Path, backend: str, threads: int = 0, disable: int = 0) -> None:
        self.library = ctypes.CDLL(str(path))
        self.library.gpublur_error.restype = c_char_p
        self.handle = c_void_p()
        options = Options(backend=BACKENDS[backend], threads=threads, disable=disable)
        if self.library.gpublur_create(byref(options), byref(self.handle)):
            raise RuntimeError("cannot create a gpublur context")

    def apply(self, case: Case, source: Array, target: Array) -> Array:
        flags = LINEAR * case.pixels.linear + INDEPENDENT_ALPHA * (case.pixels.alpha == "independent")
        described = Filter(radius=case.radius, kind=FILTERS[case.filter], flags=flags, angle=MOTION_ANGLE)
        return self.run(described, source, target)

    def run(self, described: Filter, source: Array, target: Array) -> Array:
        images = describe(source), describe(target)
        if self.library.gpublur_apply(self.handle, byref(described), *map(byref, images)):
            raise RuntimeError(self.library.gpublur_error(self.handle).decode())
        return target

    def report(self) -> Report:
        report = Report()
        self.library.gpublur_get_report(self.handle, byref(report))
        return report

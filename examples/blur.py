"""Blurs a NumPy array, or with no copy a CuPy array that is on the GPU.    python3 blur.py [numpy|cupy]"""

import ctypes
import importlib
import sys
from ctypes import byref, c_char_p, c_double, c_int64, c_size_t, c_uint32, c_void_p, sizeof
from typing import Any

library = ctypes.CDLL("libgpublur.so.0")
library.gpublur_error.restype = c_char_p


class Image(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("pixels", c_void_p),
        ("stride", c_size_t),
        *((name, c_uint32) for name in ("width", "height", "channels", "type", "max_value", "alpha")),
        ("memory", c_int64),
    )


class Filter(ctypes.Structure):
    """Only its first fields; struct_size tells the library to take the others as 0."""

    _fields_ = (
        ("struct_size", c_size_t),
        *((name, c_double) for name in ("radius", "radius_y")),
        *((name, c_uint32) for name in ("kind", "edge", "passes", "flags")),
    )


def describe(array: Any) -> Image:
    on_gpu = hasattr(array, "__cuda_array_interface__")
    about = array.__cuda_array_interface__ if on_gpu else array.__array_interface__
    if about.get("strides"):
        raise ValueError("the array must be contiguous")
    height, width, channels = about["shape"]
    sample_type = ["|u1", "<u2", "<f4"].index(about["typestr"])
    return Image(sizeof(Image), about["data"][0], 0, width, height, channels, sample_type, memory=on_gpu)


def blur(context: c_void_p, source: Any, target: Any, sigma: float) -> None:
    gaussian = Filter(sizeof(Filter), sigma)
    if library.gpublur_apply(context, byref(gaussian), byref(describe(source)), byref(describe(target))):
        raise RuntimeError(library.gpublur_error(context).decode())


if __name__ == "__main__":
    xp = importlib.import_module(sys.argv[1] if sys.argv[1:] else "numpy")
    row = xp.array([0, 0, 255, 0, 0], "uint8").reshape(1, 5, 1)
    blurred = xp.empty_like(row)
    context = c_void_p()
    if library.gpublur_create(None, byref(context)):
        raise MemoryError
    blur(context, row, blurred, 1)
    library.gpublur_destroy(context)
    print(*blurred.ravel()[:3].tolist())  # 14 62 102

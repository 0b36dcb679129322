"""Fast, accurate blurs for NumPy, PyTorch, CuPy, JAX and Pillow, on the CPU or a GPU.

    blurred = gpublur.gaussian(image, 8)

Every filter gives a result of the same kind and type as its input, on the same device. See `Options`
for the keywords that they all take.
"""

import importlib
from types import ModuleType

from gpublur._contexts import set_num_threads
from gpublur._core import Error
from gpublur._core import version as __version__
from gpublur._filter import Options
from gpublur._functions import (
    backdrop,
    bilateral,
    box,
    chain,
    dilate,
    erode,
    gaussian,
    glow,
    highpass,
    lens,
    matrix,
    median,
    motion,
    pixelate,
    reach,
    redact,
    resize,
    shadow,
    sobel,
    tone,
    unsharp,
)

__all__ = [
    "Error",
    "Options",
    "__version__",
    "bilateral",
    "backdrop",
    "chain",
    "dilate",
    "erode",
    "glow",
    "highpass",
    "matrix",
    "resize",
    "shadow",
    "tone",
    "box",
    "gaussian",
    "lens",
    "median",
    "motion",
    "pixelate",
    "reach",
    "redact",
    "set_num_threads",
    "sobel",
    "unsharp",
]


def __getattr__(name: str) -> ModuleType:
    """`gpublur.torch` imports PyTorch, so it waits until it is asked for."""
    if name != "torch":
        raise AttributeError(f"module 'gpublur' has no attribute {name!r}")
    return importlib.import_module("gpublur.torch")

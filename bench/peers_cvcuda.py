"""CV-CUDA on device memory. Its Gaussian and its bilateral filter are cut at 3 sigma, in its favour."""

import math
from typing import Any

import cvcuda
from cases import BILATERAL_RANGE, Array, Call, Case

LONGEST_SIDE = 400  # it convolves in two dimensions, and takes seconds beyond this


def into(operator: Any, source: Array, target: Array, *arguments: Any, **options: Any) -> Call:
    tensors = cvcuda.as_tensor(target, "HWC"), cvcuda.as_tensor(source, "HWC")

    def call() -> Array:
        operator(*tensors, *arguments, **options)
        return target

    return call


def cvcuda_filter(case: Case, source: Array, target: Array) -> Call | None:
    side = 2 * math.ceil(case.radius * (3 if case.filter in ("gaussian", "bilateral") else 1)) + 1
    window, border = (side, side), cvcuda.Border.REPLICATE
    if side > LONGEST_SIDE:
        return None
    if case.filter == "gaussian":
        return into(cvcuda.gaussian_into, source, target, window, (case.radius, case.radius), border=border)
    if case.filter == "box":
        return into(cvcuda.averageblur_into, source, target, window, (-1, -1), border=border)
    if case.filter == "median":
        return into(cvcuda.median_blur_into, source, target, window)
    sigmas = 255 * BILATERAL_RANGE, case.radius
    return into(cvcuda.bilateral_filter_into, source, target, side, *sigmas, border=border)

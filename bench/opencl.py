#!/usr/bin/env python3
"""Times the OpenCL backend on an 8K image against the same kernels under CUDA, and against OpenCV's UMat.

Kernels are timed with their pixels on the device, and whole calls from host memory to host memory. Each
result is checked first. The status is 1 if the kernels take over 1.3 times as long as under CUDA, or longer
than OpenCV's. Needs NumPy and OpenCV, and a GPU that both backends can use.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from cases import RGB8, RGBA8, Array, Case
from library import DISABLE_TUNED_GPU, Context
from truth import Truth

JOBS = ("gaussian", 2), ("gaussian", 8), ("gaussian", 32), ("box", 8), ("box", 32)
ROUNDS = 9
PEER_TOLERANCE = 4  # in levels: OpenCV cuts its kernel short

Times = tuple[float, float]  # of the kernels and of the whole call, in ms


def median_times(timer: Callable[[], Times]) -> Times:
    kernels, calls = zip(*(timer() for _ in range(ROUNDS)), strict=True)
    return statistics.median(kernels), statistics.median(calls)


def time_gpublur(context: Context, case: Case, source: Array, expected: Array) -> Times:
    target = np.zeros_like(source)
    if not np.array_equal(context.apply(case, source, target), expected):
        sys.exit(f"{case}: the GPU and the CPU differ")

    def timer() -> Times:
        start = time.perf_counter()
        context.apply(case, source, target)
        return context.report().kernel_ms, (time.perf_counter() - start) * 1000

    return median_times(timer)


def time_opencv(case: Case, source: Array) -> Times:
    """GaussianBlur would go back to the CPU for 8-bit samples, so this is sepFilter2D, cut at 3 sigma."""
    target, side = cv2.UMat(np.zeros_like(source)), 2 * int(case.radius) + 1
    taps = cv2.getGaussianKernel(3 * side - 2, case.radius, cv2.CV_32F)

    def timer() -> Times:
        start = time.perf_counter()
        on_device = cv2.UMat(source)
        cv2.ocl.finish()
        uploaded = time.perf_counter()
        if case.filter == "box":
            cv2.blur(on_device, (side, side), target, borderType=cv2.BORDER_REPLICATE)
        else:
            cv2.sepFilter2D(on_device, -1, taps, taps, target, borderType=cv2.BORDER_REPLICATE)
        cv2.ocl.finish()
        filtered = time.perf_counter()
        target.get()
        return (filtered - uploaded) * 1000, (time.perf_counter() - start) * 1000

    times, truth = median_times(timer), Truth(source, case)
    if truth.error(truth.at_points(case), target.get()) > PEER_TOLERANCE:
        sys.exit(f"{case}: OpenCV's result is wrong")
    return times


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--library", type=Path, default=Path("build/libgpublur.so"))
    library = parser.parse_args().library.resolve()
    if not cv2.ocl.useOpenCL():
        sys.exit("this OpenCV finds no OpenCL GPU")
    print(f"{cv2.ocl.Device.getDefault().name()}, OpenCV {cv2.__version__}; ms for kernels / whole calls")
    contexts = {"OpenCL": Context(library, "opencl"), "CUDA": Context(library, "cuda", 0, DISABLE_TUNED_GPU)}
    on_cpu, met = Context(library, "cpu"), True
    for pixels in RGBA8, RGB8:
        source = np.random.default_rng(1).integers(0, 256, (4320, 7680, pixels.channels), np.uint8)
        for case in (Case(pixels, *job) for job in JOBS):
            expected = on_cpu.apply(case, source, np.empty_like(source))
            times = {name: time_gpublur(each, case, source, expected) for name, each in contexts.items()}
            times["OpenCV"] = time_opencv(case, source)
            met &= times["OpenCL"][0] <= min(1.3 * times["CUDA"][0], times["OpenCV"][0])
            figures = (f"{name} {kernels:.3f} / {call:.1f}" for name, (kernels, call) in times.items())
            print(f"{case!s:18}", *figures, sep="   ", flush=True)
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times the Python package on a training batch of 256x224x224x3, against CV-CUDA and Kornia, or with --cpu
on one such image against OpenCV.

Times are by the host's clock, from the call until the device is idle. The status is 1 if a target is missed.
Needs the package, PyTorch and Kornia; CV-CUDA runs if it is installed. With --cpu, it needs only OpenCV.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import gpublur

Call = Callable[[], Any]

COUNT, SIDE, SIGMA = 256, 224, 2.0
TAPS = 13  # for the peers: three sigmas, which is in their favour


def medians(calls: dict[str, Call], wait: Call = lambda: None) -> dict[str, float]:
    """In milliseconds. The contenders take turns."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(10):
        for name, call in calls.items():
            for _ in range(6):
                wait()
                start = time.perf_counter()
                call()
                wait()
                times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(values) for name, values in times.items()}


def report(work: str, times: dict[str, float], target: float) -> bool:
    met = times["gpublur"] <= target
    figures = "  ".join(f"{name} {ms:.4f}" for name, ms in times.items())
    print(f"{work:34} {figures}  target {target:.4f}{'' if met else '  missed'}", flush=True)
    return met


def check(x: Any, sigmas: Any, layout: Any, bound: float) -> None:
    wanted = gpublur.gaussian(x.cpu(), sigmas, layout=layout).double()
    if not (gpublur.gaussian(x, sigmas, layout=layout).cpu() - wanted).abs().max() <= bound:
        sys.exit("the GPU and the CPU differ")


def cvcuda_calls(x: Any, sigmas: Any) -> list[dict[str, Call]]:
    """With one sigma, and with one for each image. Both are empty if it is not installed."""
    if not find_spec("cvcuda"):
        return [{}, {}]
    import cvcuda

    out, border = x.new_empty(x.shape), cvcuda.Border.REPLICATE
    whole = cvcuda.as_tensor(out, "NHWC"), cvcuda.as_tensor(x, "NHWC")
    images = [cvcuda.as_images(list(batch)) for batch in (out, x)]
    pairs = sigmas[:, None].repeat(1, 2).cuda()
    sizes, pairs = (cvcuda.as_tensor(t, "NC") for t in (2 * (3 * pairs).ceil().int() + 1, pairs))
    return [
        {"CV-CUDA": lambda: cvcuda.gaussian_into(*whole, (TAPS, TAPS), (SIGMA, SIGMA), border)},
        {"CV-CUDA": lambda: cvcuda.gaussian_into(*images, (TAPS, TAPS), sizes, pairs, border)},
    ]


def time_bytes(sigmas: Any) -> Iterator[bool]:
    import torch

    x = torch.randint(256, (COUNT, SIDE, SIDE, 3), dtype=torch.uint8, device="cuda")
    check(x, sigmas, "NHWC", 0)
    works = ("one sigma", SIGMA, 0.10), ("each its own", sigmas, 0.15)
    for (work, sigma, target), peer in zip(works, cvcuda_calls(x, sigmas), strict=True):
        calls = {"gpublur": partial(gpublur.gaussian, x, sigma, layout="NHWC"), **peer, "copy": x.clone}
        yield report(f"uint8 NHWC, {work}", medians(calls, torch.cuda.synchronize), target)


def time_floats(sigmas: Any, dtype: Any) -> Iterator[bool]:
    import torch
    from kornia.filters import gaussian_blur2d

    x, wait = torch.rand(COUNT, 3, SIDE, SIDE, device="cuda", dtype=dtype), torch.cuda.synchronize
    check(x, sigmas, "NCHW", torch.finfo(dtype).eps + 1e-5)
    pairs = sigmas[:, None].repeat(1, 2).to(x)
    blurs: dict[str, Call] = {
        "gpublur": lambda: gpublur.gaussian(x, sigmas),
        "Kornia": lambda: gaussian_blur2d(x, TAPS, pairs, "replicate"),
    }
    times = medians(blurs | {"copy": x.clone}, wait)
    yield report(f"{dtype} NCHW, each its own", times, 0.25 if dtype == torch.float32 else 2 * times["copy"])
    if dtype == torch.float32:
        gradient = torch.rand_like(x.requires_grad_())

        def backward(y: Any) -> Call:
            return lambda: torch.autograd.grad(y, x, gradient, retain_graph=True)

        yield report("the same, with a gradient wanted", medians(blurs, wait), 0.25)
        blurs["a product"] = lambda: 2 * x  # for what autograd itself costs
        calls = {name: backward(blur()) for name, blur in blurs.items()}
        yield report("the same, backward", medians(calls, wait), 0.25)


def time_on_gpu() -> Iterator[bool]:
    import torch

    print(torch.cuda.get_device_name())
    sigmas = 0.1 + 1.9 * torch.rand(COUNT, dtype=torch.float64, generator=torch.Generator().manual_seed(1))
    yield from time_bytes(sigmas)
    yield from time_floats(sigmas, torch.float32)
    yield from time_floats(sigmas, torch.float16)
    small = torch.rand(3, 32, 32, device="cuda")
    yield report(
        "one small tensor, host time", medians({"gpublur": lambda: gpublur.gaussian(small, SIGMA)}), 0.015
    )


def time_on_cpu() -> Iterator[bool]:
    import cv2

    cv2.setNumThreads(1)
    gpublur.set_num_threads(1)
    x = np.random.default_rng(1).integers(0, 256, (SIDE, SIDE, 3), np.uint8)
    calls: dict[str, Call] = {
        "gpublur": lambda: gpublur.gaussian(x, SIGMA),
        "OpenCV": lambda: cv2.GaussianBlur(x, (0, 0), SIGMA, borderType=cv2.BORDER_REPLICATE),
    }
    if abs(calls["gpublur"]().astype(int) - calls["OpenCV"]()).max() > 2:
        sys.exit("gpublur and OpenCV differ")
    times = medians(calls)
    yield report("one uint8 image, one thread", times, times["OpenCV"] / 1.5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cpu", action="store_true")
    met = list(time_on_cpu() if parser.parse_args().cpu else time_on_gpu())
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())

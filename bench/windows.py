#!/usr/bin/env python3
"""Times the median and the bilateral filter against OpenCV, or with --gpu against NPP, at the same window.

The pixels are a photo's, scaled to 3840x2160 RGB, since a median's speed depends on them. The status is 1 if
gpublur is behind OpenCV, or less than twice as fast as NPP. Needs NumPy, Pillow and the peer.
"""

import argparse
import re
import sys
from functools import partial
from pathlib import Path

import numpy as np
from cases import BILATERAL_RANGE, RGB8, Array, Call, Case
from kernels import medians
from machines import Machine, cpu_machine, gpu_machine
from PIL import Image

CASES = [Case(RGB8, "median", r) for r in (2, 8, 32)] + [Case(RGB8, "bilateral", r) for r in (3, 8)]
MARGIN = 64  # the points that are checked keep their windows inside the picture


def true_pixel(image: Array, case: Case, y: int, x: int) -> Array:
    reach = int(case.radius if case.filter == "median" else 7 * case.radius)
    window = image[y - reach : y + reach + 1, x - reach : x + reach + 1].astype(float)
    if case.filter == "median":
        return np.median(window, (0, 1))
    offsets = (np.arange(-reach, reach + 1) / case.radius) ** 2
    colours = (((window - image[y, x]) / (255 * BILATERAL_RANGE)) ** 2).sum(2)
    weights = np.exp(-(offsets + offsets[:, None] + colours) / 2)
    return np.tensordot(weights, window) / weights.sum()


def largest_error(image: Array, case: Case, result: Array) -> float:
    result = result.get() if hasattr(result, "get") else result
    rows, columns = (np.linspace(MARGIN, side - MARGIN, 16).astype(int) for side in image.shape[:2])
    return float(max(abs(true_pixel(image, case, y, x) - result[y, x]).max() for y in rows for x in columns))


def times_faster(machine: Machine, image: Array, case: Case) -> float:
    source = machine.xp.asarray(image)
    target = machine.xp.empty_like(source)
    calls: dict[str, Call] = {
        "gpublur": partial(machine.contexts["gpublur"].apply, case, source, target),
        "peer": machine.window_peer(case, source, target),
    }
    errors = {name: largest_error(image, case, call()) for name, call in calls.items()}
    if errors["gpublur"] >= 1:
        sys.exit(f"{case}: gpublur is off by {errors['gpublur']} levels")

    times = medians({name: partial(machine.time_ms, call) for name, call in calls.items()})
    figures = "  ".join(f"{name} {ms:.2f} ms, off by {errors[name]:.1f}" for name, ms in times.items())
    print(f"{case!s:17} {times['peer'] / times['gpublur']:7.2f}x  {figures}", flush=True)
    return times["peer"] / times["gpublur"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--only", default="", help="a pattern for cases, as in 'median 2'")
    parser.add_argument("--library", type=Path, default=Path("build/libgpublur.so"))
    args = parser.parse_args()

    machine = gpu_machine(args.library.resolve()) if args.gpu else cpu_machine(args.library.resolve(), 0)
    print(machine.hardware)
    image = np.asarray(Image.open(args.photo).convert("RGB").resize((3840, 2160)))
    ratios = [times_faster(machine, image, case) for case in CASES if re.search(args.only, str(case))]
    return int(min(ratios) < (2 if args.gpu else 1))


if __name__ == "__main__":
    sys.exit(main())

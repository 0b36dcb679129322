#!/usr/bin/env python3
"""Times the filters that are not separable, against OpenCV, or with --gpu against NPP and CV-CUDA.

The pixels are a photo's, scaled to 3840x2160 RGB, since the speed of a median and of a bilateral filter
depends on them. The status is 1 if a peer is ahead or a target is missed.
Needs NumPy, Pillow and the peers.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import targets
from cases import BILATERAL_RANGE, MOTION_ANGLE, RGB8, Array, Call, Case
from kernels import medians
from machines import Machine, cpu_machine, gpu_machine
from PIL import Image

RADII = {"median": (2, 3, 8, 32), "bilateral": (1, 3, 8), "motion": (20, 200), "lens": (8, 64)}
CASES = [Case(RGB8, name, radius) for name, radii in RADII.items() for radius in radii]
MARGIN = 210  # the points that are checked keep their windows inside the picture
PEER_MEDIAN_RADIUS = 8  # beyond it the GPU peers take minutes


def true_motion(image: Array, radius: int, y: int, x: int) -> Array:
    steps, angle = np.arange(-radius, radius + 1), np.radians(MOTION_ANGLE)
    rows, columns = y + steps * np.sin(angle), x + steps * np.cos(angle)
    corners = [(rows.astype(int) + down, columns.astype(int) + right) for down in (0, 1) for right in (0, 1)]
    return sum((1 - abs(rows - r)) * (1 - abs(columns - c)) @ image[r, c] for r, c in corners) / steps.size


def true_pixel(image: Array, case: Case, y: int, x: int) -> Array:
    if case.filter == "motion":
        return true_motion(image, int(case.radius), y, x)
    reach = int(7 * case.radius if case.filter == "bilateral" else case.radius)
    window = image[y - reach : y + reach + 1, x - reach : x + reach + 1].astype(float)
    if case.filter == "median":
        return np.median(window, (0, 1))
    offsets = (np.arange(-reach, reach + 1) / case.radius) ** 2
    if case.filter == "lens":
        return window[offsets + offsets[:, None] <= 1].mean(0)
    colours = (((window - image[y, x]) / (255 * BILATERAL_RANGE)) ** 2).sum(2)
    weights = np.exp(-(offsets + offsets[:, None] + colours) / 2)
    return np.tensordot(weights, window) / weights.sum()


def largest_error(image: Array, case: Case, result: Array) -> float:
    result = result.get() if hasattr(result, "get") else result
    rows, columns = (np.linspace(MARGIN, side - MARGIN, 16).astype(int) for side in image.shape[:2])
    return float(max(abs(true_pixel(image, case, y, x) - result[y, x]).max() for y in rows for x in columns))


def measure(machine: Machine, image: Array, case: Case) -> dict[str, float]:
    source = machine.xp.asarray(image)
    target = machine.xp.empty_like(source)
    calls: dict[str, Call] = {"gpublur": partial(machine.contexts["gpublur"].apply, case, source, target)}
    in_reach = machine.name == "cpu" or case.radius <= PEER_MEDIAN_RADIUS
    for peer, make_call in machine.window_peers.items():
        if case.filter in ("median", "bilateral") and in_reach and (call := make_call(case, source, target)):
            calls[peer] = call
    errors = {name: largest_error(image, case, call()) for name, call in calls.items()}
    if errors["gpublur"] >= 1:
        sys.exit(f"{case}: gpublur is off by {errors['gpublur']} levels")
    times = medians({name: partial(machine.time_ms, call) for name, call in calls.items()})
    figures = "  ".join(f"{name} {ms:.3f} ms, off by {errors[name]:.1f}" for name, ms in times.items())
    print(f"{case!s:17} {figures}", flush=True)
    return times


def missed(machine: Machine, case: Case, times: dict[str, float]) -> Iterator[str]:
    own = times.pop("gpublur")
    if machine.name == "gpu" and own > (
        allowed := targets.WINDOW_MS_ON_GPU.get((case.filter, case.radius), own)
    ):
        yield f"missed: {case}: {own:.2f} ms, not {allowed}"
    for peer, ms in times.items():
        if ms / own < (wanted := targets.WINDOW_TIMES_FASTER.get((peer, case.filter, case.radius), 1)):
            yield f"missed: {case}: {ms / own:.2f} times {peer}'s speed, not {wanted}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--avx2", action="store_true", help="hold gpublur and OpenCV to AVX2")
    parser.add_argument("--only", default="", help="a pattern for cases, as in 'median 2'")
    parser.add_argument("--library", type=Path, default=Path("build/libgpublur.so"))
    args = parser.parse_args()

    library = args.library.resolve()
    machine = gpu_machine(library) if args.gpu else cpu_machine(library, 0, args.avx2)
    print(machine.hardware)
    image = np.asarray(Image.open(args.photo).convert("RGB").resize((3840, 2160)))
    cases = [case for case in CASES if re.search(args.only, str(case))]
    misses = [line for case in cases for line in missed(machine, case, measure(machine, image, case))]
    print(*misses, f"{len(misses)} missed", sep="\n")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())

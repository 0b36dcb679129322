#!/usr/bin/env python3
"""Times resize, tone, erode, matrix, radius maps and masks against their peers and their targets.

On the CPU the pixels are a photo's, at 3840x2160 RGB, on one thread. With --gpu they are 7680x4320 RGBA in
device memory, and times are also given in copies of the image. The status is 1 if a target is missed.
Needs NumPy, Pillow and OpenCV; with --gpu, CuPy and NPP instead of OpenCV.
"""

import argparse
import re
import sys
from collections.abc import Iterator, Mapping
from ctypes import addressof, c_double, c_float, c_void_p
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from cases import Array, Call
from kernels import medians
from library import FILTERS, INDEPENDENT_ALPHA, Filter, Selection, describe
from machines import Machine, bare_gpu_machine, cpu_machine
from PIL import Image

SHARPEN = (c_double * 9)(0, -1, 0, -1, 5, -1, 0, -1, 0)
NPP_LANCZOS = 16


@dataclass
class Job:
    name: str
    own: Call
    # For each other call, how many times its time gpublur may take; None only reports it.
    others: Mapping[str, tuple[Call, float | None]] = field(default_factory=dict)


def step(machine: Machine, source: Array, kind: str, scale: float = 1, **settings: Any) -> Call:
    """Alpha is a channel like the others, as it is to the peers."""
    height, width, channels = source.shape
    target = machine.xp.empty((round(height * scale), round(width * scale), channels), source.dtype)
    described = Filter(kind=FILTERS[kind], flags=INDEPENDENT_ALPHA, scale=scale, **settings)
    return partial(machine.contexts["gpublur"].run, described, source, target)


def grey_ramp(machine: Machine) -> Array:
    """From black in the middle to white at the corners, as for a depth of field."""
    down, across = np.linspace(-1, 1, machine.height)[:, None], np.linspace(-1, 1, machine.width)
    return machine.xp.asarray((np.hypot(down, across) * 180).astype("uint8")[..., None])


def radius_map_jobs(machine: Machine, source: Array) -> Iterator[Job]:
    ramp = grey_ramp(machine)
    described = describe(ramp)
    mapped = step(machine, source, "gaussian", radius=32, radius_map=addressof(described))
    yield Job("radius map 32", mapped, {"gaussian": (step(machine, source, "gaussian", radius=32), 8)})


def cpu_jobs(machine: Machine, source: Array) -> Iterator[Job]:
    import cv2

    picture = Image.fromarray(source)
    for scale in 0.5, 2:
        size = round(machine.width * scale), round(machine.height * scale)
        pillow = partial(picture.resize, size, Image.Resampling.LANCZOS)
        opencv = partial(
            cv2.resize, source, size, np.empty((*size[::-1], 3), "uint8"), 0, 0, cv2.INTER_LANCZOS4
        )
        others = {"Pillow": (pillow, 1 / 3), "OpenCV": (opencv, None)}
        yield Job(f"resize {scale}", step(machine, source, "resize", scale), others)
    for kind in "erode", "dilate":
        for radius in 1, 2, 4, 8, 32, 128, 512:
            square = np.ones((2 * radius + 1,) * 2, "uint8")
            own, opencv = (
                step(machine, source, kind, radius=radius),
                partial(getattr(cv2, kind), source, square, source.copy()),
            )
            assert (own() == opencv()).all()
            small = {"radius 8": (step(machine, source, kind, radius=8), 2)} if radius == 512 else {}
            yield Job(f"{kind} {radius}", own, {"OpenCV": (opencv, 1), **small})
    yield from radius_map_jobs(machine, source)


def npp_resize(source: Array, scale: float) -> Call:
    import cupy
    from peers_gpu import Pair, Rectangle, npp_function

    def arguments(image: Array) -> tuple[Any, ...]:
        size = image.shape[1::-1]
        return c_void_p(image.data.ptr), image.strides[0], Pair(*size), Rectangle(0, 0, *size)

    target = cupy.empty((round(source.shape[0] * scale), round(source.shape[1] * scale), 4), "uint8")
    function = npp_function("ig", "Resize_8u_C4R")
    return lambda: function(*arguments(source), *arguments(target), NPP_LANCZOS)


def npp_tone(source: Array, target: Array) -> Call:
    from peers_gpu import Pair, npp_function

    function, twist = npp_function("icc", "ColorTwist32f_8u_C4R"), (c_float * 12)(*[0.3] * 12)
    images = [part for image in (source, target) for part in (c_void_p(image.data.ptr), image.strides[0])]
    return lambda: function(*images, Pair(*source.shape[1::-1]), twist)


def gpu_jobs(machine: Machine, source: Array) -> Iterator[Job]:
    from peers_gpu import REPLICATE, Pair, call_npp

    xp = machine.xp
    target = xp.empty_like(source)
    copy = {"copy": (step(machine, source, "box"), 2.5)}

    def npp_window(name: str, library: str, weights: Array) -> Call:
        side = len(weights)
        window = Pair(side, side), Pair(side // 2, side // 2), REPLICATE
        return lambda: call_npp(name, source, target, c_void_p(weights.data.ptr), *window, library=library)

    # The larger of the two images is the 8K one.
    for scale, image in (0.5, source), (2, xp.ascontiguousarray(source[::2, ::2])):
        others = {"NPP": (npp_resize(image, scale), 1), **copy}
        yield Job(f"resize {scale}", step(machine, image, "resize", scale), others)
    tone = step(machine, source, "tone", brightness_change=-0.3, contrast_change=0.2, saturation_change=-0.5)
    yield Job("tone", tone, {"NPP": (npp_tone(source, target), 1), **copy})
    for radius in 1, 2, 4, 8, 32:
        peer = npp_window("ErodeBorder", "im", xp.ones((2 * radius + 1,) * 2, "uint8"))
        yield Job(
            f"erode {radius}", step(machine, source, "erode", radius=radius), {"NPP": (peer, 1), **copy}
        )
    matrix = step(machine, source, "matrix", weights=addressof(SHARPEN), weights_width=3, weights_height=3)
    peer = npp_window("FilterBorder32f", "if", xp.array(list(SHARPEN), "float32").reshape(3, 3))
    yield Job("matrix", matrix, {"NPP": (peer, 1), **copy})
    yield from radius_map_jobs(machine, source)
    yield from mask_jobs(machine, source, "device")
    yield from mask_jobs(replace(machine, xp=np), source.get(), "host")


def mask_jobs(machine: Machine, source: Array, place: str) -> Iterator[Job]:
    ramp = grey_ramp(machine)
    mask = describe(ramp)
    selection = Selection(mask=addressof(mask))
    for radius in 2, 8, 32:
        masked = step(machine, source, "gaussian", radius=radius, selection=addressof(selection))
        plain = step(machine, source, "gaussian", radius=radius)
        yield Job(f"mask {radius}, {place}", masked, {"gaussian": (plain, 2.5)})


def measure(machine: Machine, job: Job) -> Iterator[str]:
    calls = {"gpublur": job.own} | {name: call for name, (call, _) in job.others.items()}
    for call in calls.values():
        call()
    times = medians({name: partial(machine.time_ms, call) for name, call in calls.items()})
    print(f"{job.name:16}", "  ".join(f"{name} {ms:.3f} ms" for name, ms in times.items()), flush=True)
    for name, (_, allowed) in job.others.items():
        if allowed and (ratio := times["gpublur"] / times[name]) > allowed:
            yield f"missed: {job.name}: {ratio:.2f} times {name}, not {allowed:.2f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--only", default="", help="a pattern for jobs, as in 'resize|tone'")
    parser.add_argument("--library", type=Path, default=Path("build/libgpublur.so"))
    args = parser.parse_args()

    library = args.library.resolve()
    machine = bare_gpu_machine(library) if args.gpu else cpu_machine(library, 1)
    print(machine.hardware)
    picture = Image.open(args.photo).convert("RGBA" if args.gpu else "RGB")
    source = machine.xp.asarray(np.asarray(picture.resize((machine.width, machine.height))))
    jobs = (
        job for job in (gpu_jobs if args.gpu else cpu_jobs)(machine, source) if re.search(args.only, job.name)
    )
    misses = [line for job in jobs for line in measure(machine, job)]
    print(*misses, f"{len(misses)} missed", sep="\n")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())

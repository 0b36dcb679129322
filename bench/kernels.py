#!/usr/bin/env python3
"""Times the filters alone against their peers, over a sweep of radii, and checks each result first.

Writes OUT/cpu.json or OUT/gpu.json, and a plot beside it. The status is 1 if a target is missed.
Needs NumPy, Matplotlib and OpenCV; with --gpu, CuPy and NPP instead of OpenCV. CV-CUDA runs if installed.
"""

import argparse
import json
import os
import re
import statistics
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

# The threads of NumPy's matrix products spin for a while after each, on the cores that are being timed.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import targets
from cases import Array, Call, Case, Pixels, sweep
from library import Context
from machines import Machine, cpu_machine, gpu_machine
from plot import plot
from truth import Truth, full_scale

ROUNDS = 15
BUDGET_MS = 300  # for one contender on one case; slow ones get fewer rounds
GIVE_UP_MS = 150  # a call that takes this long is not tried at larger radii
PEER_TOLERANCE = 4  # in 8-bit levels: peers round between passes, or cut the kernel short

Timer = Callable[[], float]


def make_noise(machine: Machine, pixels: Pixels) -> Array:
    shape = machine.height, machine.width - pixels.odd_width, pixels.channels
    random = np.random.default_rng(1)
    if pixels.dtype == "float32":
        return machine.xp.asarray(random.random(shape, np.float32))
    image = np.frombuffer(random.bytes(np.prod(shape) * np.dtype(pixels.dtype).itemsize), pixels.dtype)
    image = image.reshape(shape).copy()
    if pixels.alpha == "opaque":
        image[..., 3] = full_scale(image)
    return machine.xp.asarray(image)


def medians(timers: dict[str, Timer]) -> dict[str, float]:
    """The contenders take turns, so that a slow spell of the machine falls on all of them."""
    times: dict[str, list[float]] = {name: [] for name in timers}
    for _ in range(ROUNDS // 3):
        for name, timer in timers.items():
            for _ in range(3):
                if sum(times[name]) < BUDGET_MS:
                    times[name].append(timer())
    return {name: statistics.median(values) for name, values in times.items()}


class Sweep:
    """The cases of one kind of pixels."""

    def __init__(self, machine: Machine, first: Case, on_cpu: Context) -> None:
        self.machine = machine
        self.on_cpu = on_cpu
        self.source = make_noise(machine, first.pixels)
        self.target = machine.xp.empty_like(self.source)
        self.truth = Truth(self.source, first, machine.xp)
        self.too_slow: set[tuple[str, str]] = set()

    def whole_call_timer(self, context: Context, case: Case) -> Timer:
        """For comparing with peers, which can only be timed from outside."""
        return partial(self.machine.time_ms, partial(context.apply, case, self.source, self.target))

    def kernel_timer(self, context: Context, case: Case) -> Timer:
        """For comparing with a copy, which the library times in the same way."""

        def timer() -> float:
            context.apply(case, self.source, self.target)
            return float(context.report().kernel_ms)

        return timer

    def check_own(self, context: Context, case: Case, expected: Array) -> float:
        self.target.fill(0)
        error = self.truth.error(expected, context.apply(case, self.source, self.target))
        if not error < (1 if case.pixels.dtype == "uint8" else 255 / 8192):
            sys.exit(f"{case}: gpublur is off by {error} levels")
        if self.machine.name == "gpu" and case.pixels.dtype != "float32":
            host = self.source.get()
            if not np.array_equal(self.on_cpu.apply(case, host, np.empty_like(host)), self.target.get()):
                sys.exit(f"{case}: the GPU and the CPU differ")
        return error

    def best_call(self, peer: str, case: Case, expected: Array) -> tuple[Call, float] | None:
        """The peer's fastest call that gives a right result, and its error."""
        found = []
        for make_call in self.machine.peers[peer]:
            key = make_call.__name__, case.filter
            call = None if key in self.too_slow else make_call(case, self.source, self.target)
            if not call:
                continue
            self.target.fill(0)
            error = self.truth.error(expected, call())
            time_ms = self.machine.time_ms(call)
            if time_ms > GIVE_UP_MS:
                self.too_slow.add(key)
            if error < PEER_TOLERANCE:
                found.append((time_ms, call, error))
            else:
                print(f"{case}: {make_call.__name__} is off by {error:.1f} levels, and is left out")
        return min(found, key=lambda entry: entry[0])[1:] if found else None

    def measure(self, case: Case, with_peers: bool) -> dict[str, Any]:
        contexts, expected = self.machine.contexts, self.truth.at_points(case)
        errors = {name: self.check_own(context, case, expected) for name, context in contexts.items()}
        timers = {name: self.whole_call_timer(context, case) for name, context in contexts.items()}
        timers["kernel"] = self.kernel_timer(contexts["gpublur"], case)
        timers["copy"] = self.kernel_timer(contexts["gpublur"], replace(case, radius=0))
        for peer in self.machine.peers if with_peers else []:
            if best := self.best_call(peer, case, expected):
                timers[peer], errors[peer] = partial(self.machine.time_ms, best[0]), best[1]
        times = medians(timers)
        described = {"pixels": case.pixels.name, "filter": case.filter, "radius": case.radius}
        alone = {"kernel_ms": times.pop("kernel"), "copy_ms": times.pop("copy")}
        return described | alone | {"ms": times, "error_levels": errors}


def run(machine: Machine, cases: list[Case], on_cpu: Context, with_peers: str) -> list[dict[str, Any]]:
    rows = []
    for _, group in groupby(cases, lambda case: case.pixels):
        same_pixels = list(group)
        bench = Sweep(machine, same_pixels[0], on_cpu)
        for case in same_pixels:
            row = bench.measure(case, case.pixels.is_plain and bool(re.search(with_peers, str(case))))
            times = "  ".join(f"{name} {ms:.3f}" for name, ms in row["ms"].items())
            print(f"{case!s:31} {row['kernel_ms'] / row['copy_ms']:5.2f}x copy  {times}", flush=True)
            rows.append(row)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--gpu", action="store_true", help="sweep the GPU, not the CPU")
    parser.add_argument("--threads", type=int, default=0, help="for gpublur and OpenCV (default: all CPUs)")
    parser.add_argument("--avx2", action="store_true", help="hold gpublur and OpenCV to AVX2")
    parser.add_argument("--only", default="", help="a pattern for cases, as in 'RGB8 box'")
    parser.add_argument("--peers", default="", help="a pattern for the cases that peers take part in")
    parser.add_argument("--library", type=Path, default=Path("build/libgpublur.so"))
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    args = parser.parse_args()

    library = args.library.resolve()
    machine = gpu_machine(library) if args.gpu else cpu_machine(library, args.threads, args.avx2)
    print(machine.hardware)
    cases = [case for case in sweep() if re.search(args.only, str(case))]
    rows = run(machine, cases, Context(library, "cpu"), args.peers)
    results = {key: getattr(machine, key) for key in ("hardware", "width", "height", "versions")}
    results["cases"] = rows
    results["missed"] = list(targets.missed_on_gpu(rows) if args.gpu else targets.missed_on_cpu(rows))
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / f"{machine.name}.json").write_text(json.dumps(results, indent=1))
    plot([results], args.out / f"{machine.name}.png")
    print(*(f"missed: {line}" for line in results["missed"]), f"{len(results['missed'])} missed", sep="\n")
    return 1 if results["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times gpublur -o on many JPEG files, against decoding and encoding alone, OpenCV and libvips.

The files are links to a few crops of PHOTO, at quality 90 and 4:2:0. One result of each contender is checked
before the times count. The status is 1 if a target is missed. Needs OpenCV; libvips runs if installed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

SIGMA = 8
TOOLS = "djpeg|cjpeg"
QUALITY = [cv2.IMWRITE_JPEG_QUALITY, 90]
CPUS = len(os.sched_getaffinity(0))

# Filters the files of one folder into another, which exists.
Contender = Callable[[Path, Path], object]


def make_inputs(folder: Path, photo: Path, size: tuple[int, int], count: int) -> Path:
    folder.mkdir()
    pixels = cv2.imread(str(photo))
    for number in range(count):
        name = folder / f"{number}.jpg"
        if number < 8:
            cv2.imwrite(
                str(name), cv2.resize(pixels[16 * number :], size, interpolation=cv2.INTER_AREA), QUALITY
            )
        else:
            name.symlink_to(f"{number % 8}.jpg")
    return folder


def file_by_file(one: Callable[[str, str], object]) -> Contender:
    def run(inputs: Path, outputs: Path) -> None:
        with ThreadPoolExecutor(CPUS) as pool:
            list(pool.map(lambda path: one(str(path), str(outputs / path.name)), inputs.iterdir()))

    return run


def opencv(source: str, target: str) -> None:
    cv2.imwrite(target, cv2.GaussianBlur(cv2.imread(source), (0, 0), SIGMA), QUALITY)


def vips(source: str, target: str) -> None:
    command = ["vips", "gaussblur", source, f"{target}[Q=90,subsample-mode=on]", str(SIGMA)]
    subprocess.run([*command, "--vips-concurrency=1"], check=True)


def libjpeg_tools(source: str, target: str) -> None:
    subprocess.run(["sh", "-c", 'djpeg "$0" | cjpeg -quality 90 > "$1"', source, target], check=True)


def contenders(build: Path, gpu: bool) -> dict[str, Contender]:
    def gpublur(*options: str) -> Contender:
        command = [str(build / "gpublur"), f"-r{SIGMA}", *options]
        return lambda inputs, outputs: subprocess.run([*command, inputs, "-o", outputs], check=True)

    def alone(inputs: Path, outputs: Path) -> None:
        names = "".join(f"{path}\n" for path in inputs.iterdir())
        subprocess.run([build / "jpeg_alone", outputs], input=names, text=True, check=True)

    found = {"no filter": alone, "-b cpu": gpublur("-b", "cpu"), "OpenCV": file_by_file(opencv)}
    if gpu:
        found |= {
            "auto": gpublur(),
            "-b cuda": gpublur("-b", "cuda"),
        }
    if shutil.which("vips"):
        found["libvips"] = file_by_file(vips)
    if shutil.which("cjpeg"):
        found[TOOLS] = file_by_file(libjpeg_tools)
    return found


def check(name: str, inputs: Path, outputs: Path) -> None:
    source = cv2.imread(str(inputs / "0.jpg"))
    expected = source if name in ("no filter", TOOLS) else cv2.GaussianBlur(source, (0, 0), SIGMA)
    error = np.abs(cv2.imread(str(outputs / "0.jpg")).astype(int) - expected).mean()
    if error > 2 or len(os.listdir(outputs)) != len(os.listdir(inputs)):
        sys.exit(f"{name}: wrong results (off by {error:.2f} on average)")


def images_per_second(name: str, contender: Contender, inputs: Path) -> float:
    with tempfile.TemporaryDirectory() as outputs:
        start = time.perf_counter()
        contender(inputs, Path(outputs))
        elapsed = time.perf_counter() - start
        check(name, inputs, Path(outputs))
    return len(os.listdir(inputs)) / elapsed


def missed_targets(rates: dict[str, float], large: bool) -> list[str]:
    ours = rates.get("auto", rates["-b cpu"])
    missed = ["80% of no filter"] if max(ours, rates["-b cpu"]) < 0.8 * rates["no filter"] else []
    if large and ours < 1.1 * rates.get(TOOLS, 0):
        missed += [f"1.1 times {TOOLS}"]
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="a colour JPEG of about 13 megapixels")
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--count", type=int, default=2000, help="of large files; ten times as many are small")
    parser.add_argument("--build", type=Path, default=Path("build"))
    args = parser.parse_args()
    cv2.setNumThreads(1)

    missed = []
    with tempfile.TemporaryDirectory() as folder:
        for size, count in ((4000, 3000), args.count), ((500, 375), 10 * args.count):
            inputs = make_inputs(Path(folder, str(count)), args.photo, size, count)
            few = make_inputs(Path(folder, f"few{count}"), args.photo, size, max(count // 8, 8))
            rates = {}
            for name, contender in contenders(args.build.resolve(), args.gpu).items():
                images_per_second(
                    name, contender, make_inputs(Path(folder, f"warm{count}{name}"), args.photo, size, 1)
                )
                # The peers are slow, and have no start to make up for.
                rates[name] = images_per_second(
                    name, contender, few if name in ("OpenCV", "libvips", TOOLS) else inputs
                )
                print(f"{count} of {size[0]}x{size[1]}  {name:12} {rates[name]:8.1f} images/s", flush=True)
            missed += [f"{size[0]}x{size[1]}: {target}" for target in missed_targets(rates, size[0] > 1000)]
    print(*(f"missed: {target}" for target in missed), sep="\n")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Checks gpublur against independent decoders on every image under a folder.

usage: check_folder.py GPUBLUR FOLDER

Each file must come out with the pixels that one of five decoders reads, upright and in every output
format, or be refused with a message that names its kind. PngSuite's corrupt files (x*.png) must be refused.
Needs NumPy, Pillow, OpenCV, PyPNG, tifffile with imagecodecs, and FFmpeg.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import png
import tifffile
from PIL import Image, ImageOps, ImageSequence

Array = Any  # height, width and channels, on a scale of 0 to 1
EXTENSIONS = re.compile(r"\.(png|jpe?g|mpo|webp|tiff?|p[bgpanf]m)$", re.IGNORECASE)
NAMED_REFUSAL = re.compile(r"cannot read (?!:)")


def scaled(samples: Array) -> Array:
    full = {"uint8": 255, "uint16": 65535}.get(samples.dtype.name, 1)
    return np.atleast_3d(samples / full)


def by_pillow(path: Path) -> list[Array]:
    with Image.open(path) as file:
        frames = [file] if file.format == "MPO" else ImageSequence.Iterator(file)
        return [pillow_frame(ImageOps.exif_transpose(frame) or frame) for frame in frames]


def pillow_frame(frame: Image.Image) -> Array:
    grey = frame.mode in ("1", "L", "LA")
    if frame.mode in ("1", "P") or "transparency" in frame.info:
        frame = frame.convert(("L" if grey else "RGB") + "A" * frame.has_transparency_data)
    return scaled(np.asarray(frame))


def by_opencv(path: Path) -> list[Array]:
    """Pillow reads deep colour as 8 bits."""
    samples = np.atleast_3d(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
    return [scaled(samples[..., [2, 1, 0, 3][: samples.shape[2]]] if samples.shape[2] > 2 else samples)]


def by_ffmpeg(path: Path) -> list[Array]:
    command = ["ffmpeg", "-v", "quiet", "-i", str(path), "-c:v", "png", "-f", "image2pipe", "-"]
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        subprocess.run(command, stdout=file, check=True)
        return by_opencv(Path(file.name))


def by_pypng(path: Path) -> list[Array]:
    width, height, rows, info = png.Reader(filename=path).asDirect()
    return [np.array(list(rows)).reshape(height, width, -1) / (2 ** info["bitdepth"] - 1)]


def by_tifffile(path: Path) -> list[Array]:
    with tifffile.TiffFile(path) as file:
        return [scaled(page.asarray()) for page in file.pages]


def opinions(path: Path) -> Iterator[list[Array]]:
    """No one decoder reads every kind of file in full."""
    for decoder in (by_pillow, by_opencv, by_tifffile, by_ffmpeg, by_pypng):
        try:
            yield decoder(path)
        except Exception:  # each has its own ways to say that it cannot
            continue


def agree(ours: list[Array], theirs: list[Array], tolerance: float) -> bool:
    def same(a: Array, b: Array) -> bool:
        if a.shape[2] < 3 <= b.shape[2]:  # some decoders give grey as colour
            a = a[..., [0, 0, 0, 1][: a.shape[2] + 2]]
        return bool(a.shape == b.shape and np.abs(a - b).max() <= tolerance)

    return len(ours) == len(theirs) and all(map(same, ours, theirs))


def is_upright(converted: Path, pixels: Array) -> bool:
    """Loosely, since the format may be lossy."""
    with Image.open(converted) as file:
        shown = scaled(np.asarray((ImageOps.exif_transpose(file) or file).convert("RGB")))
    return bool(shown.shape == pixels.shape and np.abs(shown - pixels).mean() < 0.03)


def copy(gpublur: str, source: Path, target: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([gpublur, "-r", "0", "--quiet", source, target], capture_output=True, text=True)


def is_turned(path: Path) -> bool:
    with Image.open(path) as file:
        return file.getexif().get(0x112, 1) != 1


def judge(gpublur: str, path: Path, work: Path) -> str:
    result = copy(gpublur, path, work / "out.tif")
    if path.name.startswith("x") and path.parent.name == "pngsuite":
        return "corrupt and refused" if result.returncode == 1 else "FAILED: corrupt, but accepted"
    if result.returncode != 0:
        named = result.returncode == 1 and NAMED_REFUSAL.search(result.stderr)
        return "refused by name" if named else f"FAILED: {result.stderr.strip()}"
    ours = by_tifffile(work / "out.tif")
    # Decoders of lossy formats differ by a rounding or two, and a maxval may be scaled in other ways.
    lossy = path.suffix.lower() in (".jpg", ".jpeg", ".mpo") or "jpeg" in path.name
    tolerance = 2.01 / 255 if lossy else 1.01 / 65535 if path.suffix.lower() == ".pgm" else 1e-9
    if not any(agree(ours, theirs, tolerance) for theirs in opinions(path)):
        return "FAILED: no decoder reads these pixels"
    if lossy and is_turned(path):
        for name in ("out.png", "out.jpg", "out.webp", "out.tif", "out.ppm"):
            if copy(gpublur, path, work / name).returncode != 0 or not is_upright(work / name, ours[0]):
                return f"FAILED: not upright as {name}"
    return "right"


def main() -> int:
    gpublur, folder = sys.argv[1], Path(sys.argv[2])
    verdicts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as work:
        for path in sorted(path for path in folder.rglob("*") if EXTENSIONS.search(path.name)):
            verdict = judge(gpublur, path, Path(work))
            if verdict.startswith(("FAILED", "refused")):
                print(f"{path}: {verdict}")
            verdicts[path.parent.name, verdict.split(":")[0]] += 1
    for (group, verdict), count in sorted(verdicts.items()):
        print(f"{group}: {count} {verdict}")
    return int(not verdicts or any(verdict == "FAILED" for _, verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times three 300-pixel boxes in a JPEG against `jpegtran -copy none`, which only copies its coefficients.

The status is 1 if gpublur takes more than 1.2 times as long. Needs NumPy, Pillow and jpegtran.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from processes import Command, paired_seconds

SIDE, CORNERS = 300, [(400, 500), (1500, 1300), (2200, 2400)]
SLACK = 17  # a coding unit, and a pixel
FILTERS = {"gaussian": ["-r", "20"], "pixelate": ["-f", "pixelate", "-r", "20"], "redact": ["-f", "redact"]}


def check(photo: Path, result: Path) -> None:
    before, after = (np.asarray(ImageOps.exif_transpose(Image.open(path))) for path in (photo, result))
    changed = (before != after).any(2)
    for x, y in CORNERS:
        if changed[y : y + SIDE, x : x + SIDE].mean() < 0.2:
            sys.exit(f"{result.stem}: a box is unchanged")
        changed[y - SLACK : y + SIDE + SLACK, x - SLACK : x + SIDE + SLACK] = False
    if changed.any():
        sys.exit(f"{result.stem}: pixels outside the boxes have changed")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="a colour JPEG of about 12 megapixels")
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    args = parser.parse_args()

    boxes = [f"--region={SIDE}x{SIDE}+{x}+{y}" for x, y in CORNERS]
    with tempfile.TemporaryDirectory() as folder:
        commands: dict[str, Command] = {
            name: [args.gpublur, args.photo, f"{folder}/{name}.jpg", *boxes, *options]
            for name, options in FILTERS.items()
        }
        commands["jpegtran"] = ["jpegtran", "-copy", "none", "-outfile", f"{folder}/copy.jpg", args.photo]
        times = paired_seconds(commands, 21)
        for name in FILTERS:
            check(args.photo, Path(folder, f"{name}.jpg"))
    for name, time in times.items():
        print(f"{name:9} {time:.3f} s  {time / times['jpegtran']:.2f}x")
    return int(max(times.values()) > 1.2 * times["jpegtran"])


if __name__ == "__main__":
    sys.exit(main())

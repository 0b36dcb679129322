#!/usr/bin/env python3
"""Times gpublur.exe under Wine against the Linux build, from a photo to the same format at a sigma of 8.

Wine's start is included, with its server already running. The pixels must be the same. The status is 1 if
the PNG takes more than 1.5 times as long. Needs Wine, and scripts/build-windows to have run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import Command, paired_seconds

TARGET = 1.5


def start_wine(prefix: Path) -> None:
    prefix.mkdir()
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all")
    for command in ["wineserver", "--persistent"], ["wine", "wineboot"]:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def compare(source: Path, linux: Path, windows: Path) -> float:
    """Prints both times, and returns their ratio."""
    programs: dict[str, Command] = {"linux": [linux], "wine": ["wine", windows]}
    outputs = {name: source.with_stem(name) for name in programs}
    times = paired_seconds({name: [*programs[name], source, outputs[name], "-r8"] for name in programs}, 21)
    if len({subprocess.check_output([linux, path, "-r0", "--format=ppm"]) for path in outputs.values()}) > 1:
        sys.exit(f"{source.name}: the pixels differ")
    ratio = times["wine"] / times["linux"]
    print(f"{source.name:10} Linux {times['linux']:.3f} s  Wine {times['wine']:.3f} s  {ratio:.2f}x")
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="of about 13 megapixels")
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    parser.add_argument("--exe", type=Path, default=Path("build-windows/gpublur.exe"))
    args = parser.parse_args()

    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        start_wine(Path(folder, "wine"))
        try:
            for name, size in {"photo.png": "100%", "photo.jpg": "100%", "tiny.png": "64x64"}.items():
                source = Path(folder, name)
                subprocess.run([args.gpublur, args.photo, source, "-fresize", "--size", size], check=True)
                ratios[name] = compare(source, args.gpublur, args.exe)
        finally:
            subprocess.run(["wineserver", "--kill"], check=False)
    return int(ratios["photo.png"] > TARGET)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""On a machine with a GPU: times -b auto against -b cpu and -b cuda, from a tiny image to a gigapixel.

Checks first that all three give the same file. The status is 1 if auto is more than 10% behind the better
of the two. Needs Pillow, and 3.5 GB in the temporary folder.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from processes import Command, paired_seconds, write_ppm

BACKENDS = "cpu", "cuda", "auto"
GIGAPIXEL_SIDE = 32768


def prepare_jobs(folder: Path, path: Path, wanted: re.Pattern[str]) -> Iterator[tuple[str, Command, int]]:
    """The name, the arguments, and how many rounds to time."""
    photo = Image.open(path)
    photo.resize((64, 64)).save(folder / "tiny.png")
    yield "64x64 PNG", [folder / "tiny.png", "-r8"], 31
    photo.save(folder / "photo.png")
    yield "photo, PNG", [folder / "photo.png", "-r8"], 5
    yield "photo, JPEG", [path, "-r8"], 5
    for name, radius in ("median", 8), ("median", 32), ("bilateral", 3), ("bilateral", 8):
        yield f"photo, {name} {radius}", [path, "-f", name, f"-r{radius}"], 3
    if not wanted.search("gigapixel PPM, linear"):
        return
    strip = photo.resize((GIGAPIXEL_SIDE, GIGAPIXEL_SIDE // 64)).tobytes()
    huge = write_ppm(folder / "huge.ppm", GIGAPIXEL_SIDE, strip, 64)
    yield "gigapixel PPM", [huge, "-r8"], 3
    yield "gigapixel PPM, linear", [huge, "-r8", "--linear"], 2


def checksum(command: Command) -> int:
    crc = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.stdout and (block := process.stdout.read(1 << 20)):
            crc = zlib.crc32(block, crc)
    if process.returncode:
        sys.exit(f"{command} failed")
    return crc


def stages(command: Command) -> str:
    stats = json.loads(subprocess.run([*command, "--stats"], check=True, capture_output=True).stderr)
    return f"{stats['backend']}, decoding {stats['ms']['decode']:.0f} of {stats['ms']['total']:.0f} ms"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="a colour JPEG of about 13 megapixels")
    parser.add_argument("--threads", type=int, nargs="+", default=[2, 16])
    parser.add_argument("--only", type=re.compile, default="", help="a pattern for jobs, as in 'median'")
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    args = parser.parse_args()

    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments, rounds in prepare_jobs(Path(folder), args.photo, args.only):
            if not args.only.search(name):
                continue
            runs: dict[str, Command] = {each: [args.gpublur, *arguments, "-b", each] for each in BACKENDS}
            if len({checksum([*run, "-j", str(max(args.threads))]) for run in runs.values()}) != 1:
                sys.exit(f"{name}: the backends differ")
            for threads in args.threads:
                timed = {each: [*run, "/dev/null", "-j", str(threads)] for each, run in runs.items()}
                times = paired_seconds(timed, rounds, budget=30)
                ratio = times["auto"] / min(times["cpu"], times["cuda"])
                missed |= ratio > 1.1
                figures = "  ".join(f"{each} {time:.4f} s" for each, time in times.items())
                print(
                    f"{name:22} -j{threads:<3} {figures}  {ratio:.2f}x  {stages(timed['auto'])}", flush=True
                )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times a blur from each format to itself, against libvips with the same encoder settings, and against
decoding and encoding alone. The status is 1 if a target is missed.

Encoders are faster on a blurred picture. So "alone" is two runs without a filter: the input to an
uncompressed file, and the blurred pixels from there to the format. For a format that streams, the file
between would cost more than the codec, so there it is one run from the format to itself.
"""

import argparse
import resource
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from processes import Command, paired_seconds, seconds, use_cpus

SIGMA = "8"
MOST_OVER_CODEC = 1.15
LEAST_SHARE_OF_CPUS = 0.8


@dataclass
class Format:
    suffix: str
    options: list[str]
    vips_options: str | None  # None: libvips cannot write it
    streams: bool = False


FORMATS = [
    Format("heic", ["-q", "60", "--compression", "6"], "Q=60"),  # libvips cannot leave x265's "slow"
    Format("avif", ["-q", "75"], "Q=75,effort=0"),
    Format("jxl", ["-q", "90"], "distance=1,effort=3"),
    Format("gif", [], "effort=1"),
    Format("bmp", [], "", streams=True),
    Format("tif", ["--depth", "16"], "compression=deflate,level=1", streams=True),
    Format("exr", [], None, streams=True),
]


def time_format(gpublur: Path, photo: Path, folder: Path, kind: Format, rounds: int) -> dict[str, float]:
    source, out = folder / f"in.{kind.suffix}", folder / f"out.{kind.suffix}"
    blurred, decoded = folder / "blurred.tif", folder / "decoded.tif"
    run: Command = [gpublur, "--quiet"]
    seconds([*run, photo, source, "-r0", *kind.options, "--compression", "1"])
    commands: dict[str, Command] = {"gpublur": [*run, source, out, "-r", SIGMA, *kind.options]}
    if kind.streams:
        commands["both"] = [*run, source, out, "-r0", *kind.options]
    else:
        seconds([*run, source, blurred, "-r", SIGMA, "--compression", "0"])
        commands["decoding"] = [*run, source, decoded, "-r0", "--compression", "0"]
        commands["encoding"] = [*run, blurred, out, "-r0", *kind.options]
    if kind.vips_options is not None:
        commands["libvips"] = ["vips", "gaussblur", source, f"{out}[{kind.vips_options}]", SIGMA]
    return paired_seconds(commands, rounds, budget=15)


def cpus_used(command: Command) -> tuple[float, float]:
    """Seconds, and how many CPUs were busy on average."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = seconds(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / wall


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="a phone's tiled HEIC of 12 megapixels")
    parser.add_argument("--cpus", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", nargs="*", help="suffixes, such as avif")
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    args = parser.parse_args()
    use_cpus(args.cpus)

    missed = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print("        gpublur    alone  libvips")
        for kind in [kind for kind in FORMATS if args.only is None or kind.suffix in args.only]:
            times = time_format(args.gpublur, args.photo, folder, kind, args.rounds)
            ours, vips = times["gpublur"], times.get("libvips")
            alone = times["both"] if kind.streams else times["decoding"] + times["encoding"]
            print(f"{kind.suffix:6} {ours:8.3f} {alone:8.3f}", f"{vips:8.3f}" if vips else "", flush=True)
            if ours > MOST_OVER_CODEC * alone:
                missed.append(f"{kind.suffix}: {ours / alone:.2f} of the codec's time")
            if vips and ours > vips:
                missed.append(f"{kind.suffix}: {ours / vips:.2f} of libvips's time")
        to_jpeg = [args.gpublur, args.photo, folder / "out.jpg", "-r", SIGMA]
        wall, cpus = sorted(cpus_used(to_jpeg) for _ in range(args.rounds))[args.rounds // 2]
        print(f"HEIC to JPEG: {wall:.3f} s on {cpus:.2f} of {args.cpus} CPUs")
        if cpus < LEAST_SHARE_OF_CPUS * args.cpus:
            missed.append("HEIC to JPEG leaves CPUs idle")
    for line in missed:
        print("MISSED", line)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

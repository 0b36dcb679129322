#!/usr/bin/env python3
"""Times 4K yuv420p Y4M through gpublur, through cat, and through FFmpeg's gblur, between the same pipes.

The status is 1 if gpublur has less than 80% of cat's rate, or 55% on the two cores that it then shares with
the pipes. Needs OpenCV; FFmpeg runs if it is on the PATH.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from processes import Command, paired_seconds

WIDTH, HEIGHT = 3840, 2160
HEADER = f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F30:1 Ip A1:1 C420jpeg\n".encode()
STORED_FRAMES = 10
LEAST_SHARE = 0.8 if len(os.sched_getaffinity(0)) > 2 else 0.55


def check(command: str, frame: bytes, sigma: int) -> None:
    result = subprocess.run(command, shell=True, input=HEADER + frame, capture_output=True, check=True).stdout
    given, made = (
        np.frombuffer(data[-len(frame) + 6 :], np.uint8)[: WIDTH * HEIGHT].reshape(HEIGHT, WIDTH)
        for data in (frame, result)
    )
    expected = cv2.GaussianBlur(given.astype("float32"), (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)
    if np.abs(made - expected).max() > 1:
        sys.exit(f"{command}: wrong results")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--frames", type=int, default=300, help=f"a multiple of {STORED_FRAMES}")
    parser.add_argument("--options", nargs="+", default=["-b auto"], help="each set is timed")
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    args = parser.parse_args()
    frame = b"FRAME\n" + np.random.default_rng(1).bytes(WIDTH * HEIGHT * 3 // 2)

    missed = False
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "header").write_bytes(HEADER)
        Path(folder, "frames").write_bytes(frame * STORED_FRAMES)
        source = shlex.join(
            ["cat", f"{folder}/header", *[f"{folder}/frames"] * (args.frames // STORED_FRAMES)]
        )
        for sigma in 8, 50:
            filters = {each: f"{shlex.quote(str(args.gpublur))} -r {sigma} {each}" for each in args.options}
            for command in filters.values():
                check(command, frame, sigma)
            filters["cat"] = "cat"
            if shutil.which("ffmpeg"):
                filters["gblur"] = f"ffmpeg -v error -i - -vf gblur=sigma={sigma} -f yuv4mpegpipe -"
            pipes: dict[str, Command] = {
                name: ["bash", "-o", "pipefail", "-c", f"{source} | {command} | cat > /dev/null"]
                for name, command in filters.items()
            }
            times = paired_seconds(pipes, rounds=3)
            missed |= times["cat"] / times[args.options[0]] < LEAST_SHARE
            print(
                f"sigma {sigma:<3}",
                *(f"{name}: {args.frames / time:.0f} frames/s" for name, time in times.items()),
                sep="   ",
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

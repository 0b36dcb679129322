#!/usr/bin/env python3
"""Times a lock screen and a placeholder, each made from a JPEG, against `vips thumbnail` to the same size.

The status is 1 if a target is missed. Needs vips and GNU time.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from processes import Command, paired_seconds, peak_megabytes

MOST_MEGABYTES = 40
# gpublur's options, those of vips thumbnail, and how many times as fast gpublur is to be.
JOBS = {
    "lock screen": (
        "-f resize --size 1920x1080 --fit cover --then -r 20 --then -f tone --brightness 0.7",
        "1920 --height 1080 --crop centre",
        2,
    ),
    "placeholder": ("-f resize --size 32x --then -r 1", "32 --height 10000", 1),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    args = parser.parse_args()

    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, (options, peer_options, wanted) in JOBS.items():
            own: Command = [args.gpublur, args.photo, f"{folder}/own.png", *options.split()]
            peer: Command = ["vips", "thumbnail", args.photo, f"{folder}/peer.png", *peer_options.split()]
            seconds, megabytes = paired_seconds({"own": own, "peer": peer}, 9), peak_megabytes(own)
            met = seconds["peer"] >= wanted * seconds["own"] and megabytes < MOST_MEGABYTES
            missed += not met
            print(
                f"{name}: {seconds['own'] * 1000:.0f} ms in {megabytes:.0f} MB; vips thumbnail "
                f"{seconds['peer'] * 1000:.0f} ms in {peak_megabytes(peer):.0f} MB{'' if met else '; missed'}"
            )
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times --codec gpu on folders, against nvJPEG's ceiling: decoding and encoding one file, and nothing else.

There is a folder of each PHOTO, one of a 500x375 copy of the first, and one that mixes sizes, samplings,
progressive files and PNG. gpublur's time includes its start, and its files must be those of the CPU.
The status is 1 if a target is missed. Needs Pillow, and nvcc with nvJPEG.
"""

import argparse
import filecmp
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from processes import seconds

# nvJPEG's threads and files for each call. The ceiling is the best of these.
LARGE_BATCHES, SMALL_BATCHES = ((2, 32), (4, 32), (8, 16)), ((4, 64), (8, 64), (16, 32))
GPU, CPU = "--codec gpu", "-b cpu"


def fill_folder(folder: Path, files: list[Path], count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        file = files[number % len(files)]
        (folder / f"{number}{file.suffix}").symlink_to(file.resolve())
    return folder


def rate(gpublur: Path, options: str, files: list[Path], count: int, expected: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        inputs, outputs = fill_folder(Path(scratch, "in"), files, count), Path(scratch, "out")
        elapsed = seconds([gpublur, "-r8", *options.split(), inputs, "-o", outputs])
        if len(list(outputs.iterdir())) != count or not all(
            filecmp.cmp(file, outputs / file.name, shallow=False) for file in expected.iterdir()
        ):
            sys.exit(f"{options}: wrong results")
    return count / elapsed


def rates(gpublur: Path, files: list[Path], count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        expected = Path(scratch, "out")
        seconds([gpublur, "-r8", "-bcpu", fill_folder(Path(scratch, "in"), files, 40), "-o", expected])
        rate(gpublur, GPU, files, 40, expected)  # so that the driver has compiled the kernels
        counts = {GPU: count, f"{GPU} -j 4": count, CPU: count // 10}
        return {options: rate(gpublur, options, files, n, expected) for options, n in counts.items()}


def ceiling(program: Path, photo: Path, batches: tuple[tuple[int, int], ...], count: int) -> float:
    """Not every GPU has a hardware decoder."""
    for decoder in "hardware", "hybrid":
        try:
            return max(
                float(
                    subprocess.check_output([program, photo, *map(str, (*b, count // b[0] // b[1])), decoder])
                )
                for b in batches
            )
        except subprocess.CalledProcessError:
            print(f"nvJPEG's {decoder} decoder does not work here")
    sys.exit(1)


def make_mixture(folder: Path, photos: list[Path]) -> list[Path]:
    """Of twenty files, two are progressive and one is a PNG."""
    files = list(photos)
    picture = Image.open(photos[0])
    for n in range(20 - len(photos)):
        files.append(folder / (f"{n}.jpg" if n != 5 else "5.png"))
        copy = picture.resize((400 + 173 * n, 300 + 131 * n))
        copy.save(files[-1], quality=75 + n, subsampling=n % 3, progressive=n in (3, 9))
    return files


def report(name: str, found: dict[str, float]) -> None:
    print(f"{name:28}", *(f"{key}: {value:.0f}/s" for key, value in found.items()), sep="   ", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", nargs="+", type=Path, metavar="PHOTO", help="JPEGs of about 12 megapixels")
    parser.add_argument("--count", type=int, default=4000, help="of large files; ten times as many are small")
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    args = parser.parse_args()
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        program, small = Path(scratch, "nvjpeg_alone"), Path(scratch, "small.jpg")
        seconds(["nvcc", "-O2", Path(__file__).with_name("nvjpeg_alone.cu"), "-lnvjpeg", "-o", program])
        for photo in args.photos:
            found = rates(args.gpublur, [photo], args.count)
            found["ceiling"] = ceiling(program, photo, LARGE_BATCHES, 512)
            met &= min(found[GPU], found[f"{GPU} -j 4"]) >= 0.8 * found["ceiling"]
            report(photo.name, found)
        Image.open(args.photos[0]).resize((500, 375)).save(small, quality=90)
        found = rates(args.gpublur, [small], 10 * args.count)
        found["ceiling"] = ceiling(program, small, SMALL_BATCHES, 10000)
        met &= found[GPU] >= max(0.7 * found["ceiling"], found[CPU])
        report("500x375", found)
        report("mixed", rates(args.gpublur, make_mixture(Path(scratch), args.photos), args.count))
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())

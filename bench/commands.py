#!/usr/bin/env python3
"""Times whole commands, file to file, against the tools that are installed.

Reports time, peak memory, file size and the largest error against the true Gaussian, and writes
OUT/commands.json. The status is 1 if a target is missed. Needs NumPy, Pillow and GNU time.
"""

import argparse
import importlib.util
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from cases import RGB8, Case
from machines import processor_name
from PIL import Image
from processes import Command, paired_seconds, peak_megabytes, seconds, use_cpus, write_ppm
from truth import Truth

QUALITY = 90  # all the tools but FFmpeg then use the same tables, and none subsamples colour

OPENCV = f"""import sys, cv2
image = cv2.GaussianBlur(cv2.imread(sys.argv[1], -1), (0, 0), int(sys.argv[3]), borderType=1)
jpeg = [cv2.IMWRITE_JPEG_QUALITY, {QUALITY}, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, 0x111111]
cv2.imwrite(sys.argv[2], image, jpeg * sys.argv[2].endswith("jpg"))"""
PILLOW = f"""import sys; from PIL import Image, ImageFilter
image = Image.open(sys.argv[1]).filter(ImageFilter.GaussianBlur(int(sys.argv[3])))
image.save(sys.argv[2], quality={QUALITY}, subsampling=0)"""


@dataclass
class Job:
    name: str
    source: Path
    sigma: int
    times_faster_than_vips: float


def commands_for(job: Job, gpublur: Path) -> Iterator[tuple[str, Command]]:
    source, sigma, jpeg = job.source, str(job.sigma), job.source.suffix == ".jpg"

    def out(name: str) -> Path:
        return source.with_stem(name)

    yield "gpublur", [gpublur, source, out("gpublur"), "-r", sigma, *["-q", str(QUALITY)] * jpeg]
    if shutil.which("vips"):
        yield "libvips", ["vips", "gaussblur", source, f"{out('libvips')}{f'[Q={QUALITY}]' * jpeg}", sigma]
    if shutil.which("ffmpeg"):
        blur = ["-vf", f"gblur={sigma}", "-q:v", "3"]
        yield "FFmpeg", ["ffmpeg", "-v", "error", "-y", "-i", source, *blur, out("FFmpeg")]
    if magick := shutil.which("magick") or shutil.which("convert"):
        blur = ["-blur", f"0x{sigma}", *["-quality", str(QUALITY)] * jpeg]
        yield "ImageMagick", [magick, source, *blur, out("ImageMagick")]
    for name, module, script in ("OpenCV", "cv2", OPENCV), ("Pillow", "PIL", PILLOW):
        if importlib.util.find_spec(module):
            yield name, [sys.executable, "-c", script, source, out(name), sigma]


def rgb_of(path: Path) -> Any:
    return np.asarray(Image.open(path).convert("RGB"))


def measure(job: Job, commands: dict[str, Command], rounds: int) -> dict[str, dict[str, float]]:
    case = Case(RGB8, "gaussian", job.sigma)
    truth = Truth(rgb_of(job.source), case, points=400)
    expected = truth.at_points(case)
    peaks = {name: peak_megabytes(command) for name, command in commands.items()}
    rows = {}
    print(f"\n{job.name:32} seconds  peak MB  file MB  error in levels")
    for name, time in paired_seconds(commands, rounds).items():
        output = job.source.with_stem(name)
        size, error = output.stat().st_size / 1e6, truth.error(expected, rgb_of(output))
        rows[name] = {"seconds": time, "peak_mb": peaks[name], "file_mb": size, "error_levels": error}
        print(f"  {name:30} {time:7.3f} {peaks[name]:8.0f} {size:8.2f} {error:8.2f}", flush=True)
    return rows


def at_equal_size(job: Job, commands: dict[str, Command]) -> Iterator[tuple[str, Command]]:
    """Each PNG writer has its own default effort. So for each peer, gpublur is also run at the least effort
    that gives a file as small as the peer's, or else at its greatest."""
    source, sigma = job.source, str(job.sigma)

    def size_of(name: str, command: Command) -> int:
        seconds(command)
        return source.with_stem(name).stat().st_size

    for peer in [name for name in commands if name != "gpublur"]:
        name, wanted = f"gpublur at {peer}'s size", size_of(peer, commands[peer])
        for effort in range(1, 10):
            ours = [
                commands["gpublur"][0],
                source,
                source.with_stem(name),
                "-r",
                sigma,
                f"--compression={effort}",
            ]
            if size_of(name, ours) <= wanted:
                break
        yield name, ours


def size_against_zlib(job: Job) -> float:
    """Pillow's PNG is libpng's choice of filters and zlib at level 6."""
    ours, theirs = job.source.with_stem("gpublur"), job.source.with_stem("zlib")
    Image.open(ours).save(theirs, compress_level=6)
    return ours.stat().st_size / theirs.stat().st_size


def prepare_jobs(folder: Path, photo: Path, screenshot: Path) -> list[Job]:
    for suffix in "png", "ppm":
        Image.open(photo).save(folder / f"photo.{suffix}")
    shutil.copy(photo, folder / "photo.jpg")
    shutil.copy(screenshot, folder / "screenshot.png")
    return [
        Job("photo, PNG, sigma 8", folder / "photo.png", 8, 4),
        Job("screenshot, PNG, sigma 50", folder / "screenshot.png", 50, 8),
        Job("photo, JPEG, sigma 8", folder / "photo.jpg", 8, 1.6),
        Job("photo, PPM, sigma 8", folder / "photo.ppm", 8, 2.5),
    ]


def limits(folder: Path, gpublur: Path) -> Iterator[tuple[str, float, float]]:
    """What is measured, the figure, and the most that it may be."""
    photo, out = Image.open(folder / "photo.png"), folder / "out.png"
    photo.resize((64, 64)).save(folder / "tiny.png")
    tiny = paired_seconds({"": [gpublur, folder / "tiny.png", out, "-r", "8"]}, 101)[""]
    yield "64x64 PNG, ms", tiny * 1000, 5
    yield (
        "photo PNG on 2 threads, peak MB",
        peak_megabytes([gpublur, folder / "photo.png", out, "-r8", "-j2"]),
        40,
    )
    tall = write_ppm(folder / "tall.ppm", photo.width, photo.tobytes(), 10)
    seconds([gpublur, tall, folder / "tall.png", "-r", "0"])
    yield "ten times as tall, peak MB", peak_megabytes([gpublur, folder / "tall.png", out, "-r8", "-j2"]), 48


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="a colour JPEG of about 13 megapixels, 4:4:4")
    parser.add_argument("screenshot", type=Path, help="an opaque PNG of about 2940x1912")
    parser.add_argument("--cpus", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--tools", nargs="*", help="only these peers, such as libvips")
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    args = parser.parse_args()
    use_cpus(args.cpus)

    jobs, checks = {}, []
    with tempfile.TemporaryDirectory() as folder:
        for job in prepare_jobs(Path(folder), args.photo, args.screenshot):
            commands = dict(commands_for(job, args.gpublur))
            wanted = commands if args.tools is None else ["gpublur", *args.tools]
            commands = {name: commands[name] for name in wanted}
            if job.source.suffix == ".png":
                commands |= dict(at_equal_size(job, commands))
            rows = jobs[job.name] = measure(job, commands, args.rounds)
            if "libvips" in rows:
                share = rows["gpublur"]["seconds"] / rows["libvips"]["seconds"]
                checks.append((f"{job.name}, share of libvips's time", share, 1 / job.times_faster_than_vips))
            if job.source.suffix == ".png":
                checks.append((f"{job.name}, size against zlib 6", size_against_zlib(job), 1.5))
        checks += limits(Path(folder), args.gpublur)

    print()
    for name, value, most in checks:
        print(f"{name}: {value:.3f} (at most {most:.3g}){' MISSED' * (value > most)}")
    args.out.mkdir(parents=True, exist_ok=True)
    results = {"hardware": f"{processor_name()}, {args.cpus} CPUs", "jobs": jobs, "checks": checks}
    (args.out / "commands.json").write_text(json.dumps(results, indent=1))
    return int(any(value > most for _, value, most in checks))


if __name__ == "__main__":
    sys.exit(main())

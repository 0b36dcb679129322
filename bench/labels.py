#!/usr/bin/env python3
"""Times regions at scale: many boxes in a photo, a large COCO file, and boxes that move in video.

The status is 1 if a target is missed. Needs NumPy, Pillow and GNU time.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from processes import Command, paired_seconds, peak_megabytes, seconds, use_cpus

Box = tuple[int, ...]
Check = tuple[str, float, float]  # what is measured, the figure, and the most that it may be


def write_csv(path: Path, header: str, rows: list[Box]) -> Path:
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


def sets_of_boxes(width: int, height: int) -> dict[str, list[Box]]:
    def grid(columns: int, rows: int, size: Box | None) -> list[Box]:
        x, y = width // columns, height // rows
        return [(i % columns * x, i // columns * y, *(size or (x - 2, y - 2))) for i in range(columns * rows)]

    dice, half = random.Random(1), (width // 2, height // 2)
    return {
        "1000 of 12x12": grid(40, 25, (12, 12)),
        "10000 of 12x12": grid(100, 100, (12, 12)),
        "10000 that nearly touch": grid(100, 100, None),
        "400 that nearly touch": grid(20, 20, None),
        "10000 large, in a heap": [(*map(dice.randrange, half), *half) for _ in range(10000)],
        "one over everything": [(0, 0, width, height)],
        "100 strips, from edge to edge": grid(1, 100, (width, 12)),
    }


def many_boxes(gpublur: Path, photo: Path, folder: Path) -> Iterator[Check]:
    image = Image.open(photo).convert("RGB")
    image.save(folder / "in.ppm")
    whole: Command = [gpublur, folder / "in.ppm", folder / "out.ppm", "-r", "50", "--edge", "wrap"]
    for index, (name, boxes) in enumerate(sets_of_boxes(*image.size).items()):
        ours = [*whole, "--regions", write_csv(folder / "boxes.csv", "x,y,w,h", boxes)]
        times = paired_seconds({"whole": whole, "regions": ours}, 7)
        seconds(ours)
        if np.array_equal(Image.open(folder / "out.ppm"), image):
            sys.exit(f"{name}: nothing has changed")
        label = f"{name}: {times['regions']:.3f} s, times the whole frame's {times['whole']:.3f}"
        yield label, times["regions"] / times["whole"], 10 if index else 5


def write_coco(path: Path) -> None:
    """As large as COCO's own training set, and in its layout."""
    dice, images = random.Random(1), 118_000
    outlines = [json.dumps([[round(dice.uniform(0, 400), 2) for _ in range(46)]]) for _ in range(1000)]
    listed = [{"id": i, "file_name": f"{i:012}.ppm", "width": 640, "height": 480} for i in range(images)]
    with path.open("w") as file:
        file.write(f'{{"images": {json.dumps(listed)}, "annotations": [')
        for i in range(860_000):
            file.write(
                f'{"," * (i > 0)}{{"segmentation": {outlines[i % 1000]}, "area": 2765.14865, "iscrowd": 0, '
                f'"image_id": {i * 7919 % images}, "bbox": [199.84, 200.46, 77.71, 70.88], '
                f'"category_id": 1, "id": {i}}}'
            )
        file.write('], "categories": [{"id": 1, "name": "person"}]}')


def large_coco(gpublur: Path, folder: Path) -> Iterator[Check]:
    labels, image = folder / "coco.json", folder / f"{7:012}.ppm"
    write_coco(labels)
    Image.new("RGB", (640, 480)).save(image)
    megabytes = labels.stat().st_size / 1e6
    for shape in "rect", "outline":
        command: Command = [gpublur, image, folder / "out.ppm", "-r9", "--require-regions"]
        command += ["--regions", labels, "--shape", shape]
        yield f"{megabytes:.0f} MB of COCO, {shape}: seconds", paired_seconds({"": command}, 3, 15)[""], 5
        yield f"{megabytes:.0f} MB of COCO, {shape}: peak MB", peak_megabytes(command), 2 * megabytes


def moving_boxes(gpublur: Path, folder: Path) -> Iterator[Check]:
    frames, clip = 48, folder / "clip.y4m"
    frame = np.random.default_rng(1).bytes(3840 * 2160 * 3 // 2)
    clip.write_bytes(b"YUV4MPEG2 W3840 H2160 F25:1 C420jpeg\n" + (b"FRAME\n" + frame) * frames)
    rows: list[Box] = [
        (f, 600 * i + 9 * f, 300 * i + 5 * f, 240 + f, 300) for f in range(frames) for i in range(5)
    ]
    tracks = write_csv(folder / "tracks.csv", "frame,x,y,w,h", rows)
    for name, script in ("through pipes", 'cat "$0" | "$@" | cat'), ("from a file, discarded", '"$@" < "$0"'):
        whole: Command = ["sh", "-c", f"{script} > /dev/null", clip, gpublur, "-r", "20"]
        times = paired_seconds({"whole": whole, "regions": [*whole, "--regions", tracks]}, 7)
        label = f"4K with 5 moving boxes, {name}: {frames / times['regions']:.0f} frames/s"
        yield f"{label}, share of whole frames' time", times["regions"] / times["whole"], 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="of about 13 megapixels")
    parser.add_argument("--cpus", type=int, default=2)
    parser.add_argument("--gpublur", type=Path, default=Path("build/gpublur"))
    args = parser.parse_args()
    use_cpus(args.cpus)

    missed = False
    with tempfile.TemporaryDirectory() as name:
        gpublur, folder = args.gpublur, Path(name)
        for checks in (
            many_boxes(gpublur, args.photo, folder),
            large_coco(gpublur, folder),
            moving_boxes(gpublur, folder),
        ):
            for label, value, most in checks:
                print(f"{label}: {value:.2f} (at most {most:.3g}){' MISSED' * (value > most)}", flush=True)
                missed |= value > most
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

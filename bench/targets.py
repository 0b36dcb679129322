"""The speeds that the kernels are meant to reach, checked against the rows of a sweep."""

from collections.abc import Iterator
from typing import Any

Row = dict[str, Any]

TIMES_FASTER_THAN_OPENCV = {"gaussian": {2: 2, 8: 4, 32: 25}, "box": {2: 2, 8: 2, 32: 2}}


def label(row: Row) -> str:
    return f"{row['pixels']} {row['filter']} {row['radius']:g}"


def find(rows: list[Row], like: Row, **changes: Any) -> Row | None:
    return next((row for row in rows if label(row) == label(like | changes)), None)


def copies_allowed(row: Row) -> float:
    pixels, radius = row["pixels"], row["radius"]
    if pixels.endswith(("translucent", "linear")):
        return 8
    if pixels.endswith(("16", "float")):
        return 4
    if row["filter"] == "box":
        rgba = 1.3 if radius <= 8 else 3
    else:
        rgba = 1.3 if radius <= 2 else 1.8 if radius == 8 else 2.5
    return rgba * {"RGBA8": 1, "RGBA8-opaque": 1.15}.get(pixels, 1.3)


def missed_on_gpu(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        ms = row["ms"]
        copies = row["kernel_ms"] / row["copy_ms"]
        if copies > copies_allowed(row):
            yield f"{label(row)}: {copies:.2f} copies, not {copies_allowed(row):.2f}"
        if "NPP" in ms and ms["gpublur, portable"] > ms["NPP"]:
            yield f"{label(row)}: portable kernels at {ms['gpublur, portable'] / ms['NPP']:.2f} of NPP's time"


def missed_on_cpu(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        ms, photo = row["ms"], row["pixels"] in ("RGB8", "RGBA8")
        wanted = TIMES_FASTER_THAN_OPENCV[row["filter"]].get(row["radius"], 1) if photo else 1
        if "OpenCV" in ms and ms["OpenCV"] / ms["gpublur"] < wanted:
            yield f"{label(row)}: {ms['OpenCV'] / ms['gpublur']:.2f} times OpenCV's speed, not {wanted}"
        small = find(rows, row, radius=8) if photo and row["radius"] == 512 else None
        if small and ms["gpublur"] > 1.5 * small["ms"]["gpublur"]:
            yield f"{label(row)}: {ms['gpublur'] / small['ms']['gpublur']:.2f} times radius 8, not 1.5"

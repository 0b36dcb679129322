"""The speeds that the kernels are meant to reach, checked against the rows of a sweep."""

from collections.abc import Iterator
from typing import Any

Row = dict[str, Any]

# By kind of sample, filter and radius. Anywhere else it is enough to be ahead.
TIMES_FASTER_THAN_OPENCV: dict[tuple[str, str], dict[float, float]] = {
    ("8", "gaussian"): {2: 2, 8: 7, 32: 50},
    ("8", "box"): {2: 2, 8: 2, 32: 2},
    ("16", "box"): {8: 1.3, 32: 1.3},
    ("-float", "gaussian"): {2: 1.3},
    ("-float", "box"): {32: 1.3},
}

# For windows.py, by filter and radius.
WINDOW_MS_ON_GPU: dict[tuple[str, float], float] = {
    ("bilateral", 1): 0.3,
    ("bilateral", 3): 1.8,
    ("bilateral", 8): 12,
    ("median", 3): 0.6,
    ("motion", 200): 1.5,
    ("lens", 64): 3,
}
WINDOW_TIMES_FASTER: dict[tuple[str, str, float], float] = {("OpenCV", "bilateral", 3): 2}


def label(row: Row) -> str:
    return f"{row['pixels']} {row['filter']} {row['radius']:g}"


def find(rows: list[Row], like: Row, **changes: Any) -> Row | None:
    return next((row for row in rows if label(row) == label(like | changes)), None)


def copies_allowed(row: Row) -> float:
    pixels, radius = row["pixels"], row["radius"]
    if pixels.endswith(("translucent", "linear")):
        return 6
    if pixels.endswith(("16", "float")):
        return 3.5
    if row["filter"] == "box":
        rgba = 1.3 if radius <= 8 else 2.5
    else:
        rgba = 1.3 if radius <= 2 else 1.45 if radius in (8, 32) else 1.6
    return rgba * {"RGBA8": 1, "RGBA8-opaque": 1.15, "grey8": 1.5}.get(pixels, 1.2)


def missed_on_gpu(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        ms = row["ms"]
        copies = row["kernel_ms"] / row["copy_ms"]
        if copies > copies_allowed(row):
            yield f"{label(row)}: {copies:.2f} copies, not {copies_allowed(row):.2f}"
        if "NPP" in ms and ms["gpublur, portable"] > ms["NPP"]:
            yield f"{label(row)}: portable kernels at {ms['gpublur, portable'] / ms['NPP']:.2f} of NPP's time"
        for peer in ms:
            if not peer.startswith("gpublur") and ms[peer] < ms["gpublur"]:
                yield f"{label(row)}: {ms['gpublur'] / ms[peer]:.2f} of {peer}'s time"


def missed_on_cpu(rows: list[Row]) -> Iterator[str]:
    for row in rows:
        ms, samples = row["ms"], row["pixels"].removeprefix("RGBA").removeprefix("RGB")
        wanted = TIMES_FASTER_THAN_OPENCV.get((samples, row["filter"]), {}).get(row["radius"], 1)
        if "OpenCV" in ms and ms["OpenCV"] / ms["gpublur"] < wanted:
            yield f"{label(row)}: {ms['OpenCV'] / ms['gpublur']:.2f} times OpenCV's speed, not {wanted}"
        small = find(rows, row, radius=8) if row["radius"] == 512 else None
        if small and ms["gpublur"] > 1.5 * small["ms"]["gpublur"]:
            yield f"{label(row)}: {ms['gpublur'] / small['ms']['gpublur']:.2f} times radius 8, not 1.5"

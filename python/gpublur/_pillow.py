"""Pillow's images: their modes, orientation and JPEG origin."""

import re
from typing import Any

import numpy as np
from PIL import Image

from gpublur._arrays import CHANNELS_LAST, filter_numpy
from gpublur._contexts import result_shape
from gpublur._filter import REDACT, USE_COLOR, Extras, Job, Options, Selection, link, steps_of

# The gpublur_alpha of each mode whose samples are amounts.
ALPHAS = dict.fromkeys(("L", "RGB", "RGBX", "CMYK", "YCbCr", "I;16", "F"), 0)
ALPHAS |= {"LA": 1, "RGBA": 1, "La": 2, "RGBa": 2}

KEPT_INFO = "icc_profile", "dpi"  # EXIF, for one, may hold an unfiltered thumbnail
ORIENTATION, UPRIGHT = 0x112, 1
JPEG_BLOCK, JPEG_GUARD = 8, 2


def _was_turned(image: Any) -> bool:
    """Whether the file had an orientation. ImageOps.exif_transpose removes that from all but `applist`."""
    for _, segment in image.applist:
        exif = Image.Exif()
        if segment.startswith(b"Exif\0\0"):
            exif.load(segment)
        if exif.get(ORIENTATION, UPRIGHT) != UPRIGHT or re.search(rb'tiff:Orientation(="|>)[2-8]', segment):
            return True
    return False


def _grown_along(hidden: Any, axis: int, unit: int) -> Any:
    size = hidden.shape[axis]
    units = np.logical_or.reduceat(hidden, np.arange(0, size, unit), axis)
    near = (np.clip(np.arange(size) + offset, 0, size - 1) // unit for offset in (-1, 0, 1))
    return np.logical_or.reduce([units.take(indices, axis) for indices in near])


def _grown_to_units(image: Any, selection: Selection) -> Selection:
    """Ringing spreads a JPEG's pixel over its whole coding unit, and upsampling one pixel further."""
    regions, polygons, mask, feather, guard, flags = selection
    paint = (REDACT, 0, 0, 0, 1, USE_COLOR, 0, 0, 0, 0, (1,))
    job: Job = paint, None, None, (regions, polygons, mask, 0, 0, flags), 0, None
    hidden = filter_numpy(np.zeros((image.height, image.width), np.float32), None, "HW", job, "cpu") > 0
    units = [JPEG_BLOCK * max(layer[factor] for layer in image.layer) for factor in (2, 1)]
    was_turned = _was_turned(image)
    for axis, unit in enumerate(units):
        if was_turned:  # the axes may have swapped, and the units may begin at either end
            from_end = np.flip(_grown_along(np.flip(hidden), axis, max(units)))
            hidden = _grown_along(hidden, axis, max(units)) | from_end
        else:
            hidden = _grown_along(hidden, axis, unit)
    return b"", (), np.ascontiguousarray(hidden, np.float32), feather, max(guard, JPEG_GUARD), 0


def _has_direction(step: Job) -> bool:
    extras = step[5] or Extras()
    return extras.radius_map is not None or any((*extras.size[:2], *extras.offset, extras.weights[1]))


def filter_pillow(image: Any, job: Job, options: Options) -> Any:
    steps = steps_of(job)
    orientation = image.getexif().get(ORIENTATION, UPRIGHT)
    if image.mode not in ALPHAS:
        raise ValueError(f"a Pillow image of mode {image.mode!r} cannot be filtered; convert it first")
    if "transparency" in image.info:
        raise ValueError("the image has a transparent colour; convert it to 'RGBA' first")
    if options.get("out") is not None or options.get("layout") is not None:
        raise TypeError("a Pillow image takes neither out= nor layout=")
    if orientation != UPRIGHT and any(step[3] or _has_direction(step) for step in steps):
        raise ValueError(
            "the image is stored turned, so regions, sizes and directions would miss; "
            "use ImageOps.exif_transpose(image, in_place=True)"
        )
    x = np.asarray(image)
    layout = CHANNELS_LAST[x.ndim]
    for i, (described, radii, radii_y, selection, alpha, extras) in enumerate(steps):
        is_in_units = i == 0 or not result_shape(x.shape, layout, link(steps[:i]))
        if selection and described[0] == REDACT and image.format in ("JPEG", "MPO") and is_in_units:
            steps[i] = described, radii, radii_y, _grown_to_units(image, selection), alpha, extras

    samples = (
        filter_numpy(x, None, layout, link(steps, ALPHAS[image.mode]), options.get("backend", "auto"))
        if x.size
        else x
    )
    result = Image.frombytes(image.mode, samples.shape[1::-1], samples if x.size else b"")
    result.info = {key: image.info[key] for key in KEPT_INFO if key in image.info}
    if result.size != image.size:
        result.info.pop("dpi", None)
    if orientation != UPRIGHT:
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        result.info["exif"] = exif.tobytes()
    return result

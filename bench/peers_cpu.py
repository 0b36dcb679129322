"""OpenCV on host memory."""

from collections.abc import Callable

import cv2
from cases import Array, Call, Case


def opencv(case: Case, source: Array, target: Array) -> Call:
    side = 2 * int(case.radius) + 1
    if case.filter == "box":
        return lambda: cv2.blur(source, (side, side), target, borderType=cv2.BORDER_REPLICATE)
    return lambda: cv2.GaussianBlur(source, (0, 0), case.radius, target, borderType=cv2.BORDER_REPLICATE)


PEERS: dict[str, list[Callable[[Case, Array, Array], Call | None]]] = {"OpenCV": [opencv]}

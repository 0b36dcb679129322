"""OpenCV on host memory."""

from collections.abc import Callable

import cv2
from cases import BILATERAL_RANGE, BILATERAL_REACH, Array, Call, Case


def opencv(case: Case, source: Array, target: Array) -> Call:
    side = 2 * int(case.radius) + 1
    if case.filter == "box":
        return lambda: cv2.blur(source, (side, side), target, borderType=cv2.BORDER_REPLICATE)
    return lambda: cv2.GaussianBlur(source, (0, 0), case.radius, target, borderType=cv2.BORDER_REPLICATE)


def opencv_window(case: Case, source: Array, target: Array) -> Call:
    if case.filter == "median":
        return lambda: cv2.medianBlur(source, 2 * int(case.radius) + 1, target)
    side, sigmas = 2 * BILATERAL_REACH[case.radius] + 1, (255 * BILATERAL_RANGE, case.radius)
    return lambda: cv2.bilateralFilter(source, side, *sigmas, target, cv2.BORDER_REPLICATE)


PEERS: dict[str, list[Callable[[Case, Array, Array], Call | None]]] = {"OpenCV": [opencv]}

"""Chains, and the filters that came with them, against Pillow and SciPy."""

from functools import partial

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import gpublur

RGB = np.random.default_rng(1).integers(0, 256, (60, 80, 3), np.uint8)
FLOATS = RGB[..., 0].astype(np.float32) / 255


@pytest.mark.parametrize("size", [(31, 17), (200, 130)])
@pytest.mark.parametrize(("method", "pillows"), [("lanczos", 1), ("linear", 2), ("cubic", 3)])
def test_resize_is_pillows(size, method, pillows):
    expected = np.asarray(Image.fromarray(FLOATS).resize(size, pillows))
    np.testing.assert_allclose(gpublur.resize(FLOATS, size, fit="fill", method=method), expected, atol=1e-5)


def test_sizes_and_layouts():
    assert gpublur.resize(RGB, "50%").shape == (30, 40, 3)
    assert gpublur.resize(RGB, (None, 15)).shape == gpublur.resize(RGB, "20x").shape == (15, 20, 3)
    planes = np.stack([RGB.transpose(2, 0, 1)] * 2)
    result = gpublur.backdrop(planes, 3, size=(30, 50), layout="NCHW")
    np.testing.assert_array_equal(result[1].transpose(1, 2, 0), gpublur.backdrop(RGB, 3, size="30x50"))
    out = np.empty((30, 40, 3), np.uint8)
    assert gpublur.resize(RGB, "50%", out=out) is out
    assert gpublur.resize(Image.fromarray(RGB), (40, 40)).size == (40, 30)


@pytest.mark.parametrize("size", [5, "5", (0, 4), (None, None), (1, 2, 3), "x", "0%"])
def test_wrong_sizes(size):
    with pytest.raises(ValueError, match="size|scale"):
        gpublur.resize(RGB, size)


def test_windows_are_scipys():
    np.testing.assert_array_equal(gpublur.erode(RGB, 4), ndimage.minimum_filter(RGB, (9, 9, 1)))
    np.testing.assert_array_equal(
        gpublur.dilate(RGB, 2, edge="wrap"), ndimage.maximum_filter(RGB, (5, 5, 1), mode="wrap")
    )
    weights = np.array([[1, 2, 0], [0, 0, -3], [4, 0, -4]])
    np.testing.assert_allclose(
        gpublur.matrix(FLOATS, weights), ndimage.correlate(FLOATS, weights, mode="nearest"), atol=1e-5
    )
    blurred = ndimage.gaussian_filter(FLOATS, 2, mode=("nearest", "wrap"), truncate=6)
    np.testing.assert_allclose(gpublur.highpass(FLOATS, "2.5%", panorama=True), FLOATS - blurred, atol=1e-4)
    np.testing.assert_allclose(
        gpublur.glow(FLOATS, 2, amount=0.5, edge="wrap", edge_y="clamp"), FLOATS + blurred / 2, atol=1e-4
    )


def test_tone_and_shadow():
    assert gpublur.tone(np.uint8([[[200, 100, 0]]]), brightness=0.5, color=(0, 0, 1, 0.2)).tolist() == [
        [[80, 40, 51]]
    ]
    result = gpublur.shadow(np.uint8([[[9, 9, 9, 255]]]), 0, offset=(1, 0), color=(1, 0, 0), expand=True)
    assert result.tolist() == [[[0, 0, 0, 0], [9, 9, 9, 255], [255, 0, 0, 255]]]


def test_a_radius_map():
    depth = np.zeros((30, 40))
    depth[:, 20:] = 1
    result = gpublur.gaussian(RGB, 6, radius_map=depth)
    np.testing.assert_array_equal(result[:, :38], RGB[:, :38])
    assert np.abs(result[:, 42:].astype(int) - gpublur.gaussian(RGB, 6)[:, 42:]).max() <= 2
    with pytest.raises(ValueError, match="proportions"):
        gpublur.gaussian(RGB, 6, radius_map=depth.T)


def test_a_chain_rounds_once():
    steps = (
        partial(gpublur.resize, size="150%"),
        partial(gpublur.tone, brightness=3),
        lambda x: gpublur.box(x, 2, regions=[(5, 5, 50, 40)]),
        partial(gpublur.tone, brightness=0.3),
    )
    expected = RGB.astype(np.float32) / 255
    for step in steps:
        expected = step(expected)
    assert np.abs(gpublur.chain(RGB, *steps) - expected.clip(0, 1) * 255).max() < 0.51
    assert (
        gpublur.reach(gpublur.chain, partial(gpublur.box, radius=3), partial(gpublur.erode, radius=5)) == 10
    )
    with pytest.raises(ValueError, match=r"step 2 \(median\)"):
        gpublur.chain(RGB, steps[0], partial(gpublur.median, radius=500))
    with pytest.raises(ValueError, match="16 steps"):
        gpublur.chain(RGB, *steps[1:2] * 17)

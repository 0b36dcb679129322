"""NumPy arrays and Pillow images, against SciPy in float64."""

import io
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy import ndimage

import gpublur

SCIPY_EDGES = {
    "clamp": "nearest",
    "reflect": "reflect",
    "mirror": "mirror",
    "wrap": "wrap",
    "zero": "constant",
}
FILTERS = (
    gpublur.gaussian,
    gpublur.box,
    gpublur.unsharp,
    gpublur.median,
    gpublur.bilateral,
    gpublur.motion,
    gpublur.lens,
)


def noise(*shape, dtype=np.uint8):
    values = np.random.default_rng(1).random(shape)
    return (values * np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else values).astype(dtype)


def truth(x, sigma, edge="clamp"):
    return ndimage.gaussian_filter(x.astype(float), (sigma, sigma, 0), mode=SCIPY_EDGES[edge], truncate=8)


@pytest.mark.parametrize("edge", SCIPY_EDGES)
@pytest.mark.parametrize("sigma", [0.7, 3, 9])
@pytest.mark.parametrize(("dtype", "bound"), [(np.uint8, 1), (np.uint16, 8), (np.float32, 1 / 8192)])
def test_the_gaussian_is_within_its_bound(edge, sigma, dtype, bound):
    x = noise(50, 70, 3, dtype=dtype)
    y = gpublur.gaussian(x, sigma, edge=edge)
    assert y.dtype == dtype
    assert abs(y - truth(x, sigma, edge)).max() <= bound


@pytest.mark.parametrize("sigma", [0.7, 3, 9])
def test_halves_are_within_one_step_of_the_rounded_truth(sigma):
    x = noise(50, 70, 3, dtype=np.float16)
    steps = gpublur.gaussian(x, sigma).view(np.int16) - truth(x, sigma).astype(np.float16).view(np.int16)
    assert abs(steps).max() <= 1


def test_the_other_filters_match_scipy():
    x = noise(40, 50)
    assert np.array_equal(gpublur.median(x, 2, radius_y=1), ndimage.median_filter(x, (3, 5), mode="nearest"))
    assert abs(gpublur.box(x, 3) - ndimage.uniform_filter(x * 1.0, 7, mode="nearest")).max() <= 0.5
    assert np.array_equal(gpublur.motion(x, 4, angle=90), gpublur.box(x, 0, radius_y=4))
    assert abs(gpublur.pixelate(x, 10)[::10, ::10] - x.reshape(4, 10, 5, 10).mean((1, 3))).max() <= 0.51
    edges = np.hypot(*(ndimage.sobel(x * 1.0, axis, mode="nearest") for axis in (0, 1))) / 4
    assert abs(gpublur.sobel(x) - edges.clip(0, 255)).max() <= 1


@pytest.mark.parametrize("function", FILTERS)
def test_views_and_layouts_give_the_same_bytes(function):
    x = noise(2, 40, 60, 4)
    for view in x[:, ::-1, ::2, :3], np.broadcast_to(x[:1, :, :1], x.shape), np.asfortranarray(x):
        assert np.array_equal(function(view, 2), function(view.copy(), 2))
    planar = np.ascontiguousarray(x.transpose(0, 3, 1, 2))
    assert np.array_equal(function(planar, 2, layout="NCHW").transpose(0, 2, 3, 1), function(x, 2))


def test_each_image_has_its_own_radius():
    x, sigmas = noise(4, 30, 30, 7), [0, 0.5, 2, 11]
    y = gpublur.gaussian(x, np.array(sigmas, np.float32), layout="NHWC")
    assert np.array_equal(y[0], x[0])
    for image, result, sigma in zip(x, y, sigmas, strict=True):
        assert np.array_equal(result[..., 6], gpublur.gaussian(image[..., 6], sigma))


def test_out_may_be_the_input():
    x = noise(30, 30, 3)
    wanted, out = gpublur.gaussian(x, 2), np.empty_like(x)
    assert gpublur.gaussian(x, 2, out=out) is out
    assert gpublur.gaussian(x, 2, out=x) is x
    assert np.array_equal(out, wanted) and np.array_equal(x, wanted)


def test_an_empty_batch_stays_empty():
    assert gpublur.gaussian(noise(0, 8, 8, 3), 1).shape == (0, 8, 8, 3)


def test_redaction_depends_on_nothing_that_it_hides():
    x, mask = noise(40, 40, 3), np.zeros((40, 40), bool)
    mask[10:20, 5:30] = True
    other = np.where(mask[..., None], 255 - x, x)
    y = gpublur.redact(x, regions=[(5, 10, 25, 10)])
    assert np.array_equal(y, gpublur.redact(other, regions=[(5, 10, 25, 10)]))
    assert np.array_equal(y[~mask], x[~mask])
    assert (gpublur.redact(x, mask=mask, color=(1, 0, 0))[mask] == (255, 0, 0)).all()


@pytest.mark.parametrize(
    ("error", "text", "x", "arguments"),
    [
        (ValueError, "layout", noise(3, 20, 20), {}),
        (ValueError, "layout", noise(20, 20), {"layout": "HWC"}),
        (ValueError, "axes", noise(20), {}),
        (TypeError, "float32", np.zeros((9, 9)), {}),
        (TypeError, "byte order", np.zeros((9, 9), ">u2"), {}),
        (TypeError, "list", [[1, 2]], {}),
        (TypeError, "masked", np.ma.array(noise(9, 9)), {}),
        (ValueError, "radius", noise(9, 9), {"sigma": -1}),
        (ValueError, "radius", noise(9, 9), {"sigma": float("nan")}),
        (TypeError, "number", noise(9, 9), {"sigma": "2"}),
        (ValueError, "2 radii for 3", noise(3, 9, 9, 1), {"sigma": [1, 2]}),
        (ValueError, "'clamp'", noise(9, 9), {"edge": "nearest"}),
        (TypeError, "'mode'", noise(9, 9), {"mode": "wrap"}),
        (ValueError, "shape", noise(9, 9), {"out": noise(9, 8)}),
        (ValueError, "read-only", noise(9, 9), {"out": np.broadcast_to(noise(9, 9), (9, 9))}),
        (ValueError, "2 or 4", noise(9, 9, 3), {"alpha": "weighted"}),
        (ValueError, "labels", noise(9, 9), {"mask": 2 * np.eye(9, dtype=np.uint8)}),
        (ValueError, "shares", noise(9, 9), {"regions": [(0.2, 0.2, 0.5, 0.5)]}),
        (ValueError, "outside", noise(9, 9), {"regions": [(20, 20, 2, 2)]}),
        (ValueError, "convert", Image.new("P", (9, 9)), {}),
    ],
)
def test_wrong_arguments_are_named(error, text, x, arguments):
    with pytest.raises(error, match=text):
        gpublur.gaussian(x, **{"sigma": 1} | arguments)


def test_the_gpu_gives_the_same_bytes_or_says_that_it_is_missing():
    x = noise(30, 30, 3)
    try:
        assert np.array_equal(gpublur.gaussian(x, 2, backend="cuda"), gpublur.gaussian(x, 2, backend="cpu"))
    except gpublur.Error as error:
        assert "driver" in str(error) or "GPU" in str(error)


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK", "I;16", "F"])
def test_pillow_images_keep_their_mode(mode):
    image = Image.fromarray(noise(20, 30)).convert(mode)
    result = gpublur.gaussian(image, 2)
    assert (result.mode, result.size) == (mode, image.size)
    assert np.array_equal(result, gpublur.gaussian(np.asarray(image), 2))


def as_jpeg(x, **options):
    Image.fromarray(x).save(file := io.BytesIO(), "JPEG", **options)
    return Image.open(file)


@pytest.mark.parametrize("shape", ["rect", "ellipse"])
def test_a_jpeg_keeps_no_ringing_of_what_is_hidden(shape):
    x = noise(64, 64, 3)
    other = x.copy()
    other[26:38, 26:38] ^= 255
    results = [
        np.asarray(gpublur.redact(as_jpeg(each), regions=[(21, 21, 22, 22)], shape=shape))
        for each in (x, other)
    ]
    assert np.array_equal(*results)


@pytest.mark.parametrize("subsampling", ["4:2:0", "4:2:2"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_nor_does_one_that_was_turned_upright_in_place(orientation, subsampling):
    exif = Image.Exif()
    exif[0x112] = orientation
    x = noise(75, 75, 3)
    other = x.copy()
    other[33:42, 33:42] ^= 255  # in the middle, where it stays however it is turned
    results = []
    for each in x, other:
        image = as_jpeg(each, exif=exif, subsampling=subsampling)
        ImageOps.exif_transpose(image, in_place=True)
        results.append(np.asarray(gpublur.redact(image, regions=[(33, 33, 9, 9)])))
    assert np.array_equal(*results)


@pytest.mark.parametrize("function", [gpublur.redact, gpublur.tone])
def test_the_name_of_a_colour_is_refused(function):
    with pytest.raises(TypeError, match="numbers from 0 to 1"):
        function(noise(9, 9, 3), color="red", regions=[(1, 1, 2, 2)])


def test_a_turned_photo_stays_turned_and_takes_no_regions():
    exif = Image.Exif()
    exif.update({0x112: 6, 0x13B: "Ada"})
    image = as_jpeg(noise(20, 30, 3), exif=exif)
    assert dict(gpublur.gaussian(image, 1).getexif()) == {0x112: 6}
    with pytest.raises(ValueError, match="exif_transpose"):
        gpublur.redact(image, regions=[(1, 1, 5, 5)])


def test_polygons_take_the_pixels_that_they_touch():
    x = np.zeros((6, 8), np.uint8)
    painted = gpublur.redact(x, polygons=[[(0, 0), (4, 4), (0, 4)]], regions=[(6, 5, 2, 1)], color=(1,))
    wanted = np.zeros_like(x)
    wanted[:4, :4] = np.tri(4) * 255
    wanted[5, 6:] = 255
    assert np.array_equal(painted, wanted)
    for wrong in [(0, 0), (4, 4), (0, 4)], [[(0.1, 0.1), (0.9, 0.1), (0.5, 0.9)]]:
        with pytest.raises(ValueError, match="polygon"):
            gpublur.redact(x, polygons=wrong)


def test_a_colour_has_a_value_for_each_channel():
    with pytest.raises(ValueError, match="each channel"):
        gpublur.redact(noise(9, 9, 3), regions=[(1, 1, 5, 5)], color=(0,))


def test_only_pillow_images_weight_alpha_unasked():
    x = np.zeros((9, 20, 4), np.uint8)
    x[:, :10] = 255
    assert gpublur.gaussian(Image.fromarray(x), 2).getpixel((10, 4))[0] == 255
    assert gpublur.gaussian(x, 2, alpha="weighted")[4, 10, 0] == 255
    assert gpublur.gaussian(x, 2)[4, 10, 0] < 128


@pytest.mark.parametrize("function", FILTERS)
def test_nothing_beyond_the_reach_counts(function):
    x, reach = noise(60, 60, dtype=np.float32), gpublur.reach(function, 3)
    inner = slice(30 - reach, 31 + reach)
    assert function(x[inner, inner], 3)[reach, reach] == pytest.approx(function(x, 3)[30, 30], abs=1e-4)


def test_pixelate_has_no_reach():
    with pytest.raises(ValueError, match="tile"):
        gpublur.reach(gpublur.pixelate, 8)


def blur_large(sigma):
    return gpublur.gaussian(noise(400, 500, 3), sigma)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forked_processes_get_the_same_bytes():
    sigmas = [1, 2, 7, 30] * 3
    wanted = list(map(blur_large, sigmas))
    with ThreadPoolExecutor(4) as threads, multiprocessing.get_context("fork").Pool(2) as processes:
        assert np.array_equal(list(threads.map(blur_large, sigmas)), wanted)
        assert np.array_equal(processes.map_async(blur_large, sigmas).get(60), wanted)

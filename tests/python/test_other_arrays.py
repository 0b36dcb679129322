"""CuPy, JAX and Dask, against NumPy."""

import numpy as np
import pytest

import gpublur

PIXELS = np.random.default_rng(1).integers(0, 256, (3, 60, 80, 3), np.uint8)


@pytest.mark.parametrize("sigma", [2, 9])
def test_cupy_views_on_a_side_stream(sigma):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        y = gpublur.gaussian(cupy.asarray(PIXELS)[:, ::-1, 1::2], sigma)
        assert isinstance(y, cupy.ndarray)
        assert np.array_equal(y.get(), gpublur.gaussian(PIXELS[:, ::-1, 1::2], sigma))


def test_jax_arrays_stay_on_their_device():
    jax = pytest.importorskip("jax")
    for device in {jax.devices()[0], jax.devices("cpu")[0]}:
        x = jax.device_put(PIXELS, device)
        results = [gpublur.gaussian(x + 0, sigma) for sigma in (2, 9)]
        for y, sigma in zip(results, (2, 9), strict=True):
            assert y.devices() == {device}
            assert np.array_equal(y + 0, gpublur.gaussian(PIXELS, sigma))
        halves = x.astype("bfloat16")
        assert np.array_equal(gpublur.box(halves, 1), gpublur.box(np.asarray(halves), 1))
    with pytest.raises(TypeError, match="pure_callback"):
        jax.jit(lambda x: gpublur.gaussian(x, 2))(x)


@pytest.mark.parametrize(("dtype", "bound"), [(np.uint8, 1), (np.float32, 255 / 8192)])
def test_the_dask_recipe_matches_the_whole_array(dtype, bound):
    distributed, array = pytest.importorskip("distributed"), pytest.importorskip("dask.array")
    x = np.random.default_rng(1).integers(0, 2, (25, 30, 3)).repeat(13, 0).repeat(13, 1).astype(dtype) * 255
    tiles, depth = array.from_array(x, (101, 150, -1)), gpublur.reach(gpublur.gaussian, 8)
    blurred = tiles.map_overlap(
        gpublur.gaussian, sigma=8, depth=(depth, depth, 0), boundary="none", meta=tiles
    )
    with distributed.Client(n_workers=2, threads_per_worker=2, dashboard_address=None, host="127.0.0.1"):
        assert abs(blurred.compute() - gpublur.gaussian(x, 8).astype(float)).max() <= bound

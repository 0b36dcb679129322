"""PyTorch's tensors, on the CPU and on each GPU that there is."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gpublur

torch = pytest.importorskip("torch")
make_fx = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
everywhere = pytest.mark.parametrize(
    "device", ["cpu", pytest.param(f"cuda:{max(torch.cuda.device_count() - 1, 0)}", marks=needs_gpu)]
)
PADDINGS = {"clamp": "edge", "reflect": "symmetric", "mirror": "reflect", "wrap": "wrap", "zero": "constant"}

# One for each way through the library: with no plan, and with one that needs tables and scratch memory.
CALLS = [(gpublur.gaussian, 2), (gpublur.gaussian, 9), (gpublur.box, 40), (gpublur.median, 3)]


def noise(*shape, device="cpu", dtype=torch.float32):
    values = torch.rand(shape, generator=torch.Generator().manual_seed(1))
    return (values if dtype.is_floating_point else values * 255).to(dtype).to(device)


def convolved(x, function, radius, edge):
    """By a plain convolution of a padded image, in float64, along one axis and then the other."""
    reach = int(8 * radius) + 1
    distance = torch.arange(-reach, reach + 1, dtype=torch.float64)
    is_box = function is gpublur.box
    taps = (radius + 1 - distance.abs()).clamp(0, 1) if is_box else (-0.5 * (distance / radius) ** 2).exp()
    for _ in range(2):
        sources = np.pad(np.arange(1, x.shape[-1] + 1), reach, PADDINGS[edge])
        lines = torch.nn.functional.pad(x.double(), (1, 0))[..., sources].flatten(0, -2)[:, None]
        x = torch.nn.functional.conv1d(lines, taps[None, None] / taps.sum()).reshape(x.shape).mT
    return x


@everywhere
@pytest.mark.parametrize("dtype", [torch.uint8, torch.uint16, torch.float16, torch.bfloat16, torch.float32])
@pytest.mark.parametrize("memory_format", [torch.contiguous_format, torch.channels_last])
def test_a_batch_is_its_images_one_by_one(device, dtype, memory_format):
    x, sigmas = (
        noise(5, 3, 40, 50, device=device, dtype=dtype).contiguous(memory_format=memory_format),
        [0, 0.3, 2, 5, 12],
    )
    y = gpublur.gaussian(x, torch.tensor(sigmas, dtype=torch.float64))
    assert (y.dtype, y.device, y.stride()) == (x.dtype, x.device, x.stride())
    for image, result, sigma in zip(x, y, sigmas, strict=True):
        assert torch.equal(result.float(), gpublur.gaussian(image, sigma).float())
        wanted = (
            convolved(image.cpu().float(), gpublur.gaussian, sigma, "clamp")
            if sigma
            else image.cpu().double()
        )
        bound = torch.finfo(dtype).eps * wanted + 1e-5 if dtype.is_floating_point else 1
        assert ((result.cpu().double() - wanted).abs() <= bound).all()


@everywhere
@pytest.mark.parametrize("edge", PADDINGS)
@pytest.mark.parametrize(
    ("function", "radius"),
    [(gpublur.gaussian, 1.5), (gpublur.gaussian, 9), (gpublur.box, 2.5), (gpublur.box, 33)],
)
def test_gradients_are_those_of_a_convolution(device, edge, function, radius):
    x, weights = noise(2, 2, 21, 40).requires_grad_(), noise(2, 2, 21, 40).flip(3) - 0.5
    (got,) = torch.autograd.grad(function(x.to(device), radius, edge=edge), x, weights.to(device))
    (wanted,) = torch.autograd.grad(convolved(x, function, radius, edge), x, weights.double())
    torch.testing.assert_close(got, wanted, atol=1 / 8192, rtol=0)


@everywhere
def test_gradients_have_gradients(device):
    x = noise(2, 1, 9, 9, device=device).requires_grad_()
    (slope,) = torch.autograd.grad(gpublur.gaussian(x, [1, 2]).square().sum() / 2, x, create_graph=True)
    (curvature,) = torch.autograd.grad(slope, x, x)
    torch.testing.assert_close(curvature, slope)


def test_a_gradient_is_never_dropped_in_silence():
    x = noise(3, 9, 9).requires_grad_()
    with pytest.raises(ValueError, match="detach"):
        gpublur.median(x, 1)
    with torch.no_grad():
        assert torch.equal(gpublur.median(x, 1), gpublur.median(x.detach(), 1))


@everywhere
def test_it_compiles_as_one_graph(device):
    def step(x, sigmas):
        return gpublur.box(gpublur.gaussian(2 * x, sigmas, edge="mirror"), 2, passes=2).square().sum()

    x, sigmas = noise(2, 3, 20, 20, device=device).requires_grad_(), torch.tensor([1.0, 2.5])
    results = [function(x, sigmas) for function in (step, torch.compile(step, fullgraph=True))]
    torch.testing.assert_close(*results)
    torch.testing.assert_close(*(torch.autograd.grad(result, x) for result in results))


@pytest.mark.parametrize(
    "function", [lambda x: gpublur.median(x, 1), lambda x: gpublur.redact(x, regions=[(1, 1, 5, 5)])]
)
def test_other_filters_break_a_graph_and_refuse_a_trace(function):
    x = noise(3, 20, 20)
    assert torch.equal(torch.compile(function, backend="eager")(x), function(x))
    with pytest.raises(TypeError, match="traced"):
        make_fx(function)(x)


@pytest.mark.filterwarnings("ignore")
def test_a_trace_records_the_blur():
    def blur(x):
        return gpublur.gaussian(x, 2)

    x = noise(3, 20, 20)
    for traced in torch.jit.trace(blur, x), make_fx(blur)(x):
        assert torch.equal(traced(1 - x), blur(1 - x))


@everywhere
def test_random_blur_draws_for_each_image(device):
    x, blur = (
        noise(1, 3, 16, 16, device=device).expand(200, -1, -1, -1),
        gpublur.torch.RandomGaussianBlur((1, 2), p=0.7),
    )
    results = []
    for module in blur, blur, torch.compile(blur, backend="eager", fullgraph=True):
        torch.manual_seed(3)
        results.append(module(x))
    assert all(torch.equal(result, results[0]) for result in results)
    blurred = results[0][(results[0] != x).flatten(1).any(1)]
    assert 115 < len(blurred) < 165
    assert len(blurred[:, 0, 8, 8].unique()) > 100


def blur_in_worker(images):
    return gpublur.gaussian(torch.stack(images), 2)


@pytest.mark.filterwarnings("ignore:.*fork", "ignore:This DataLoader")
def test_forked_workers_can_filter():
    x = noise(8, 3, 200, 300)
    wanted = gpublur.gaussian(x, 2)
    loader = torch.utils.data.DataLoader(
        x, 2, num_workers=2, collate_fn=blur_in_worker, multiprocessing_context="fork", timeout=60
    )
    assert torch.equal(torch.cat(list(loader)), wanted)


@needs_gpu
@pytest.mark.parametrize(("function", "radius"), CALLS)
def test_work_follows_the_current_stream_and_does_not_wait(function, radius):
    pixels = noise(4, 3, 200, 200, device="cuda", dtype=torch.uint8)
    wanted, x = function(pixels, radius), torch.zeros_like(pixels)
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        function(x, radius)
        torch.cuda.synchronize()
        torch.cuda._sleep(300_000_000)
        y = function(x.copy_(pixels), radius)
        assert not stream.query()
    stream.synchronize()
    assert torch.equal(y, wanted)
    assert torch.equal(y.cpu(), function(pixels.cpu(), radius))


@needs_gpu
def test_streams_on_threads_share_nothing():
    x = noise(8, 3, 500, 500, device="cuda", dtype=torch.uint8)

    def work(sigma):
        with torch.cuda.stream(stream := torch.cuda.Stream()):
            results = [gpublur.gaussian(x, sigma) for _ in range(20)]
        stream.synchronize()
        return results

    sigmas = 7, 9, 30, 100
    wanted = [gpublur.gaussian(x, sigma) for sigma in sigmas]
    torch.cuda.synchronize()
    with ThreadPoolExecutor(4) as threads:
        for results, right in zip(threads.map(work, sigmas), wanted, strict=True):
            assert all(torch.equal(result, right) for result in results)


@needs_gpu
@pytest.mark.parametrize(("function", "radius"), CALLS)
def test_a_graph_replays_after_other_calls(function, radius):
    pixels = noise(4, 3, 200, 200, device="cuda", dtype=torch.uint8)
    wanted, x = function(pixels, radius), torch.zeros_like(pixels)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        y = function(x, radius)
    for other in 20, 50:
        gpublur.gaussian(noise(3, 900, 900, device="cuda"), other)
        x.copy_(pixels)
        y.zero_()
        graph.replay()
        assert torch.equal(y, wanted)


@needs_gpu
def test_a_tensor_is_never_moved_to_the_cpu():
    x = noise(3, 9, 9, device="cuda")
    with pytest.raises(ValueError, match="never moves"):
        gpublur.gaussian(x, 1, backend="cpu")
    with pytest.raises(ValueError, match="host memory"):
        gpublur.redact(x, regions=[(1, 1, 2, 2)])

"""PyTorch's tensors: its streams, gradients and compiler."""

from typing import Any

import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from gpublur import _contexts
from gpublur._filter import ADJOINT, BOX, EDGES, FLAGS, GAUSSIAN, NO_SETTINGS, USE_RADIUS_Y, Job, choose


def _filter_plainly(
    x: torch.Tensor, out: torch.Tensor | None, layout: str, job: Job, backend: str
) -> torch.Tensor:
    if out is None:
        shape = _contexts.result_shape(x.shape, layout, job)
        out = x.new_empty(shape) if shape else torch.empty_like(x)
    else:
        torch.autograd.graph.increment_version(out)
    source, target = to_dlpack(x.resolve_neg()), to_dlpack(out)
    if x.is_cuda:
        device = x.get_device()
        _contexts.queue(
            source, target, layout, job, backend, device, torch._C._cuda_getCurrentRawStream(device)
        )
    else:
        _contexts.run(source, target, layout, job, backend)
    return out


def _packed(radii: torch.Tensor | None) -> tuple[float, bytes | None]:
    if radii is None:
        return 0.0, None
    return (float(radii), None) if radii.ndim == 0 else (0.0, radii.numpy().tobytes())


@torch.library.custom_op("gpublur::blur", mutates_args=())
def _blur(
    x: torch.Tensor,
    radii: torch.Tensor,
    radii_y: torch.Tensor | None,
    kind: int,
    edge: int,
    passes: int,
    flags: int,
    layout: str,
    backend: str,
) -> torch.Tensor:
    """A Gaussian or a box, or its adjoint. The radii are doubles on the CPU."""
    if x.numel() == 0:
        return torch.empty_like(x)
    (across, each), (down, each_y) = _packed(radii), _packed(radii_y)
    job = (kind, across, down, edge, passes, flags, *NO_SETTINGS), each, each_y, None, 0, None
    return _filter_plainly(x.detach(), None, layout, job, backend)


@_blur.register_fake
def _blur_of_fake(x: torch.Tensor, *arguments: Any) -> torch.Tensor:
    return torch.empty_like(x)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: torch.Tensor) -> None:
    ctx.save_for_backward(*inputs[1:3])
    ctx.settings = inputs[3:]


def _blur_backwards(ctx: Any, gradient: torch.Tensor) -> tuple[Any, ...]:
    kind, edge, passes, flags, layout, backend = ctx.settings
    return _blur(gradient, *ctx.saved_tensors, kind, edge, passes, flags ^ ADJOINT, layout, backend), *[
        None
    ] * 8


_blur.register_autograd(_blur_backwards, setup_context=_remember)


def _as_doubles(radius: Any) -> torch.Tensor:
    if isinstance(radius, torch.Tensor):
        return radius.detach().to("cpu", torch.float64)
    return torch.tensor(radius, dtype=torch.float64, device="cpu")


def blur_in_graph(
    x: torch.Tensor, kind: int, radius: Any, radius_y: Any, edge: str, passes: int, layout: str, backend: str
) -> torch.Tensor:
    """For torch.compile, which can trace this."""
    flags, radii_y = (0, None) if radius_y is None else (USE_RADIUS_Y, _as_doubles(radius_y))
    return _blur(
        x, _as_doubles(radius), radii_y, kind, choose("edge", edge, EDGES), passes, flags, layout, backend
    )


class _EagerBlur(torch.autograd.Function):
    """The operator's gradient again, without its dispatch, which takes as long as blurring a batch does."""

    @staticmethod
    def forward(ctx: Any, x: torch.Tensor, layout: str, job: Job, backend: str) -> torch.Tensor:
        ctx.settings = layout, job, backend
        return _filter_plainly(x.detach(), None, layout, job, backend)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[Any, ...]:
        layout, (described, *rest), backend = ctx.settings
        adjoint: Any = (*described[:FLAGS], described[FLAGS] ^ ADJOINT, *described[FLAGS + 1 :]), *rest
        return filter_tensor(gradient, None, layout, adjoint, backend), None, None, None


def filter_tensor(
    x: torch.Tensor, out: torch.Tensor | None, layout: str, job: Job, backend: str
) -> torch.Tensor:
    if forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None:
        raise ValueError("gpublur has no forward-mode gradients")
    if not (x.requires_grad or (out is not None and out.requires_grad)):
        return _filter_plainly(x, out, layout, job, backend)
    if not torch.is_grad_enabled():
        result = _filter_plainly(x.detach(), None if out is None else out.detach(), layout, job, backend)
        return result if out is None else out
    (kind, *_), _, _, selection, alpha, extras = job
    if kind not in (GAUSSIAN, BOX) or selection or alpha or extras or out is not None:
        raise ValueError(
            "only gaussian and box have gradients, and not with out, alpha, edge_y, regions, a mask "
            "or a map, or in a chain; detach the tensor"
        )
    return _EagerBlur.apply(x, layout, job, backend)

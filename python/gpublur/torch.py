"""Modules for PyTorch."""

import torch

import gpublur._tensors  # noqa: F401  (registers the operator before anything is compiled)
from gpublur._filter import EDGES, Edge, choose
from gpublur._functions import gaussian


class RandomGaussianBlur(torch.nn.Module):
    """Blurs each image of an NCHW batch, or one CHW image, with probability `p` and a sigma of its own.

    `sigma` is the range that it is drawn from, evenly, or one number.
    The draws come from PyTorch's CPU generator.
    """

    def __init__(
        self, sigma: float | tuple[float, float] = (0.1, 2.0), p: float = 0.5, edge: Edge = "clamp"
    ) -> None:
        super().__init__()
        low, high = (sigma, sigma) if isinstance(sigma, int | float) else sigma
        if not (0 <= low <= high and 0 <= p <= 1):
            raise ValueError("sigma must be a range of numbers from 0 up, and p must be 0 to 1")
        choose("edge", edge, EDGES)
        self.sigma, self.p, self.edge = (low, high), p, edge

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        low, high = self.sigma
        share, chance = torch.rand(2, x.shape[0] if x.ndim == 4 else 1, dtype=torch.float64, device="cpu")
        return gaussian(x, (low + (high - low) * share) * (chance < self.p), edge=self.edge)

    def extra_repr(self) -> str:
        return f"sigma={self.sigma}, p={self.p}, edge={self.edge!r}"

"""Which of the C library's contexts a call runs on."""

import ctypes
import os
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from gpublur import _core
from gpublur._filter import EXPAND, FLAGS, Job, choose

AUTO, CPU, CUDA, OPENCL, GPU = range(5)
BACKENDS = {"auto": AUTO, "cpu": CPU, "cuda": CUDA, "opencl": OPENCL, "gpu": GPU}
MOST_THREADS = 1024

_threads = 0
_is_forked = False

# A call that lets go of the GIL takes a context out of these, by backend, device and threads, while it runs.
_idle: defaultdict[tuple[int, int, int], list[object]] = defaultdict(list)

# A call that only queues work keeps the GIL, so all threads share one context for each device.
_queueing: dict[int, object] = {}


def set_num_threads(count: int) -> None:
    """How many CPU threads a call may use. The default, 0, is all of them, but one in a forked process."""
    global _threads
    if not 0 <= count <= MOST_THREADS:
        raise ValueError(f"the number of threads must be 0 to {MOST_THREADS}")
    _threads = count


def _notice_fork() -> None:
    """Forked workers are many, so none may start a thread for every CPU, or a GPU that nobody asked for."""
    global _is_forked
    _is_forked = True


os.register_at_fork(after_in_child=_notice_fork)


@cache
def _load_nvrtc() -> None:
    """The copy that comes with PyTorch's or CuPy's packages is on no path that the C library searches."""
    for folder in sys.path:
        for library in sorted(Path(folder).glob("nvidia/*/lib/libnvrtc.so.*")):
            ctypes.CDLL(str(library))


def result_shape(shape: tuple[int, ...], layout: str, job: Job) -> tuple[int, ...] | None:
    """None if it is the input's."""
    if not (job[5] or job[0][FLAGS] & EXPAND):
        return None
    sizes = dict(zip(layout, shape, strict=True))
    before = max(sizes["W"], 1), max(sizes["H"], 1)
    sizes["W"], sizes["H"] = after = _core.measure(_core.create(CPU, 0, 1), job, *before)
    return None if after == before else tuple(sizes.values())


def _apply(
    context: object,
    source: object,
    target: object,
    layout: str,
    stream: int | None,
    is_bfloat16: bool,
    job: Job,
) -> None:
    try:
        _core.apply(context, source, target, layout, stream, is_bfloat16, job)
    except _core.Error as error:
        if "NVRTC" not in str(error):
            raise
        _load_nvrtc()
        _core.apply(context, source, target, layout, stream, is_bfloat16, job)


def run(
    source: object,
    target: object,
    layout: str,
    job: Job,
    backend: str,
    device: int | None = None,
    is_bfloat16: bool = False,
) -> None:
    """Returns when the target is complete. `device` is the GPU that holds both, if one does."""
    chosen = choose("backend", backend, BACKENDS)
    if device is not None:
        chosen = _on_gpu(backend)
    elif chosen == AUTO and _is_forked:
        chosen = CPU
    key = chosen, device or 0, _threads or int(_is_forked)
    try:
        context = _idle[key].pop()
    except IndexError:
        context = _core.create(*key)
    try:
        _apply(context, source, target, layout, None, is_bfloat16, job)
    finally:
        _idle[key].append(context)


def _on_gpu(backend: str) -> int:
    if choose("backend", backend, BACKENDS) in (CPU, OPENCL):
        raise ValueError(
            f"the array is on a GPU, and gpublur never moves one; move it yourself to use backend={backend!r}"
        )
    return CUDA


def queue(
    source: object, target: object, layout: str, job: Job, backend: str, device: int, stream: int
) -> None:
    if backend != "auto":
        _on_gpu(backend)
    context = _queueing.get(device) or _queueing.setdefault(device, _core.create(CUDA, device, 1))
    _apply(context, source, target, layout, stream, False, job)

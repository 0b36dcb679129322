"""What differs between sweeping the CPU and the GPU: arrays, clocks and peers."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from cases import Array, Call, Case
from library import DISABLE_AVX512, DISABLE_TENSOR, Context


@dataclass
class Machine:
    name: str
    hardware: str
    xp: Any
    width: int
    height: int
    contexts: dict[str, Context]
    peers: dict[str, list[Callable[[Case, Array, Array], Call | None]]]
    versions: dict[str, str]
    time_ms: Callable[[Call], float]  # from the call until its result is complete, by the host's clock
    window_peers: dict[
        str, Callable[[Case, Array, Array], Call | None]
    ]  # for the median and the bilateral filter


def processor_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), "unknown")


def cpu_machine(library: Path, threads: int, avx2: bool = False) -> Machine:
    """With `avx2`, both sides leave AVX-512 alone."""
    if avx2:  # OpenCV and its IPP read these as they load
        os.environ["OPENCV_CPU_DISABLE"] = "AVX512-SKX,AVX512-CLX,AVX512-ICL"
        os.environ["OPENCV_IPP"] = "avx2"
    import cv2
    from peers_cpu import PEERS, opencv_window

    def time_ms(call: Call) -> float:
        start = time.perf_counter()
        call()
        return (time.perf_counter() - start) * 1000

    threads = threads or len(os.sched_getaffinity(0))
    cv2.setNumThreads(threads)
    context = Context(library, "cpu", threads, DISABLE_AVX512 * avx2)
    hardware = f"{processor_name()}, {context.report().cpu_name.decode()}"
    versions = {"OpenCV": cv2.__version__}
    contexts = {"gpublur": context}
    return Machine(
        "cpu", hardware, np, 3840, 2160, contexts, PEERS, versions, time_ms, {"OpenCV": opencv_window}
    )


def bare_gpu_machine(library: Path) -> Machine:
    """Without peers."""
    import cupy

    def time_ms(call: Call) -> float:
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        call()
        cupy.cuda.runtime.deviceSynchronize()
        return (time.perf_counter() - start) * 1000

    contexts = {
        "gpublur": Context(library, "cuda"),
        "gpublur, portable": Context(library, "cuda", disable=DISABLE_TENSOR),
    }
    hardware = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    versions = {"CuPy": cupy.__version__, "CUDA": str(cupy.cuda.runtime.runtimeGetVersion())}
    return Machine("gpu", hardware, cupy, 7680, 4320, contexts, {}, versions, time_ms, {})


def gpu_machine(library: Path) -> Machine:
    from peers_gpu import PEERS, npp_window

    machine = bare_gpu_machine(library)
    machine.peers, machine.window_peers = dict(PEERS), {"NPP": npp_window}
    if find_spec("cvcuda"):
        import cvcuda
        from peers_cvcuda import cvcuda_filter

        machine.versions["CV-CUDA"] = cvcuda.__version__
        machine.peers["CV-CUDA"] = [cvcuda_filter]
        machine.window_peers["CV-CUDA"] = cvcuda_filter
    return machine

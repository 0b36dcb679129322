"""Timing whole commands."""

import os
import random
import statistics
import subprocess
import time
from pathlib import Path

Command = list[str | Path]


def use_cpus(count: int) -> None:
    """Limits this process, and all that it starts."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    os.environ["VIPS_CONCURRENCY"] = os.environ["OMP_NUM_THREADS"] = str(count)


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
    return time.perf_counter() - start


def paired_seconds(commands: dict[str, Command], rounds: int, budget: float = 6) -> dict[str, float]:
    """Medians. The commands take turns; one that has used up its budget of seconds sits out."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    order = random.Random(1)  # a command is slowed by the one before it, so that should vary
    for _ in range(rounds):
        for name, command in order.sample(list(commands.items()), len(commands)):
            if sum(times[name]) < budget:
                times[name].append(seconds(command))
    return {name: statistics.median(values) for name, values in times.items()}


def peak_megabytes(command: Command) -> float:
    """Through GNU time, since a child of this process would begin with this process's peak."""
    done = subprocess.run(["time", "-f", "%M", *command], check=True, capture_output=True, text=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def write_ppm(path: Path, width: int, rows: bytes, repeats: int) -> Path:
    with path.open("wb") as file:
        file.write(f"P6\n{width} {len(rows) // (3 * width) * repeats}\n255\n".encode())
        for _ in range(repeats):
            file.write(rows)
    return path

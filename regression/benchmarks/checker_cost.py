#!/usr/bin/env python3
"""Measure what the access checker costs on Himeno, in time and memory, at two sizes that are ten times apart.

Exits with 0 if every goal is met, 1 if one is missed, and 2 if a program fails.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HIMENO = HERE.parent.parent / "fixtures" / "himeno.c"
PLANES = {"large": (33, 257, 257), "small": (13, 33, 33)}
GROWTH = 10
FLAGS = ["-O3", "-march=native", "-mcmodel=medium"]
ITERATIONS = 5
SERIAL_ITERATIONS = 40
ELEMENT_BYTES = 4  # Each of the two loops writes one array of floats.
MOST_EXECUTIONS = 12
MOST_ARRAYS = 5
MOST_DRIFT = 1.25  # Of the cost for each point, from the smaller size to the larger.


class Failure(Exception):
    """A program did not build or run, so its figures mean nothing."""


@dataclass(frozen=True)
class Usage:
    output: str
    milliseconds: float
    """Of the processor, which other programs disturb less than the clock."""
    peak_bytes: int


@dataclass(frozen=True)
class Cost:
    grid: tuple[int, int, int]
    serial_milliseconds: float
    milliseconds: float
    executions: float
    extra_bytes: int

    @property
    def arrays(self) -> float:
        return self.extra_bytes / (ELEMENT_BYTES * math.prod(self.grid))


def run(command: list[str], folder: Path, **settings: str) -> Usage:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("DVMH_", "OMP_"))}
    environment |= {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo"}
    environment |= {"OMPI_MCA_ess_singleton_isolated": "1", "DVMH_NUM_THREADS": "1"} | settings
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise Failure(f"`{' '.join(command)}` exits with {child.returncode}:\n{output}")
    return Usage(output, 1e3 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss * 1024)


def compare(policy: str, folder: Path) -> Usage:
    settings = {"DVMH_COMPARE_DEBUG": "1", "DVMH_DEVICE": "emulated", "DVMH_COMPARE_CHECK": policy}
    usage = run(["./himeno", str(ITERATIONS)], folder, **settings)
    if "dvm cmph: pass: 0 errors" not in usage.output:
        raise Failure(f"Himeno has findings:\n{usage.output}")
    return usage


def serial_iteration(folder: Path) -> float:
    short, long = (run(["./serial", str(count)], folder) for count in (ITERATIONS, ITERATIONS + SERIAL_ITERATIONS))
    return max(long.milliseconds - short.milliseconds, 1) / SERIAL_ITERATIONS


def cost_at(dvm: str, grid: tuple[int, int, int], rounds: int, folder: Path) -> Cost:
    """The checker's share is what `--check=all` takes beyond `--check=none`."""
    flags = [*FLAGS, *(f"-DN{axis}={extent}" for axis, extent in zip("IJK", grid))]
    run(["mpicc", *flags, str(HIMENO), "-o", "serial"], folder)
    run([dvm, "c", *flags, str(HIMENO), "-o", "himeno"], folder)
    serial, extra, memory = [], [], []
    for _ in range(rounds):
        unchecked = compare("none", folder)
        serial.append(serial_iteration(folder))
        checked = compare("all", folder)
        extra.append((checked.milliseconds - unchecked.milliseconds) / ITERATIONS)
        memory.append(checked.peak_bytes - unchecked.peak_bytes)
    executions = statistics.median(more / plain for more, plain in zip(extra, serial))
    return Cost(grid, statistics.median(serial), statistics.median(extra), executions, max(memory))


def show(subject: str, figure: str, goal: str, met: bool) -> bool:
    print(f"{subject:<24}{figure:<52}{goal:<16}{'met' if met else 'MISSED'}", flush=True)
    return met


def measure(dvm: str, size: str, rounds: int) -> bool:
    planes, rows, columns = PLANES[size]
    grids = [(planes, rows, columns), ((planes - 2) * GROWTH + 2, rows, columns)]
    print("The access checker on Himeno, on one thread\n")
    with tempfile.TemporaryDirectory() as folder:
        costs = [cost_at(dvm, grid, rounds, Path(folder)) for grid in grids]
    met = []
    for cost in costs:
        name = "x".join(map(str, cost.grid))
        time = f"{cost.milliseconds:.1f} ms, {cost.executions:.1f} serial executions of {cost.serial_milliseconds:.1f} ms"
        met.append(show(f"time, {name}", time, f"at most {MOST_EXECUTIONS}", cost.executions <= MOST_EXECUTIONS))
        memory = f"{cost.extra_bytes / 2**20:.0f} MiB, {cost.arrays:.1f} times the written array"
        met.append(show(f"memory, {name}", memory, f"at most {MOST_ARRAYS}", cost.arrays <= MOST_ARRAYS))
    small, large = costs
    for subject, before, after in [
        ("time", small.milliseconds, large.milliseconds),
        ("memory", small.extra_bytes, large.extra_bytes),
    ]:
        growth = after / before if before > 0 else math.inf
        figure, most = f"{growth:.1f}x for {GROWTH}x the points", GROWTH * MOST_DRIFT
        met.append(show(f"growth of {subject}", figure, f"at most {most}x", growth <= most))
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dvm", type=Path, default=HERE.parent.parent / "build" / "bin" / "dvm")
    parser.add_argument("--size", choices=PLANES, default="large", help="the goals are set for the large grids")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    try:
        return 0 if measure(str(options.dvm.absolute()), options.size, max(options.rounds, 1)) else 1
    except (Failure, OSError) as failure:
        print(f"benchmark: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())

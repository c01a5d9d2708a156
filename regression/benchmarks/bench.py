"""What all parts of the benchmark share: running programs, repeating runs in pairs, and the rows of a table."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FLAGS = ["-O3", "-march=native"]
BOUND_THREADS = {"OMP_PROC_BIND": "true", "OMP_PLACES": "threads"}
MOST_ROUNDS = 15
NO_GPU = 77  # The exit status of device_copy_rate.c.
MIB = 2**20

Result = TypeVar("Result")


class Failure(Exception):
    """A program did not build, run or compute what it should, so its time means nothing."""


def three_digits(value: float) -> str:
    decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    return f"{value:.{decimals}f}"


@dataclass(frozen=True)
class Row:
    """One line of a table. The benchmark reports a ratio above `limit` as a regression."""

    case: str
    measured: float
    baseline_name: str
    baseline: float
    unit: str = "ms"
    limit: float = math.inf
    ratios: Sequence[float] = ()
    """The sorted ratios of all pairs of runs, if there were several."""

    HEADER = "| case | measured | baseline | ratio | range (pairs) |\n|---|---|---|---|---|"

    @classmethod
    def from_pairs(
        cls,
        case: str,
        measured: Sequence[float],
        baseline_name: str,
        baseline: Sequence[float],
        unit: str = "ms",
        limit: float = math.inf,
    ) -> "Row":
        """Shows the pair of runs with the median ratio; of two in the middle, the worse one."""
        pairs = sorted(zip(measured, baseline, strict=True), key=lambda pair: pair[0] / pair[1])
        ours, theirs = pairs[len(pairs) // 2]
        return cls(case, ours, baseline_name, theirs, unit, limit, [a / b for a, b in pairs])

    @property
    def ratio(self) -> float:
        return self.measured / self.baseline

    def markdown(self) -> str:
        """The ratio is computed from the rounded values, so that a reader gets the same result."""
        measured, baseline = three_digits(self.measured), three_digits(self.baseline)
        ratio = three_digits(float(measured) / float(baseline))
        spread = ""
        if len(self.ratios) > 1:
            spread = f"{three_digits(self.ratios[0])} to {three_digits(self.ratios[-1])} ({len(self.ratios)}) "
        return f"| {self.case} | {measured} {self.unit} | {self.baseline_name}, {baseline} {self.unit} | {ratio} | {spread}|"


@dataclass(frozen=True)
class Gpu:
    name: str
    copy_rate: float
    """Bytes read plus bytes written per second."""

    def bandwidth_floor(self, moved_bytes: int) -> float:
        """The fewest milliseconds in which a kernel can read and write that many bytes."""
        return 1e3 * moved_bytes / self.copy_rate


@dataclass(frozen=True)
class Usage:
    output: str
    milliseconds: float
    """Processor time, which other programs disturb less than elapsed time."""
    peak_bytes: int


class Bench:
    """Runs commands in a scratch folder, free of the caller's DVMH_* and OMP_* variables."""

    def __init__(self, dvm: Path, folder: Path, size: str, pairs: int | None, more_programs: list[Path]) -> None:
        self.dvm, self.folder, self.size, self.pairs = str(dvm), folder, size, pairs
        self.more_programs = more_programs
        self.cores = len(os.sched_getaffinity(0))
        self.regressed = False
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(("DVMH_", "OMP_"))}
        self.environment.update(
            DVMH_CACHE_DIR=str(folder / "cache"),
            DVMH_COMPILE_PROCESSES="0",  # Even a short run then gets the kernels that a long one settles on.
            DVMH_NUM_THREADS=str(self.cores),
            OMP_NUM_THREADS=str(self.cores),
            OMPI_MCA_pml="ob1",
            OMPI_MCA_btl="self,vader",
            OMPI_MCA_oob_tcp_if_include="lo",
            OMPI_MCA_ess_singleton_isolated="1",
        )

    def call(self, *command: str, accept: tuple[int, ...] = (0,), **settings: str) -> subprocess.CompletedProcess[str]:
        """`accept` lists the exit statuses that are no failure; `settings` are environment variables."""
        environment = self.environment | settings
        done = subprocess.run(
            command, cwd=self.folder, env=environment, input="", capture_output=True, text=True, check=False
        )
        if done.returncode not in accept:
            raise Failure(f"`{' '.join(command)}` exits with {done.returncode}:\n{done.stderr}")
        return done

    def start(self, *command: str, stderr: int | None = None, **settings: str) -> subprocess.Popen[str]:
        pipe, environment = subprocess.PIPE, self.environment | settings
        return subprocess.Popen(command, cwd=self.folder, env=environment, stdin=pipe, stdout=pipe, stderr=stderr, text=True)

    def usage(self, *command: str, status: int = 0, **settings: str) -> Usage:
        """Runs a command that must exit with `status`, and returns what it and its child processes have used."""
        with self.start(*command, stderr=subprocess.STDOUT, **settings) as child:
            assert child.stdout
            output = child.stdout.read()
            _, ending, used = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(ending)
        if child.returncode != status:
            raise Failure(f"`{' '.join(command)}` exits with {child.returncode}:\n{output}")
        return Usage(output, 1e3 * (used.ru_utime + used.ru_stime), used.ru_maxrss * 1024)

    def take_turns(self, seconds: float, *versions: Callable[[], Result]) -> list[list[Result]]:
        """Runs all versions in rounds, and returns a list of results for each version.

        A host's speed drifts, so only results of the same round should be compared, and every other round runs in
        reverse order. Unless `--pairs` sets the number of rounds, there are as many as fit in `seconds`, and at least one.
        """
        results: list[list[Result]] = [[] for _ in versions]
        order = list(zip(versions, results))
        start = time.perf_counter()
        for done in range(1, 1 + (self.pairs or MOST_ROUNDS)):
            for version, own_results in order:
                own_results.append(version())
            order.reverse()
            if not self.pairs and (time.perf_counter() - start) * (done + 1) / done > seconds:
                break
        return results

    def report_regression(self, text: str) -> None:
        self.regressed = True
        print(f"benchmark: regression: {text}", file=sys.stderr, flush=True)

    @cached_property
    def gpu(self) -> Gpu | None:
        self.call("cc", "-O2", str(HERE / "device_copy_rate.c"), "-o", "copy_rate", "-ldl")
        done = self.call("./copy_rate", accept=(0, NO_GPU))
        if done.returncode == NO_GPU:
            return None
        name, rate = done.stdout.splitlines()
        return Gpu(name, float(rate))

"""The rows of `run` for in-place SOR, ADI and Jacobi (sweeps.c)."""

import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "sweeps.c"
FLAGS = ["-O3", "-march=native"]
CPU_REPEATS = 5
GPU_REPEATS = 21
H200_COPY_RATE = 4233e9  # Goals in milliseconds are set for this card, and grow for one with slower memory.

Call = Callable[..., subprocess.CompletedProcess[str]]
Show = Callable[[str, str, str, str, str, bool], bool]


@dataclass(frozen=True)
class Work:
    name: str
    dimensions: int
    side: int
    bytes_per_point: int
    least_share: float = 0  # Of the bandwidth floor.
    most_milliseconds: float = 0
    on_cpu: bool = True


WORKS = [
    Work("sor_2d", 2, 8192, 16, most_milliseconds=4.5),
    Work("sor_3d", 3, 512, 16, most_milliseconds=2.3),
    Work("adi_i", 3, 512, 16, least_share=0.5),
    Work("adi_j", 3, 512, 16, least_share=0.5),
    Work("adi_k", 3, 512, 16, least_share=0.5),
    Work("jacobi", 2, 16384, 40, least_share=0.93),
    Work("jacobi_ji", 2, 16384, 40, least_share=0.9 * 0.93, on_cpu=False),
]


@dataclass(frozen=True)
class Timing:
    milliseconds: float
    digest: str


class Sweeps:
    """Nothing fuses multiply-adds, so every side must get the same bits as OpenMP, which keeps the serial order."""

    def __init__(self, call: Call, show: Show, dvm: str, shrink: int) -> None:
        self.call, self.show, self.shrink = call, show, shrink
        call("cc", *FLAGS, "-ffp-contract=off", "-fopenmp", "-DPLAIN_OPENMP", str(SOURCE), "-o", "sweeps_openmp", "-lm")
        call(dvm, "c", *FLAGS, "-fopenmp", "--strict-fp", str(SOURCE), "-o", "sweeps", "-lm")
        self.differing: set[str] = set()

    def time(self, program: str, work: Work, repeats: int, **settings: str) -> Timing:
        arguments = [work.name, str(work.side // self.shrink), str(repeats)]
        done = self.call(program, *arguments, OMP_PROC_BIND="true", OMP_PLACES="threads", **settings)
        milliseconds, digest = done.stdout.split()
        return Timing(float(milliseconds), digest)

    def judge_cpu(self, work: Work, pairs: int) -> bool:
        timings: dict[str, list[Timing]] = {"./sweeps_openmp": [], "./sweeps": []}
        for pair in range(pairs):
            for program in sorted(timings, reverse=pair % 2 == 0):
                timings[program].append(self.time(program, work, CPU_REPEATS, DVMH_NUM_CUDAS="0"))
        if len({timing.digest for side in timings.values() for timing in side}) > 1:
            self.differing.add(work.name)
        openmp, threads = ([timing.milliseconds for timing in side] for side in timings.values())
        shares = [theirs / ours for theirs, ours in zip(openmp, threads)]
        share = statistics.median(shares)
        measured, baseline = f"{statistics.median(threads):.3f} ms", f"plain OpenMP {statistics.median(openmp):.3f} ms"
        figure = f"{share:.0%} [{min(shares):.0%}, {max(shares):.0%}]"
        return self.show(work.name, measured, baseline, figure, "at least 97%", share >= 0.97)

    def judge_gpu(self, work: Work, copy_rate: float) -> bool:
        if self.time("./sweeps", work, 1, DVMH_DEVICE="cuda").digest != self.time("./sweeps_openmp", work, 1).digest:
            self.differing.add(work.name)
        milliseconds = self.time("./sweeps", work, GPU_REPEATS, DVMH_DEVICE="cuda").milliseconds
        floor = 1e3 * work.bytes_per_point * (work.side // self.shrink - 2) ** work.dimensions / copy_rate
        share = floor / milliseconds
        goal, met = f"at least {work.least_share:.0%}", share >= work.least_share
        if work.most_milliseconds:
            limit = work.most_milliseconds * H200_COPY_RATE / copy_rate
            goal, met = f"at most {limit:.1f} ms", milliseconds <= limit
        baseline = f"bandwidth floor {floor:.3f} ms"
        return self.show(work.name, f"{milliseconds:.3f} ms", baseline, f"{share:.0%}", goal, met)

    def measure(self, pairs: int, copy_rate: float | None) -> bool:
        print("\nSweeps over doubles, on CPU threads", flush=True)
        met = [self.judge_cpu(work, pairs) for work in WORKS if work.on_cpu]
        if copy_rate:
            print("The same on the GPU", flush=True)
            met += [self.judge_gpu(work, copy_rate) for work in WORKS]
        figure = f"differ in {', '.join(sorted(self.differing))}" if self.differing else "bitwise equal"
        return self.show("results", "", "plain OpenMP", figure, "bitwise equal", not self.differing) and all(met)

"""The rows of `run` for in-place SOR, ADI and Jacobi (sweeps.c and sweeps.f90)."""

import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "sweeps.c"
FLAGS = ["-O3", "-march=native"]
REPEATS = 5
H200_COPY_RATE = 4233e9  # Goals in milliseconds are set for this card, and grow for one with slower memory.

OURS = {"./sweeps": "", "./sweeps_f": " f90"}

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


class Sweeps:
    """Nothing fuses multiply-adds, so every side must get the same bits as OpenMP, which keeps the serial order."""

    def __init__(self, call: Call, show: Show, dvm: str, shrink: int) -> None:
        self.call, self.show, self.dvm, self.shrink = call, show, dvm, shrink
        call("cc", *FLAGS, "-ffp-contract=off", "-fopenmp", "-DPLAIN_OPENMP", str(SOURCE), "-o", "sweeps_openmp", "-lm")
        call(dvm, "c", *FLAGS, "-fopenmp", "--strict-fp", str(SOURCE), "-o", "sweeps", "-lm")
        call(dvm, "c", *FLAGS, "-fopenmp", "-DIN_FORTRAN", "-c", str(SOURCE), "-o", "driver.o")
        call(dvm, "f", *FLAGS, "--strict-fp", str(SOURCE.with_suffix(".f90")), "driver.o", "-o", "sweeps_f")
        self.digests: dict[str, set[str]] = {work.name: set() for work in WORKS}

    def time(self, work: Work, *command: str, **settings: str) -> float:
        """In milliseconds."""
        arguments = [work.name, str(work.side // self.shrink), str(REPEATS)]
        done = self.call(*command, *arguments, OMP_PROC_BIND="true", OMP_PLACES="threads", **settings)
        milliseconds, digest = done.stdout.split()
        self.digests[work.name].add(digest)
        return float(milliseconds)

    def judge_cpu(self, work: Work, pairs: int) -> bool:
        programs = ["./sweeps", "./sweeps_openmp", "./sweeps_f"]
        times: dict[str, list[float]] = {program: [] for program in programs}
        for pair in range(pairs):
            for program in programs if pair % 2 == 0 else reversed(programs):
                times[program].append(self.time(work, program, DVMH_NUM_CUDAS="0"))
        baseline = f"plain OpenMP {statistics.median(times['./sweeps_openmp']):.3f} ms"
        met = []
        for program, suffix in OURS.items():
            shares = [theirs / ours for theirs, ours in zip(times["./sweeps_openmp"], times[program])]
            share = statistics.median(shares)
            measured = f"{statistics.median(times[program]):.3f} ms"
            figure = f"{share:.0%} [{min(shares):.0%}, {max(shares):.0%}]"
            met.append(self.show(work.name + suffix, measured, baseline, figure, "at least 97%", share >= 0.97))
        return all(met)

    def judge_gpu(self, work: Work, program: str, copy_rate: float) -> bool:
        milliseconds = self.time(work, program, DVMH_DEVICE="cuda")
        floor = 1e3 * work.bytes_per_point * (work.side // self.shrink - 2) ** work.dimensions / copy_rate
        share = floor / milliseconds
        goal, met = f"at least {work.least_share:.0%}", share >= work.least_share
        if work.most_milliseconds:
            limit = work.most_milliseconds * H200_COPY_RATE / copy_rate
            goal, met = f"at most {limit:.1f} ms", milliseconds <= limit
        baseline = f"bandwidth floor {floor:.3f} ms"
        return self.show(work.name + OURS[program], f"{milliseconds:.3f} ms", baseline, f"{share:.0%}", goal, met)

    def judge_comparison(self, work: Work) -> bool:
        alone = self.time(work, "./sweeps", DVMH_NUM_CUDAS="0")
        compared = self.time(work, self.dvm, "cmph", "--check=first", "./sweeps", DVMH_DEVICE="cuda")
        cost, baseline = compared / alone, f"CPU run {alone:.3f} ms"
        return self.show(f"{work.name} cmph", f"{compared:.3f} ms", baseline, f"{cost:.2f}x", "at most 2.4x", cost <= 2.4)

    def measure(self, pairs: int, copy_rate: float | None) -> bool:
        print("\nSweeps over doubles, on CPU threads", flush=True)
        met = [self.judge_cpu(work, pairs) for work in WORKS if work.on_cpu]
        if copy_rate:
            print("The same on the GPU", flush=True)
            met += [self.judge_gpu(work, program, copy_rate) for work in WORKS for program in OURS]
            met += [self.judge_comparison(work) for work in WORKS if work.name == "jacobi"]
        self.digests["jacobi"] |= self.digests.pop("jacobi_ji")
        differing = [name for name, digests in self.digests.items() if len(digests) > 1]
        figure = f"differ in {', '.join(differing)}" if differing else "bitwise equal"
        return self.show("results", "", "plain OpenMP", figure, "bitwise equal", not differing) and all(met)

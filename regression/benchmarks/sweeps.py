"""The rows of `run` for in-place SOR, ADI and Jacobi (sweeps.c and sweeps.f90)."""

import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "sweeps.c"
FLAGS = ["-O3", "-march=native"]
REPEATS = 5
REPEATS_IN_TURN = 3
TURNS_IN_PAIR = 3
SETTLING_SECONDS = 0.02  # For the threads of the program that ran last to stop spinning.
BOUND_THREADS = {"OMP_PROC_BIND": "true", "OMP_PLACES": "threads"}
H200_COPY_RATE = 4233e9  # Goals in milliseconds are set for this card, and grow for one with slower memory.

OURS = {"./sweeps": "", "./sweeps_f": " f90"}

Call = Callable[..., subprocess.CompletedProcess[str]]
Start = Callable[..., subprocess.Popen[str]]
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


def take_turn(process: subprocess.Popen[str], asked: bool) -> float:
    """A program takes its first turn unasked."""
    assert process.stdin and process.stdout
    if asked:
        time.sleep(SETTLING_SECONDS)
        print(file=process.stdin, flush=True)
    line = process.stdout.readline()
    if not line:
        raise ChildProcessError(f"{process.args!r} exits with {process.wait()}")
    return float(line)


class Sweeps:
    """Nothing fuses multiply-adds, so every side must get the same bits as OpenMP, which keeps the serial order."""

    def __init__(self, call: Call, start: Start, show: Show, dvm: str, shrink: int) -> None:
        self.call, self.start, self.show, self.dvm, self.shrink = call, start, show, dvm, shrink
        call("cc", *FLAGS, "-ffp-contract=off", "-fopenmp", "-DPLAIN_OPENMP", str(SOURCE), "-o", "sweeps_openmp", "-lm")
        call(dvm, "c", *FLAGS, "-fopenmp", "--strict-fp", str(SOURCE), "-o", "sweeps", "-lm")
        call(dvm, "c", *FLAGS, "-fopenmp", "-DIN_FORTRAN", "-c", str(SOURCE), "-o", "driver.o")
        call(dvm, "f", *FLAGS, "--strict-fp", str(SOURCE.with_suffix(".f90")), "driver.o", "-o", "sweeps_f")
        self.digests: dict[tuple[str, bool], set[str]] = defaultdict(set)  # By work, and whether it ran in turns.

    def arguments(self, work: Work, repeats: int) -> list[str]:
        return [work.name, str(work.side // self.shrink), str(repeats)]

    def time(self, work: Work, *command: str, **settings: str) -> float:
        """In milliseconds."""
        done = self.call(*command, *self.arguments(work, REPEATS), **BOUND_THREADS, **settings)
        milliseconds, digest = done.stdout.split()
        self.digests[work.name.removesuffix("_ji"), False].add(digest)
        return float(milliseconds)

    def time_in_turns(self, work: Work, programs: list[str], turns: int) -> dict[str, list[float]]:
        """All stay alive and take turns, so that neighbouring times are taken within a moment."""
        arguments = self.arguments(work, REPEATS_IN_TURN)
        running: dict[str, subprocess.Popen[str]] = {}
        times: dict[str, list[float]] = {program: [] for program in programs}
        for turn in range(1 + turns):
            for program in programs if turn % 2 == 0 else reversed(programs):
                if turn == 0:
                    running[program] = self.start(program, *arguments, **BOUND_THREADS, DVMH_NUM_CUDAS="0")
                milliseconds = take_turn(running[program], asked=turn > 0)
                if turn > 0:
                    times[program].append(milliseconds)
        for process in running.values():
            self.digests[work.name, True].add(process.communicate()[0].strip())
        return times

    def judge_cpu(self, work: Work, pairs: int) -> bool:
        times = self.time_in_turns(work, ["./sweeps", "./sweeps_openmp", "./sweeps_f"], pairs * TURNS_IN_PAIR)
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

    def judge_comparison(self, work: Work, program: str, pairs: int) -> bool:
        times = []
        for _ in range(pairs):
            alone = self.time(work, program, DVMH_NUM_CUDAS="0")
            times.append((self.time(work, self.dvm, "cmph", "--check=first", program, DVMH_DEVICE="cuda"), alone))
        cost = statistics.median(compared / alone for compared, alone in times)
        compared, alone = (statistics.median(side) for side in zip(*times))
        subject, baseline = f"{work.name}{OURS[program]} cmph", f"CPU run {alone:.3f} ms"
        return self.show(subject, f"{compared:.3f} ms", baseline, f"{cost:.2f}x", "at most 2.4x", cost <= 2.4)

    def measure(self, pairs: int, copy_rate: float | None) -> bool:
        print("\nSweeps over doubles, on CPU threads", flush=True)
        met = [self.judge_cpu(work, pairs) for work in WORKS if work.on_cpu]
        if copy_rate:
            print("The same on the GPU", flush=True)
            for work in WORKS:
                if work.on_cpu:
                    self.time(work, "./sweeps_openmp")  # For the bits that the GPU must get.
            met += [self.judge_gpu(work, program, copy_rate) for work in WORKS for program in OURS]
            [jacobi] = [work for work in WORKS if work.name == "jacobi"]
            met += [self.judge_comparison(jacobi, program, (pairs + 1) // 2) for program in OURS]
        differing = sorted({name for (name, _), digests in self.digests.items() if len(digests) > 1})
        figure = f"differ in {', '.join(differing)}" if differing else "bitwise equal"
        return self.show("results", "", "plain OpenMP", figure, "bitwise equal", not differing) and all(met)

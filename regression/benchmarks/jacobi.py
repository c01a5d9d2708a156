"""The rows of `run` for 3-D Jacobi on distributed arrays, beside hand-written MPI and plain OpenMP (jacobi_*.c)."""

import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sweeps import BOUND_THREADS, FLAGS, Call, Show

HERE = Path(__file__).resolve().parent
BYTES_PER_POINT = 16  # Two arrays of doubles.
LEAST_OF_MPI = 0.95
LEAST_OF_OPENMP = 0.9
MOST_OF_SHARE = 1.2
OVER_TCP = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}


class Failure(Exception):
    """A program printed no result or a wrong one, so its figures mean nothing."""


@dataclass(frozen=True)
class Problem:
    side: int
    iterations: int

    def arguments(self) -> list[str]:
        return [str(self.side), str(self.iterations)]


@dataclass(frozen=True)
class Problems:
    speed: Problem
    memory: Problem
    overlap: Problem
    """Small, so that the faces cost about as much as the interior."""


SIZES = {
    "large": Problems(speed=Problem(384, 14), memory=Problem(512, 3), overlap=Problem(128, 100)),
    "small": Problems(speed=Problem(48, 10), memory=Problem(128, 3), overlap=Problem(32, 20)),
}


@dataclass(frozen=True)
class Outcome:
    milliseconds: float
    result: str
    peak_bytes: int


Version = Callable[[], Outcome]


def nearly_cubic_grid(processes: int) -> list[int]:
    divisors = [d for d in range(1, processes + 1) if processes % d == 0]
    grids = ([a, b, processes // (a * b)] for a in divisors for b in divisors if processes % (a * b) == 0)
    return sorted(min(grids, key=sum), reverse=True)


def greatest_peak(output: str) -> int:
    return 1024 * max(map(int, re.findall(r"peak (\d+) KiB", output)), default=0)


def read_outcome(output: str) -> Outcome:
    found = re.search(r"iteration (\S+) ms result (\S+ \d+)", output)
    if not found:
        raise Failure(f"Jacobi printed no result:\n{output}")
    return Outcome(float(found[1]), found[2], greatest_peak(output))


def take_turns(rounds: int, **versions: Version) -> dict[str, list[Outcome]]:
    """A host's speed drifts, so only runs of the same round are held against each other."""
    outcomes: dict[str, list[Outcome]] = {name: [] for name in versions}
    for number in range(rounds):
        for name in versions if number % 2 == 0 else reversed(versions):
            outcomes[name].append(versions[name]())
    results = {(name, outcome.result) for name in versions for outcome in outcomes[name]}
    if len({result for _, result in results}) > 1:
        raise Failure(f"the versions of Jacobi disagree: {sorted(results)}")
    return outcomes


def typical(outcomes: list[Outcome]) -> str:
    return f"{statistics.median(outcome.milliseconds for outcome in outcomes):.3f} ms"


def speed_against(ours: list[Outcome], theirs: list[Outcome]) -> tuple[float, str]:
    """The median, and it with its range as text."""
    shares = [baseline.milliseconds / own.milliseconds for own, baseline in zip(ours, theirs)]
    share = statistics.median(shares)
    return share, f"{share:.0%} [{min(shares):.0%}, {max(shares):.0%}]"


class Jacobi:
    def __init__(self, call: Call, show: Show, dvm: str, cores: int) -> None:
        self.call, self.show, self.dvm = call, show, dvm
        self.processes = cores
        self.grid = [str(size) for size in nearly_cubic_grid(cores)]
        call("cc", "-O2", str(HERE / "on_own_core.c"), "-o", "on_own_core")
        call("cc", *FLAGS, "-fopenmp", str(HERE / "jacobi_openmp.c"), "-o", "jacobi_openmp")
        call("mpicc", *FLAGS, "-fopenmp-simd", str(HERE / "jacobi_mpi.c"), "-o", "jacobi_mpi")
        call(dvm, "c", *FLAGS, str(HERE / "jacobi_dvmh.c"), "-o", "jacobi_dvmh")

    def launch(self, *command: str, **settings: str) -> str:
        """Hand-written MPI goes through `dvm run` too, and so gets the same options of mpirun."""
        settings |= {"DVMH_NUM_CUDAS": "0", "DVMH_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        return self.call(self.dvm, "run", *self.grid, "./on_own_core", *command, **settings).stdout

    def dvmh(self, problem: Problem, **settings: str) -> Version:
        return lambda: read_outcome(self.launch("./jacobi_dvmh", *problem.arguments(), **settings))

    def mpi(self, problem: Problem) -> Version:
        return lambda: read_outcome(self.launch("./jacobi_mpi", *problem.arguments(), *self.grid))

    def openmp(self, problem: Problem) -> Version:
        command = ["./jacobi_openmp", *problem.arguments()]
        return lambda: read_outcome(self.call(*command, **BOUND_THREADS).stdout)

    def judge_speed(self, problem: Problem, rounds: int) -> bool:
        runs = take_turns(rounds, mpi=self.mpi(problem), dvmh=self.dvmh(problem), openmp=self.openmp(problem))
        met = []
        for name, theirs, least in [
            ("plain MPI", runs["mpi"], LEAST_OF_MPI),
            ("plain OpenMP", runs["openmp"], LEAST_OF_OPENMP),
        ]:
            share, figure = speed_against(runs["dvmh"], theirs)
            baseline, goal = f"{name} {typical(theirs)}", f"at least {least:.0%}"
            met.append(self.show(f"{problem.side}^3", typical(runs["dvmh"]), baseline, figure, goal, share >= least))
        return all(met)

    def judge_memory(self, problem: Problem) -> bool:
        runs = take_turns(1, dvmh=self.dvmh(problem), openmp=self.openmp(problem))
        empty = greatest_peak(self.launch("./jacobi_mpi"))
        used = runs["dvmh"][0].peak_bytes - empty
        if empty == 0 or used <= 0:
            raise Failure("this system does not tell the peak memory of a process")
        share = BYTES_PER_POINT * problem.side**3 / self.processes
        measured, baseline = f"{used / 2**20:.1f} MiB", f"share of {problem.side}^3 {share / 2**20:.1f} MiB"
        figure, goal = f"{used / share:.2f}x", f"at most {MOST_OF_SHARE}x"
        return self.show("memory", measured, baseline, figure, goal, used <= MOST_OF_SHARE * share)

    def report_overlap(self, problem: Problem, rounds: int) -> None:
        """It has no goal: the gain depends on whether the network moves data while the core computes."""
        overlapped, blocking = (self.dvmh(problem, DVMH_OVERLAP=switch, **OVER_TCP) for switch in "10")
        runs = take_turns(rounds, openmp=self.openmp(problem), overlapped=overlapped, blocking=blocking)
        _, figure = speed_against(runs["overlapped"], runs["blocking"])
        baseline, setting = f"blocking {typical(runs['blocking'])}", f"none; {problem.side}^3 over TCP"
        print(f"{'overlap':<10}{typical(runs['overlapped']):<14}{baseline:<28}{figure:<24}{setting}", flush=True)

    def measure(self, size: str, rounds: int) -> bool:
        problems = SIZES[size]
        print(f"\n3-D Jacobi on distributed doubles, on {'x'.join(self.grid)} processes of one thread", flush=True)
        met = [self.judge_speed(problems.speed, rounds), self.judge_memory(problems.memory)]
        self.report_overlap(problems.overlap, rounds)
        return all(met)

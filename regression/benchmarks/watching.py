"""The rows of `run` for what watching host code adds to a comparison. It runs on the GPU, if there is one."""

import re
import statistics
from pathlib import Path

from sweeps import BOUND_THREADS, Call, Show

HALO_PACKING = Path(__file__).resolve().parent / "halo_packing.c"
EXTENTS = {"large": (256, 128), "small": (32,)}
INCOMPLETE = 2  # A comparison that does not watch host code cannot pass.


def judge(call: Call, show: Show, subject: str, command: list[str], pairs: int, goal: float) -> bool:
    def milliseconds(watched: bool) -> float:
        settings = BOUND_THREADS | {"DVMH_WATCH_HOST": str(int(watched))}
        output = call(*command, accept=(0 if watched else INCOMPLETE,), **settings).stdout
        return float(re.findall(r"(?:^|steady iteration )([\d.]+) ", output)[0])

    turns = [{watched: milliseconds(watched) for watched in (pair % 2 == 0, pair % 2 == 1)} for pair in range(pairs)]
    typical = {watched: f"{statistics.median(turn[watched] for turn in turns):.2f} ms" for watched in (True, False)}
    added = [turn[True] / turn[False] - 1 for turn in turns]
    figure = f"{statistics.median(added):+.0%} [{min(added):+.0%}, {max(added):+.0%}]"
    met = statistics.median(added) <= goal
    return show(subject, typical[True], f"not watched {typical[False]}", figure, f"at most {goal:+.0%}", met)


def measure(call: Call, show: Show, dvm: str, himeno_arguments: list[str], size: str, pairs: int) -> bool:
    """Both Himeno programs must have been built."""
    print("\nWatching host code under dvm cmph", flush=True)
    call(dvm, "c", "-O3", "-march=native", str(HALO_PACKING), "-o", "halo_packing")
    met = [
        judge(call, show, f"halo, {extent}^3", [dvm, "cmph", "./halo_packing", str(extent)], pairs, 0.50)
        for extent in EXTENTS[size]
    ]
    for subject, program in (("Himeno", "./himeno"), ("Himeno f90", "./himeno_f")):
        met.append(judge(call, show, subject, [dvm, "cmph", program, *himeno_arguments], pairs, 0.10))
    return all(met)

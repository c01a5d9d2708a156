#!/usr/bin/env python3
"""Check on random whole programs that a pass of `dvm cmph` means a right result. docs/testing.md states the property.
"""

import argparse
import collections
import functools
import math
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import SKIPPED, has_gpu
from random_programs.batch import Batch, Result, Verdict
from random_programs.generator import FIRST_OPENACC_SEED, is_openacc

LARGEST_BATCH = 40


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise argparse.ArgumentTypeError(f"{text} holds no seed")
    if is_openacc(seeds[0]) != is_openacc(seeds[-1]):
        raise argparse.ArgumentTypeError(f"{text} holds seeds of both DVMH and OpenACC")
    return seeds


def batches_of(seeds: range, jobs: int) -> list[list[int]]:
    """Splits the seeds into batches of one language each: even seeds give C programs, and odd ones Fortran."""
    count = jobs * math.ceil(len(seeds) / (2 * jobs * LARGEST_BATCH)) if len(seeds) > 2 * LARGEST_BATCH else 1
    return [list(seeds[first :: 2 * count]) for first in range(min(2 * count, len(seeds)))]


def judge(seeds: list[int], device: str, kept: Path, quick: bool) -> list[Verdict]:
    with tempfile.TemporaryDirectory() as folder:
        batch = Batch(seeds, Path(folder), device, kept)
        if quick:
            batch.compile_kernels_quickly()
        return batch.judge()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=seed_range, help=f"FIRST-LAST, or one seed; OpenACC from {FIRST_OPENACC_SEED}")
    parser.add_argument("--device", choices=["emulated", "cuda"], default="emulated")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for failing programs; by default a temporary one")
    parser.add_argument("--quick", action="store_true", help="compile kernels with -Og, which halves the time")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each program's outcome")
    options = parser.parse_args()
    if options.device == "cuda" and not has_gpu():
        print(f"{len(options.seeds)} programs skipped: there is no GPU")
        return SKIPPED
    kept = options.keep or Path(tempfile.gettempdir()) / f"dvm-random-programs-{os.getpid()}"
    counts: collections.Counter[Result] = collections.Counter()
    start = time.monotonic()
    with ProcessPoolExecutor(options.jobs) as pool:
        judge_batch = functools.partial(judge, device=options.device, kept=kept.absolute(), quick=options.quick)
        for verdicts in pool.map(judge_batch, batches_of(options.seeds, options.jobs)):
            for verdict in verdicts:
                counts[verdict.result] += 1
                if verdict.result.is_failure or options.verbose:
                    place = f"; see {kept / str(verdict.seed)}" if verdict.result.is_failure else ""
                    print(f"seed {verdict.seed} {verdict.mistakes}: {verdict.result.value}{place}", flush=True)
    for result in Result:
        print(f"{counts[result]:6}  {result.value}")
    print(f"{counts.total():6}  programs in {time.monotonic() - start:.0f} s, on the {options.device} device")
    return 1 if any(result.is_failure for result in counts) else 0


if __name__ == "__main__":
    sys.exit(main())

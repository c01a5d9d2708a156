"""The time and memory of a checked execution on all threads, for some of the loops in shapes/."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import shapes
from bench import BOUND_THREADS, FLAGS, MIB, Bench, Failure, Row

REPEATS = 5
TIME_LIMIT = 12
MEMORY_LIMIT = 5
GROWTH = 10
GROWTH_LIMIT = 1.25 * GROWTH
VERSIONS = [version for version in shapes.VERSIONS if version.language == "C"]


@dataclass(frozen=True)
class Loop:
    shape: str
    """As driver.c spells it."""
    title: str
    large: int
    small: int


# The checker has to run this loop. It can prove the others right from their subscripts.
INDIRECT = Loop("sparse", "indirect subscripts", 2**22, 2**13)
LOOPS = [
    Loop("rows", "a stencil on a table of rows", 8192, 128),
    Loop("columns", "private arrays", 2**20, 512),
    Loop("transposition", "a transposition", 8192, 128),
    INDIRECT,
]
RESULT_BYTES = 8


@dataclass(frozen=True)
class Run:
    milliseconds: float
    """Of one execution."""
    peak_bytes: int


def run(bench: Bench, version: shapes.Version, shape: str, size: int, check: str | None = None) -> Run:
    """With no `check` the loop runs on CPU threads. Otherwise it is compared, on a GPU if there is one."""
    settings = {"DVMH_NUM_CUDAS": "0"}
    if check:
        device = "cuda" if bench.gpu else "emulated"
        settings = {"DVMH_COMPARE_DEBUG": "1", "DVMH_DEVICE": device, "DVMH_COMPARE_CHECK": check}
    usage = bench.usage(version.program, str(REPEATS), shape, str(size), **BOUND_THREADS, **settings)
    if check and "dvm cmph: pass: 0 errors" not in usage.output:
        raise Failure(f"{shape} has findings:\n{usage.output}")
    line = next(line for line in usage.output.splitlines() if line.startswith(shape + " "))
    return Run(float(line.split()[1]), usage.peak_bytes)


def time_row(bench: Bench, version: shapes.Version, loop: Loop) -> Row:
    """The emulated device takes its share of the threads, so only a GPU's figure has a limit."""
    size = getattr(loop, bench.size)
    checked, plain = bench.take_turns(
        5,
        lambda: run(bench, version, loop.shape, size, "all").milliseconds,
        lambda: run(bench, version, loop.shape, size).milliseconds,
    )
    limit = TIME_LIMIT if bench.gpu and bench.size == "large" else float("inf")
    return Row.from_pairs(f"{loop.title}: {version.dialect}", checked, "CPU threads", plain, limit=limit)


def growth_rows(bench: Bench) -> Iterator[Row]:
    """The checker's memory is what `--check=all` takes beyond `--check=none`."""
    large = getattr(INDIRECT, bench.size)
    times, memories = [], []
    for size in (large // GROWTH, large):
        checked, unchecked = (run(bench, VERSIONS[0], INDIRECT.shape, size, check) for check in ("all", "none"))
        times.append(checked.milliseconds)
        memories.append(max(checked.peak_bytes - unchecked.peak_bytes, 1) / MIB)
    yield Row(f"memory, {INDIRECT.title}", memories[1], "the written array", large * RESULT_BYTES / MIB, "MiB", MEMORY_LIMIT)
    yield Row(f"time for {GROWTH} times the rows", times[1], "the smaller size", times[0], limit=GROWTH_LIMIT)


def measure(bench: Bench) -> Iterator[Row]:
    bench.call("cc", *FLAGS, "-fopenmp", "-c", str(shapes.SOURCES / "driver.c"), "-o", "shapes_driver.o")
    with ThreadPoolExecutor(bench.cores) as pool:
        list(pool.map(lambda version: shapes.build_version(bench, version), VERSIONS))
    for loop in LOOPS:
        for version in VERSIONS:
            yield time_row(bench, version, loop)
    yield from growth_rows(bench)

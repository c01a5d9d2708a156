"""Data behind pointers, and many blocks of memory: what moves, and how time and memory grow (pointers.c)."""

import json
from collections.abc import Iterator

from bench import HERE, MIB, Bench, Failure, Row, Usage

SOURCE = HERE / "pointers.c"
SMALL_BLOCKS = {"large": 10_000_000, "small": 1_000_000}
SECONDS_PER_ROW = 5
GROWTH_LIMIT = 12


def run(bench: Bench, case: str, size: int, *, compared: bool = False) -> Usage:
    """Runs on the emulated device, and checks the result against the plain build's."""
    command = [bench.dvm, "cmph"] if compared else []
    usage = bench.usage(*command, "./pointers", case, str(size), DVMH_DEVICE="emulated", DVMH_NUM_THREADS="1")
    wanted = bench.call("./pointers_plain", case, str(size)).stdout.strip()
    if wanted not in usage.output.splitlines():
        raise Failure(f"{case} should give {wanted}, but prints:\n{usage.output}")
    return usage


def traffic_row(bench: Bench, title: str, case: str, size: int, needed_bytes: int) -> Row:
    run(bench, case, size)
    bench.call(bench.dvm, "pa", "--json", "figures.json", "sts.gz+")
    operations = json.loads((bench.folder / "figures.json").read_text())["intervals"][0]["operations"]
    moved = sum(each["bytes"] for each in operations if each["kind"] in ("to-device", "to-host"))
    return Row(f"moved in 50 regions: {title}", moved / 1024, "what they use, once", needed_bytes / 1024, "KiB", limit=1.1)


def growth_row(bench: Bench, title: str, case: str, size: int, *, compared: bool = False) -> Row:
    large, small = bench.take_turns(
        SECONDS_PER_ROW,
        lambda: run(bench, case, 10 * size, compared=compared).milliseconds,
        lambda: run(bench, case, size, compared=compared).milliseconds,
    )
    return Row.from_pairs(f"{10 * size} {title}", large, str(size), small, limit=GROWTH_LIMIT)


def small_block_rows(bench: Bench) -> Iterator[Row]:
    count = SMALL_BLOCKS[bench.size]
    ours, plain = bench.take_turns(
        SECONDS_PER_ROW,
        lambda: run(bench, "small_blocks", count),
        lambda: bench.usage("./pointers_plain", "small_blocks", str(count)),
    )
    title = f"{count:,} small blocks that no region uses"
    times = [[usage.milliseconds for usage in usages] for usages in (ours, plain)]
    yield Row.from_pairs(title, times[0], "the plain build", times[1], limit=1.6)
    yield Row("peak memory of those", ours[0].peak_bytes / MIB, "the plain build", plain[0].peak_bytes / MIB, "MiB", limit=1.4)


def measure(bench: Bench) -> Iterator[Row]:
    bench.call(bench.dvm, "c", "-O2", str(SOURCE), "-o", "pointers")
    bench.call("cc", "-O2", "-fno-builtin", str(SOURCE), "-o", "pointers_plain")
    yield traffic_row(bench, "a structure with a large unused member", "unused_member", 1000, 2 * 1000 * 8)
    yield traffic_row(bench, "a table of 100,000 rows", "row_table", 100_000, 100_000 * (27 * 4 + 8))
    yield growth_row(bench, "blocks, each with a bare `get_actual`", "fetched_blocks", 4000)
    yield growth_row(bench, "compared regions on parts of one block", "parts_of_block", 500, compared=True)
    yield from small_block_rows(bench)

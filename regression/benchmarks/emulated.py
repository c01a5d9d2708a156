"""What `dvm cmph` costs without a GPU, in processor time on one thread, start-up and checks included."""

import json
from collections.abc import Iterator

import himeno
from bench import FLAGS, HERE, Bench, Failure, Row

GRIDS = {"large": (129, 129, 257), "small": (33, 33, 65)}
ITERATIONS = 100
FIELD_EXTENTS = {"large": 1000, "small": 200}
STEPS = 60
FAULTY_ARRAYS = {"large": 40, "small": 4}
GROWTH = 10
ONE_THREAD = {"DVMH_NUM_THREADS": "1", "DVMH_NUM_CUDAS": "0"}


def comparison_row(bench: Bench, case: str, command: list[str], limit: float) -> Row:
    compared, plain = bench.take_turns(
        20,
        lambda: bench.usage(bench.dvm, "cmph", *command, **ONE_THREAD).milliseconds,
        lambda: bench.usage(bench.dvm, "run", *command, **ONE_THREAD).milliseconds,
    )
    return Row.from_pairs(case, compared, "`dvm run`", plain, limit=limit)


def faulty_source(arrays: int) -> str:
    """Each array has a region of its own, and lacks an `actual` and a `get_actual`."""
    lines = ["#include <stdio.h>", "static double total;"]
    for n in range(arrays):
        lines += [
            f"static double a{n}[16];",
            f"static void use{n}(void) {{",
            "#pragma dvm region",
            "{",
            "#pragma dvm parallel(1)",
            f"for (int i = 1; i < 16; i++) a{n}[i] += a{n}[0] + 1;",
            "}",
            f"total += a{n}[3];",
            f"a{n}[0] += 1;",
            "}",
        ]
    calls = " ".join(f"use{n}();" for n in range(arrays))
    return "\n".join([*lines, f'int main(void) {{ for (int t = 0; t < 2; t++) {{ {calls} }} printf("%g\\n", total); }}\n'])


def faulty_row(bench: Bench) -> Row:
    def milliseconds(arrays: int) -> float:
        usage = bench.usage(bench.dvm, "cmph", "--json", "report.json", f"./faulty{arrays}", status=1, **ONE_THREAD)
        if len(json.loads((bench.folder / "report.json").read_text())["findings"]) != 2 * arrays:
            raise Failure(f"{arrays} faulty arrays should have two findings each:\n{usage.output}")
        return usage.milliseconds

    few = FAULTY_ARRAYS[bench.size]
    for arrays in (few, GROWTH * few):
        (bench.folder / f"faulty{arrays}.c").write_text(faulty_source(arrays))
        bench.call(bench.dvm, "c", "-O0", f"faulty{arrays}.c", "-o", f"faulty{arrays}")
    more, fewer = bench.take_turns(10, lambda: milliseconds(GROWTH * few), lambda: milliseconds(few))
    return Row.from_pairs(f"{GROWTH * few} faulty arrays", more, f"{few} of them", fewer, limit=GROWTH)


def measure(bench: Bench) -> Iterator[Row]:
    grid = GRIDS[bench.size]
    himeno.build(bench, grid)
    for language, program in himeno.PROGRAMS.items():
        yield comparison_row(bench, f"Himeno, {language}", [program, *himeno.arguments(ITERATIONS, grid)], limit=5)
    bench.call(bench.dvm, "c", *FLAGS, str(HERE / "thin_loops.c"), "-o", "thin_loops")
    extent = str(FIELD_EXTENTS[bench.size])
    yield comparison_row(bench, "12 thin loops for each sweep", ["./thin_loops", extent, extent, str(STEPS)], limit=8)
    yield faulty_row(bench)

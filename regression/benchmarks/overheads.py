"""The rows of `run` for a tiny region, and for comparisons that find many mismatches (overheads.c and .f90)."""

from pathlib import Path

from sweeps import Call, Show

SOURCE = Path(__file__).resolve().parent / "overheads.c"
FLAGS = ["-O3", "-ffp-contract=off"]
ELEMENTS = {"large": 1 << 27, "small": 1 << 20}


def judge_tiny_region(call: Call, show: Show, program: str, suffix: str) -> bool:
    usual, bare = (
        float(call(program, "tiny", DVMH_DEVICE="cuda", DVMH_STATISTICS=setting).stdout) for setting in ("on", "off")
    )
    return show(f"tiny region{suffix}", f"{usual:.1f} us", f"no statistics {bare:.1f} us", "", "at most 15 us", usual <= 15)


def judge_mismatches(call: Call, show: Show, command: list[str], elements: int, suffix: str) -> bool:
    def compare(one_in: int) -> tuple[float, int]:
        done = call(*command, "mismatch", str(one_in), str(elements), accept=(1 if one_in else 0,), DVMH_DEVICE="cuda")
        milliseconds, mebibytes = done.stdout.split()
        return float(milliseconds), int(mebibytes)

    clean, clean_memory = compare(0)
    met = []
    for subject, one_in in (("all differ", 1), ("1/10 differ", 10)):
        milliseconds, memory = compare(one_in)
        cost = milliseconds / clean
        baseline, figure = f"none differ {clean:.0f} ms", f"{cost:.1f}x, {memory - clean_memory:+} MiB"
        met.append(show(subject + suffix, f"{milliseconds:.0f} ms", baseline, figure, "at most 3x", cost <= 3))
    return all(met)


def measure(call: Call, show: Show, dvm: str, size: str) -> bool:
    """On the GPU."""
    print("\nOverheads", flush=True)
    call(dvm, "c", *FLAGS, str(SOURCE), "-o", "overheads")
    call(dvm, "c", *FLAGS, "-DIN_FORTRAN", "-c", str(SOURCE), "-o", "timer.o")
    call(dvm, "f", *FLAGS, str(SOURCE.with_suffix(".f90")), "timer.o", "-o", "overheads_f")
    met = []
    for program, suffix in (("./overheads", ""), ("./overheads_f", " f90")):
        met.append(judge_tiny_region(call, show, program, suffix))
        met.append(judge_mismatches(call, show, [dvm, "cmph", "--check=first", program], ELEMENTS[size], suffix))
    return all(met)

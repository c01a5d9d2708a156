"""The rows of `run` for a tiny region, and for comparisons that find many mismatches (overheads.c)."""

from pathlib import Path

from sweeps import Call, Show

SOURCE = Path(__file__).resolve().parent / "overheads.c"
ELEMENTS = {"large": 1 << 27, "small": 1 << 20}


def measure(call: Call, show: Show, dvm: str, size: str) -> bool:
    """On the GPU."""
    print("\nOverheads", flush=True)
    call(dvm, "c", "-O3", "-ffp-contract=off", str(SOURCE), "-o", "overheads")
    usual, bare = (
        float(call("./overheads", "tiny", DVMH_DEVICE="cuda", DVMH_STATISTICS=setting).stdout) for setting in ("on", "off")
    )
    met = [show("tiny region", f"{usual:.1f} us", f"no statistics {bare:.1f} us", "", "at most 15 us", usual <= 15)]

    def compare(one_in: int) -> tuple[float, int]:
        command = [dvm, "cmph", "--check=first", "./overheads", "mismatch", str(one_in), str(ELEMENTS[size])]
        milliseconds, mebibytes = call(*command, accept=(1 if one_in else 0,), DVMH_DEVICE="cuda").stdout.split()
        return float(milliseconds), int(mebibytes)

    clean, clean_memory = compare(0)
    for subject, one_in in (("all differ", 1), ("a tenth differ", 10)):
        milliseconds, memory = compare(one_in)
        cost = milliseconds / clean
        figure = f"{cost:.1f}x, {memory - clean_memory:+} MiB"
        met.append(show(subject, f"{milliseconds:.0f} ms", f"none differ {clean:.0f} ms", figure, "at most 3x", cost <= 3))
    return all(met)

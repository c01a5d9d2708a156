"""On the GPU: five OpenACC kernels that only stream through memory (stream.c and .f90), against the bandwidth floor."""

from collections.abc import Iterator
from statistics import median

from bench import FLAGS, HERE, Bench, Row

SOURCE = HERE / "stream.c"
PROGRAMS = {"C": "./stream", "Fortran": "./stream_f"}
ELEMENTS = {"large": 1 << 28, "small": 1 << 20}
ROUNDS, WARM_UP = 50, 5
BYTES_PER_ELEMENT = {"copy": 16, "scale": 16, "add": 24, "triad": 24, "dot": 16}
LIMIT = 1 / 0.93


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.gpu:
        return
    flags = [*FLAGS, "-fopenacc"]
    bench.call(bench.dvm, "c", *flags, str(SOURCE), "-o", PROGRAMS["C"], "-lm")
    bench.call(bench.dvm, "c", *flags, "-DIN_FORTRAN", "-c", str(SOURCE), "-o", "stream_driver.o")
    bench.call(bench.dvm, "f", *flags, str(SOURCE.with_suffix(".f90")), "stream_driver.o", "-o", PROGRAMS["Fortran"])
    elements = ELEMENTS[bench.size]
    for language, program in PROGRAMS.items():
        rounds = bench.call(program, str(elements), str(ROUNDS), DVMH_DEVICE="cuda").stdout.splitlines()[WARM_UP:]
        columns = zip(*(map(float, line.split()) for line in rounds), strict=True)
        for (kernel, size), times in zip(BYTES_PER_ELEMENT.items(), columns, strict=True):
            floor = bench.gpu.bandwidth_floor(size * elements)
            yield Row(f"{kernel}, {language}", median(times), "bandwidth floor", floor, limit=LIMIT)

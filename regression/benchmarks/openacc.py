"""Himeno and 2-D Jacobi with OpenACC's plainest directives, against the DVMH programs that they are made from."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import himeno
import sweeps
from bench import FLAGS, Bench, Failure, Row

GPU_LIMIT = 1.05
HIMENO_ARRAYS = "copyin(a, b, c, bnd, wrk1, p) create(wrk2)"

C_LOOP = r"#pragma dvm parallel\((?P<axes>[^)]*)\)(?P<clauses>.*)"
FORTRAN_LOOP = r"!DVM\$ PARALLEL \((?P<axes>[^)]*)\)(?P<clauses>.*)"

# For each source, the texts that data directives replace or follow.
DATA_DIRECTIVES = {
    "himeno.c": {
        "    initialize();\n": f"    initialize();\n#pragma acc enter data {HIMENO_ARRAYS}\n",
        "dvm get_actual(p[face][][])": "acc update self(p[face:1][0:NJ][0:NK])",
        "dvm actual(p[halo][][])": "acc update device(p[halo:1][0:NJ][0:NK])",
    },
    "himeno.f90": {
        "  do n = 1, iterations\n": f"!$acc enter data {HIMENO_ARRAYS}\n  do n = 1, iterations\n",
        "!DVM$ GET_ACTUAL(": "!$acc update self(",
        "!DVM$ ACTUAL(": "!$acc update device(",
    },
    "sweeps.c": {
        "    return grid;\n": "#pragma acc enter data copyin(grid[0:size])\n    return grid;\n",
        "dvm get_actual(a)": "acc exit data copyout(a[0:size]) delete(b[0:size])",
    },
    "sweeps.f90": {},
}


def parallel_loop(sentinel: str, nest: re.Match[str]) -> str:
    """A nest with dependences is left serial: only Jacobi is timed."""
    if "across" in nest["clauses"].lower():
        return ""
    directive = f"{sentinel} parallel loop collapse({len(re.findall('[ijk]', nest['axes']))})"
    if reduction := re.search(r"(sum|max)\((\w+)\)", nest["clauses"], re.IGNORECASE):
        directive += f" reduction({'+' if reduction[1].lower() == 'sum' else 'max'}:{reduction[2]})"
    return directive


def write_with_openacc(bench: Bench, source: Path) -> str:
    """Writes the same program with OpenACC's directives, and returns the file's name."""
    text = source.read_text()
    for old, new in DATA_DIRECTIVES[source.name].items():
        if text.count(old) != 1:
            raise Failure(f"{source.name} no longer has the one {old.strip()!r} that its OpenACC version needs")
        text = text.replace(old, new)
    text = re.sub(C_LOOP, partial(parallel_loop, "#pragma acc"), text)
    text = re.sub(FORTRAN_LOOP, partial(parallel_loop, "!$acc"), text)
    name = "acc_" + source.name
    (bench.folder / name).write_text(re.sub(r"(#pragma dvm|!DVM\$).*", "", text))
    return name


def build(bench: Bench, grid: himeno.Grid) -> None:
    himeno.build(bench, grid)
    sweeps.build(bench)
    himeno_c, himeno_fortran, sweeps_c, sweeps_fortran = (
        write_with_openacc(bench, source)
        for source in (himeno.C_SOURCE, himeno.FORTRAN_SOURCE, sweeps.SOURCE, sweeps.SOURCE.with_suffix(".f90"))
    )
    c, fortran = (partial(bench.call, bench.dvm, language, "-fopenacc") for language in "cf")
    c(*himeno.c_flags(grid), himeno_c, "-o", himeno.PROGRAMS["C"] + "_acc")
    fortran(*himeno.LARGE_ARRAY_FLAGS, himeno_fortran, "-o", himeno.PROGRAMS["Fortran"] + "_acc")
    c(*FLAGS, "-fopenmp", "--strict-fp", sweeps_c, "-o", sweeps.PROGRAMS["C"] + "_acc", "-lm")
    c(*FLAGS, "-fopenmp", "-DIN_FORTRAN", "-c", sweeps_c, "-o", "acc_driver.o")
    fortran(*FLAGS, "--strict-fp", sweeps_fortran, "acc_driver.o", "-o", sweeps.PROGRAMS["Fortran"] + "_acc")


def himeno_row(bench: Bench, language: str, grid: himeno.Grid) -> Row:
    program = himeno.PROGRAMS[language]
    run = partial(himeno.run_on_gpu, iterations=himeno.GPU_ITERATIONS) if bench.gpu else himeno.run_on_threads
    openacc, dvmh = bench.take_turns(5, *(partial(run, bench, name, grid) for name in (program + "_acc", program)))
    himeno.require_same_result(openacc[0], dvmh[0], "with OpenACC")
    return row_of(bench, "Himeno", language, *([timing.milliseconds for timing in runs] for runs in (openacc, dvmh)))


def jacobi_row(bench: Bench, language: str) -> Row:
    program = sweeps.PROGRAMS[language]
    device = {"DVMH_DEVICE": "cuda"} if bench.gpu else {"DVMH_NUM_CUDAS": "0"}
    runs = bench.take_turns(
        5, *(partial(sweeps.run_once, bench, sweeps.JACOBI, name, **device) for name in (program + "_acc", program))
    )
    sweeps.require_same_bits(sweeps.JACOBI, *(digest for results in runs for _, digest in results))
    times = ([milliseconds for milliseconds, _ in results] for results in runs)
    return row_of(bench, sweeps.title_of(bench, sweeps.JACOBI), language, *times)


def row_of(bench: Bench, title: str, language: str, openacc: list[float], dvmh: list[float]) -> Row:
    if bench.gpu:
        return Row.from_pairs(f"{title}: GPU, {language}", openacc, "DVMH", dvmh, limit=GPU_LIMIT)
    return Row.from_pairs(f"{title}: CPU threads, {language}", openacc, "DVMH", dvmh)


def measure(bench: Bench) -> Iterator[Row]:
    grid = himeno.GRIDS[bench.size]
    build(bench, grid)
    for language in himeno.PROGRAMS:
        yield himeno_row(bench, language, grid)
    for language in sweeps.PROGRAMS:
        yield jacobi_row(bench, language)

"""The expected output of a program: what it prints when built by an ordinary compiler, which ignores directives."""

import itertools
import math
import re
import tempfile
from pathlib import Path

from harness import MPIRUN, Workspace, require
from tags import Case

NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?)")
DVM_SUFFIXES = {".cdv": "c", ".fdv": "f77"}
SHARED_FLAGS = ("-D", "-I", "-O", "-std=", "-f", "-cpp")


def serial_outputs(case: Case, workspace: Workspace) -> list[str]:
    """The expected output for each of the case's process grids."""
    if case.prints:
        return ["".join(line + "\n" for line in case.prints)] * len(case.grids)
    plain, with_mpi = ("gfortran", "mpif90") if case.has_fortran else ("gcc", "mpicc")
    flags = [flag for flag in case.flags if flag.startswith(SHARED_FLAGS) and flag not in ("-fopenmp", "-f90", "-Opl")]
    files = [word for source in case.sources for word in ("-x", DVM_SUFFIXES.get(Path(source).suffix, "none"), source)]
    with tempfile.TemporaryDirectory() as modules:
        flags += ["-J", modules] if case.has_fortran else []
        compiler = with_mpi if case.uses_mpi else plain
        workspace.call(compiler, "-O1", "-w", *flags, *files, "-o", "serial", "-lm").exits(0)
    launchers = [[*MPIRUN, *grid] if case.uses_mpi else [] for grid in case.grids]
    outputs = [workspace.call(*launcher, "./serial").exits(0).out for launcher in launchers]
    require(all(output.strip() for output in outputs), "the case prints nothing, so it cannot go wrong")
    return outputs


def same_number(got: str, want: str, tolerance: float) -> bool:
    if want.lstrip("+-").isdigit():
        return got == want
    ours, theirs = (float(number.lower().replace("d", "e")) for number in (got, want))
    return math.isclose(ours, theirs, rel_tol=tolerance, abs_tol=tolerance)


def same_line(got: str, want: str, tolerance: float) -> bool:
    """Words and integers must be equal; reals may differ by `tolerance`, absolute or relative."""
    ours, theirs = NUMBER.split(got), NUMBER.split(want)
    if [words.split() for words in ours[::2]] != [words.split() for words in theirs[::2]]:
        return False
    return all(same_number(a, b, tolerance) for a, b in zip(ours[1::2], theirs[1::2]))


def require_output(got: str, want: str, tolerance: float, where: str) -> None:
    lines = itertools.zip_longest(got.splitlines(), want.splitlines(), fillvalue="(no line)")
    for number, (ours, theirs) in enumerate(lines, 1):
        require(same_line(ours, theirs, tolerance), f"{where}, line {number} is\n  {ours}\nbut should be\n  {theirs}")

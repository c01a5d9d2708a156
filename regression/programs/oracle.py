"""The right answer of a DVMH program is what it prints when an ordinary compiler, blind to directives, builds it."""

import itertools
import math
import re

from harness import MPIRUN, Workspace, require
from tags import Case

NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")


def serial_outputs(case: Case, workspace: Workspace) -> list[str]:
    """One for each of the case's process grids."""
    compiler = "mpicc" if case.uses_mpi else "gcc"
    flags = [flag for flag in case.flags if flag.startswith(("-D", "-std=", "-funsigned-char", "-ffp-contract="))]
    workspace.call(compiler, "-O1", "-w", *flags, "-x", "c", *case.sources, "-o", "serial", "-lm").exits(0)
    launchers = [[*MPIRUN, *grid] if case.uses_mpi else [] for grid in case.grids]
    outputs = [workspace.call(*launcher, "./serial").exits(0).out for launcher in launchers]
    require(all(output.strip() for output in outputs), "the case prints nothing, so it cannot go wrong")
    return outputs


def same_line(got: str, want: str, tolerance: float) -> bool:
    """Words and integers must be equal; reals may differ by `tolerance`, absolute or relative."""
    ours, theirs = NUMBER.split(got), NUMBER.split(want)
    if [words.split() for words in ours[::2]] != [words.split() for words in theirs[::2]]:
        return False
    return all(
        a == b if b.lstrip("+-").isdigit() else math.isclose(float(a), float(b), rel_tol=tolerance, abs_tol=tolerance)
        for a, b in zip(ours[1::2], theirs[1::2])
    )


def require_output(got: str, want: str, tolerance: float, where: str) -> None:
    lines = itertools.zip_longest(got.splitlines(), want.splitlines(), fillvalue="(no line)")
    for number, (ours, theirs) in enumerate(lines, 1):
        require(same_line(ours, theirs, tolerance), f"{where}, line {number} is\n  {ours}\nbut should be\n  {theirs}")

"""The bytes that a program moves after `dvm fix --tune` has written all its data directives, on the emulated device."""

import dataclasses
import json
import math
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import data_directives
from bench import ROOT, Bench, Row

sys.path.append(str(ROOT / "regression" / "programs"))

from harness import FIXTURES, Failure, Workspace  # noqa: E402
from oracle import require_output, serial_outputs  # noqa: E402
from tags import Case, find_cases, read_case  # noqa: E402

LIMIT = 2
FEWEST_TIME_STEPS = 5
MOST_PROCESSES = 4
FIXED_FORM = (".f", ".F", ".for", ".ftn", ".fdv")
NEEDS_ITS_MAPPINGS = re.compile(r"host_data|deviceptr|attach|acc\s+declare|\bacc_\w+\s*\(|\bsound:", re.IGNORECASE)
"""Such a program means something else without its data directives, or has no one right output."""

FIXTURE_SETTINGS = {
    "jacobi.c": {},
    "sor.c": {},
    "jacobi_openacc.f90": {"flags": "-fopenacc"},
    "plate.c": {"ranks": "2"},
    "himeno.c": {"ranks": "2", "tolerance": "1e-3"},
    "himeno.f90": {"ranks": "2", "tolerance": "1e-3"},
}
PLATE_LOOPS = "            for (int i = 1; i <= ROWS; i++)\n                for (int j = 1; j < COLUMNS - 1; j++)"
PORTS = {
    "plate.c": [
        ("        pass_row(u[1]", "#pragma dvm get_actual(u[1][], u[ROWS][])"),
        ("        {\n", "#pragma dvm actual(u[0][], u[ROWS + 1][])\n#pragma dvm region"),
        (PLATE_LOOPS + " {", "#pragma dvm parallel([i][j]) reduction(max(change))"),
        (PLATE_LOOPS + "\n", "#pragma dvm parallel([i][j])"),
        ("    if (rank == 0)", "#pragma dvm get_actual(u)"),
    ],
    "jacobi_openacc.f90": [("    change = 0", "    !$acc update device(u(:, 1))")],
}
"""The directives that an expert would give two of the fixtures, each with the text that it stands before."""


def ported_text(file: Path) -> str:
    text = file.read_text(encoding="latin-1")
    for place, directives in PORTS.get(file.name, []) if file.parent == FIXTURES else []:
        text = text.replace(f"\n{place}", f"\n{directives}\n{place}")
    return text


def without_times(output: str) -> str:
    return re.sub(r"^steady iteration .*\n", "", output, flags=re.MULTILINE)


class Trial:
    """One program in a folder of its own, on its largest small grid."""

    def __init__(self, bench: Bench, case: Case, folder: Path) -> None:
        small = [grid for grid in case.grids if math.prod(map(int, grid)) <= MOST_PROCESSES] or case.grids[:1]
        self.grid = max(small, key=lambda grid: math.prod(map(int, grid)))
        self.case = dataclasses.replace(case, settings=case.settings | {"ranks": "x".join(self.grid)})
        self.shell = Workspace(folder, Path(bench.dvm), DVMH_DEVICE="emulated", DVMH_NUM_THREADS="1")
        self.shell.environment |= case.environment
        self.build = [bench.dvm, "f" if case.has_fortran else "c", "-O1", *case.flags, *case.sources, "-o", "program", "-lm"]

    def write(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            (self.shell.folder / name).write_text(text, encoding="latin-1")

    def run(self) -> tuple[str, int, int]:
        """The output, the bytes moved, and the most executions of a region."""
        output = self.shell.dvm("run", *self.grid, "./program").exits(0).out
        self.shell.dvm("pa", "--json", "figures.json", min(self.shell.folder.glob("sts*.gz+"))).exits(0)
        intervals = json.loads(self.shell.read("figures.json"))["intervals"]
        moved = sum(each["bytes"] for each in intervals[0]["operations"] if each["kind"] in ("to-device", "to-host"))
        return output, moved, max((each["count"] for each in intervals if each["kind"] == "region"), default=0)

    def measure(self, name: str) -> Row | None:
        """Returns nothing for a program that has no time loop, or no data directives to remove."""
        texts = {file.name: ported_text(file) for file in self.case.files}
        bare = {file: data_directives.remove(text, file.endswith(FIXED_FORM)) for file, text in texts.items()}
        if bare == texts or any(map(NEEDS_ITS_MAPPINGS.search, texts.values())):
            return None
        self.write(texts)
        self.shell.call(*self.build).exits(0)
        _, original, executions = self.run()
        if executions < FEWEST_TIME_STEPS or original == 0:
            return None
        [serial] = serial_outputs(self.case, self.shell)
        self.write(bare)
        self.shell.dvm("fix", "--write", "--tune", "--build", shlex.join(self.build), *self.grid, "./program").exits(0)
        output, moved, _ = self.run()
        require_output(without_times(output), without_times(serial), self.case.tolerance, "after dvm fix")
        return Row(name, moved / 1024, "as written", original / 1024, "KiB", LIMIT)


def programs_of(bench: Bench) -> dict[str, Case]:
    programs = {}
    for name, settings in list(FIXTURE_SETTINGS.items())[: None if bench.size == "large" else 1]:
        programs[f"`{name}`"] = dataclasses.replace(read_case(FIXTURES / name), settings=settings)
    for folder in bench.more_programs:
        for path in find_cases(folder.absolute()):
            case = read_case(path)
            if not case.findings and not case.refusals:
                programs[f"`{Path(*path.parts[-3:])}`"] = case
    return programs


def measure(bench: Bench) -> Iterator[Row]:
    def measure_one(name: str, case: Case) -> Row | None:
        with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
            try:
                return Trial(bench, case, Path(folder)).measure(name)
            except Failure as failure:
                bench.report_regression(f"fixing: {name}: {failure}")
                return None

    programs = programs_of(bench)
    with ThreadPoolExecutor(max(1, bench.cores // 2)) as pool:
        yield from filter(None, pool.map(measure_one, programs, programs.values()))

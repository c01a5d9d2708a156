#!/usr/bin/env python3
"""Build and run cases with `dvm`, or the program that $DVM names, and check them. docs/testing.md describes cases."""

import argparse
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import SKIPPED, Failure, Json, Outcome, Workspace, errors_in, has_gpu, require
from oracle import require_output, serial_outputs
from tags import Case, ExpectedFinding, Place, find_cases, points_of, read_case

COMPILER_ERROR = re.compile(r"^(.+?):(\d+):\d+: error: (.*)", re.MULTILINE)

# Faults of the serial code itself, after which the output may be anything.
KINDS_WITH_UNDEFINED_OUTPUT = {"out-of-bounds", "uninitialized", "rounding"}

# No directive can fix these.
UNFIXABLE_KINDS = KINDS_WITH_UNDEFINED_OUTPUT | {"dependence", "mismatch"}

# The output may also be anything after a fault between processes.
KINDS_WITH_UNDEFINED_OUTPUT |= {"missing-shadow-renew", "missing-remote-access"}

# `dvm fix` may have to run several times, since one fault may hide another.
ROUNDS_OF_FIXING = 3

# Fixed, so that every machine runs alike; and odd, so that tiles are uneven.
CPU_THREADS = "3"


def place_of(finding: Json) -> Place:
    return Place(Path(finding["file"]).name, finding["line"])


def require_index_set(expected: ExpectedFinding, found: list[Json]) -> None:
    """Checks the elements of a finding. The report has several entries for one fault if its elements differ between
    processes.
    """
    if expected.boxes is None:
        return
    sets = [finding["indices"] for finding in found]
    boxes = [box for indices in sets for box in indices["boxes"]]
    require(set(points_of(boxes)) == set(points_of(expected.boxes)), f"{expected} has the elements {boxes}")
    for indices in sets:
        points = points_of(indices["boxes"])
        require(len(points) == len(set(points)), f"the boxes of {expected} overlap: {indices}")
        require(indices["exact"] and indices["count"] == len(points), f"{expected} is miscounted: {indices}")
        require(len(indices["boxes"]) <= 2 * len(expected.boxes) + 2, f"{expected} is not compact: {indices}")


class CaseChecker:
    """Checks one case on one device."""

    def __init__(self, case: Case, device: str, folder: Path) -> None:
        self.case, self.device = case, device
        self.workspace = Workspace(folder)
        self.workspace.environment |= {"DVMH_NUM_THREADS": CPU_THREADS, "DVMH_DEVICE": device} | case.environment
        for file in case.files:
            shutil.copyfile(file, folder / file.name)

    def build(self) -> Outcome:
        command = "f" if self.case.has_fortran else "c"
        outputs = ["--json", "report.json", "-o", "program"]
        return self.workspace.dvm(command, "-O2", *self.case.flags, *self.case.sources, *outputs, "-lm")

    def judge(self) -> None:
        built = self.build()
        if self.case.refusals:
            self.check_refusals(built)
        elif self.case.findings and built.status != 0:
            self.check_compile_time_findings(built)
        else:
            built.exits(0)
            for grid, want in zip(self.case.grids, serial_outputs(self.case, self.workspace)):
                if not self.case.findings:
                    self.check_runs(grid, want)
                self.check_comparison(grid, want, built)
        kinds = {kind for expected in self.case.findings for kind in expected.kinds}
        if kinds and not kinds & UNFIXABLE_KINDS and self.case.settings.get("fix") != "none":
            self.check_fix(self.case.grids[-1], serial_outputs(self.case, self.workspace)[-1])

    def check_fix(self, grid: list[str], want: str) -> None:
        for _ in range(ROUNDS_OF_FIXING):
            self.workspace.dvm("fix", "--write", "report.json").exits(0)
            last = self.build()
            if last.status == 0:
                last, _ = self.workspace.compare(*grid, "./program")
            if last.status == 0:
                break
        require(last.status == 0, f"dvm fix does not repair it: {last}")
        self.check_runs(grid, want)

    def compiler_errors(self, built: Outcome) -> list[tuple[Place, str]]:
        built.exits(1)
        require(not (self.workspace.folder / "program").exists(), "the compiler refuses, yet leaves a program")
        return [(Place(Path(file).name, int(line)), text) for file, line, text in COMPILER_ERROR.findall(built.err)]

    def check_refusals(self, built: Outcome) -> None:
        errors = self.compiler_errors(built)
        for refusal in self.case.refusals:
            named = any(place == refusal.place and refusal.word.lower() in text.lower() for place, text in errors)
            require(named, f"no error at {refusal.place} names '{refusal.word}': {built}")
        require("^" in built.err, f"no caret shows the place: {built}")

    def check_compile_time_findings(self, built: Outcome) -> None:
        errors = self.compiler_errors(built)
        for expected in self.case.findings:
            wording = re.compile(rf"({'|'.join(expected.kinds)}):.*\b{expected.variable}\b")
            named = any(place == expected.place and wording.match(text) for place, text in errors)
            require(named and expected.boxes is None, f"wanted {expected}, but {built}")
        require(len(errors) == len(self.case.findings), f"follow-on errors: {built}")

    def check_runs(self, grid: list[str], want: str) -> None:
        sides = {
            "CPU threads": {"DVMH_DEVICE": "auto", "DVMH_NUM_CUDAS": "0"},
            f"the {self.device} device": {"DVMH_DEVICE": self.device},
        }
        for side, settings in sides.items():
            run = self.workspace.dvm("run", *grid, "./program", **settings).exits(0)
            require_output(run.out, want, self.case.tolerance, f"on {side} of {'x'.join(grid)} processes")

    def check_comparison(self, grid: list[str], want: str, built: Outcome) -> None:
        run, report = self.workspace.compare(*grid, "./program")
        others = errors_in(report)
        for expected in self.case.findings:
            found = self.find(expected, others, run)
            require_index_set(expected, found)
            others = [finding for finding in others if finding not in found]
        require(not others, f"a false alarm: {run}")

        faulty = bool(self.case.findings)
        # A region that the compiler warns of may have a loop that cannot be checked.
        unchecked = any(f"and then exclude {warning.place}" in run.err for warning in self.case.warnings)
        status = 1 if faulty else 2 if unchecked else 0
        run.exits(status)
        require(report["verdict"] == ("pass", "fail", "incomplete")[status], f"the verdict is {report['verdict']}")
        require(report["device"] == self.device, f"compared with the {report['device']} device")
        regions = [region for region in report["regions"] if region["reason"] != "it has targets(HOST)"]
        for warning in self.case.warnings:
            lines = [line for line in (built.err + run.err).splitlines() if line.startswith(f"{warning.place}:")]
            named = any("warning:" in line and warning.word in line for line in lines)
            require(named, f"no warning at {warning.place} names '{warning.word}': {built} {run}")
            regions = [region for region in regions if place_of(region) != warning.place]
        require(regions or report["host_loops_checked"], f"nothing is compared or checked: {run}")
        require(all(r["compared"] == r["executions"] for r in regions), f"not all is compared: {run}")
        if not any(KINDS_WITH_UNDEFINED_OUTPUT.intersection(expected.kinds) for expected in self.case.findings):
            require_output(run.out, want, self.case.tolerance, f"under dvm cmph on {'x'.join(grid)} processes")

    @staticmethod
    def find(expected: ExpectedFinding, errors: list[Json], run: Outcome) -> list[Json]:
        found = [
            error
            for error in errors
            if error["kind"] in expected.kinds
            and (place_of(error), error["variable"]) == (expected.place, expected.variable)
        ]
        require(found, f"wanted {expected}, but {run}")
        require(f"{expected.place}: error: {found[0]['kind']}:" in run.err, f"{expected} is not printed: {run}")
        ranks = [rank for finding in found for rank in finding["ranks"]]
        require(ranks and len(ranks) == len(set(ranks)), f"{expected} is reported for the ranks {ranks}")
        return found


def passes(path: Path, device: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        try:
            CaseChecker(read_case(path), device, Path(folder)).judge()
        except Failure as failure:
            print(f"FAIL {path}: {failure}", flush=True)
            return False
    print(f"ok   {path}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="cases, or folders of them")
    parser.add_argument("--device", choices=["emulated", "cuda"], default="emulated")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()
    cases = [case for path in options.paths for case in find_cases(path)]
    if not cases:
        parser.error("no case is found there")
    if options.device == "cuda" and not has_gpu():
        print(f"{len(cases)} cases skipped: there is no GPU")
        return SKIPPED
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = sum(pool.map(lambda case: passes(case, options.device), cases))
    print(f"{passed} passed, {len(cases) - passed} failed")
    return 0 if passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())

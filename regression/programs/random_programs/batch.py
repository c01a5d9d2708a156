"""Checks a batch of random programs in one language. They share a build, since building costs more than running."""

import re
import shutil
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from harness import Failure, Outcome, Workspace

from .generator import Program, generate_program, is_openacc, language_of

ROUNDS_OF_FIXING = 3
CPU_THREADS = "3"
ERROR_IN_PROGRAM = re.compile(r"^\S*seed(\d+)\.\w+:\d+:\d+: error: ", re.MULTILINE)


class Result(Enum):
    RIGHT = "right directives: passed, and ran right"
    HARMLESS = "harmless mistakes: passed, and ran right"
    FIXED = "found: passed after dvm fix, and ran right"
    FIXED_FOR_ONE_INPUT = "several mistakes: passed after dvm fix, and the other input shows more"
    NOT_FIXED = "found: not repaired by dvm fix"
    REFUSED = "refused by the compiler"
    INCOMPLETE = "incomplete: did not pass"
    FALSE_PASS = "FAILED: passed, but ran wrong"
    FALSE_PASS_AFTER_FIX = "FAILED: passed after dvm fix, but ran wrong"
    BRITTLE_FIX = "FAILED: its only mistake was fixed, but it ran wrong on the other input"
    FALSE_ALARM = "FAILED: right directives, but did not pass"
    CRASH = "FAILED: dvm or the program crashed or hung"

    @property
    def is_failure(self) -> bool:
        return self.value.startswith("FAILED")


@dataclass(frozen=True)
class Verdict:
    seed: int
    result: Result
    mistakes: list[str]
    evidence: str


class Batch:
    def __init__(self, seeds: list[int], folder: Path, device: str, kept: Path) -> None:
        self.language = language_of(seeds[0])
        self.flags = ["-fopenacc"] * is_openacc(seeds[0])
        self.device, self.kept = device, kept
        self.shell = Workspace(folder, DVMH_DEVICE=device, DVMH_NUM_THREADS=CPU_THREADS, DVMH_POLICY="none")
        self.pending = {seed: generate_program(seed) for seed in seeds}
        self.fixes = dict.fromkeys(seeds, 0)
        self.compiled: dict[Path, str] = {}
        self.serial: dict[int, str] = {}
        self.verdicts: list[Verdict] = []

    def source(self, stem: str) -> Path:
        return self.shell.folder / f"{stem}{self.language.suffix}"

    def compile_kernels_quickly(self) -> None:
        """Uses -Og: optimising the emulated device's kernels takes longer than everything else together."""
        wrapper = self.shell.folder / "quick-c++"
        wrapper.write_text('#!/bin/sh\nexec c++ "$@" -Og\n')
        wrapper.chmod(0o755)
        self.shell.environment["PCXX"] = str(wrapper)

    def judge(self) -> list[Verdict]:
        self.source("library").write_text(self.language.library)
        self.source("main").write_text(self.language.main(list(self.pending)))
        for seed, program in self.pending.items():
            self.source(f"seed{seed}").write_text(program.text)
        compiler, main = self.language.compiler, self.source("main").name
        self.shell.call(compiler, "-c", "-O1", self.source("library").name).exits(0)
        self.shell.call(compiler, "-w", main, "library.o", "-o", "serial", "-lm").exits(0)
        self.serial = {seed: self.shell.call("./serial", str(seed)).exits(0).out for seed in self.pending}
        while self.pending:
            if self.build():
                for program in list(self.pending.values()):
                    try:
                        self.compare(program)
                    except Failure as failure:
                        self.finish(program, Result.CRASH, str(failure))
        return self.verdicts

    def build(self) -> bool:
        """Builds the pending programs. If the compiler refuses some, fixes or finishes them, and returns False."""
        self.source("main").write_text(self.language.main(list(self.pending)))
        self.compiled = {file: file.read_text() for file in (self.source(f"seed{seed}") for seed in self.pending)}
        files = [self.source("main").name, "library.o", "--json", "report.json", "-o", "program", "-lm"]
        built = self.shell.dvm(self.language.command, *self.flags, *files)
        if built.status == 0:
            return True
        refused = {int(seed) for seed in ERROR_IN_PROGRAM.findall(built.err)}
        if built.status != 1 or not refused:
            for program in list(self.pending.values()):
                self.finish(program, Result.CRASH, f"in a build of the seeds {list(self.fixes)}: {built}")
            return False
        self.fix([self.pending[seed] for seed in refused], built, Result.REFUSED)
        return False

    def fix(self, programs: list[Program], found: Outcome, otherwise: Result) -> None:
        """Runs `dvm fix`. The programs that it changes stay pending for the next build."""
        sources = [self.source(f"seed{program.seed}") for program in programs]
        before = [source.read_text() for source in sources]
        # The batch is one executable, so a fix may also edit its other programs, which must be as they were compiled.
        others = {file: file.read_text() for file in self.compiled if file not in sources}
        for file in others:
            file.write_text(self.compiled[file])
        fixed = self.shell.dvm("fix", "--write", "report.json")
        for file, text in others.items():
            file.write_text(text)
        for program, source, text in zip(programs, sources, before):
            self.fixes[program.seed] += 1
            if program.must_pass:
                self.finish(program, Result.FALSE_ALARM, str(found))
            elif fixed.status not in (0, 1, 2):
                self.finish(program, Result.CRASH, str(fixed))
            elif source.read_text() == text or self.fixes[program.seed] > ROUNDS_OF_FIXING:
                self.finish(program, otherwise, f"{found}\n{fixed}")

    def compare(self, program: Program) -> None:
        compared, _ = self.shell.compare("./program", str(program.seed))
        if compared.status == 0:
            self.check_runs(program, compared)
        elif compared.status == 1:
            self.fix([program], compared, Result.NOT_FIXED)
        elif compared.status == 2:
            self.finish(program, Result.FALSE_ALARM if program.must_pass else Result.INCOMPLETE, str(compared))
        else:
            self.finish(program, Result.CRASH, str(compared))

    @staticmethod
    def wrong_run(runs: list[Outcome], serial: str) -> str:
        """Describes the first run that differs from the serial one; empty if none does."""
        for run in runs:
            if run.status != 0 or run.out != serial:
                return f"{run}\nIt prints {run.out.split()[-5:]}, not {serial.split()[-5:]}"
        return ""

    def check_runs(self, program: Program, compared: Outcome) -> None:
        command, fixed = ("./program", str(program.seed)), self.fixes[program.seed] > 0
        on_device = self.shell.call(*command, DVMH_DEVICE=self.device)
        on_threads = self.shell.call(*command, DVMH_DEVICE="auto", DVMH_NUM_CUDAS="0")
        if evidence := self.wrong_run([on_device, on_threads, compared], self.serial[program.seed]):
            self.finish(program, Result.FALSE_PASS_AFTER_FIX if fixed else Result.FALSE_PASS, evidence)
        elif program.mistakes and not fixed:
            self.finish(program, Result.HARMLESS, "")
        else:
            self.finish(program, *self.judge_other_input(program))

    def judge_other_input(self, program: Program) -> tuple[Result, str]:
        """Of several mistakes, one may lie in code that the default input does not reach."""
        arguments = (str(program.seed), "other")
        serial = self.shell.call("./serial", *arguments).exits(0).out
        evidence = self.wrong_run([self.shell.call("./program", *arguments, DVMH_DEVICE=self.device)], serial)
        if not evidence:
            return Result.FIXED if self.fixes[program.seed] > 0 else Result.RIGHT, ""
        if not program.mistakes:
            return Result.FALSE_PASS, evidence
        compared, _ = self.shell.compare("./program", *arguments)
        if compared.status == 0:
            return Result.FALSE_PASS_AFTER_FIX, evidence
        if len(program.mistakes) == 1:
            return Result.BRITTLE_FIX, f"{evidence}\n{compared}"
        return Result.FIXED_FOR_ONE_INPUT, ""

    def finish(self, program: Program, result: Result, evidence: str) -> None:
        del self.pending[program.seed]
        self.verdicts.append(Verdict(program.seed, result, program.mistakes, evidence))
        if not result.is_failure:
            return
        folder = self.kept / str(program.seed)
        folder.mkdir(parents=True, exist_ok=True)
        for stem in ("library", f"seed{program.seed}"):
            shutil.copy(self.source(stem), folder)
        (folder / self.source("main").name).write_text(self.language.main([program.seed]))
        (folder / self.source("as_generated").name).write_text(program.text)
        (folder / "failure.txt").write_text(f"{result.value}\n{evidence}\n")

#!/usr/bin/env python3
"""Test the translator of `dvm`, or of the program that $DVM names, by its dumps and messages. Nothing is compiled.

A test is one C or Fortran source. Files and comments say what is expected of it:

    heat.c.LINK           beside the source: all that `-fdump=LINK` prints
    // error: MESSAGE     above a line: the whole of a message about that line; `warning:` and `info:` likewise
    // flags: -fopenmp    more options for `dvm`

Fortran's comments begin with `!`. Any message that is not expected fails the test.
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
DVM = Path(os.environ.get("DVM", HERE.parents[1] / "build" / "bin" / "dvm")).absolute()
COMMANDS = {".c": "c", ".f": "f", ".f90": "f", ".F90": "f"}
EXPECTATION = re.compile(r"\s*(?://|!) ((?:error|warning|info): .*)")
FLAGS = re.compile(r"^(?://|!) flags: (.*)", re.MULTILINE)
MESSAGE = re.compile(r"^(.+?):(\d+):(?:\d+:)? ((?:error|warning|info): .*)", re.MULTILINE)
UNIT_TAG = re.compile(r"(?<=_)[0-9a-f]{16}")  # It depends on the scratch folder.

Message = tuple[int, str]
"""A line's number, and the severity with the text."""


def translate(source: Path, option: str) -> subprocess.CompletedProcess[str]:
    """Runs in a scratch folder, which receives the files of Fortran modules."""
    flags = " ".join(FLAGS.findall(source.read_text())).split()
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / source.name).write_bytes(source.read_bytes())
        command = [str(DVM), COMMANDS[source.suffix], option, f"-I{source.parent}", *flags, source.name]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)


def expected_messages(source: Path) -> list[Message]:
    messages: list[Message] = []
    waiting: list[str] = []
    for number, line in enumerate(source.read_text().splitlines(), start=1):
        if match := EXPECTATION.fullmatch(line):
            waiting.append(match[1])
        else:
            messages += [(number, text) for text in waiting]
            waiting = []
    return sorted(messages)


def printed_messages(source: Path, printed: str) -> list[Message]:
    """A message about another file counts for the first line of the source that names that file."""
    lines = source.read_text().splitlines()

    def line_of(file: str, line: str) -> int:
        naming = (number for number, text in enumerate(lines, start=1) if Path(file).name in text)
        return int(line) if file == source.name else next(naming, 0)

    return sorted((line_of(file, line), text) for file, line, text in MESSAGE.findall(printed))


def write_expectations(source: Path, messages: list[Message]) -> None:
    mark = "//" if source.suffix == ".c" else "!"
    lines = []
    for number, line in enumerate(source.read_text().splitlines(), start=1):
        indent = "" if source.suffix == ".f" else line[: len(line) - len(line.lstrip())]
        lines += [f"{indent}{mark} {text}" for place, text in messages if place == number]
        if not EXPECTATION.fullmatch(line):
            lines.append(line)
    source.write_text("\n".join(lines) + "\n")


def difference(expected: list[str], found: list[str], name: str) -> list[str]:
    return list(difflib.unified_diff(expected, found, f"{name} (expected)", f"{name} (found)", lineterm="", n=2))


def check(source: Path, update: bool) -> list[str]:
    """Returns the lines that describe the failures. The messages are those of the run that gets furthest."""
    failures = []
    dumps = sorted(source.parent.glob(source.name + ".*"))
    runs = [translate(source, f"-fdump={dump.suffix[1:]}") for dump in dumps]
    for dump, run in zip(dumps, runs):
        printed = UNIT_TAG.sub("TAG", run.stdout)
        if update:
            dump.write_text(printed)
        failures += difference(dump.read_text().splitlines(), printed.splitlines(), dump.name)
    # The host's text is the result of the last link, so a run for it prints every message.
    runs = runs or [translate(source, "-fdump=host")]

    expected = expected_messages(source)
    found = max((printed_messages(source, run.stderr) for run in runs), key=len)
    if update and found != expected:
        # New comments move the lines that dumps and messages name.
        write_expectations(source, found)
        return check(source, update=all(line > 0 for line, _ in found))
    status = int(any(text.startswith("error") for _, text in expected))
    failures += [f"exit status {run.returncode}:\n{run.stderr}" for run in runs if run.returncode != status]
    if not dumps and not expected:
        failures.append("the test expects nothing")
    spelled = [[f"{line}: {text}" for line, text in messages] for messages in (expected, found)]
    return failures + difference(spelled[0], spelled[1], source.name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tests", nargs="*", type=Path, default=[HERE], help="sources, or folders of them")
    parser.add_argument("--update", action="store_true", help="rewrite the expectations; review them with git diff")
    arguments = parser.parse_args()
    paths = [path for test in arguments.tests for path in (sorted(test.rglob("*")) if test.is_dir() else [test])]
    sources = [path.resolve() for path in paths if path.suffix in COMMANDS]
    failed = 0
    for source in sources:
        if failures := check(source, arguments.update):
            print(f"FAILED {source}", *failures, sep="\n")
            failed += 1
    print(f"{len(sources) - failed} of {len(sources)} passed")
    return 1 if failed or not sources else 0


if __name__ == "__main__":
    sys.exit(main())

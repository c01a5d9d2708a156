"""Each example of docs/findings.md gives the message that the page shows, and its diff fixes it."""

import json
import re
from typing import NamedTuple

from command_test import CommandTest, main
from harness import ROOT

PAGE = ROOT / "docs" / "findings.md"
EXAMPLE = re.compile(r"^```(c|fortran)\n(.*?)^```\n.*?^```text\n(.*?)^```\n.*?^```diff\n(.*?)^```\n", re.S | re.M)


class Example(NamedTuple):
    kind: str
    language: str
    program: str
    message: str
    diff: str

    def fixed(self) -> str:
        lines = self.diff.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert self.program.count(before) == 1, f"the diff of {self.kind} does not fit its program"
        return self.program.replace(before, after)


def read_examples() -> list[Example]:
    sections = re.split(r"^###? ", PAGE.read_text(), flags=re.M)[1:]
    return [Example(text.split()[0], *blocks) for text in sections for blocks in EXAMPLE.findall(text)]


class FindingsPage(CommandTest):
    def golden_run_of(self, program: str) -> list[str]:
        """Records a golden run, if the program asks for one, and returns the options that compare with it."""
        for flag in re.findall(r"// The golden run was built with (\S+)", program):
            self.shell.dvm("c", flag, "example.c", "-o", "trusted").exits(0)
            self.shell.dvm("cmph", "--record", "golden", "./trusted").exits(0)
            return ["--against", "golden"]
        return []

    def findings_of(self, example: Example, program: str) -> tuple[str, list[dict[str, object]]]:
        """The standard error and the findings of the compiler; or if the program compiles, those of a comparison."""
        name = "example.c" if example.language == "c" else "example.f90"
        (self.folder / name).write_text(program)
        (self.folder / "report.json").unlink(missing_ok=True)
        flags = re.findall(r"(?://|!) Built with (\S+)", program) + ["-fopenacc"] * ("acc " in program)
        outcome = self.shell.dvm(example.language[0], *flags, "--json", "report.json", name, "-lm")
        if outcome.status == 0:
            processes = re.findall(r"(?://|!) Run on (\d+) processes", program)
            options = re.findall(r"// Compared with (\S+)", program)
            outcome = self.shell.compare(*options, *self.golden_run_of(program), *processes, "./example")[0]
        return outcome.err, json.loads(self.shell.read("report.json"))["findings"]

    def test_examples(self) -> None:
        for example in read_examples():
            with self.subTest(kind=example.kind):
                printed, findings = self.findings_of(example, example.program)
                self.assertIn(example.message, printed)
                self.assertEqual([finding["kind"] for finding in findings], [example.kind])
                if findings[0]["fix"]:
                    self.shell.dvm("fix", "--write", "report.json").exits(0)
                    self.assertEqual(self.shell.read(str(findings[0]["file"])), example.fixed())
                printed, findings = self.findings_of(example, example.fixed())
                self.assertFalse(findings, printed)

    def test_every_kind_has_its_section(self) -> None:
        files = [ROOT / "compare/report" / name for name in ("speller.cpp", "dvmh/words.cpp", "openacc/words.cpp")]
        kinds = re.findall(r'return \{"([a-z-]+)",', "".join(file.read_text() for file in files))
        self.assertEqual(set(kinds), {example.kind for example in read_examples()})


if __name__ == "__main__":
    main()

"""`dvm fix` as a command: what it prints, which files it changes, and how it writes them."""

import json
import shutil
import stat

from command_test import INPUTS, CommandTest, main
from harness import CASES, Workspace

STALE_READ = CASES / "faults" / "get_actual_printf.c"
FETCH = b"#pragma dvm get_actual(u[12][7])\n"


class Fixing(CommandTest):
    sources = [STALE_READ]

    def setUp(self) -> None:
        super().setUp()
        self.source = self.folder / STALE_READ.name
        self.original = self.source.read_bytes()
        self.fixed = self.original.replace(b"u [12][7]\n", b"u [12][7]\n" + FETCH)

    def report(self) -> None:
        self.shell.compare(f"./{STALE_READ.stem}")[0].exits(1)

    def test_the_diff_changes_nothing_and_applies(self) -> None:
        self.report()
        (self.folder / "fix.diff").write_text(self.shell.dvm("fix", "report.json").exits(0).out)
        self.assertEqual(self.source.read_bytes(), self.original)
        self.shell.call("patch", "-p0", "-i", "fix.diff").exits(0)
        self.assertEqual(self.source.read_bytes(), self.fixed)

    def test_writing_keeps_the_link_and_the_mode_and_leaves_no_other_file(self) -> None:
        target = self.source.rename(self.folder / "target")
        target.chmod(0o640)
        self.source.symlink_to(target.name)
        self.report()
        files = set(self.folder.iterdir())
        with target.open("rb") as reader:
            self.shell.dvm("fix", "--write", "report.json").exits(0)
            self.assertEqual(reader.read(), self.original)
        self.assertEqual(target.read_bytes(), self.fixed)
        self.assertTrue(self.source.is_symlink())
        self.assertEqual(stat.S_IMODE(target.stat().st_mode), 0o640)
        self.assertEqual(set(self.folder.iterdir()), files)

    def test_a_file_that_changed_after_the_build_is_left_alone(self) -> None:
        edited = self.original.replace(b"1.25", b"1.75")
        self.source.write_bytes(edited)
        self.report()
        outcome = self.shell.dvm("fix", "--write", "report.json").exits(1)
        self.assert_stops_with_one_message(outcome, "not fixed", "has changed")
        self.assertIn("get_actual(u[12][7])", outcome.err)
        self.assertEqual(self.source.read_bytes(), edited)

    def test_a_report_is_not_applied_twice(self) -> None:
        self.report()
        self.shell.dvm("fix", "--write", "report.json").exits(0)
        self.shell.dvm("fix", "--write", "report.json").exits(1)
        self.assertEqual(self.source.read_bytes(), self.fixed)
        self.assertEqual((self.built / STALE_READ.name).read_bytes(), self.original)

    def test_a_write_protected_file_is_refused(self) -> None:
        self.report()
        self.source.chmod(0o444)
        self.assert_stops_with_one_message(self.shell.dvm("fix", "--write", "report.json").exits(2), self.source.name)
        self.assertEqual(self.source.read_bytes(), self.original)

    def test_the_source_is_found_from_another_folder(self) -> None:
        self.shell.dvm("cmph", "--json", "report.json", self.source.name).exits(1)
        (self.folder / "elsewhere").mkdir()
        Workspace(self.folder / "elsewhere").dvm("fix", "--write", "../report.json").exits(0)
        self.assertEqual(self.source.read_bytes(), self.fixed)

    def test_half_a_fix_is_not_written(self) -> None:
        self.report()
        report = json.loads(self.shell.read("report.json"))
        [edit] = report["findings"][0]["fix"]
        report["findings"][0]["fix"].append(edit | {"file": "gone.c", "path": "gone.c"})
        (self.folder / "report.json").write_text(json.dumps(report))
        self.assert_stops_with_one_message(self.shell.dvm("fix", "--write", "report.json").exits(1), "gone.c")
        self.assertEqual(self.source.read_bytes(), self.original)

    def test_wrong_calls_exit_with_2(self) -> None:
        for arguments in ([], ["absent.json"], [self.source.stem], ["--now", "report.json"]):
            self.assert_stops_with_one_message(self.shell.dvm("fix", *arguments).exits(2), "dvm: error")

    def edit(self, old: bytes, new: bytes) -> None:
        self.assertIn(old, self.source.read_bytes())
        self.source.write_bytes(self.source.read_bytes().replace(old, new))

    def test_a_compile_time_finding_is_fixed_from_the_report_of_cmph(self) -> None:
        self.edit(b"main(void)\n{", b"main(void)\n{ double t;")
        self.edit(b"u[i][j] = 1.25 * u[i][j] + j;", b"t = 1.25 * u[i][j], u[i][j] = t + j;")
        self.shell.dvm("cmph", "--json", "report.json", self.source.name).exits(1)
        self.assertIn("+#pragma dvm parallel(2) private(t)\n", self.shell.dvm("fix", "report.json").exits(0).out)

    def test_a_stale_read_is_reported_despite_a_crash(self) -> None:
        self.edit(b"u[12][7]);", b"u[12][7]); __builtin_abort();")
        _, report = self.shell.compare(self.source.name)
        self.assertEqual([finding["kind"] for finding in report["findings"]], ["missing-get-actual"])


class WhatTheCompilerRecords(CommandTest):
    def fix(self, command: str, name: str, text: str, flag: str) -> str:
        self.write(name, text)
        if self.shell.dvm(command, flag, "--json", "report.json", name, "-o", "program").status == 0:
            self.shell.compare("./program")[0].exits(1)
        self.shell.dvm("fix", "--write", "report.json").exits(0)
        return self.shell.read(name)

    def test_a_fix_stands_outside_the_branches_of_the_preprocessor(self) -> None:
        head = (
            "#define FOR_ALL(i) for (int i = 0; i < 9; i++) {\ndouble u[9];\nint main(void) {\n"
            "#pragma dvm region\n{\nFOR_ALL(i) u[i] = i + 1; }\n#ifndef LONG\n}\n#else\nu[0] = 2; }\n#endif\n"
        )
        tail = '__builtin_printf("%g", u[3]);\n}\n'
        self.assertEqual(self.fix("c", "a.c", head + tail, "-DLONG"), head + "#pragma dvm get_actual(u[3])\n" + tail)

    def test_a_line_is_continued_in_the_form_that_was_compiled(self) -> None:
        directive = "!DVM$ PARALLEL (I), CUDA_BLOCK(256), REDUCTION(SUM(TOTAL), MAX(BIGGEST))"
        body = ["DO I = 1, 9", "SCALED = 2 * I", "TOTAL = TOTAL + SCALED", "BIGGEST = MAX(BIGGEST, SCALED)", "END DO"]
        text = f"!DVM$ REGION\n{directive}\n" + "".join(f"      {line}\n" for line in body)
        text = f"      PROGRAM P\n      TOTAL = 0; BIGGEST = 0\n{text}!DVM$ END REGION\n      END\n"
        self.assertIn(directive + ", &\n!DVM$&    PRIVATE(SCALED)\n", self.fix("f", "a.f", text, "-ffree-form"))


class ReportsOfFormat1(CommandTest):
    """Version 0.1 wrote these reports. They have edits, but no typed remedies and no source form."""

    def fix(self, name: str) -> str:
        for file in (name, name + ".json"):
            shutil.copy(INPUTS / "format-1" / file, self.folder)
        self.shell.dvm("fix", "--write", name + ".json").exits(0)
        self.shell.compare(name)[0].exits(0)
        return self.shell.read(name)

    def test_c(self) -> None:
        fixed = self.fix("unfixed.c")
        self.assertIn("#pragma dvm actual(u[sizeof u / sizeof u[0] - 1][])\n#pragma dvm region in(u) inout(v)\n", fixed)
        self.assertIn("#pragma dvm parallel(1) private(row)\n", fixed)

    def test_fixed_form(self) -> None:
        fixed = self.fix("unfixed.f")
        self.assertIn("PRIVATE(TEMPORARY),\nCDVM$&    TIE(A(I,J)), ACROSS(A(1:0,0:1))\n", fixed)
        self.assertIn("CDVM$ END REGION\nCDVM$ GET_ACTUAL(A)\n", fixed)


if __name__ == "__main__":
    main()

"""`dvm fix` of a source or with `--build`, and the compilers' findings that it lives on."""

import json
import os
import signal
import time

from command_test import CommandTest, main
from harness import DVM, Outcome

SUM = """double add(const double* x) {
    double sum = 0;
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 9; i++)
            sum += x[i];
    }
    return sum;
}
"""
MAIN = """#include <stdio.h>
double u[9], v[9], add(const double* x);
int main(int count, char** words) {
    if (count > 1) {
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < 9; i++)
                v[i] = i + 2;
        }
        printf("%g\\n", v[3]);
    }
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 9; i++)
            u[i] = i + 1;
    }
    printf("output %g\\n", u[3]);
    printf("%g\\n", add(u));
}
"""
WASTEFUL = """#include <stdio.h>
double u[1024];
int main(void) {
#pragma acc enter data copyin(u)
    for (int step = 0; step < 9; step++) {
#pragma acc parallel loop
        for (int i = 0; i < 1024; i++)
            u[i] += i;
#pragma acc update self(u)
    }
#pragma acc update self(u)
    printf("%g\\n", u[3]);
}
"""
MAKEFILE = f"program: main.o sum.o\n\t{DVM} c $^ -o $@\n%.o: %.c\n\t{DVM} c -O0 -c $<\n"
REDUCTION = "+#pragma dvm parallel(1) reduction(sum(sum))\n"


class Findings(CommandTest):
    def files_in(self, report: str) -> list[str]:
        return [finding["file"] for finding in json.loads(self.shell.read(report))["findings"]]

    def test_they_add_up_over_parallel_compilers_and_go_with_their_source(self) -> None:
        names = [f"{letter}.c" for letter in "abcd"]
        self.write("sum.h", SUM)
        for name in names:
            self.write(name, '#include "sum.h"\n' if name == "d.c" else SUM)
        compilers = [self.shell.start(DVM, "c", "-c", name, dvmjson="all.json") for name in names]
        for compiler in compilers:
            with compiler:
                compiler.communicate()
        self.assertEqual([os.path.basename(file) for file in self.files_in("all.json")], ["a.c", "b.c", "c.c", "sum.h"])

        self.write("d.c", "int clean;\n")
        (self.folder / "c.c").unlink()
        self.shell.dvm("c", "-fsyntax-only", "--json", "all.json", "d.c", "./a.c").exits(1)
        self.assertEqual(self.files_in("all.json"), ["a.c", "b.c"])

        self.shell.dvm("c", "-c", "--json", "b.json", "b.c").exits(1)
        self.assertEqual(self.shell.dvm("fix", "b.json", "all.json").exits(0).out.count(REDUCTION), 2)

    def test_a_file_that_is_no_report_is_kept(self) -> None:
        self.write("a.c", "int clean;\n")
        self.write("Makefile", MAKEFILE)
        self.assert_stops_with_one_message(self.shell.dvm("c", "-c", "--json", "Makefile", "a.c"), "not a report")
        self.assertEqual(self.shell.read("Makefile"), MAKEFILE)


class Loop(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in (("main.c", MAIN), ("sum.c", SUM), ("Makefile", MAKEFILE)):
            self.write(name, text)

    def fix(self, *options: str, build: str = "make") -> Outcome:
        return self.shell.dvm("fix", *options, "--build", build, "./program")

    def assert_untouched(self) -> None:
        self.assertEqual((self.shell.read("main.c"), self.shell.read("sum.c")), (MAIN, SUM))
        self.assertEqual(list(self.folder.glob(".dvm*")), [])

    def test_one_diff_for_all_rounds_and_inputs(self) -> None:
        shown = self.fix().exits(0)
        self.assert_untouched()
        self.assertEqual(shown.out.count("+++ "), 2)
        self.assertIn(REDUCTION, shown.out)
        self.assertIn("1 region never ran", shown.err)
        self.assertNotIn("output", shown.err)
        self.assertGreater(int((self.folder / "main.c").stat().st_mtime), int((self.folder / "main.o").stat().st_mtime))

        written = self.fix("--write", "--also", "1 more", "--require-all", "--json", "last.json").exits(0)
        self.assertNotIn("never ran", written.err)
        self.assertEqual(json.loads(self.shell.read("last.json"))["verdict"], "pass")
        self.assertEqual(self.shell.call("./program", "more").exits(0).out, "5\noutput 4\n45\n")
        self.assertEqual(list(self.folder.glob(".dvm*")), [])

    def test_a_source_and_a_limit(self) -> None:
        self.write("all.c", MAIN + SUM)
        outcome = self.shell.dvm("fix", "--rounds", "1", "all.c").exits(1)
        self.assertIn(REDUCTION, outcome.out)
        self.assertIn("error: missing-get-actual", outcome.err)
        self.assertEqual(self.shell.read("all.c"), MAIN + SUM)

    def test_tuning_from_statistics_and_as_the_last_phase(self) -> None:
        self.write("wasteful.c", WASTEFUL)
        self.shell.dvm("c", "-fopenacc", "wasteful.c").exits(0)
        self.assert_stops_with_one_message(self.shell.dvm("fix", "--tune", "./wasteful").exits(2), "no statistics")
        self.shell.call("./wasteful").exits(0)
        statistics = self.shell.read("sts.gz+")
        shown = self.shell.dvm("fix", "--tune", "./wasteful").exits(0)
        self.assertIn("-#pragma acc update self(u)\n", shown.out)
        self.assertIn("; saves ", shown.err)
        tuned = self.shell.dvm("fix", "--tune", "--write", "wasteful.c").exits(0)
        self.assertRegex(tuned.err, r"moved 88 KiB before tuning, and move (8\.\d+|16) KiB now")
        self.assertEqual(self.shell.read("sts.gz+"), statistics)
        self.assertEqual(self.shell.dvm("run", "wasteful.c").exits(0).out, "27\n")

    def test_edits_that_break_the_build_or_are_not_built_are_undone(self) -> None:
        broken = self.fix("--write", build="make && ! grep get_actual main.c").exits(1)
        self.assert_stops_with_one_message(broken, "undoing the edits of round 2", "the build fails")
        self.assertEqual(self.shell.read("main.c"), MAIN)
        self.assertIn("reduction", self.shell.read("sum.c"))
        lazy = self.fix("--write", build="true").exits(1)
        self.assert_stops_with_one_message(lazy, "undoing", "has not compiled 'main.c' again")
        self.assertEqual(self.shell.read("main.c"), MAIN)

    def test_wrong_calls_and_a_failing_build_exit_with_2(self) -> None:
        for options in (["--rounds", "0"], ["--also", "more"], ["--restore"], ["--check=never"]):
            self.assert_stops_with_one_message(self.fix(*options).exits(2), "dvm: error")
        self.assert_stops_with_one_message(self.fix(build="echo no luck; false").exits(2), "no luck")
        self.assert_untouched()

    def stop_in_second_build(self, ending: signal.Signals) -> int:
        build = "if grep -q reduction sum.c; then touch waiting; exec sleep 99; fi; make sum.o"
        with self.shell.start(DVM, "fix", "--build", build, "./program") as run:
            while not (self.folder / "waiting").exists():
                self.assertIsNone(run.poll())
                time.sleep(0.05)
            (self.folder / "waiting").unlink()
            self.assert_stops_with_one_message(self.fix().exits(2), "another 'dvm fix'")
            run.send_signal(ending)
            run.communicate()
        return run.returncode

    def test_the_sources_survive_signals(self) -> None:
        for ending in (signal.SIGINT, signal.SIGTERM):
            self.assertEqual(self.stop_in_second_build(ending), 128 + ending)
            self.assert_untouched()
        self.stop_in_second_build(signal.SIGKILL)
        self.assert_stops_with_one_message(self.fix().exits(2), "sum.c", "dvm fix --restore")
        self.shell.dvm("fix", "--restore").exits(0)
        self.assert_untouched()

    def test_an_edit_by_the_user_is_never_overwritten(self) -> None:
        outcome = self.fix(build="if grep -q reduction sum.c; then echo // mine >> sum.c; false; else make sum.o; fi")
        self.assert_stops_with_one_message(outcome.exits(2), "'sum.c' is not restored", "its original is")
        self.shell.dvm("fix", "--restore").exits(1)
        self.assertTrue(self.shell.read("sum.c").endswith("// mine\n"))
        self.assertEqual([file.read_text() for file in self.folder.glob(".dvm-originals/*/original")], [SUM])


if __name__ == "__main__":
    main()

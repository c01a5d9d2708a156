"""What the access checker covers, and what the verdict and the summary say where it does not."""

from command_test import INPUTS, CommandTest, main, place_of

LIBRARY_IN_LOOP = INPUTS / "library_in_loop.c"
GUARDED = INPUTS / "guarded_loops.c"
RECURRENCE = place_of(LIBRARY_IN_LOOP, "// the recurrence")
NO_REGION = """\
#include <stdio.h>
#include <stdlib.h>
#pragma dvm array distribute[block]
double u[8];
int main(void) {
    double sum = 0;
#pragma dvm parallel([i] on u[i]) reduction(sum(sum))
    for (int i = 0; i < 8; i++) {
        u[i] = VALUE;
        if (i == 0)
            printf("first %g\\n", u[i]);
        sum += u[i];
    }
    printf("%g\\n", sum);
}
"""
SECOND_LOOP = """\
#pragma dvm parallel([i] on u[i])
    for (int i = 0; i < 8; i++)
        u[i] = 0;
"""


class LoopsThatCannotBeChecked(CommandTest):
    sources = [LIBRARY_IN_LOOP]

    def test_in_a_device_region_the_loop_runs_serially_and_the_run_is_incomplete(self) -> None:
        run = self.shell.dvm("run", "./library_in_loop", DVMH_NUM_THREADS="4")
        self.assertEqual(run.exits(0).out, self.serial_output(LIBRARY_IN_LOOP))
        outcome = self.shell.dvm("cmph", "./library_in_loop").exits(2)
        self.assertIn(f"not checked: the loop at {RECURRENCE}, which runs serially: it calls", outcome.err)
        region = place_of(LIBRARY_IN_LOOP, "// for the device")
        self.assertIn(f"and then exclude {region}", outcome.err)
        self.shell.dvm("cmph", "--exclude", region, "./library_in_loop").exits(0)

    def test_on_threads_the_run_is_incomplete_unless_the_policy_leaves_it_out(self) -> None:
        self.shell.dvm("c", "-DTHREADS", LIBRARY_IN_LOOP.name, "-o", "threads").exits(0)
        outcome, report = self.shell.compare("./threads")
        self.assertIn(f"the loop at {RECURRENCE}, which runs on several threads", outcome.exits(2).err)
        self.assertEqual(report["verdict"], "incomplete")
        self.shell.dvm("cmph", "--exclude", place_of(LIBRARY_IN_LOOP, "targets(HOST)"), "./threads").exits(0)


class ProgramsWithNoRegion(CommandTest):
    def build(self, value: str) -> None:
        self.write("mapped.c", NO_REGION)
        self.shell.dvm("c", f"-DVALUE={value}", "mapped.c", "-o", "mapped").exits(0)

    def test_mapped_loops_are_checked_and_pass(self) -> None:
        self.build("i")
        outcome, report = self.shell.compare("2", "./mapped")
        self.assertEqual(outcome.exits(0).out, "first 0\n28\n")
        self.assertEqual((report["host_loops"], report["host_loops_checked"]), (2, 2))
        self.shell.dvm("cmph", "--check=none", "./mapped").exits(2)

    def test_an_unchecked_loop_makes_a_run_on_several_processes_incomplete(self) -> None:
        self.build("rand()")
        self.assertIn("which runs on several processes", self.shell.dvm("cmph", "2", "./mapped").exits(2).err)

    def test_the_summary_names_a_loop_that_the_policy_leaves_out(self) -> None:
        self.write("two.c", NO_REGION.replace("    printf(\"%g", f"{SECOND_LOOP}    printf(\"%g"))
        self.shell.dvm("c", "-DVALUE=rand()", "two.c", "-o", "two").exits(0)
        outcome = self.shell.dvm("cmph", "--exclude", "two.c:7", "2", "./two").exits(0)
        self.assertIn("not checked: the loop at two.c:7, which the policy leaves out", outcome.err)
        self.assertNotIn("unused exclude", outcome.err)


class Policies(CommandTest):
    sources = [GUARDED]

    def test_by_default_all_executions_of_guarded_loops_are_covered(self) -> None:
        outcome, report = self.shell.compare("./guarded_loops")
        outcome.exits(0)
        self.assertEqual([(region["executions"], region["checked"]) for region in report["regions"]], [(100, 100)])

    def test_the_summary_says_which_checks_were_off(self) -> None:
        for option, words in (
            ("--check=first", "differ from those of its first execution"),
            ("--check=none", "conflicts between iterations"),
            ("--sample", "a stale copy on the device if the CPU undoes its change before the next sample"),
        ):
            outcome, report = self.shell.compare(option, "./guarded_loops")
            self.assertRegex(outcome.exits(0).err, rf"not checked: .*{words}.*\({option}\)")
            self.assertTrue(any(words in check for check in report["checks_off"]))


if __name__ == "__main__":
    main()

"""Findings about grids that a C program keeps as tables of row pointers, or in flat arrays, use the program's
subscripts.
"""

import json
import re

from command_test import INPUTS, CommandTest, main, place_of
from harness import CASES, errors_in


class RowTables(CommandTest):
    sources = [INPUTS / "row_tables.c"]

    def test_an_access_just_outside_a_row_is_reported_for_that_row(self) -> None:
        for fault, element in (("after", "a[12][200]"), ("before", "a[12][-1]")):
            with self.subTest(fault):
                outcome, report = self.shell.compare("./row_tables", fault)
                self.assertEqual([error["kind"] for error in errors_in(report)], ["out-of-bounds"])
                self.assertIn(element, outcome.err)
                self.assertEqual(outcome.out, "17\n")

    def test_a_row_that_a_host_section_frees_is_named(self) -> None:
        self.assert_stops_with_one_message(self.shell.dvm("run", "./row_tables", "free"), "freed 'a[14]'")

    def test_a_golden_run_does_not_depend_on_where_the_rows_lie(self) -> None:
        self.shell.dvm("cmph", "--record", "golden", "./row_tables").exits(0)
        outcome = self.shell.dvm("cmph", "--against", "golden", "./row_tables", SPACER="1").exits(0)
        self.assertNotIn("in the golden run", outcome.err)
        outcome = self.shell.dvm("cmph", "--against", "golden", "./row_tables", "bump", SPACER="1").exits(1)
        self.assertIn("a[20][6]", outcome.err)
        self.assertNotIn("other blocks", outcome.err)

    def test_a_finding_says_if_it_lists_only_some_rows(self) -> None:
        self.shell.dvm("cmph", "--record", "golden", "./row_tables").exits(0)
        outcome = self.shell.dvm("cmph", "--against", "golden", "./row_tables", "bumps").exits(1)
        self.assertEqual(outcome.err.count("other blocks of a have such elements too"), 1)


def bytes_moved(test: CommandTest) -> tuple[int, int]:
    """What the last run has copied: to the device, and to the host."""
    test.shell.dvm("pa", "--json", "figures.json", "sts.gz+").exits(0)
    operations = json.loads(test.shell.read("figures.json"))["intervals"][0]["operations"]
    sent, fetched = (sum(each["bytes"] for each in operations if each["kind"] == kind) for kind in ("to-device", "to-host"))
    return sent, fetched


class InteriorPointers(CommandTest):
    sources = [INPUTS / "interior_pointers.c"]

    def test_of_the_bytes_before_a_pointer_only_the_changed_ones_are_sent_again(self) -> None:
        outcome = self.shell.dvm("run", "./interior_pointers", "7").exits(0)
        self.assertEqual((outcome.out, outcome.err), ("36 7 22\n", ""))
        self.assertEqual([size >> 20 for size in bytes_moved(self)], [5, 0])  # The block has 4 MiB.

    def test_a_run_names_the_section_once(self) -> None:
        [notice] = self.shell.dvm("run", "./interior_pointers", "200").exits(0).err.splitlines()
        self.assertIn("list pointer[] in the region's clauses", notice)


class BehindPointers(CommandTest):
    sources = [INPUTS / "behind_pointers.c"]

    def test_only_what_is_used_moves_and_only_if_it_may_have_changed(self) -> None:
        outcome = self.shell.dvm("run", "./behind_pointers", "5").exits(0)
        self.assertEqual((outcome.out, outcome.err), ("8\n", ""))
        self.assertEqual([size >> 21 for size in bytes_moved(self)], [5 + 2, 5])  # A matrix has 2 MiB.

    def test_a_run_names_the_clause_once_and_a_fix_writes_it(self) -> None:
        [notice] = self.shell.dvm("run", "./behind_pointers", "40").exits(0).err.splitlines()
        self.assertIn(place_of(self.sources[0], "dvm region"), notice)
        self.assertIn("add resident(s)", notice)
        _, report = self.shell.compare("--resident", "./behind_pointers", "3")
        kinds = {finding["kind"] for finding in report["findings"]}
        self.assertEqual(kinds, {"missing-resident", "missing-actual", "missing-get-actual"})
        self.shell.dvm("fix", "--write", "report.json").exits(0)
        self.assertIn("#pragma dvm region resident(s)", self.shell.read("behind_pointers.c"))
        self.shell.dvm("c", "-O1", "behind_pointers.c", "-o", "fixed").exits(0)
        self.assertFalse(self.shell.compare("./fixed", "3")[1]["findings"])
        outcome = self.shell.dvm("run", "./fixed", "40").exits(0)
        self.assertEqual((outcome.out, outcome.err), ("78\n", ""))


class FreedArrays(CommandTest):
    def test_a_later_pass_that_uses_a_freed_array_is_stopped(self) -> None:
        correct = (CASES / "programs" / "freed_before_skipped_loop.c").read_text()
        self.write("again.c", correct.replace("if (kept) {", "if (pass < 9) {", 1))
        self.assert_stops_with_one_message(self.shell.dvm("run", "again.c"), "a host section freed 'weights'")


class FlatArrays(CommandTest):
    sources = [INPUTS / "flat_faces.c"]

    def test_faces_are_named_and_scattered_elements_are_not(self) -> None:
        for faces, wanted in (
            ("e", ["11, all lie in one face: u[11*n+9]"]),
            ("we", ["11, all lie in two faces: u[11*n+0] and u[11*n+9]"]),
            ("n", ["110, all lie in one face: u[110*n+11:110*n+21]"]),
            ("r", []),
        ):
            with self.subTest(faces):
                outcome = self.shell.dvm("cmph", "./flat_faces", faces).exits(1)
                self.assertEqual(re.findall("seen as rows of (.*)", outcome.err), wanted)


if __name__ == "__main__":
    main()

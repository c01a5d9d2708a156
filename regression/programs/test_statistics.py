"""`dvm pa` shows what a run has done. The tests check counts, bytes and sums, and times only against a lower bound."""

import json
import shutil
import tempfile
from pathlib import Path

from check_cases import CaseChecker
from command_test import AS_MPI_PROGRAM, HIMENO, INPUTS, CommandTest, line_of, main, place_of
from harness import CASES, Json
from tags import read_case

TIMED = INPUTS / "timed.c"
FORTRAN_TIMED = INPUTS / "timed.f"
RECOPIED = INPUTS / "recopied.c"
DISTRIBUTED = INPUTS / "cluster_endings.c"


def operation(interval: Json, kind: str, cause: str = "") -> tuple[int, int]:
    """The count and the bytes of one kind of operation in the interval."""
    [found] = [each for each in interval["operations"] if (each["kind"], each["cause"]) == (kind, cause or kind)]
    return found["count"], found["bytes"]


def outline(figures: Json) -> list[tuple[int, str, int | None, int]]:
    return [(each["level"], each["kind"], each["label"], each["count"]) for each in figures["intervals"][1:]]


class StatisticsTest(CommandTest):
    def figures(self, file: str = "sts.gz+") -> Json:
        self.shell.dvm("pa", "--json", "figures.json", file).exits(0)
        return dict(json.loads(self.shell.read("figures.json")))


class OneProcess(StatisticsTest):
    sources = [TIMED]

    def test_regions_and_intervals_form_a_tree(self) -> None:
        self.shell.dvm("run", "./timed").exits(0)
        within = [(2, "region", None, 10), (3, "parallel-loop", None, 10), (2, "directive", None, 10)]
        after = [(1, "interval", 7, 1), (1, "interval", 9, 4)]
        self.assertEqual(outline(self.figures()), [(1, "interval", 0, 10), *within, (1, "interval", 1, 10), *within, *after])

    def test_every_second_is_accounted_for(self) -> None:
        self.shell.dvm("run", "./timed").exits(0)
        intervals = self.figures()["intervals"]
        [sleep] = [each for each in intervals if each["label"] == 7]
        self.assertGreaterEqual(sleep["times"]["serial_code"], 0.05)
        parts = sum(each["execution_time"] for each in intervals if each["level"] == 1)
        self.assertLessEqual(parts, intervals[0]["execution_time"])
        for each in intervals:
            self.assertAlmostEqual(each["times"]["productive"] + each["times"]["lost"], each["execution_time"])

    def test_copies_and_kernels_are_counted(self) -> None:
        self.shell.dvm("run", "./timed").exits(0)
        program = self.figures()["intervals"][0]
        self.assertEqual(operation(program, "kernel"), (20, 0))
        self.assertEqual(operation(program, "to-host", "get-actual"), (20, 20 * 8000))
        self.assertEqual(operation(program, "to-device", "region"), (40, 21 * 8000 + 19 * 8))
        sent = [each for each in self.figures()["traffic"] if each["to"] == "device"]
        self.assertEqual(sum(each["bytes"] for each in sent), 21 * 8000 + 19 * 8)
        self.assertEqual([sent[0][key] for key in ("variable", "procedure", "copies")], ["fixed", "main", 20])
        self.shell.dvm("run", "./timed", DVMH_DEVICE="auto", DVMH_NUM_CUDAS="0").exits(0)
        self.assertEqual([each["kind"] for each in self.figures()["intervals"][0]["operations"]], ["cpu-loop"])

    def test_a_redundant_copy_is_shown_at_its_directive(self) -> None:
        for setting, checked in (("on", 2), ("full", 19)):
            self.shell.dvm("run", "./timed", DVMH_STATISTICS=setting).exits(0)
            [idle] = self.figures()["idle_copies"]
            self.assertEqual((idle["variable"], idle["copies"], idle["checked_copies"]), ("fixed", 19, checked))
        note = f"{place_of(TIMED, 'actual(fixed)')}: note: the copies of fixed to the device move nothing new"
        self.assertIn(note, self.shell.dvm("pa", "sts.gz+").exits(0).out)

    def test_each_level_times_its_loops(self) -> None:
        steps, search = line_of(TIMED, "// steps"), line_of(TIMED, "// search")
        for flag, loops, has_intervals in (("-e1", [steps], False), ("-e3", [steps], True), ("-e4", [steps, search], True)):
            with self.subTest(flag):
                self.shell.dvm("c", flag, "-Wall", "-Wextra", "-Werror", "timed.c").exits(0)
                run = self.shell.dvm("run", "./timed", DVMH_DEVICE="auto", DVMH_NUM_CUDAS="0").exits(0)
                self.assertEqual(run.out, self.serial_output(TIMED))
                intervals = self.figures()["intervals"]
                found = [(each["line"], each["level"], each["count"]) for each in intervals if each["kind"] == "serial-loop"]
                self.assertEqual(found, [(line, 1, 1) for line in loops])
                self.assertEqual([each["level"] for each in intervals if each["label"] == 9], [1] if has_intervals else [])

    def test_fortran_intervals_end_at_every_jump(self) -> None:
        shutil.copy(FORTRAN_TIMED, self.folder)
        self.shell.dvm("f", "-e4", "-std=legacy", "timed.f").exits(0)
        self.assertEqual(self.shell.dvm("run", "./timed").exits(0).out.split(), ["106074"])
        region = [(3, "region", None, 6), (4, "interval", 4, 6), (5, "parallel-loop", None, 6), (4, "statements", None, 6)]
        after = [(1, "serial-loop", None, 9), (1, "interval", 5, 1)]
        self.assertEqual(outline(self.figures()), [(1, "serial-loop", None, 1), (2, "interval", 3, 6), *region, *after])

    def test_timing_all_loops_changes_no_result(self) -> None:
        for name in ("jumps.c", "macros_and_control.c", "own_openmp.c", "control_flow.f90", "distributed_common_block.f"):
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                case = read_case(CASES / "programs" / name)
                case.settings["flags"] = " ".join([*case.flags, "-e4"])
                CaseChecker(case, self.device, Path(folder)).judge()

    def test_an_interval_without_its_end_gets_a_warning(self) -> None:
        self.write("open.c", "int main(void) {\n#pragma dvm interval\n    return 0;\n}\n")
        self.assertRegex(self.shell.dvm("c", "open.c").exits(0).err, "open.c:2:.*not timed")

    def test_two_runs_are_compared_although_lines_have_moved(self) -> None:
        self.shell.dvm("run", "./timed").exits(0)
        (self.folder / "sts.gz+").rename(self.folder / "before")
        self.write("timed.c", TIMED.read_text().replace("#pragma dvm actual(fixed)\n", "").replace("< 20", "< 30"))
        self.shell.dvm("run", "timed.c").exits(0)
        text = self.shell.dvm("pa", "--against", "before", "sts.gz+").exits(0).out
        self.assertRegex(text, r"parallel loop at timed.c:\d+ +[\d.]+x +10 +15 ")

    def test_the_timeline_nests_on_each_track(self) -> None:
        self.shell.dvm("run", "./timed").exits(0)
        self.shell.dvm("pa", "--timeline", "trace.json", "sts.gz+", "report.txt").exits(0)
        events = [each for each in json.loads(self.shell.read("trace.json"))["traceEvents"] if each["ph"] == "X"]
        self.assertEqual(sum(each["name"].startswith("region at") for each in events), 20)
        ends: dict[int, list[float]] = {}
        for event in events:
            around = ends[event["tid"]] = [end for end in ends.get(event["tid"], []) if end > event["ts"] + 1e-3]
            self.assertTrue(all(event["ts"] + event["dur"] <= end + 1e-3 for end in around), event)
            around.append(event["ts"] + event["dur"])
        self.assertEqual(len(ends), 3)

    def test_options_choose_the_detail(self) -> None:
        self.shell.dvm("run", "./timed").exits(0)
        full = self.shell.dvm("pa", "--full", "sts.gz+").exits(0).out
        self.assertIn("copies to the host", full)
        self.shell.dvm("pa", "sts.gz+", "report.txt").exits(0)
        self.assertEqual(self.shell.read("report.txt"), full)
        text = self.shell.dvm("pa", "-l", "1", "-v", "cpu", "sts.gz+").exits(0).out
        self.assertIn("== level 1", text)
        self.assertNotRegex(text, "== level 2|copies to the host")

    def test_no_file_is_left_when_switched_off_or_comparing(self) -> None:
        self.shell.dvm("run", "./timed", DVMH_STATISTICS="off").exits(0)
        self.shell.dvm("cmph", "./timed").exits(0)
        self.assertFalse(list(self.folder.glob("sts*")))

    def test_a_file_that_cannot_be_saved_is_named_and_the_run_passes(self) -> None:
        (self.folder / "sts.gz+").mkdir()
        self.assertIn("cannot save the statistics", self.shell.dvm("run", "./timed").exits(0).err)
        self.assertEqual(len(list(self.folder.glob("sts*"))), 1)

    def test_bad_input_is_named(self) -> None:
        self.shell.dvm("run", "./timed").exits(0)
        good = self.shell.read("sts.gz+")
        for text, cause in (
            ("", "damaged"),
            (good[:200], "damaged"),
            (good.replace('"parent":0', '"parent":99'), "do not fit"),
            (good.replace('"dvmhStatistics":1', '"dvmhStatistics":2'), "later"),
        ):
            self.write("bad", text)
            self.assert_stops_with_one_message(self.shell.dvm("pa", "bad").exits(2), "'bad'", cause)
        self.assert_stops_with_one_message(self.shell.dvm("pa", "absent").exits(2), "absent")
        self.assert_stops_with_one_message(self.shell.dvm("pa", "sts.gz+", "sts.gz+").exits(2), "overwritten")
        self.assertEqual(self.shell.read("sts.gz+"), good)

    def test_format_1_opens(self) -> None:
        figures = self.figures(str(INPUTS / "format-1" / "sts.gz+"))
        self.assertEqual(operation(figures["intervals"][0], "to-host", "get-actual"), (20, 20 * 8000))
        self.assertEqual([each["variable"] for each in figures["idle_copies"]], ["fixed"])
        screen = self.shell.dvm("pa", str(INPUTS / "format-1" / "sts.gz+")).exits(0).out
        self.assertRegex(screen, r"(?s)\n  timed.c .* 20  timed.c:\d+\n.*KiB were copied.*copies of fixed")


class DataWithoutLastingCopies(StatisticsTest):
    sources = [RECOPIED]

    def test_large_data_that_each_execution_copies_is_named_with_the_reason(self) -> None:
        self.assertEqual(self.shell.dvm("run", "./recopied").exits(0).out, "3 4\n")
        array = 512 * 512 * 8
        recopied = self.figures()["recopied"]
        self.assertEqual({(each["line"], each["executions"]) for each in recopied}, {(line_of(RECOPIED, "// large"), 3)})
        self.assertEqual(
            [(each["reason"], each["variables"], each["bytes"] // array) for each in recopied],
            [
                ("stored-pointers", ["rows"], 6),
                ("automatic", ["automatic"], 3),
                ("unknown-extent", ["mapped"], 3),
                ("before-pointer", ["last"], 3),
            ],
        )
        note = f"{place_of(RECOPIED, '// large')}: note: each execution copies rows anew"
        self.assertIn(note, self.shell.dvm("pa", "sts.gz+").exits(0).out)

    def test_a_section_keeps_the_elements_before_a_pointer_on_the_device(self) -> None:
        self.write("recopied.c", RECOPIED.read_text().replace("region in(", "region in(last[-CELLS : 0], "))
        self.assertEqual(self.shell.dvm("run", "recopied.c").exits(0).out, "3 4\n")
        reasons = [each["reason"] for each in self.figures()["recopied"]]
        self.assertEqual(reasons, ["stored-pointers", "automatic", "unknown-extent"])


class FirstScreen(StatisticsTest):
    def test_each_array_counts_under_its_first_name_at_the_line_that_moves_it(self) -> None:
        self.write("passed.f90", (INPUTS / "passed_arrays.f90").read_text())
        self.shell.dvm("f", "-fopenacc", "passed.f90").exits(0)
        self.shell.dvm("run", "./passed").exits(0)
        keys = ("procedure", "variable", "array", "to", "copies", "bytes")
        self.assertCountEqual(
            [tuple(each[key] for key in keys) for each in self.figures()["traffic"]],
            [
                ("passed", "heat", "heat", "device", 1, 800),
                ("passed", "heat", "heat", "host", 1, 800),
                ("passed", "mass", "mass", "device", 1, 400),
                ("steps::advance", "field", "heat", "host", 3, 3 * 400),
                ("steps::advance", "field", "mass", "host", 3, 3 * 400),
            ],
        )
        screen = self.shell.dvm("pa", "sts.gz+").exits(0).out
        self.assertRegex(screen, r"\n  steps::advance .* 6  passed.f90:\d+\n")
        update = line_of(INPUTS / "passed_arrays.f90", "update self")
        self.assertRegex(screen, rf"\n  mass +1.562 KiB +400 bytes +1.172 KiB +4  passed.f90:{update} \(75.0%\)\n")

    def test_a_large_program_fits_one_screen(self) -> None:
        name = "a_procedure_with_a_name_that_is_far_longer_than_its_column_"
        region = "#pragma dvm actual(a{0})\n#pragma dvm region in(a{0})\n{{ sum += a{0}[0]; }}\n"
        procedures = "".join(f"double a{n}[99];\nvoid {name}{n}(void) {{\n{region.format(n)}}}\n" for n in range(11))
        calls = "".join(f"{name}{n}();" for n in range(11))
        self.write("many.c", f"double sum;\n{procedures}int main(void) {{ for (int i = 0; i < 3; i++) {{ {calls} }} }}\n")
        self.shell.dvm("run", "many.c").exits(0)
        screen = self.shell.dvm("pa", "sts.gz+").exits(0).out
        self.assertLessEqual(len(screen.splitlines()), 40)
        self.assertLessEqual(max(map(len, screen.splitlines())), 120)
        self.assertRegex(screen, r"(?s)\n  3 others .*\n  4 others .*\nand 7 smaller notes\n.*--full")


class DistributedArrays(StatisticsTest):
    sources = [DISTRIBUTED]

    def test_all_processes_are_in_one_file(self) -> None:
        self.shell.dvm("run", "3", "./cluster_endings").exits(0)
        figures = self.figures()
        program = figures["intervals"][0]
        self.assertEqual([process["rank"] for process in figures["processes"]], [0, 1, 2])
        self.assertEqual(operation(program, "shadows"), (3, 4 * 4))
        self.assertEqual(operation(program, "reduction")[0], 3)
        self.assertEqual([times["serial_code"] > 0 for times in program["times_of_processes"]], [True, False, False])
        self.assertAlmostEqual(program["times"]["productive"] + program["times"]["lost"], 3 * program["execution_time"])


class MpiProgram(StatisticsTest):
    sources = [HIMENO]
    flags = [*AS_MPI_PROGRAM, "-DNI=9", "-DNJ=5", "-DNK=5"]

    def test_any_ranks_file_finds_the_others_of_its_run(self) -> None:
        self.shell.dvm("run", "3", "./himeno", "4").exits(0)
        stale = self.shell.read("sts_0.gz+")
        self.shell.dvm("run", "3", "./himeno", "5").exits(0)
        program = self.figures("sts_1.gz+")["intervals"][0]
        self.assertEqual(operation(program, "mpi")[0], 5 * (3 + 4))
        self.assertEqual(operation(program, "to-host", "get-actual"), (5 * 4, 5 * 4 * 36))
        self.write("sts_0.gz+", stale)
        self.assertIn("only 2 of the 3 processes", self.shell.dvm("pa", "sts_1.gz+").exits(0).out)


if __name__ == "__main__":
    main()

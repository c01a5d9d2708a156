"""A policy, from flags, the environment and dvm.toml, decides what is compared and what fails."""

import re

from command_test import INPUTS, SOLVER, CommandTest, line_of, main, place_of
from harness import Workspace, errors_in

PROCEDURES = INPUTS / "procedures.f90"
RELAX, COPY, SPARE = (f"region {clause}" for clause in ("in(u, source)", "in(next", "out(spare)"))
WAIVER = """[[waiver]]
kind = "missing-actual"
variable = "source"
at = "solver.c:in(u, source)"
reason = "the heater is a known fault"
"""


class Tolerances(CommandTest):
    """Both arrays of fused.c differ by 2^-7 on the device, from a value of 0 on the CPU."""

    sources = [INPUTS / "fused.c"]
    flags = ["-O1", "-ffp-contract=off"]

    def differing(self, *options: str, **settings: str) -> set[str]:
        outcome, report = self.shell.compare(*options, "./fused", **settings)
        outcome.exits(1 if errors_in(report) else 0)
        return {error["variable"] for error in errors_in(report)}

    def test_a_rule_selects_by_type_variable_and_region(self) -> None:
        for selector, left in (
            ("type=float", {"wide"}),
            ("variable=wi*", {"narrow"}),
            ("region=fused.c:inout(narrow, wide)", set()),
            ("region=other.c", {"narrow", "wide"}),
            ("type=double,variable=narrow", {"narrow", "wide"}),
        ):
            with self.subTest(selector):
                self.assertEqual(self.differing("--tolerance", f"{selector},absolute=0.01"), left)

    def test_flags_override_the_environment_which_overrides_the_file(self) -> None:
        self.write("dvm.toml", "[[tolerance]]\nvariable = '*'\nabsolute = 0.01\n")
        strict = {"DVMH_COMPARE_FLOATS_EPS": "1e-9"}
        self.assertEqual(self.differing(), set())
        self.assertEqual(self.differing(**strict), {"narrow"})
        self.assertEqual(self.differing("--tolerance", "absolute=0.01", **strict), set())

    def test_the_file_is_found_in_parent_folders_up_to_the_repository_root(self) -> None:
        self.write("dvm.toml", "[[tolerance]]\nabsolute = 0.01\n")
        self.write("inner/build/keep", "")
        (self.folder / "fused").rename(self.folder / "inner/build/fused")
        inner = Workspace(self.folder / "inner/build", DVMH_DEVICE=self.device)
        self.assertIn(f"policy: {self.folder}/dvm.toml", inner.dvm("cmph", "./fused").exits(0).err)
        self.assertIn("dvm cmph: pass", inner.call("./fused", DVMH_COMPARE_DEBUG="1").err)
        inner.dvm("cmph", "--policy", "none", "./fused").exits(1)
        self.write("inner/.git", "")
        inner.dvm("cmph", "./fused").exits(1)

    def test_a_suggested_policy_passes_and_a_tenth_of_it_does_not(self) -> None:
        printed = self.shell.dvm("cmph", "--suggest-tolerances", "./fused").exits(1).out
        policy = printed.removeprefix("0 0\n")
        self.write("dvm.toml", policy)
        self.assertEqual(self.differing(), set())
        self.assertEqual(policy.count("absolute = 0.04\n"), 2)
        self.write("dvm.toml", policy.replace("0.04", "0.004"))
        self.assertEqual(self.differing(), {"narrow", "wide"})

    def test_a_misspelt_rule_is_reported(self) -> None:
        outcome = self.shell.dvm("cmph", "--tolerance", "variable=narow,absolute=1", "--exclude", "fuse.c", "./fused")
        self.assertIn("unused tolerance: no region has a variable narow", outcome.exits(1).err)
        self.assertIn("unused exclude: no region is at fuse.c", outcome.err)

    def test_a_wrong_policy_stops_the_run_before_it_begins(self) -> None:
        self.write("dvm.toml", "stop = true\n[[tolerance]]\nrelativ = 1e-3\n")
        outcome, report = self.shell.compare("./fused")
        self.assert_stops_with_one_message(outcome.exits(2), "dvm.toml:3:1", "relativ")
        self.assertEqual((outcome.out, report["verdict"]), ("", "incomplete"))
        alone = self.shell.call("./fused", DVMH_COMPARE_DEBUG="1")
        self.assert_stops_with_one_message(alone, "dvm.toml:3:1", "relativ")
        self.shell.dvm("run", "./fused").exits(0)


class Gate(CommandTest):
    sources = [SOLVER]

    def compared(self, *options: str) -> list[int]:
        outcome, report = self.shell.compare(*options, "./solver", HEAT="3")
        self.assertEqual(outcome.exits(0).out, self.serial_output(SOLVER, HEAT="3"))
        return [
            compared for _, compared in sorted((region["line"], region["compared"]) for region in report["regions"])
        ]

    def test_regions_that_are_left_out_still_compute(self) -> None:
        self.assertEqual(self.compared("--exclude", place_of(SOLVER, RELAX)), [0, 6, 0])
        self.assertEqual(self.compared("--include", f"*.c:{RELAX}"), [6, 0, 0])
        self.assertEqual(self.compared("--include", f"solver.c:{line_of(SOLVER, COPY) - 1}-999"), [0, 6, 0])

    def test_a_place_that_is_wrong_or_selects_nothing_is_named(self) -> None:
        bad = self.shell.dvm("cmph", "--exclude", "solver.c:40-30", "./solver").exits(2)
        self.assert_stops_with_one_message(bad, "--exclude solver.c:40-30", "30-40")
        idle = ("--exclude=MAIN()", "--exclude=solver.c:main", "--exclude=solver.c:1-2", "--include=solver.c::main()")
        notes = self.shell.compare(*idle, "./solver")[1]["notes"]
        places = ("MAIN()", "solver.c:main; did you mean main()?", "solver.c:1-2")
        self.assertEqual(notes, [f"unused exclude: no region is at {place}" for place in places])

    def test_leaving_out_every_region_does_not_pass(self) -> None:
        outcome = self.shell.dvm("cmph", "--exclude", "solver.c", "./solver").exits(2)
        self.assertIn(f"left out by the policy: {place_of(SOLVER, RELAX)}, 6 executions", outcome.err)

    def test_require_all_needs_every_region_that_is_not_left_out(self) -> None:
        outcome = self.shell.dvm("cmph", "--require-all", "./solver").exits(2)
        self.assertIn(f"never ran: {place_of(SOLVER, SPARE)}", outcome.err)
        self.shell.dvm("cmph", "--require-all", "./solver", SPARE="1").exits(0)
        self.shell.dvm("cmph", "--require-all", "--exclude", f"solver.c:{SPARE}", "./solver").exits(0)
        self.write("dvm.toml", "require-all = true\n")
        self.shell.dvm("cmph", "./solver").exits(2)
        self.shell.dvm("cmph", "--no-require-all", "./solver").exits(0)

    def test_fail_on_chooses_the_kinds_and_hides_none(self) -> None:
        outcome = self.shell.dvm("cmph", "--fail-on", "dependence,mismatch", "./solver", LOSE_ACTUAL="2").exits(0)
        self.assertIn("warning: missing-actual", outcome.err)
        self.shell.dvm("cmph", "--fail-on", "missing-actual", "./solver", LOSE_ACTUAL="2").exits(1)

    def test_an_absolute_test_that_cannot_fail_is_a_warning(self) -> None:
        loose = ("--tolerance", "variable=u,absolute=1000")
        outcome, report = self.shell.compare(*loose, "./solver")
        outcome.exits(0)
        found = [(finding["kind"], finding["variable"], finding["line"]) for finding in report["findings"]]
        self.assertEqual(found, [("loose-tolerance", "u", line_of(SOLVER, COPY))])
        self.shell.dvm("cmph", *loose, "--fail-on", "warning", "./solver").exits(1)

    def test_stop_ends_the_run_at_the_first_error(self) -> None:
        outcome, report = self.shell.compare("--stop", "./solver", LOSE_ACTUAL="3")
        self.assertEqual(outcome.exits(1).out, "")
        self.assertEqual([error["execution"] for error in errors_in(report)], [3])
        self.assertIn("stopped at its first error", outcome.err)

    def test_a_waiver_survives_moved_lines_and_does_not_stop_the_run(self) -> None:
        self.write("dvm.toml", "stop = true\n" + WAIVER)
        self.write("solver.c", "\n" * 7 + SOLVER.read_text().replace("in(u, source)", "in( u,source )"))
        outcome, report = self.shell.compare("solver.c", LOSE_ACTUAL="2")
        self.assertEqual(outcome.exits(0).out, self.serial_output(SOLVER, LOSE_ACTUAL="2"))
        self.assertIn("the heater is a known fault", outcome.err)
        self.assertEqual([finding["line"] for finding in report["waived"]], [line_of(SOLVER, RELAX) + 7])

    def test_a_waiver_covers_no_more_than_it_says_and_is_reported_when_unused(self) -> None:
        self.write("dvm.toml", WAIVER)
        self.assertIn("unused waiver: missing-actual of source", self.shell.dvm("cmph", "./solver").exits(0).err)
        for old, new in (('"source"', '"u"'), ("missing-actual", "missing-in"), ("in(u, source)", "in(next")):
            with self.subTest(new):
                self.write("dvm.toml", WAIVER.replace(old, new))
                self.assertIn("unused waiver", self.shell.dvm("cmph", "./solver", LOSE_ACTUAL="2").exits(1).err)

    def test_no_tolerance_is_suggested_for_a_faulty_run(self) -> None:
        outcome = self.shell.dvm("cmph", "--suggest-tolerances", "./solver", LOSE_ACTUAL="2").exits(1)
        self.assertNotIn("[[tolerance]]", outcome.out)
        self.assertIn("no tolerance would fix this", outcome.err)


class Procedures(CommandTest):
    sources = [PROCEDURES]
    flags = ["-fopenacc", "-O0"]

    def test_fortran_procedures_select_regions_in_any_case(self) -> None:
        self.write("dvm.toml", 'include = ["SOLVER::*()", "Procedures()", "scale()"]\nexclude = "*.f90::SCALE()"\n')
        report = self.shell.compare("./procedures")[1]
        self.assertEqual(
            [(region["procedure"], region["left_out"]) for region in report["regions"]],
            [("solver::relax", False), ("scale", True), ("procedures::cool", False)],
        )
        self.assertEqual(report["notes"], [])

    def test_findings_in_host_code_are_grouped_by_storage_and_waived_by_procedure(self) -> None:
        report = self.shell.compare("./procedures")[1]
        brief = self.shell.dvm("report", "report.json").exits(1).out
        self.assertEqual([error["procedure"] for error in errors_in(report)], ["solver::show", "dump", "procedures"])
        lines = [int(line) for line in re.findall(r"procedures.f90:(\d+): error: ", brief)]
        self.assertEqual(lines, [line_of(PROCEDURES, f"! in {name}") for name in ("Show", "the program", "Dump")])
        self.assertIn("the same array has 1 more such fault:", brief)
        self.assertEqual(self.shell.dvm("report", "--full", "report.json").exits(1).out.count("first seen"), 3)
        waivers = [f"--waive=at={place},reason=known" for place in ("Solver::Show()", "DUMP()", "procedures.f90:32-41")]
        self.assertIn("1 error, 0 warnings, 2 waived", self.shell.dvm("cmph", *waivers[:2], "./procedures").exits(1).err)
        self.shell.dvm("report", *waivers, "report.json").exits(0)


if __name__ == "__main__":
    main()

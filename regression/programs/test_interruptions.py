"""However a run is cut short, its findings are in the report, and it does not pass."""

import json
import os
import re
import select
import signal

from command_test import INPUTS, SOLVER, CommandTest, main
from harness import DVM, Json, Outcome, errors_in
from terminal import Terminal

# With a fault planted or without: the arguments that say so, the exit status, and the errors.
BOTH_WAYS: list[tuple[list[str], int, list[str]]] = [(["stale"], 1, ["missing-actual"]), ([], 3, [])]


def kinds_in(report: Json) -> list[str]:
    return [error["kind"] for error in errors_in(report)]


class Processes(CommandTest):
    sources = [INPUTS / "mpi_endings.c"]

    def test_a_crash_and_an_abort_with_status_0(self) -> None:
        for ending in ("crash", "abort-with-0"):
            for fault, status, kinds in BOTH_WAYS:
                with self.subTest(ending=ending, fault=fault):
                    outcome, report = self.shell.compare("2", "./mpi_endings", ending, *fault)
                    outcome.exits(status)
                    self.assertEqual(kinds_in(report), kinds)

    def test_kill_9_of_one_process_and_ctrl_c(self) -> None:
        for ending in ("kill", "ctrl-c"):
            for fault, status, kinds in BOTH_WAYS:
                command = ("cmph", "--json", "report.json", "2", "./mpi_endings", "wait", *fault)
                with self.subTest(ending=ending, fault=fault), Terminal(self.shell, *command) as run:
                    run.wait_for(b" is waiting")
                    if ending == "kill":
                        os.kill(int(re.findall(rb"(\d+) is waiting", run.shown)[0]), signal.SIGKILL)
                    else:
                        run.type(b"\x03")
                    self.assertEqual(run.finish(), status, run.shown)
                    self.assertEqual(kinds_in(json.loads(self.shell.read("report.json"))), kinds)

    def test_kill_9_of_dvm_ends_the_program(self) -> None:
        for command in ("cmph 1", "cmph 2", "run 2"):
            with self.subTest(command), self.shell.start(DVM, *command.split(), "./mpi_endings", "wait") as run:
                program = os.pidfd_open(int(run.stdout.readline().split()[0]))
                self.addCleanup(os.close, program)
                run.kill()
                ended, _, _ = select.select([program], [], [], 60)
                if not ended:
                    os.killpg(run.pid, signal.SIGTERM)
                self.assertTrue(ended)

    def test_stop_ends_the_other_processes_too(self) -> None:
        outcome, report = self.shell.compare("--stop", "2", "./mpi_endings", "wait", "stale")
        self.assertNotIn("waiting", outcome.exits(1).out)
        self.assertEqual(kinds_in(report), ["missing-actual"])


class Driver(CommandTest):
    sources = [SOLVER]

    def test_kill_9_of_dvm_leaves_no_earlier_pass_and_the_findings_can_be_had(self) -> None:
        self.shell.compare("./solver")[0].exits(0)
        (self.folder / "saved").mkdir()
        settings = {"LOSE_ACTUAL": "2", "WAIT": "3", "DVMH_REPORT_DIR": "saved"}
        with Terminal(self.shell, "cmph", "--json", "report.json", "./solver", **settings) as run:
            run.wait_for(b"waiting")
            run.child.kill()
        self.assertIn("was killed", self.shell.dvm("report", "report.json").exits(3).out)
        [folder] = (self.folder / "saved").iterdir()
        self.assertIn("error: missing-actual", self.shell.dvm("report", folder).exits(1).out)

    def test_two_runs_in_one_folder_keep_their_findings_apart(self) -> None:
        (self.folder / "saved").mkdir()
        command = ("cmph", "--json", "report.json", "./solver")
        with Terminal(self.shell, *command, LOSE_ACTUAL="2", WAIT="3", DVMH_REPORT_DIR="saved") as faulty:
            faulty.wait_for(b"waiting")
            self.shell.dvm(*command, DVMH_REPORT_DIR="saved").exits(0)
            faulty.type(b"\n")
            self.assertEqual(faulty.finish(), 1)
        self.assertEqual(kinds_in(json.loads(self.shell.read("report.json"))), ["missing-actual"])


class FullDisk(CommandTest):
    """/dev/full has no room at all. With a limit on their size, files fail part of the way, as on a disk that fills."""

    sources = [SOLVER]

    def with_room(self, size: int, *arguments: str, **settings: str) -> Outcome:
        script = f'trap "" XFSZ; exec prlimit --fsize={size} "$@"'
        return self.shell.call("sh", "-c", script, "sh", self.shell.driver, "cmph", *arguments, "./solver", **settings)

    def test_a_report_that_cannot_be_written_does_not_pass_or_cost_the_others(self) -> None:
        outcome, report = self.shell.compare("--html", "/dev/full", "./solver")
        self.assert_stops_with_one_message(outcome.exits(2), "/dev/full", "No space left")
        self.assertEqual(report["regions"][0]["compared"], 6)

    def test_a_page_that_does_not_fit_leaves_no_half_file(self) -> None:
        outcome = self.with_room(5500, "--html", "report.html", LOSE_ACTUAL="2").exits(1)
        self.assert_stops_with_one_message(outcome, "cannot write", "report.html")
        self.assertRegex(self.shell.read("report.html"), r"(?s)<title>dvm cmph: incomplete.*</html>")
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"solver", "solver.c", "report.html"})

    def test_a_finding_that_cannot_be_saved_is_printed(self) -> None:
        outcome = self.with_room(2000, LOSE_ACTUAL="2")
        self.assertIn("error: missing-actual", outcome.err)
        self.assertIn("File too large", outcome.err)
        self.assertIn(outcome.status, (1, 3))

    def test_a_recording_that_does_not_fit_leaves_the_earlier_one(self) -> None:
        self.shell.dvm("cmph", "--record", "golden", "./solver").exits(0)
        outcome = self.with_room(20000, "--record", "golden", STEPS="60").exits(3)
        self.assert_stops_with_one_message(outcome, "cannot record in", "File too large")
        self.shell.dvm("cmph", "--against", "golden", "./solver").exits(0)


if __name__ == "__main__":
    main()

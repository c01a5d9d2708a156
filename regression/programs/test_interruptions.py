"""However a run is interrupted, its findings are in the report, and it does not pass."""

import json
import os
import re
import select
import signal

from command_test import INPUTS, SOLVER, CommandTest, main
from harness import DVM, Json, Outcome, errors_in
from terminal import Terminal

# With and without a planted fault: the program's arguments, the expected exit status, and the expected errors.
WITH_AND_WITHOUT_FAULT: list[tuple[list[str], int, list[str]]] = [(["stale"], 1, ["missing-actual"]), ([], 3, [])]


def kinds_in(report: Json) -> list[str]:
    return [error["kind"] for error in errors_in(report)]


class Processes(CommandTest):
    sources = [INPUTS / "mpi_endings.c"]

    def test_a_crash_and_an_abort_with_status_0(self) -> None:
        for ending in ("crash", "abort-with-0"):
            for fault, status, kinds in WITH_AND_WITHOUT_FAULT:
                with self.subTest(ending=ending, fault=fault):
                    outcome, report = self.shell.compare("2", "./mpi_endings", ending, *fault)
                    outcome.exits(status)
                    self.assertEqual(kinds_in(report), kinds)

    def test_kill_9_of_one_process_and_ctrl_c(self) -> None:
        for ending in ("kill", "ctrl-c"):
            for fault, status, kinds in WITH_AND_WITHOUT_FAULT:
                command = ("cmph", "--json", "report.json", "2", "./mpi_endings", "wait", *fault)
                with self.subTest(ending=ending, fault=fault), Terminal(self.shell, *command) as run:
                    run.wait_for(b" is waiting")
                    if ending == "kill":
                        # The status line ends with an escape and a digit.
                        os.kill(int(re.findall(rb"(?<!\x1b)(\d+) is waiting", run.shown)[0]), signal.SIGKILL)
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

    def test_kill_9_of_dvm_replaces_an_earlier_pass_and_keeps_the_findings(self) -> None:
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
    """Writes to /dev/full fail at once. With a limit on file size they fail partway, as on a disk that fills up."""

    sources = [SOLVER]

    def with_file_size_limit(self, size: int, *arguments: str, **settings: str) -> Outcome:
        script = f'trap "" XFSZ; exec prlimit --fsize={size} "$@"'
        return self.shell.call("sh", "-c", script, "sh", self.shell.driver, "cmph", *arguments, "./solver", **settings)

    def test_an_unwritable_report_does_not_pass_but_the_others_are_written(self) -> None:
        outcome, report = self.shell.compare("--html", "/dev/full", "./solver")
        self.assert_stops_with_one_message(outcome.exits(2), "/dev/full", "No space left")
        self.assertEqual(report["regions"][0]["compared"], 6)

    def test_an_html_report_that_does_not_fit_leaves_no_partial_file(self) -> None:
        outcome = self.with_file_size_limit(5500, "--html", "report.html", LOSE_ACTUAL="2").exits(1)
        self.assert_stops_with_one_message(outcome, "cannot write", "report.html")
        self.assertRegex(self.shell.read("report.html"), r"(?s)<title>dvm cmph: incomplete.*</html>")
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"solver", "solver.c", "report.html"})

    def test_a_finding_that_cannot_be_saved_is_printed(self) -> None:
        outcome = self.with_file_size_limit(2000, LOSE_ACTUAL="2")
        self.assertIn("error: missing-actual", outcome.err)
        self.assertIn("File too large", outcome.err)
        self.assertIn(outcome.status, (1, 3))

    def test_a_recording_that_does_not_fit_leaves_the_earlier_one(self) -> None:
        self.shell.dvm("cmph", "--record", "golden", "./solver").exits(0)
        outcome = self.with_file_size_limit(20000, "--record", "golden", STEPS="60").exits(3)
        self.assert_stops_with_one_message(outcome, "cannot record in", "File too large")
        self.shell.dvm("cmph", "--against", "golden", "./solver").exits(0)


if __name__ == "__main__":
    main()

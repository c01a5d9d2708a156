"""On every device, kernels print the serial program's text in its order, and end the program with its status."""

from command_test import INPUTS, CommandTest, place_of
from harness import Outcome

C_SOURCE = INPUTS / "kernel_output.c"
FORTRAN_SOURCE = INPUTS / "kernel_output_in_fortran.f90"


def messages(outcome: Outcome) -> list[str]:
    """The program's own lines on standard error, without a backtrace."""
    return [line for line in outcome.err.splitlines() if line.startswith(("at ", "bad ", "STOP", "ERROR STOP"))]


class KernelOutput(CommandTest):
    sources = [C_SOURCE, FORTRAN_SOURCE]

    def assert_like_serial(self, program: str, *arguments: str) -> None:
        serial = self.shell.call("./serial", *arguments)
        outcome = self.shell.dvm("run", program, *arguments)
        self.assertEqual(outcome.exits(serial.status).out, serial.out)
        self.assertEqual(messages(outcome), messages(serial))

    def assert_compared_and_printed_once(self, program: str, *arguments: str) -> None:
        outcome, report = self.shell.compare(program, *arguments)
        self.assertEqual(outcome.exits(0).out, self.shell.call("./serial", *arguments).out)
        self.assertEqual([(region["compared"], region["reason"]) for region in report["regions"]], [(1, "")])

    def test_printf_and_exit(self) -> None:
        self.assertEqual(self.builds[C_SOURCE].err, "")
        self.shell.call("gcc", "-w", C_SOURCE, "-o", "serial").exits(0)
        self.assert_like_serial("./kernel_output")
        self.assert_like_serial("./kernel_output", "exit")
        self.assert_compared_and_printed_once("./kernel_output")

    def test_print_and_stop(self) -> None:
        self.assertEqual(self.builds[FORTRAN_SOURCE].err, "")
        self.shell.call("gfortran", "-w", FORTRAN_SOURCE, "-o", "serial").exits(0)
        for ending in "012345":
            self.assert_like_serial("./kernel_output_in_fortran", ending)
        self.assert_compared_and_printed_once("./kernel_output_in_fortran", "0")
        stopped, _ = self.shell.compare("./kernel_output_in_fortran", "3")
        self.assertEqual(stopped.exits(3).out, self.shell.call("./serial", "3").out)

    def test_a_local_array_that_fits_nowhere_is_an_error_at_its_loop(self) -> None:
        outcome = self.shell.dvm("run", "./kernel_output", "hoard")
        self.assert_stops_with_one_message(outcome, place_of(C_SOURCE, "parallel([hoarder])") + ":", "local array")

"""Device addresses: mistakes with them in host code, MPI calls and OpenACC's library, and their use on a real GPU."""

import unittest

from command_test import INPUTS, CommandTest, line_of, main
from harness import errors_in, has_gpu

SOURCE = INPUTS / "openacc" / "device_address_faults.c"
PROGRAM = "./device_address_faults"


class Mistakes(CommandTest):
    sources = [SOURCE]
    flags = ["-O1", "-fopenacc"]

    def assert_found(self, mistake: str, kind: str, variable: str, marker: str, printed: str) -> None:
        """The comparison gives one error, and the program still prints what its serial build prints."""
        outcome, report = self.shell.compare(PROGRAM, mistake)
        errors = [(error["kind"], error["variable"], error["line"]) for error in errors_in(report)]
        self.assertEqual(errors, [(kind, variable, line_of(SOURCE, marker))], outcome)
        self.assertEqual((outcome.status, outcome.out), (1, printed + "\n"))

    def assert_refused(self, mistake: str, *words: str) -> None:
        self.assert_stops_with_one_message(self.shell.call(PROGRAM, mistake), *words)

    def test_host_code_gets_a_finding_and_no_crash(self) -> None:
        self.assert_found("host_reads", "device-address", "u", "// reads u", "11")
        self.assert_found("host_writes", "device-address", "scratch", "// writes scratch", "10")
        self.assert_found("host_copies", "device-address", "u", "// copies face", "11")

    def test_mpi_reads_the_copy_on_the_device(self) -> None:
        self.assert_found("sends_stale", "missing-update-device", "u", "// u to v", "7")
        self.assert_found("sends_unset", "missing-copyin", "v", "// v to own", "0")
        self.assertEqual(self.shell.call(PROGRAM, "sends_stale").exits(0).out, "6\n")

    def test_mpi_writes_the_copy_on_the_device(self) -> None:
        self.assert_found("reads_after_receive", "missing-update-self", "v", "// stale v", "6")
        self.assertEqual(self.shell.call(PROGRAM, "reads_after_receive").exits(0).out, "0\n")

    def test_a_missing_wait_is_found_and_goes_wrong(self) -> None:
        self.assert_found("sends_queued", "missing-wait", "u", "// u to v", "11")
        self.assert_found("receives_too_early", "missing-wait", "u", "// into u", "received")
        self.assert_found("reads_queued_copy", "missing-wait", "own", "// too early", "6")
        self.assertEqual(self.shell.call(PROGRAM, "sends_queued").exits(0).out, "6\n")
        self.assertEqual(self.shell.call(PROGRAM, "reads_queued_copy").exits(0).out, "0\n")

    def test_deviceptr_needs_a_device_address(self) -> None:
        self.assert_found("gives_host_address", "not-present", "p", "// host address", "5")
        self.assert_refused("gives_host_address", "'p'", "an address on the host")

    def test_an_address_in_an_integer_works_but_is_not_judged(self) -> None:
        self.assertEqual(self.shell.call(PROGRAM, "hides_address").exits(0).out, "3\n")
        self.assertIn("between a pointer and an integer", self.shell.compare(PROGRAM, "hides_address")[0].exits(2).err)

    def test_what_cannot_work_is_refused_by_name(self) -> None:
        self.assert_refused("sends_too_much", "MPI_Sendrecv", "8 bytes beyond the 128 bytes of 'u'")
        self.assert_refused("frees_receive", "MPI_Request_free", "pending receive")
        self.assert_refused("opens_window", "MPI_Win_create", "'u'", "one-sided")
        self.assert_refused("copies_to_host_address", "acc_memcpy_to_device", "needs a device address")
        self.assert_refused("reads_bound", "'count'", "evaluated on the host")
        self.assertIn("no longer on the device", self.shell.compare(PROGRAM, "uses_ended")[0].err)


@unittest.skipUnless(has_gpu(), "there is no GPU")
class OnGpu(CommandTest):
    device = "cuda"

    def test_queues_are_streams_that_cuda_code_can_share(self) -> None:
        self.shell.dvm("c", "-O1", "-fopenacc", SOURCE.with_name("with_cuda.c"), "-l:libcuda.so.1").exits(0)
        outcome = self.shell.call("./with_cuda").exits(0)
        self.assertEqual([line[-1] for line in outcome.out.splitlines()], ["1"] * 4, outcome)

    def test_a_crash_at_a_device_address_is_explained(self) -> None:
        self.shell.dvm("c", "-O1", "-fopenacc", SOURCE).exits(0)
        self.assert_stops_with_one_message(self.shell.call(PROGRAM, "host_reads"), "device address of 'u'")


if __name__ == "__main__":
    main()

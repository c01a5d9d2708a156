"""A device gives inner loops to lanes where that coalesces. The order of their sums is no error, and can be kept."""

from command_test import INPUTS, CommandTest, main
from harness import CASES, has_gpu


class SumOrder(CommandTest):
    sources = [INPUTS / "sum_order.c"]
    flags = ["-O1"]
    device = "cuda" if has_gpu() else "emulated"

    def test_only_long_contiguous_rows_get_lanes(self) -> None:
        reordered = self.shell.dvm("run", "./sum_order").exits(0).out.splitlines()
        self.assertEqual(reordered, 3 * ["long rows"] + ["long sparse rows"])

    def test_strict_arithmetic_keeps_the_serial_order(self) -> None:
        self.assertEqual(self.shell.dvm("run", "--strict-fp", "./sum_order").exits(0).out, "")

    def test_the_order_is_only_a_warning(self) -> None:
        outcome, report = self.shell.compare("./sum_order")
        self.assertEqual(outcome.exits(0).out, "")
        found = {(finding["variable"], finding["severity"], finding["cause"]) for finding in report["findings"]}
        self.assertEqual(found, {(name, "warning", "reduction-order") for name in ("y", "positive", "out")})

    def test_an_execution_that_cannot_be_replayed_keeps_the_order(self) -> None:
        _, report = self.shell.compare("--check=none", "./sum_order")
        # Only the loop that multiplies still differs, by its fusing.
        self.assertEqual(len({finding["line"] for finding in report["findings"]}), 1)


class DirectedLanes(CommandTest):
    sources = [CASES / "programs" / "openacc" / "lane_sum_order.c"]
    flags = ["-O1", "-fopenacc"]
    device = SumOrder.device

    def test_strict_arithmetic_keeps_the_serial_order(self) -> None:
        exact = {"DVMH_COMPARE_FLOATS_EPS": "0", "DVMH_COMPARE_DOUBLES_EPS": "0"}
        self.assertNotEqual(self.shell.compare("./lane_sum_order", **exact)[1]["findings"], [])
        self.assertEqual(self.shell.compare("--strict-fp", "./lane_sum_order", **exact)[1]["findings"], [])


if __name__ == "__main__":
    main()

"""Each type has a tolerance of its own, and the device fuses multiply-adds unless it is told not to."""

from command_test import INPUTS, CommandTest, main
from harness import errors_in

DIFFERENCE = 2**-7


class Tolerances(CommandTest):
    sources = [INPUTS / "fused.c"]
    flags = ["-O1", "-ffp-contract=off"]

    def differing(self, *options: str, **settings: str) -> set[str]:
        outcome, report = self.shell.compare(*options, "./fused", **settings)
        errors = errors_in(report)
        self.assertEqual(outcome.exits(1 if errors else 0).out, "0 0\n")
        self.assertLessEqual({error["kind"] for error in errors}, {"mismatch", "rounding"})
        return {error["variable"] for error in errors}

    def test_the_device_fuses(self) -> None:
        self.assertEqual(self.shell.dvm("run", "./fused").exits(0).out, f"{DIFFERENCE} {DIFFERENCE}\n")
        self.assertEqual(self.differing(), {"narrow", "wide"})

    def test_each_setting_serves_its_own_type(self) -> None:
        self.assertEqual(self.differing(DVMH_COMPARE_FLOATS_EPS="0.01"), {"wide"})
        self.assertEqual(self.differing(DVMH_COMPARE_DOUBLES_EPS="0.01"), {"narrow"})
        self.assertEqual(self.differing(DVMH_COMPARE_LONGDOUBLES_EPS="0.01"), {"narrow", "wide"})

    def test_a_difference_equal_to_the_tolerance_is_beyond_it(self) -> None:
        differing = self.differing(DVMH_COMPARE_FLOATS_EPS=str(DIFFERENCE), DVMH_COMPARE_DOUBLES_EPS="0.0078126")
        self.assertEqual(differing, {"narrow"})

    def test_strict_arithmetic_agrees_exactly(self) -> None:
        differing = self.differing("--strict-fp", DVMH_COMPARE_FLOATS_EPS="0", DVMH_COMPARE_DOUBLES_EPS="0")
        self.assertEqual(differing, set())
        self.assertEqual(self.shell.dvm("run", "--strict-fp", "./fused").exits(0).out, "0 0\n")


if __name__ == "__main__":
    main()

"""What a report records of the statements that read stale data, or wrote without telling the device."""

from command_test import INPUTS, CommandTest, line_of, main
from harness import errors_in

SOURCE = INPUTS / "traced.c"


def stack(*comments: str) -> tuple[int, ...]:
    return tuple(line_of(SOURCE, "// " + comment) for comment in comments)


class Traces(CommandTest):
    def check(self, region: str, *flags: str) -> None:
        self.shell.dvm("c", "-O1", *flags, SOURCE, "-o", "traced").exits(0)
        _, report = self.shell.compare("./traced")
        self.assertEqual(report["objects"][0], str((self.folder / "traced").resolve()))
        accesses: dict[tuple[str, bool], set[tuple[int, ...]]] = {}
        for finding in errors_in(report):
            trace = finding["trace"]
            [use] = [use for use in trace["regions"] if (use["line"],) == stack(region)]
            self.assertEqual(use["path"], str(SOURCE))
            for access in trace["accesses"]:
                lines = tuple(frame["line"] for frame in access["stack"])
                accesses.setdefault((use["variable"], access["writes"]), set()).add(lines)
        reads = {stack("inlined", "sums", "first caller"), stack("inlined", "sums", "second caller"), stack("library")}
        self.assertEqual(
            accesses,
            {("v", False): reads, ("u", True): {stack("every step"), stack("one step")}, ("w", True): {stack("posts")}},
        )

    def test_dvmh(self) -> None:
        self.check("DVMH computes")

    def test_openacc(self) -> None:
        self.check("OpenACC computes", "-fopenacc")


if __name__ == "__main__":
    main()

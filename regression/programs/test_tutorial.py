"""Following docs/tutorial.md, with its edits and commands, gives the lines that it shows."""

import os
import re
import shutil

from command_test import CommandTest, main
from harness import FIXTURES, ROOT

BLOCK = re.compile(r"^```(diff|console)\n(.*?)^```\n", re.S | re.M)


class Tutorial(CommandTest):
    def edit(self, diff: str) -> None:
        lines = diff.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        source = self.shell.read("plate.c")
        self.assertEqual(source.count(before), 1, diff)
        self.write("plate.c", source.replace(before, after))

    def run_commands(self, session: str) -> None:
        for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
            command, *shown = step.splitlines()
            outcome = self.shell.call("sh", "-c", command, PATH=f"{self.shell.driver.parent}:{os.environ['PATH']}")
            outcome.exits(1 if ": error: " in step else 0)
            self.assertLessEqual(set(shown) - {"..."}, set((outcome.out + outcome.err).splitlines()), outcome)

    def test_from_start_to_end(self) -> None:
        for name in ("plate.c", "jacobi_openacc.f90"):
            shutil.copy(FIXTURES / name, self.folder)
        for kind, text in BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text()):
            (self.edit if kind == "diff" else self.run_commands)(text)
        self.assertIn("dvm actual(received[0:COLUMNS - 1])", self.shell.read("plate.c"))


if __name__ == "__main__":
    main()

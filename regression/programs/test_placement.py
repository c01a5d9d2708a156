"""Where `dvm fix` puts its directives, and with which sections.

Each file of inputs/fixes is a program as a diff: one round must remove the `-` lines and write the `+` lines. The result
must pass, also with the argument 9, which gives other sizes and branches. A name that begins with `tuned` is a right
program for `dvm fix --tune`, and one with MPI runs on two processes.
"""

from pathlib import Path

from command_test import INPUTS, CommandTest, main


def version(diff: Path, sign: str) -> str:
    return "".join(line[1:] + "\n" for line in diff.read_text().splitlines() if line[:1] in (sign, " ", ""))


class Placement(CommandTest):
    maxDiff = None

    def check(self, diff: Path) -> None:
        name, before = diff.stem, version(diff, "-")
        self.write(name, before)
        build = ["c" if name.endswith(".c") else "f", "-O1", name, "-o", "program"]
        build += ["-fopenacc"] if "pragma acc" in before or "$acc" in before.lower() else []
        program = ["2", "./program"] if "mpi_init" in before.lower() else ["./program"]
        self.shell.dvm(*build).exits(0)
        if name.startswith("tuned"):
            self.shell.dvm("run", *program).exits(0)
            self.assertIn("saves", self.shell.dvm("fix", "--tune", "--write", "./program").exits(0).err)
        else:
            self.shell.dvm("cmph", "--json", "report.json", *program).exits(1)
            self.shell.dvm("fix", "--write", "report.json").exits(0)
        self.assertEqual(self.shell.read(name), version(diff, "+"))
        self.shell.dvm(*build).exits(0)
        for arguments in ([], ["9"]):
            self.shell.dvm("cmph", *program, *arguments).exits(0)

    def test_loop_clauses_for_other_input(self) -> None:
        self.write("loops.c", (INPUTS / "loop_clauses_for_other_input.c").read_text())
        self.shell.dvm("c", "loops.c", "-o", "program").exits(0)
        self.shell.dvm("cmph", "--json", "report.json", "./program").exits(1)
        self.assertEqual(self.shell.dvm("fix", "--write", "report.json").exits(0).err.count("not fixed"), 4)
        self.assertEqual(
            [line.removeprefix("#pragma dvm ") for line in self.shell.read("loops.c").splitlines() if "parallel" in line],
            ["parallel(1) private(filled)", "parallel([i]) tie(far[i]) across(far[2:0])", "parallel(1)", "parallel(1)"],
        )


for each in sorted((INPUTS / "fixes").glob("*.diff")):
    setattr(Placement, "test_" + each.stem.replace(".", "_"), lambda self, diff=each: self.check(diff))

if __name__ == "__main__":
    main()

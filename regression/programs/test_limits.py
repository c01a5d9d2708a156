"""Input beyond a limit that docs/limits.md states is refused by name, and input just within it is accepted."""

import json

from command_test import INPUTS, CommandTest, main


def in_c(declaration: str, statement: str) -> str:
    region = f"#pragma dvm region\n{{\n#pragma dvm parallel(1)\nfor (int i = 0; i < 2; i++)\n{statement};\n}}"
    return f"{declaration};\nint main(void) {{\n{region}\n}}\n"


def in_fortran(value: str) -> str:
    lines = "&\n&".join(value[first : first + 100] for first in range(0, len(value), 100))
    loop = f"!DVM$ PARALLEL (i)\ndo i = 1, 2\na(i) = {lines}\nend do"
    return f"integer a(2), i\n!DVM$ REGION\n{loop}\n!DVM$ END REGION\nend\n"


def of_rank(rank: int) -> str:
    return in_c("int a[2]" + "[1]" * (rank - 1), "a[i]" + "[0]" * (rank - 1) + " = i")


class Sources(CommandTest):
    def assert_refused(self, name: str, text: str, words: str) -> None:
        self.write(name, text)
        outcome = self.shell.dvm("c" if name.endswith(".c") else "f", "-c", name).exits(1)
        self.assert_stops_with_one_message(outcome, f"{name}:", "error", words)

    def test_rank(self) -> None:
        self.assert_refused("a.c", of_rank(33), "more than 32 dimensions")
        self.write("a.c", of_rank(32))
        self.shell.dvm("cmph", "a.c").exits(0)

    def test_loops_of_one_directive(self) -> None:
        self.assert_refused("a.c", in_c("int a[2]", "a[i] = i").replace("parallel(1)", "parallel(16)"), "1 to 15")

    def test_nesting_in_c(self) -> None:
        self.assert_refused("a.c", in_c("int a[2]", "a[i] = i" + "+i" * 20000), "more than 1000 deep")
        self.assert_refused("a.c", in_c("int a[2]", "a[i] = " + "(" * 300 + "i" + ")" * 300), "maximum of 256")

    def test_nesting_in_fortran(self) -> None:
        self.assert_refused("a.f90", in_fortran("i" + "+i" * 8000), "more than 1000 operators")
        self.assert_refused("a.f90", in_fortran("(" * 2000 + "i" + ")" * 2000), "more than 256 deep")

    def test_a_file_without_directives_is_left_to_the_users_compiler(self) -> None:
        self.write("plain.c", "int main(int i, char** words) { return i" + "+i" * 1099 + " - 1100; }\n")
        self.shell.dvm("c", "-O0", "plain.c").exits(0)
        self.shell.call("./plain").exits(0)


class Files(CommandTest):
    def test_reports(self) -> None:
        with (self.folder / "large.json").open("wb") as large:
            large.truncate((256 << 20) + 1)
        self.write("deep.json", "[" * 100000)
        for name, words in (("large.json", "larger than 256 MiB"), ("deep.json", "more than 32 deep")):
            for command in ("report", "fix"):
                self.assert_stops_with_one_message(self.shell.dvm(command, name).exits(2), name, words)

    def test_an_html_report_says_what_it_leaves_out(self) -> None:
        report = json.loads((INPUTS / "format-1" / "least.json").read_text())
        findings = [report["findings"][0] | {"variable": f"u{line}", "line": line} for line in range(1, 2031)]
        self.write("many.json", json.dumps(report | {"findings": findings}))
        self.shell.dvm("report", "--html", "many.html", "many.json").exits(1)
        self.assertIn("30 more are in the JSON report", self.shell.read("many.html"))

    def test_policies(self) -> None:
        self.write("dvm.toml", "# padding\n" * 30000)
        self.assert_stops_with_one_message(
            self.shell.dvm("cmph", "./absent").exits(2), "dvm.toml", "larger than 256 KiB"
        )


if __name__ == "__main__":
    main()

"""`dvm c` and `dvmcc` as replacements for `cc`, from the build tree and from an installed one."""

import os
import shutil
import unittest

from command_test import INPUTS, JACOBI, CommandTest, main
from harness import CASES, Workspace


class Building(CommandTest):
    def test_make_builds_objects_and_an_archive_and_follows_headers(self) -> None:
        shutil.copytree(INPUTS / "project", self.folder, dirs_exist_ok=True)
        make = ("make", f"CC={self.shell.driver.with_name('dvmcc')}")
        self.shell.call(*make).exits(0)
        self.assertEqual(self.shell.dvm("cmph", "./series").exits(0).out, "16\n")
        self.shell.call(*make, "--question").exits(0)
        self.shell.call(*make, "--question", "--what-if=terms.h").exits(1)

    def test_outputs_are_named_by_each_commands_rule(self) -> None:
        (self.folder / "plain.c").write_text("int main(void) { return 0; }\n")
        before = set(os.listdir(self.folder))
        self.shell.dvm("c", "plain.c").exits(0)
        self.shell.dvm("c", "-c", "plain.c").exits(0)
        self.shell.call(self.shell.driver.with_name("dvmcc"), "plain.o").exits(0)
        self.assertEqual(set(os.listdir(self.folder)) - before, {"plain", "plain.o", "a.out"})

    def test_a_wrong_directive_shows_its_line_and_leaves_nothing(self) -> None:
        shutil.copy(CASES / "refused" / "misspelt_clause.c", self.folder)
        outcome = self.shell.dvm("c", "-c", "misspelt_clause.c").exits(1)
        source, caret = outcome.err.splitlines()[1:3]
        self.assertEqual(caret.index("^"), source.index("reducton"))
        self.assertEqual(os.listdir(self.folder), ["misspelt_clause.c"])

    def test_a_missing_source_is_named(self) -> None:
        self.assert_stops_with_one_message(self.shell.dvm("c", "absent.c").exits(1), "absent.c")

    def test_cmph_builds_a_source_and_leaves_no_files(self) -> None:
        shutil.copy(JACOBI, self.folder / "two words.c")
        outcome = self.shell.dvm("cmph", "two words.c").exits(0)
        self.assertEqual(os.listdir(self.folder), ["two words.c"])
        self.assertEqual(outcome.out, self.serial_output(JACOBI))

    @unittest.skipUnless("DVM_BUILD_TREE" in os.environ, "DVM_BUILD_TREE does not name a build tree to install")
    def test_an_installed_tree_works_after_it_is_moved(self) -> None:
        first, moved = self.folder / "first", self.folder / "moved elsewhere"
        cmake = os.environ.get("CMAKE", "cmake")
        self.shell.call(cmake, "--install", os.environ["DVM_BUILD_TREE"], "--prefix", first).exits(0)
        first.rename(moved)
        installed = Workspace(self.folder, moved / "bin" / "dvm", DVMH_DEVICE="emulated")
        link = installed.call(moved / "bin" / "dvmcc", JACOBI, "-lm", "-Wl,--trace").exits(0)
        self.assertIn(str(moved / "lib" / "dvmh" / "libdvmh.a"), link.out)
        self.assertEqual(installed.dvm("cmph", "./a.out").exits(0).out, self.serial_output(JACOBI))


class Information(CommandTest):
    def test_help_lists_the_commands(self) -> None:
        text = self.shell.dvm("help").exits(0).out
        for command in ("c", "run", "cmph", "info", "ver"):
            self.assertRegex(text, rf"(?m)^\s*(dvm )?{command}\b")

    def test_an_unknown_command_is_named(self) -> None:
        self.assert_stops_with_one_message(self.shell.dvm("compaer").exits(1), "compaer")

    def test_ver_gives_a_version(self) -> None:
        self.assertRegex(self.shell.dvm("ver").exits(0).out, r"\d+\.\d+\.\d+")

    def test_info_lists_compiler_mpi_and_devices(self) -> None:
        text = self.shell.dvm("info", CUDA_VISIBLE_DEVICES="").exits(0).out
        for topic in ("compiler", "MPI", "GPU", "emulated"):
            self.assertIn(topic, text)


class DialectOfOneSource(CommandTest):
    LOOP = "for (int i = 0; i < 9; i++) a[i] = i;\n"

    def compared_regions(self, body: str) -> int:
        self.write("a.c", f"int a[9];\nint main(void) {{\n{body}}}\n")
        outcome, report = self.shell.compare("a.c")
        outcome.exits(0)
        return len(report["regions"])

    def test_openacc_is_found_behind_a_macro_of_a_header(self) -> None:
        self.write("loops.h", '#define PARALLEL _Pragma("acc parallel loop")\n')
        self.assertEqual(self.compared_regions('#include "loops.h"\nPARALLEL\n' + self.LOOP), 1)

    def test_a_source_with_both_is_dvmh(self) -> None:
        region = "#pragma dvm region\n{\n#pragma dvm parallel(1)\n" + self.LOOP + "}\n"
        self.assertEqual(self.compared_regions("#pragma acc parallel loop\n" + self.LOOP + region), 1)


if __name__ == "__main__":
    main()

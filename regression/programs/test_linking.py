"""A process has one runtime, which sees all its allocations, MPI calls and files, however it is linked and loaded."""

import shutil
import sys

from command_test import INPUTS, CommandTest, line_of, main
from harness import Json, errors_in

LIBRARIES = INPUTS / "libraries"
SHARED = ("-shared", "-fPIC")


class LinkingTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(LIBRARIES, self.folder, dirs_exist_ok=True)
        self.shell.environment["LD_LIBRARY_PATH"] = str(self.folder)

    def assert_right(self, output: str, *command: str) -> Json:
        self.assertEqual(self.shell.dvm("run", *command).exits(0).out, output)
        outcome, report = self.shell.compare(*command)
        self.assertEqual(outcome.exits(0).out, output)
        return report

    def assert_finds(self, kind: str, file: str, text: str, *command: str) -> None:
        outcome, report = self.shell.compare(*command)
        outcome.exits(1)
        found = [(error["kind"], error["file"], error["line"]) for error in errors_in(report)]
        self.assertEqual(found, [(kind, file, line_of(LIBRARIES / file, text))], outcome)


class OneRuntime(LinkingTest):
    def test_options_that_hide_symbols_leave_one_runtime(self) -> None:
        self.write("library.map", "/* { */ { global: take_step; field; local: *; };")
        self.write("program.map", "V1 { global: main; local: *; }; # no more")
        self.shell.dvm("c", "-fPIC", "-c", "solver.c", "caller.c").exits(0)
        for library, program in [
            ("--version-script=library.map", "--exclude-libs,ALL"),
            ("--exclude-libs,ALL", "--version-script,program.map"),
        ]:
            with self.subTest(library=library, program=program):
                self.shell.dvm("c", *SHARED, "solver.o", f"-Wl,{library}", "-o", "libsolver.so").exits(0)
                self.shell.dvm("c", "caller.o", "-L.", "-lsolver", f"-Wl,{program}", "-o", "caller").exits(0)
                self.assert_right("6\n", "./caller")
                self.assertNotIn("libdvmh", self.shell.call("ldd", "./caller").exits(0).out)

    def test_libraries_that_are_loaded_and_closed_keep_their_functions_and_findings(self) -> None:
        self.shell.dvm("c", *SHARED, "solver.c", "-o", "libtwo.so").exits(0)
        self.shell.dvm("c", *SHARED, "solver.c", "-DFACTOR=5", "-o", "libfive.so").exits(0)
        self.shell.dvm("c", *SHARED, "solver.c", "-DFAULTY", "-o", "libfaulty.so").exits(0)
        self.shell.dvm("c", "loader.c", "-o", "ours").exits(0)
        self.shell.call("gcc", "loader.c", "-o", "theirs", "-no-pie").exits(0)
        script = "import ctypes, sys\nfor name in sys.argv[1:]: print(ctypes.CDLL(name).solve())"
        for loader in (["./ours"], ["./theirs"], [sys.executable, "-c", script]):
            with self.subTest(loader=loader[0]):
                self.assert_right("106\n115\n", *loader, "libtwo.so", "libfive.so")
                self.assert_finds("missing-actual", "solver.c", "dvm region", *loader, "libtwo.so", "libfaulty.so")

    def test_mpi_is_checked_in_a_library_of_a_program_that_dvm_did_not_build(self) -> None:
        self.write("library.map", "{ global: solve; local: *; };")
        self.shell.dvm("f", *SHARED, "reducer.f90", "-Wl,--version-script=library.map", "-o", "libreducer.so").exits(0)
        self.shell.call("mpicc", "-DWITH_MPI", "loader.c", "-o", "loader").exits(0)
        self.assert_finds("missing-get-actual", "reducer.f90", "MPI_Allreduce", "2", "./loader", "libreducer.so")


class Allocations(LinkingTest):
    def test_a_librarys_free_ends_the_device_copy(self) -> None:
        self.shell.call("gcc", *SHARED, "renewer.c", "-o", "librenewer.so").exits(0)
        self.shell.environment["ASAN_OPTIONS"] = "detect_leaks=0:quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
        for flags in ([], ["-fsanitize=address"]):
            with self.subTest(flags=flags):
                self.shell.dvm("c", *flags, "renewed.c").exits(0)
                self.assert_right("100 200\n10000 20000\n", "./renewed")


class SharedFiles(LinkingTest):
    def assert_serial_result(self, *command: str) -> None:
        numbers = "  1  2  3  4  5  6  7  8"
        self.assertEqual(self.shell.dvm("run", "3", *command).exits(0).out, f"{numbers} T\n5\n")
        self.assertEqual(self.shell.read("numbers.txt"), numbers + "\n")

    def test_with_a_static_libgfortran(self) -> None:
        self.shell.dvm("f", "-static-libgfortran", "files.f90", "solve.f90", "-o", "files").exits(0)
        self.assert_serial_result("./files")

    def test_in_a_library_that_is_loaded(self) -> None:
        self.shell.dvm("f", *SHARED, "files.f90", "-o", "libfiles.so").exits(0)
        self.shell.call("gcc", "loader.c", "-o", "loader").exits(0)
        self.assert_serial_result("./loader", "libfiles.so")


if __name__ == "__main__":
    main()

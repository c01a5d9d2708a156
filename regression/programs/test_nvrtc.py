"""NVRTC compiles the kernels of the fixtures and of some cases. This needs no GPU."""

from pathlib import Path

from command_test import HIMENO, JACOBI, CommandTest, main
from harness import CASES

# Together these cases use most of the kernel prelude.
DEMANDING = [
    *("complex_functions.c", "linked_lists.c", "math_functions.c", "pointer_arithmetic.c", "reduction_locations.c"),
    *("more_intrinsics.f90", "polymorphic_objects.f90", "atomics.c", "values_after_loops.c"),
    *("reduction_arrays.c", "inner_loops.c"),
]


class Cubins(CommandTest):
    sources = [JACOBI, HIMENO, *(CASES / "programs" / name for name in DEMANDING)]

    def compile_kernels(self, *command: str) -> dict[Path, int]:
        """Returns the cache's entries, with the times at which they were written."""
        outcome = self.shell.dvm(*command, DVMH_COMPILE_KERNELS_FOR="90")
        if outcome.lacks_nvrtc:
            self.skipTest("NVRTC is not installed")
        outcome.exits(0)
        return {entry: entry.stat().st_mtime_ns for entry in self.folder.glob("cache/*.cubin")}

    def test_each_program_leaves_cubins(self) -> None:
        known: set[Path] = set()
        for source in self.sources:
            entries = self.compile_kernels("run", f"./{source.stem}").keys() - known
            self.assertTrue(entries, source.name)
            for entry in entries:
                digest, cubin = entry.read_bytes().split(b"\n", 1)
                self.assertRegex(digest, rb"^[0-9a-f]{32}$")
                self.assertEqual(cubin[:4], b"\x7fELF")
            known |= entries

    def test_a_second_run_compiles_nothing(self) -> None:
        first = self.compile_kernels("run", "./jacobi")
        self.assertTrue(first)
        self.assertEqual(self.compile_kernels("run", "./jacobi"), first)

    def test_a_damaged_cache_is_rebuilt(self) -> None:
        whole = {entry: entry.read_bytes() for entry in self.compile_kernels("run", "./jacobi")}
        self.assertTrue(whole)
        for entry, cubin in whole.items():
            entry.write_bytes(cubin[: len(cubin) // 2])
        self.assertEqual({entry: entry.read_bytes() for entry in self.compile_kernels("run", "./jacobi")}, whole)

    def test_strict_arithmetic_has_kernels_of_its_own(self) -> None:
        fused = self.compile_kernels("run", "./jacobi")
        self.assertGreater(self.compile_kernels("run", "--strict-fp", "./jacobi").keys(), fused.keys())


class PlannedKernels(CommandTest):
    def test_kernels_with_lanes_and_output_compile(self) -> None:
        self.expect_planned_kernels("c", *sorted((CASES / "programs" / "openacc" / "lanes.case").glob("*.c")))

    def test_jammed_kernels_compile(self) -> None:
        self.expect_planned_kernels("f", CASES / "programs" / "openacc" / "jammed_products.f90")

    def expect_planned_kernels(self, compiler: str, *sources: Path) -> None:
        self.shell.dvm(compiler, "-fopenacc", *sources, "-o", "planned").exits(0)
        outcome = self.shell.dvm("run", "./planned", DVMH_COMPILE_KERNELS_FOR="90")
        if outcome.lacks_nvrtc:
            self.skipTest("NVRTC is not installed")
        outcome.exits(0)
        self.assertTrue(any(b"_specialized_run" in entry.read_bytes() for entry in self.folder.glob("cache/*.cubin")))


if __name__ == "__main__":
    main()

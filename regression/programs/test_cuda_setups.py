"""Machines with many combinations of GPU, driver and NVRTC, simulated by mock libraries."""

import re

from command_test import INPUTS, CommandTest, main
from harness import Outcome

STAND_INS = INPUTS / "cuda_stand_ins"

# The machine's own NVRTC is found too. These versions make sure that it does not fit where a test wants none to fit.
OLD_GPU, NEW_GPU, OLD_DRIVER = "30", "990", "11080"


class CudaSetUps(CommandTest):
    sources = [STAND_INS / "program.c", STAND_INS / "long_loop.c"]
    device = "auto"

    def setUp(self) -> None:
        super().setUp()
        self.library("driver", "libcuda.so.1", str(STAND_INS / "driver.c"))
        self.shell.environment |= {"LD_LIBRARY_PATH": str(self.folder / "driver")}

    def library(self, folder: str, name: str, *arguments: str) -> None:
        (self.folder / folder).mkdir(parents=True, exist_ok=True)
        output = ("-o", f"{folder}/{name}", f"-Wl,-soname,{name}")
        self.shell.call("gcc", "-w", "-shared", "-fPIC", *arguments, *output).exits(0)

    def toolkit(self, version: str, architectures: str, libraries: str = "lib64") -> str:
        major, minor = version.split(".")
        macros = (f"-DMAJOR={major}", f"-DMINOR={minor}", f"-DARCHITECTURES={architectures}")
        self.library(f"{version}/{libraries}", f"libnvrtc.so.{major}", str(STAND_INS / "nvrtc.c"), *macros)
        self.library(f"{version}/{libraries}", f"libnvrtc-builtins.so.{version}", "-x", "c", "/dev/null")
        return str(self.folder / version)

    def run_program(self, **settings: str) -> Outcome:
        outcome = self.shell.dvm("run", "./program", **settings).exits(0)
        self.assertNotIn("a call fails", outcome.out)
        return outcome

    def loaded(self, **settings: str) -> set[str]:
        outcome = self.run_program(**settings)
        self.assertEqual(outcome.err, "")
        return set(re.findall("driver: loads (.*)", outcome.out))

    def assert_goes_without_gpu(self, reason: str, **settings: str) -> None:
        outcome = self.run_program(**settings)
        self.assertRegex(outcome.err, f"no GPU is used: .*{reason}")
        self.assertNotIn("launches", outcome.out)
        comparison, report = self.shell.compare("./program", **settings)
        self.assertEqual((comparison.status, report["device"]), (0, "emulated"))
        demanded = self.shell.dvm("cmph", "./program", DVMH_DEVICE="cuda", **settings).exits(2)
        self.assert_stops_with_one_message(demanded, "DVMH_DEVICE=cuda", reason)

    def test_cuda_home_alone_locates_nvrtc_and_its_builtins(self) -> None:
        self.assertEqual(self.loaded(CUDA_HOME=self.toolkit("12.71", "80,90")), {"sm_90 of 12.71"})
        self.assertEqual(self.loaded(CUDA_HOME=self.toolkit("12.72", "80,90", "lib")), {"sm_90 of 12.72"})

    def test_the_first_nvrtc_that_fits_gpu_and_driver_is_chosen(self) -> None:
        both = {"CUDA_HOME": self.toolkit("13.71", "75,90"), "CUDA_PATH": self.toolkit("12.71", "70,75,90")}
        self.assertEqual(self.loaded(**both), {"sm_90 of 13.71"})
        self.assertEqual(self.loaded(ARCHITECTURE="70", **both), {"sm_70 of 12.71"})
        self.assertEqual(self.loaded(DRIVER="12020", **both), {"sm_90 of 12.71"})
        self.assertIn("usable with NVRTC 12.71", self.shell.dvm("info", ARCHITECTURE="70", **both).out)

    def test_a_gpu_that_is_newer_than_nvrtc_gets_ptx(self) -> None:
        home = self.toolkit("12.71", "80,90")
        self.assertEqual(self.loaded(CUDA_HOME=home, ARCHITECTURE=NEW_GPU), {"compute_90 of 12.71"})

    def test_the_real_nvrtc_makes_ptx(self) -> None:
        outcome = self.run_program(ARCHITECTURE=NEW_GPU, DRIVER="99000")
        if outcome.lacks_nvrtc:
            self.skipTest("NVRTC is not installed")
        self.assertEqual(set(re.findall("driver: loads (.*)", outcome.out)), {"PTX"})

    def test_without_an_nvrtc_that_fits_there_is_no_gpu(self) -> None:
        home = self.toolkit("12.71", "80,90")
        self.assert_goes_without_gpu("so old a GPU", CUDA_HOME=home, ARCHITECTURE=OLD_GPU)
        self.assert_goes_without_gpu("too new for the driver", CUDA_HOME=home, DRIVER=OLD_DRIVER)
        self.assert_goes_without_gpu("loading kernels failed", CUDA_HOME=home, REFUSES_CODE="1")
        self.assert_goes_without_gpu("older than 12.1", CUDA_HOME=self.toolkit("12.0", OLD_GPU), ARCHITECTURE=OLD_GPU)

    def test_no_gpu_is_opened_before_the_first_region(self) -> None:
        lines = self.run_program(CUDA_HOME=self.toolkit("12.71", "90")).out.splitlines()
        self.assertLess(lines.index("main begins"), lines.index("driver: opens GPU 0"))

    def test_a_program_with_cuda_calls_keeps_its_gpu_and_its_context(self) -> None:
        self.shell.dvm("c", "-DOWN_CUDA", "program.c", "driver/libcuda.so.1", "-o", "program").exits(0)
        printed = self.run_program(CUDA_HOME=self.toolkit("12.71", "90")).out
        self.assertEqual(printed.splitlines()[:3], ["main begins", "driver: starts", "driver: opens GPU 1"])
        self.assertEqual(set(re.findall("launches in (.*)", printed)), {"a primary context"})
        self.assertIn("the context is kept", printed)

    def test_device_buffers_are_staged_unless_mpi_is_cuda_aware(self) -> None:
        self.shell.dvm("c", "-fopenacc", STAND_INS / "device_message.c", "-o", "program").exits(0)
        home = self.toolkit("12.71", "90")
        for aware in (0, 1):
            self.write("query.c", f"int MPIX_Query_cuda_support(void) {{ return {aware}; }}\n")
            self.library("query", "libquery.so", "query.c")
            printed = self.shell.call("./program", CUDA_HOME=home, LD_PRELOAD="query/libquery.so").exits(0).out
            self.assertIn("received 7", printed)
            self.assertEqual("copies to the host" in printed, not aware)

    def variant_launches(self, *command: str, **settings: str) -> list[int]:
        outcome = self.shell.call(*command, **settings)
        self.assertIn("children: none", outcome.out)
        return [int(count) for count in re.findall(r"variant launches: (\d+)", outcome.out)]

    def test_no_run_waits_for_a_variant_and_each_kernel_is_compiled_once(self) -> None:
        self.shell.environment |= {"CUDA_HOME": self.toolkit("12.71", "90"), "DVMH_COMPILE_PROCESSES": "1"}
        self.write("compiled", "")
        self.assertEqual(self.variant_launches("./long_loop", "and go on"), [0, 0, 0])
        self.assertEqual(self.variant_launches("./long_loop"), [0, 1, 2])
        kernels = [line.partition(" by ") for line in self.shell.read("compiled").splitlines()]
        self.assertEqual((len(kernels), len({name for name, _, _ in kernels})), (4, 4), kernels)
        ahead = [by for name, _, by in kernels if name.endswith(("variant", "_1"))]
        self.assertEqual(ahead, ["dvmh-compile"] * 2)

    def test_a_comparison_runs_both_the_general_kernel_and_its_variant(self) -> None:
        self.shell.environment |= {"CUDA_HOME": self.toolkit("12.71", "90")}
        self.write("gate", "")
        self.assertEqual(self.variant_launches("./long_loop", DVMH_COMPARE_DEBUG="1"), [0, 1, 2])

    def test_without_a_background_a_run_compiles_its_variants_itself(self) -> None:
        self.shell.environment |= {"CUDA_HOME": self.toolkit("12.71", "90")}
        self.write("gate", "")
        self.assertEqual(self.variant_launches("./long_loop", DVMH_COMPILE_PROCESSES="0"), [0, 1, 2])
        self.assertEqual(self.variant_launches("./long_loop", DVMH_CACHE_DIR="gate/unwritable"), [0, 1, 2])


if __name__ == "__main__":
    main()

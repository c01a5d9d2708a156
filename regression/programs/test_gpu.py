"""Tests that need a real GPU. The cases run on it too, as the test `cases-on-gpu`."""

import json
import unittest

import device_failures
import kernel_output
from command_test import JACOBI, CommandTest, main
from harness import has_gpu

needs_gpu = unittest.skipUnless(has_gpu(), "there is no GPU")


@needs_gpu
class GpuFailures(device_failures.DeviceFailures):
    device = "cuda"


@needs_gpu
class GpuOutput(kernel_output.KernelOutput):
    device = "cuda"


@needs_gpu
class DefaultDevice(CommandTest):
    sources = [JACOBI]
    device = "auto"

    def test_a_comparison_uses_the_gpu(self) -> None:
        outcome, report = self.shell.compare("./jacobi")
        outcome.exits(0)
        self.assertEqual(report["device"], "cuda")

    def test_statistics_have_every_kernel_with_a_time(self) -> None:
        self.shell.dvm("run", "./jacobi").exits(0)
        self.shell.dvm("pa", "--json", "figures.json", "sts.gz+").exits(0)
        loops = [each for each in json.loads(self.shell.read("figures.json"))["intervals"] if each["kind"] == "parallel-loop"]
        self.assertTrue(loops)
        for loop in loops:
            [kernels] = [each for each in loop["operations"] if each["kind"] == "kernel"]
            self.assertEqual(kernels["count"], loop["count"])
            self.assertGreater(kernels["least"], 0)

    def test_a_run_uses_the_gpu_and_caches_its_kernels(self) -> None:
        self.assertEqual(self.shell.dvm("run", "./jacobi").exits(0).out, self.serial_output(JACOBI))
        self.assertTrue(list(self.folder.glob("cache/*.cubin")))


if __name__ == "__main__":
    main()

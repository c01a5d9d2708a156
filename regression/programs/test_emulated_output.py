"""The tests of kernel_output.py, on the emulated device."""

import kernel_output
from command_test import main


class EmulatedOutput(kernel_output.KernelOutput):
    device = "emulated"


if __name__ == "__main__":
    main()

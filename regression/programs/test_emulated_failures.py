"""How the emulated device fails."""

import device_failures
from command_test import main


class EmulatedFailures(device_failures.DeviceFailures):
    device = "emulated"


if __name__ == "__main__":
    main()

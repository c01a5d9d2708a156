"""Runs `dvm` and the programs that it builds, in a scratch folder and a controlled environment."""

import ctypes
import functools
import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "fixtures"
CASES = Path(__file__).resolve().parent / "cases"
DVM = Path(os.environ.get("DVM", ROOT / "build" / "bin" / "dvm")).absolute()

SKIPPED = 77
"""The exit status that CTest reports as a skipped test."""

HANG_SECONDS = 300
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-n")
LOCAL_MPI = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "^ucx",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_ess_singleton_isolated": "1",
}

Json = dict[str, Any]


class Failure(AssertionError):
    """The product did not behave as the test requires."""


def require(holds: object, why: str) -> None:
    if not holds:
        raise Failure(why)


@functools.cache
def has_gpu() -> bool:
    """Asks the CUDA driver directly, so that a `dvm` that overlooks the GPU fails its tests instead of skipping them.
    """
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    count = ctypes.c_int(0)
    return bool(driver.cuInit(0) == 0 and driver.cuDeviceGetCount(ctypes.byref(count)) == 0 and count.value > 0)


@dataclass(frozen=True)
class Outcome:
    command: str
    status: int
    out: str
    err: str

    def __str__(self) -> str:
        return f"`{self.command}` exits with {self.status}, and says:\n{self.err[-4000:]}"

    def exits(self, status: int) -> "Outcome":
        require(self.status == status, f"wanted exit status {status}, but {self}")
        return self

    @property
    def lacks_nvrtc(self) -> bool:
        return any("NVRTC" in line and "was not found" in line for line in self.err.splitlines())


class Workspace:
    """A folder in which commands run. Keyword arguments of its methods are environment variables."""

    def __init__(self, folder: Path, dvm: Path = DVM, **settings: str) -> None:
        self.folder = folder
        self.driver = dvm
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DVMH_", "OMP_"))}
        # Tests run in parallel, so idle threads must not spin.
        own = {"DVMH_CACHE_DIR": str(folder / "cache"), "OMP_WAIT_POLICY": "passive"}
        own["XDG_CACHE_HOME"] = str(ROOT / "build" / "test-cache")
        self.environment = inherited | LOCAL_MPI | own | settings

    def start(self, *command: str | Path, **settings: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )

    def call(self, *command: str | Path, **settings: str) -> Outcome:
        shown = " ".join([*(f"{name}={value}" for name, value in settings.items()), *map(str, command)])
        with self.start(*command, **settings) as child:
            try:
                out, err = child.communicate(timeout=HANG_SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(child.pid, signal.SIGKILL)
                raise Failure(f"`{shown}` hangs") from None
        return Outcome(shown, child.returncode, out, err)

    def dvm(self, *arguments: str | Path, **settings: str) -> Outcome:
        return self.call(self.driver, *arguments, **settings)

    def compare(self, *arguments: str, **settings: str) -> tuple[Outcome, Json]:
        """Runs `dvm cmph`, and returns its JSON report too."""
        report = self.folder / "report.json"
        report.unlink(missing_ok=True)
        outcome = self.dvm("cmph", "--full", "--json", report.name, *arguments, **settings)
        require(report.exists(), f"no report: {outcome}")
        return outcome, json.loads(report.read_text())

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()


def errors_in(report: Json) -> list[Json]:
    return [finding for finding in report["findings"] if finding["severity"] == "error"]

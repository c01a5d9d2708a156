"""What the generator of whole programs needs from a language. Subscripts count from 0 until a language spells them."""

import textwrap
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

MODULUS = 1009
"""Elements are integers below this value, so every type computes them exactly, in any order."""

ARRAYS = ("a", "b", "c", "work", "clock")


@dataclass(frozen=True)
class Box:
    """A rectangle of elements in a row-major grid."""

    rows: range
    columns: range

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def grown(self, cells: int) -> "Box":
        rows, columns = (range(side.start - cells, side.stop + cells) for side in (self.rows, self.columns))
        return Box(rows, columns)

    def shortened(self) -> "Box":
        if len(self.rows) > 1:
            return Box(self.rows[:-1], self.columns)
        return Box(self.rows, self.columns[:-1] or self.columns)


@dataclass(frozen=True)
class Layout:
    """How one program declares its arrays."""

    seed: int
    grid: Box
    type: str
    storage: str
    openacc: bool


def block(*lines: str) -> str:
    return "\n".join(line for line in lines if line)


def indented(*lines: str) -> str:
    return textwrap.indent(block(*lines), "  ")


class Language(ABC):
    """Spells the parts of one program."""

    suffix: ClassVar[str]
    compiler: ClassVar[str]
    command: ClassVar[str]
    storages: ClassVar[tuple[str, ...]]
    library: ClassVar[str]
    """Routines that read and write arrays, for the ordinary compiler to build."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.in_routine = False
        self.routines: list[str] = []

    @property
    @abstractmethod
    def total(self) -> str:
        """The variable that sums up everything that host code reads."""

    @abstractmethod
    def name(self, array: str) -> str: ...

    @abstractmethod
    def element(self, array: str, row: int | str, column: int | str) -> str: ...

    @abstractmethod
    def section(self, array: str, box: Box) -> str: ...

    @abstractmethod
    def entry(self, vector: str, index: int | str) -> str:
        """An element of one of the small arrays `pair`, `counts` and `at`."""

    @abstractmethod
    def remainder(self, value: str, divisor: int) -> str:
        """The remainder of a value that has the arrays' element type."""

    @abstractmethod
    def integer_remainder(self, value: str, divisor: int) -> str: ...

    @abstractmethod
    def call_mix(self, first: str, second: str) -> str:
        """A call of the program's own function of two elements."""

    @abstractmethod
    def assign(self, target: str, value: str) -> str: ...

    @abstractmethod
    def when(self, condition: str, *body: str) -> str: ...

    @abstractmethod
    def loop(self, index: str, values: range, *body: str) -> str: ...

    def nest(self, box: Box, *body: str) -> str:
        return self.loop("i", box.rows, self.loop("j", box.columns, *body))

    @abstractmethod
    def directive(self, name: str, *clauses: str) -> str: ...

    @abstractmethod
    def parallel(self, *clauses: str) -> str: ...

    @abstractmethod
    def across(self, array: str, rows: str, columns: str) -> str: ...

    @abstractmethod
    def maxloc(self) -> str:
        """The operand of a clause that reduces `s` and `at`."""

    @abstractmethod
    def construct(self, name: str, clauses: list[str], *body: str) -> str:
        """A directive that applies to a block of statements."""

    def host_section(self, *body: str) -> str:
        return self.construct("host_section" if self.command == "c" else "hostsection", [], *body)

    @abstractmethod
    def library_reads(self, array: str, box: Box) -> list[str]:
        """Ways to add the box to the total through library routines."""

    @abstractmethod
    def library_writes(self, array: str, box: Box) -> list[str]:
        """Ways to overwrite all of the box through library routines."""

    @abstractmethod
    def swap(self) -> str:
        """Exchanges the storage of `a` and `b`, if it is allocated."""

    @abstractmethod
    def print_total(self) -> str: ...

    @abstractmethod
    def routine(self, body: str) -> str:
        """Defines a routine that takes the arrays as arguments, and returns the call."""

    @abstractmethod
    def program(self, comment: str, body: str) -> str:
        """A file for `main` to include."""

    @staticmethod
    @abstractmethod
    def main(seeds: list[int]) -> str:
        """A source that runs the program whose seed is its argument."""

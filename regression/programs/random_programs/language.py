"""What the generator of whole programs needs from a language. Subscripts count from 0 until a language spells them."""

import textwrap
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

MODULUS = 1009
"""Elements are integers below this value, so every type computes them exactly, in any order."""

ARRAYS = ("a", "b", "c", "work", "clock")

INPUT = ("other", "n", "row", "column")
"""The integers that a program's input sets: 1 for the other input, the number of rows, and a row and a column."""

LAST_FIXED_ROW = 4
"""Higher rows are counted back from the number of rows."""


@dataclass(frozen=True)
class Box:
    """A rectangle of elements in a row-major grid of the largest size."""

    rows: range
    columns: range
    chosen: Literal["", "row", "column"] = ""
    """If set, the box is one row or one column, and the input says which."""

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    def grown(self, cells: int) -> "Box":
        rows, columns = (range(side.start - cells, side.stop + cells) for side in (self.rows, self.columns))
        return Box(rows, columns)

    def shortened(self) -> "Box":
        if len(self.rows) > 1:
            return replace(self, rows=self.rows[:-1])
        return replace(self, columns=self.columns[:-1] or self.columns)


@dataclass(frozen=True)
class Span:
    """The indices of a box in one dimension, as expressions."""

    first: str
    last: str
    stop: str
    count: str

    @staticmethod
    def of(values: range) -> "Span":
        return Span(str(values[0]), str(values[-1]), str(values.stop), str(len(values)))

    @staticmethod
    def at(index: str) -> "Span":
        return Span(index, index, f"{index} + 1", "1")


@dataclass(frozen=True)
class Layout:
    """How one program declares its arrays."""

    seed: int
    grid: Box
    type: str
    storage: str
    openacc: bool
    row_counts: tuple[int, int]
    """The rows in use, for the default input and for the other. Only allocated arrays have no more than these."""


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

    def input(self, name: str) -> str:
        return f"my_{name}" if self.in_routine else name

    def _is_row_counted_back(self, row: int) -> bool:
        return row > LAST_FIXED_ROW and len(set(self.layout.row_counts)) > 1

    def _row(self, row: int) -> str:
        distance = len(self.layout.grid.rows) - row
        return self.input("n") + f" - {distance}" * (distance > 0)

    def rows(self, box: Box) -> Span:
        start, stop = box.rows.start, box.rows.stop
        if box.chosen == "row":
            return Span.at(self.input("row"))
        if not self._is_row_counted_back(stop):
            return Span.of(box.rows)
        if self._is_row_counted_back(start):
            return Span(self._row(start), self._row(stop - 1), self._row(stop), str(len(box.rows)))
        return Span(str(start), self._row(stop - 1), self._row(stop), self._row(stop - start))

    def columns(self, box: Box) -> Span:
        return Span.at(self.input("column")) if box.chosen == "column" else Span.of(box.columns)

    def size(self, box: Box) -> str:
        count = self.rows(box).count
        return str(box.size) if count.isdigit() else f"({count}) * {len(box.columns)}"

    @property
    def declared_rows(self) -> Span:
        grid = self.layout.grid
        return self.rows(grid) if self.layout.storage == "allocated" else Span.of(grid.rows)

    @property
    @abstractmethod
    def total(self) -> str:
        """The variable that sums up everything that host code reads."""

    @abstractmethod
    def name(self, array: str) -> str: ...

    @abstractmethod
    def element(self, array: str, row: int | str, column: int | str) -> str: ...

    @abstractmethod
    def section(self, array: str, box: Box) -> str:
        """For a directive. The whole grid stands for the whole array."""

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
    def loop(self, index: str, values: Span, *body: str) -> str: ...

    def nest(self, box: Box, *body: str) -> str:
        return self.loop("i", self.rows(box), self.loop("j", self.columns(box), *body))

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
    def program(self, comment: str, reading: str, body: str) -> str:
        """A file for `main` to include. `reading` sets the input's integers."""

    @staticmethod
    @abstractmethod
    def main(seeds: list[int]) -> str:
        """A source that runs the program whose seed is its argument. A second argument chooses the other input."""

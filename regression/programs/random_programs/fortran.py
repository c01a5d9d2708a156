"""Random programs in Fortran. Arrays and indices start at 0, as in C, and the subscripts are reversed."""

from .language import ARRAYS, INPUT, MODULUS, Box, Language, Span, block, indented

TYPES = {"int": "integer", "float": "real", "double": "real(8)"}

ROUTINES = """subroutine weigh_{name}(x, count, total)
  {type} :: x(*)
  integer :: count, k
  real(8) :: total
  do k = 1, count
    total = total + (mod(k, 7) + 1) * x(k)
  end do
end subroutine

subroutine fill_{name}(x, count, value)
  {type} :: x(*)
  integer :: count, value, k
  do k = 1, count
    x(k) = value + mod(k, 5)
  end do
end subroutine
"""


class Fortran(Language):
    suffix = ".f90"
    compiler = "gfortran"
    command = "f"
    storages = ("global", "common", "allocated", "allocated", "local")
    library = "\n".join(ROUTINES.format(name=name, type=kind) for name, kind in TYPES.items())

    @property
    def total(self) -> str:
        return "total"

    @property
    def _type(self) -> str:
        return TYPES[self.layout.type]

    def name(self, array: str) -> str:
        return f"my_{array}" if self.in_routine else array

    def element(self, array: str, row: int | str, column: int | str) -> str:
        return f"{self.name(array)}({column}, {row})"

    def section(self, array: str, box: Box) -> str:
        return self.name(array) if box == self.layout.grid else self._elements(array, box)

    def _elements(self, array: str, box: Box) -> str:
        """For a statement, which must leave alone the rows that are not in use."""
        rows, columns = self.rows(box), self.columns(box)
        if box == self.layout.grid and rows == self.declared_rows:
            return self.name(array)
        return self.element(array, f"{rows.first}:{rows.last}", f"{columns.first}:{columns.last}")

    def entry(self, vector: str, index: int | str) -> str:
        return f"{vector}({index})"

    def remainder(self, value: str, divisor: int) -> str:
        return self.integer_remainder(value if self.layout.type == "int" else f"int({value})", divisor)

    def integer_remainder(self, value: str, divisor: int) -> str:
        return f"mod({value}, {divisor})"

    def call_mix(self, first: str, second: str) -> str:
        return f"mix({first}, {second})"

    def assign(self, target: str, value: str) -> str:
        return f"{target} = {value}"

    def when(self, condition: str, *body: str) -> str:
        return block(f"if ({condition}) then", indented(*body), "end if")

    def loop(self, index: str, values: Span, *body: str) -> str:
        return block(f"do {index} = {values.first}, {values.last}", indented(*body), "end do")

    def directive(self, name: str, *clauses: str) -> str:
        sentinel = "!$acc" if self.layout.openacc else "!dvm$"
        return f" &\n{sentinel}   ".join(filter(None, [f"{sentinel} {name}", *clauses]))

    def parallel(self, *clauses: str) -> str:
        return self.directive("parallel (i, j)", *clauses)

    def across(self, array: str, rows: str, columns: str) -> str:
        return f"across({self.element(array, rows, columns)})"

    def maxloc(self) -> str:
        return "maxloc(s, at, 1)"

    def construct(self, name: str, clauses: list[str], *body: str) -> str:
        return block(self.directive(name, *clauses), indented(*body), self.directive(f"end {name}"))

    def library_reads(self, array: str, box: Box) -> list[str]:
        section, size = self._elements(array, box), self.size(box)
        through_file = ["open (10, status='scratch', form='unformatted')", f"write (10) {section}", "rewind (10)"]
        through_file += [f"read (10) copy(1:{size})", "close (10)"]
        return [
            f"call weigh_{self.layout.type}({section}, {size}, total)",
            f"total = total + sum(dble({section}))",
            f"total = total + sum(dble(cshift({section}, 1, 2)))",
            block(*through_file, f"call weigh_{self.layout.type}(copy, {size}, total)"),
        ]

    def library_writes(self, array: str, box: Box) -> list[str]:
        section, size = self._elements(array, box), self.size(box)
        return [f"call fill_{self.layout.type}({section}, {size}, step)", f"{section} = step"]

    def swap(self) -> str:
        return block("call move_alloc(a, old)", "call move_alloc(b, a)", "call move_alloc(old, b)")

    def print_total(self) -> str:
        return "print '(f20.0)', total"

    @property
    def _bounds(self) -> str:
        return f"(0:{self.layout.grid.columns[-1]}, 0:{self.declared_rows.last})"

    def _locals(self) -> str:
        return block("integer :: i, j, at(0:0), counts(0:3)", f"{self._type} :: t, pair(0:1)", "real(8) :: s")

    def routine(self, body: str) -> str:
        name = f"part{len(self.routines)}"
        self.in_routine = True
        scalars, dummies = ", ".join(map(self.input, INPUT)), ", ".join(map(self.name, ARRAYS))
        bounds = "(0:, 0:)" if (self.layout.seed + len(self.routines)) % 3 == 0 else self._bounds
        self.in_routine = False
        declarations = [f"integer :: step, {scalars}", f"{self._type}, dimension{bounds} :: {dummies}", self._locals()]
        header = f"subroutine {name}(step, {scalars}, {dummies})"
        self.routines.append(block(header, indented(*declarations, body), "end subroutine"))
        return f"call {name}(step, {', '.join([*INPUT, *ARRAYS])})"

    def program(self, comment: str, reading: str, body: str) -> str:
        seed, storage, names = self.layout.seed, self.layout.storage, ", ".join(ARRAYS)
        arrays = f"{self._type}, dimension{self._bounds} :: {names}"
        if storage == "common":
            arrays = block(arrays, f"common /grids{seed}/ {names}")
        elif storage == "allocated":
            arrays = f"{self._type}, allocatable, dimension(:, :) :: {names}, old"
            body = block(*(f"allocate ({array}{self._bounds})" for array in ARRAYS), body)
        outside, inside = (arrays, "") if storage == "global" else ("", arrays)
        data = ["implicit none", "real(8) :: total = 0", f"{self._type} :: copy({self.layout.grid.size})", outside]
        mix = [f"{self._type}, intent(in) :: x, y", f"mix = {self.remainder('3 * x + y', MODULUS)}"]
        run = [inside, f"integer :: step, {', '.join(INPUT)}", self._locals(), "step = 0", reading, body]
        procedures = [
            block(f"pure {self._type} function mix(x, y)", indented(*mix), "end function"),
            *self.routines,
            block(f"subroutine run{seed}(other)", indented(*run), "end subroutine"),
        ]
        module = [f"module seed{seed}", indented(*data), "contains", indented(*procedures), "end module\n"]
        return block(f"! {comment}", *module)

    @staticmethod
    def main(seeds: list[int]) -> str:
        includes = [f"include 'seed{seed}.f90'" for seed in seeds]
        uses = [f"use seed{seed}, only: run{seed}" for seed in seeds]
        choice = ["character(20) :: argument", "call get_command_argument(1, argument)"]
        calls = [f"if (argument == '{seed}') call run{seed}(command_argument_count() - 1)" for seed in seeds]
        return block(*includes, "program main", indented(*uses, *choice, *calls), "end program\n")

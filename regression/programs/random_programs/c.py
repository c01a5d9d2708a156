"""Random programs in C."""

from .language import ARRAYS, INPUT, MODULUS, Box, Language, Span, block, indented

LIBRARY = r"""#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ROUTINES(T)                                                 \
  double weigh_##T(const T *x, int count, int stride) {             \
    double sum = 0;                                                 \
    for (int k = 0; k < count; k++) sum += (k % 7 + 1) * x[k * stride]; \
    return sum;                                                     \
  }                                                                 \
  void fill_##T(T *x, int count, int stride, int value) {           \
    for (int k = 0; k < count; k++) x[k * stride] = value + k % 5;  \
  }
ROUTINES(int)
ROUTINES(float)
ROUTINES(double)

double weigh_in_file(const void *x, int bytes) {
  FILE *file = tmpfile();
  if (!file || write(fileno(file), x, bytes) != bytes) abort();
  rewind(file);
  double sum = 0;
  for (int k = 0; k < bytes; k++) sum += (k % 7 + 1) * getc(file);
  fclose(file);
  return sum;
}
"""

HEADER = """#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double weigh_int(const int *, int, int), weigh_float(const float *, int, int), weigh_double(const double *, int, int);
void fill_int(int *, int, int, int), fill_float(float *, int, int, int), fill_double(double *, int, int, int);
double weigh_in_file(const void *, int);
"""


class C(Language):
    suffix = ".c"
    compiler = "gcc"
    command = "c"
    storages = ("global", "global", "allocated", "allocated", "local")
    library = LIBRARY

    @property
    def total(self) -> str:
        return f"total{self.layout.seed}"

    def name(self, array: str) -> str:
        if self.in_routine:
            return f"my_{array}"
        return f"{array}{self.layout.seed}" if self.layout.storage == "global" else f"the_{array}"

    def element(self, array: str, row: int | str, column: int | str) -> str:
        return f"{self.name(array)}[{row}][{column}]"

    def section(self, array: str, box: Box) -> str:
        rows, columns = self.declared_rows if box == self.layout.grid else self.rows(box), self.columns(box)
        if self.layout.openacc:
            return self.element(array, f"{rows.first}:{rows.count}", f"{columns.first}:{columns.count}")
        if box == self.layout.grid:
            return self.name(array)
        return self.element(array, f"{rows.first}:{rows.last}", f"{columns.first}:{columns.last}")

    def entry(self, vector: str, index: int | str) -> str:
        return f"{vector}[{index}]"

    def remainder(self, value: str, divisor: int) -> str:
        return self.integer_remainder(value if self.layout.type == "int" else f"(int)({value})", divisor)

    def integer_remainder(self, value: str, divisor: int) -> str:
        return f"({value}) % {divisor}"

    def call_mix(self, first: str, second: str) -> str:
        return f"mix{self.layout.seed}({first}, {second})"

    def assign(self, target: str, value: str) -> str:
        return f"{target} = {value};"

    def when(self, condition: str, *body: str) -> str:
        return block(f"if ({condition}) {{", indented(*body), "}")

    def loop(self, index: str, values: Span, *body: str) -> str:
        return block(f"for ({index} = {values.first}; {index} < {values.stop}; {index}++) {{", indented(*body), "}")

    def directive(self, name: str, *clauses: str) -> str:
        return " ".join(filter(None, ["#pragma", "acc" if self.layout.openacc else "dvm", name, *clauses]))

    def parallel(self, *clauses: str) -> str:
        return self.directive("parallel([i][j])", *clauses)

    def across(self, array: str, rows: str, columns: str) -> str:
        return f"across({self.element(array, rows, columns)})"

    def maxloc(self) -> str:
        return "maxloc(s, at)"

    def construct(self, name: str, clauses: list[str], *body: str) -> str:
        return block(self.directive(name, *clauses), "{", indented(*body), "}")

    def _run(self, array: str, box: Box) -> tuple[str, int] | None:
        """The start and stride of the box, if its elements are evenly spaced in memory."""
        start = "&" + self.element(array, self.rows(box).first, self.columns(box).first)
        if len(box.rows) == 1 or box.columns == self.layout.grid.columns:
            return start, 1
        return (start, len(self.layout.grid.columns)) if len(box.columns) == 1 else None

    def library_reads(self, array: str, box: Box) -> list[str]:
        if not (run := self._run(array, box)):
            return []
        (start, stride), kind, size = run, self.layout.type, self.size(box)
        ways = [f"{self.total} += weigh_{kind}({start}, {size}, {stride});"]
        if stride == 1:
            ways.append(f"{self.total} += weigh_in_file({start}, {size} * sizeof({kind}));")
            copy = [f"static {kind} copy[{box.size}];", f"memcpy(copy, {start}, {size} * sizeof({kind}));"]
            ways.append(block("{", indented(*copy, f"{self.total} += weigh_{kind}(copy, {size}, 1);"), "}"))
        return ways

    def library_writes(self, array: str, box: Box) -> list[str]:
        if not (run := self._run(array, box)):
            return []
        (start, stride), kind, size = run, self.layout.type, self.size(box)
        ways = [f"fill_{kind}({start}, {size}, {stride}, step);"]
        return ways + [f"memset({start}, 0, {size} * sizeof({kind}));"] * (stride == 1)

    def swap(self) -> str:
        a, b = self.name("a"), self.name("b")
        return f"{{ void *old = {a}; {a} = {b}; {b} = old; }}"

    def print_total(self) -> str:
        return f'printf("%.0f\\n", {self.total});'

    def _declaration(self, name: str) -> str:
        return f"{self.layout.type} {name}[{self.declared_rows.count}][{len(self.layout.grid.columns)}]"

    def _locals(self) -> str:
        return block("int i, j, at[1], counts[4];", f"{self.layout.type} t, pair[2];", "double s;")

    def routine(self, body: str) -> str:
        name = f"part{self.layout.seed}_{len(self.routines)}"
        self.in_routine = True
        scalars = [f"int {self.input(scalar)}" for scalar in INPUT]
        parameters = ", ".join([*scalars, *(self._declaration(self.name(array)) for array in ARRAYS)])
        self.in_routine = False
        self.routines.append(block(f"void {name}(int step, {parameters}) {{", indented(self._locals(), body), "}"))
        return f"{name}(step, {', '.join([*INPUT, *map(self.name, ARRAYS)])});"

    def program(self, comment: str, reading: str, body: str) -> str:
        seed, kind, grid = self.layout.seed, self.layout.type, self.layout.grid
        names = [self.name(array) for array in ARRAYS]
        arrays = block(*(f"{self._declaration(name)};" for name in names))
        if self.layout.storage == "allocated":
            allocation = f"malloc({self.size(grid)} * sizeof({kind}))"
            arrays = block(*(f"{kind} (*{name})[{len(grid.columns)}] = {allocation};" for name in names))
            body = block(body, *(f"free({name});" for name in names))
        outside, inside = (arrays, "") if self.layout.storage == "global" else ("", arrays)
        mix = f"static {kind} mix{seed}({kind} x, {kind} y) {{ return {self.remainder('3 * x + y', MODULUS)}; }}"
        run = ["int step = 0, n, row, column;", reading, inside, self._locals(), body]
        main = block(f"static void run{seed}(int other) {{", indented(*run), "}")
        return block(f"// {comment}", f"static double {self.total};", outside, mix, *self.routines, main) + "\n"

    @staticmethod
    def main(seeds: list[int]) -> str:
        includes = [f'#include "seed{seed}.c"' for seed in seeds]
        calls = [f"if (atoi(argv[1]) == {seed}) run{seed}(argc > 2);" for seed in seeds]
        return block(HEADER, *includes, "int main(int argc, char **argv) {", indented(*calls, "return 0;"), "}\n")

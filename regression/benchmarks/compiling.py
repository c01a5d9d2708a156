"""On the GPU: how long a generated program of many kernels waits for their compilation, starting from an empty cache."""

import json
from collections.abc import Iterator

from bench import FLAGS, Bench, Row

FILES = {"large": 10, "small": 2}
KERNELS_PER_FILE = 10
SIDES = (1100, 1500)  # Long enough for each kernel to get a variant for its shape.
MOST_WAIT = 2000  # Milliseconds.
MOST_WAIT_AT_SECOND_SIZE = 1

PARAMETERS = "int n, double u[n][n], double v[n][n]"
KERNEL = """
#pragma acc parallel loop collapse(2) present(u[0 : n], v[0 : n])
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            {new}[i][j] = ({old}[i][j - 1] + {old}[i][j + 1] + {old}[i - 1][j]) / {number}.5;
"""

MAIN = """#include <stdlib.h>
{declarations}
int main(int argc, char** argv) {{
    int n = atoi(argv[1]);
    double (*u)[n] = calloc(n, sizeof *u), (*v)[n] = calloc(n, sizeof *v);
#pragma acc data copy(u[0 : n], v[0 : n])
    for (int step = 0; step < 20; step++) {{
        {calls}
    }}
}}
"""


def build(bench: Bench) -> None:
    names = [f"sweeps{file}" for file in range(FILES[bench.size])]
    for file, name in enumerate(names):
        numbers = range(file * KERNELS_PER_FILE, (file + 1) * KERNELS_PER_FILE)
        body = "".join(KERNEL.format(new="uv"[number % 2], old="vu"[number % 2], number=number) for number in numbers)
        (bench.folder / f"{name}.c").write_text(f"void {name}({PARAMETERS}) {{{body}}}\n")
    declarations = "".join(f"void {name}({PARAMETERS});\n" for name in names)
    calls = " ".join(f"{name}(n, u, v);" for name in names)
    (bench.folder / "many_kernels.c").write_text(MAIN.format(declarations=declarations, calls=calls))
    sources = [f"{name}.c" for name in ("many_kernels", *names)]
    bench.call(bench.dvm, "c", *FLAGS, "-fopenacc", *sources, "-o", "many_kernels")


def waiting(bench: Bench, side: int, **settings: str) -> float:
    """The milliseconds that `dvm pa` gives for the wait."""
    bench.call("./many_kernels", str(side), DVMH_DEVICE="cuda", **settings)
    bench.call(bench.dvm, "pa", "--json", "figures.json", "sts.gz+")
    whole_run = json.loads((bench.folder / "figures.json").read_text())["intervals"][0]
    return 1e3 * sum(each["seconds"] for each in whole_run["operations"] if each["kind"] == "compilation")


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.gpu:
        return
    build(bench)
    kernels = FILES[bench.size] * KERNELS_PER_FILE
    titles = (f"{kernels} kernels, empty cache", "the same at a second size")
    for title, side, most in zip(titles, SIDES, (MOST_WAIT, MOST_WAIT_AT_SECOND_SIZE), strict=True):
        ours = waiting(bench, side, DVMH_CACHE_DIR="cache_of_background", DVMH_COMPILE_PROCESSES=str(bench.cores))
        serial = waiting(bench, side, DVMH_CACHE_DIR="cache_of_foreground")
        yield Row(title, ours, "nothing in the background", serial, limit=most / serial)

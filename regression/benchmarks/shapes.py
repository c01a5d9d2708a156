"""Ten ordinary loop shapes on the GPU, in both dialects and both languages, against hand-written CUDA (shapes/)."""

import math
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import geometric_mean

from bench import FLAGS, HERE, Bench, Failure, Row

SOURCES = HERE / "shapes"
REPEATS = 25
MEAN_LIMIT = 1 / 0.9


@dataclass(frozen=True)
class Shape:
    name: str
    """As driver.c spells it."""
    title: str
    large: int
    small: int
    limit: float = 1 / 0.7


SHAPES = [
    Shape("triad", "triad", 2**27, 2**12),
    Shape("matrix_vector", "matrix by vector", 16384, 512),
    Shape("sparse", "sparse matrix by vector", 2**22, 2**10),
    Shape("matrix_product", "matrix product", 4096, 512, limit=2),
    Shape("transposition", "transposition", 16384, 512),
    Shape("histogram", "histogram", 2**27, 2**12),
    Shape("all_pairs", "all pairs", 65536, 512),
    Shape("columns", "columns", 2**20, 512),
    Shape("rows", "table of rows", 8192, 512),
    Shape("blocks", "blocks", 2**20, 512),
]


@dataclass(frozen=True)
class Version:
    dialect: str
    language: str

    @property
    def program(self) -> str:
        return f"./shapes_{self.dialect}_{self.language}"


VERSIONS = [Version(dialect, language) for dialect in ("DVMH", "OpenACC") for language in ("C", "Fortran")]
OTHER_DIRECTIVES = {"DVMH": r"(#pragma acc|!\$acc).*", "OpenACC": r"(#pragma dvm|!DVM\$).*"}
BY_HAND = "./shapes_by_hand"


@dataclass(frozen=True)
class Timing:
    milliseconds: float
    checksum: float


def build_version(bench: Bench, version: Version) -> None:
    command, suffix = {"C": ("c", ".c"), "Fortran": ("f", ".f90")}[version.language]
    source = bench.folder / (version.program + suffix)
    text = re.sub(OTHER_DIRECTIVES[version.dialect], "", (SOURCES / ("loops" + suffix)).read_text())
    source.write_text(text.replace("module loops", f"module loops_{version.dialect}"))  # The versions are built at once.
    flags = [*FLAGS, "-fopenmp", f"-I{SOURCES}", *(["-fopenacc"] if version.dialect == "OpenACC" else [])]
    bench.call(bench.dvm, command, *flags, source.name, "shapes_driver.o", "-o", version.program, "-lm")


def build(bench: Bench) -> None:
    bench.call("cc", *FLAGS, "-fopenmp", "-c", str(SOURCES / "driver.c"), "-o", "shapes_driver.o")
    nvcc = ["nvcc", "-O3", "-arch=native", str(SOURCES / "by_hand.cu"), "shapes_driver.o", "-lgomp", "-o", BY_HAND]
    with ThreadPoolExecutor(bench.cores) as pool:
        builds = [pool.submit(bench.call, *nvcc), *(pool.submit(build_version, bench, version) for version in VERSIONS)]
    for finished in builds:
        finished.result()


def run(bench: Bench, program: str) -> list[Timing]:
    arguments = [word for shape in SHAPES for word in (shape.name, str(getattr(shape, bench.size)))]
    lines = bench.call(program, str(REPEATS), *arguments, DVMH_DEVICE="cuda").stdout.splitlines()
    return [Timing(*map(float, line.split()[1:])) for line in lines]


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.gpu:
        return
    build(bench)
    by_hand = run(bench, BY_HAND)
    for version in VERSIONS:
        ours = run(bench, version.program)
        name = f"{version.dialect}, {version.language}"
        for shape, our, their in zip(SHAPES, ours, by_hand, strict=True):
            if not math.isclose(our.checksum, their.checksum, rel_tol=1e-10):
                raise Failure(f"{shape.name} in {name} gives {our.checksum}, and CUDA gives {their.checksum}")
            yield Row(f"{shape.title}: {name}", our.milliseconds, "CUDA", their.milliseconds, limit=shape.limit)
        our_mean, their_mean = (geometric_mean(timing.milliseconds for timing in timings) for timings in (ours, by_hand))
        yield Row(f"**geometric mean: {name}**", our_mean, "CUDA", their_mean, limit=MEAN_LIMIT)

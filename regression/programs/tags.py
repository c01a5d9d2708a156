"""Reads the tags in a case's comments, which say what must happen. docs/testing.md lists them."""

import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path

FORTRAN_SUFFIXES = {".f", ".F", ".for", ".ftn", ".f90", ".F90", ".f95", ".f03", ".f08", ".fdv"}
SOURCE_SUFFIXES = {".c", ".cdv"} | FORTRAN_SUFFIXES
TAG = re.compile(
    r"\s*(?://|/\*|!|[Cc*] )\s*(ranks|flags|tolerance|env|fix|prints|expect|refuse|warn):\s*(.*?)\s*(?:\*/)?\s*"
)

Box = list[list[int]]
"""`[first, last, step]` for each dimension, as in the JSON report."""


def parse_boxes(text: str) -> list[Box]:
    """Parses `[0][1:9:2]+[5][3]` or `(1,2:8)`."""

    def progression(subscript: str) -> list[int]:
        first, *rest = map(int, subscript.split(":"))
        return [first, rest[0] if rest else first, rest[1] if len(rest) > 1 else 1]

    return [[progression(subscript) for subscript in re.findall(r"[-\d:]+", box)] for box in text.split("+")]


def points_of(boxes: list[Box]) -> list[tuple[int, ...]]:
    """The sorted points of the boxes. A point is repeated where boxes overlap."""
    axes = ([range(first, last + 1, step) for first, last, step in box] for box in boxes)
    return sorted(point for ranges in axes for point in itertools.product(*ranges))


@dataclass(frozen=True)
class Place:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class ExpectedFinding:
    place: Place
    kinds: list[str]
    variable: str
    boxes: list[Box] | None

    def __str__(self) -> str:
        return f"{' or '.join(self.kinds)} of {self.variable} at {self.place}"


@dataclass(frozen=True)
class ExpectedMessage:
    place: Place
    word: str


@dataclass
class Case:
    """One source file, or a folder `NAME.case` of sources and headers."""

    files: list[Path]
    uses_mpi: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    prints: list[str] = field(default_factory=list)
    findings: list[ExpectedFinding] = field(default_factory=list)
    refusals: list[ExpectedMessage] = field(default_factory=list)
    warnings: list[ExpectedMessage] = field(default_factory=list)

    @property
    def sources(self) -> list[str]:
        return [file.name for file in self.files if file.suffix in SOURCE_SUFFIXES]

    @property
    def has_fortran(self) -> bool:
        return any(file.suffix in FORTRAN_SUFFIXES for file in self.files)

    @property
    def grids(self) -> list[list[str]]:
        return [grid.split("x") for grid in self.settings.get("ranks", "1").split()]

    @property
    def flags(self) -> list[str]:
        return self.settings.get("flags", "").split()

    @property
    def environment(self) -> dict[str, str]:
        return dict(pair.split("=", 1) for pair in self.settings.get("env", "").split())

    @property
    def tolerance(self) -> float:
        return float(self.settings.get("tolerance", "1e-6"))

    def expect(self, tag: str, value: str, place: Place) -> None:
        if tag in ("refuse", "warn"):
            (self.refusals if tag == "refuse" else self.warnings).append(ExpectedMessage(place, value))
            return
        kinds, variable, *boxes = value.split()
        self.findings.append(ExpectedFinding(place, kinds.split("|"), variable, parse_boxes(*boxes) if boxes else None))


def read_case(path: Path) -> Case:
    case = Case(sorted(path.iterdir()) if path.is_dir() else [path])
    for file in case.files:
        text = file.read_bytes().decode("latin-1")
        case.uses_mpi |= "mpi_init" in text.lower()
        waiting: list[tuple[str, str]] = []
        for number, line in enumerate(text.split("\n"), 1):
            tag = TAG.fullmatch(line)
            if tag is None:
                while waiting:
                    case.expect(*waiting.pop(0), Place(file.name, number))
            elif tag[1] in ("expect", "refuse", "warn"):
                waiting.append((tag[1], tag[2]))
            elif tag[1] == "prints":
                case.prints.append(tag[2])
            else:
                case.settings[tag[1]] = tag[2]
    return case


def find_cases(path: Path) -> list[Path]:
    if path.suffix == ".case" or path.suffix in SOURCE_SUFFIXES:
        return [path]
    return [case for child in sorted(path.iterdir()) for case in find_cases(child)] if path.is_dir() else []

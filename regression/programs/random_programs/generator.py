"""Generates a whole program from a seed: arrays, a time loop of regions and host code, and mistakes in directives."""

import random
from dataclasses import dataclass

from .c import C
from .fortran import Fortran
from .host_code import HostCode
from .language import INPUT, Box, Language, Layout, Span, block
from .mistakes import Mistakes
from .openacc import Construct, MappingHostCode
from .regions import Region

CHECKER_BUDGET = 2**24
"""The number of accesses after which the checker no longer follows every execution of a loop."""

FEWEST_ACCESSES = 3
"""The fewest accesses that an iteration makes in a loop with a late branch."""

SHARE_OF_LONG_PROGRAMS = 0.05

FIRST_OPENACC_SEED = 1_000_000


@dataclass(frozen=True)
class Program:
    seed: int
    text: str
    mistakes: list[str]
    must_pass: bool
    """Its directives are right, and it uses no value after a loop that a compiler may refuse to deliver."""


def is_openacc(seed: int) -> bool:
    return seed >= FIRST_OPENACC_SEED


def language_of(seed: int) -> type[Language]:
    return Fortran if seed % 2 else C


class Writer:
    def __init__(self, seed: int, mistakes: Mistakes) -> None:
        self.rng = rng = random.Random(seed)
        self.mistakes = mistakes
        self.long = rng.random() < SHARE_OF_LONG_PROGRAMS
        least, most = (300, 340) if self.long else rng.choice([(6, 14), (6, 14), (20, 90)])
        rows, more = rng.randint(least, most), 0 if self.long else rng.choice([0, 1, 3, 8])
        grid = Box(range(rows + more), range(rng.randint(least, most)))
        row_counts = rng.choice([(rows, rows + more), (rows + more, rows)])
        language = language_of(seed)
        storage = rng.choice([kind for kind in language.storages if not (self.long and kind == "local")])
        element_type = rng.choice(["int", "float", "double"])
        self.language = language(Layout(seed, grid, element_type, storage, is_openacc(seed), row_counts))
        self.host = (MappingHostCode if is_openacc(seed) else HostCode)(self.language, rng, mistakes)
        self.may_be_refused = False
        if self.long:
            self.late_step = CHECKER_BUDGET // (FEWEST_ACCESSES * grid.grown(-1).size) + 2
        else:
            self.late_step = rng.randint(1, 3)
        self.steps = range(self.late_step + rng.randint(1, 2))

    def region(self, late: bool) -> str:
        if isinstance(self.host, MappingHostCode):
            construct = Construct(self.language, self.rng, self.mistakes, self.host)
            return self.host.in_place_or_called(lambda: construct.write(self.late_step if late else None))
        region = Region(self.language, self.rng, self.mistakes, self.host)
        loops = 1 if self.long else self.rng.choice([1, 1, 1, 2])
        text = self.host.in_place_or_called(lambda: region.write(self.late_step if late else None, loops))
        self.may_be_refused |= region.may_be_refused
        return text

    def host_code(self) -> str:
        code = self.host.in_place_or_called(lambda: self.host.access(self.rng.choice("abc")))
        conditions = [f"step == {self.late_step}", f"{self.language.integer_remainder('step', 20)} == 1"]
        conditions += [] if self.long else ["", "", "", f"{self.language.integer_remainder('step', 2)} == 0"]
        condition = self.rng.choice([*conditions, "other == 0", "other == 1"])
        return self.language.when(condition, code) if condition else code

    def reading_of_input(self) -> str:
        """The chosen row and column are faces for the default input alone, which misleads a fix."""
        language, layout = self.language, self.language.layout
        last_column = str(layout.grid.columns[-1])
        usual = [str(layout.row_counts[0]), self.rng.choice(["0", "n - 1"]), self.rng.choice(["0", last_column])]
        other = [str(layout.row_counts[1]), "2", "3"]
        usual_code, other_code = (block(*map(language.assign, INPUT[1:], values)) for values in (usual, other))
        return block(usual_code, self.host.for_input(1, other_code))

    def body(self) -> str:
        language, host, grid = self.language, self.host, self.language.layout.grid
        start = [host.fill(array, grid) for array in "abc"] + [language.nest(grid, host.store("clock", "0"))]
        step = [self.region(late=self.long or self.rng.random() < 0.25)]
        if not self.long and self.rng.random() < 0.5:
            step.append(self.region(late=False))
        if not self.long and self.rng.random() < 0.6:
            step.append(host.for_input(self.rng.choice([0, 1, 1, 1]), self.region(late=False)))
        step += [self.host_code() for _ in range(self.rng.randint(1, 3))]
        self.rng.shuffle(step)
        if language.layout.storage == "allocated" and self.rng.random() < 0.3:
            step.append(language.swap())
        steps = language.loop("step", Span.of(self.steps), *step, language.print_total())
        if isinstance(host, MappingHostCode):
            return block(*start, host.mapped(steps), *(host.weigh(array, grid) for array in "abc"))
        return block(*start, steps, *[host.read(array, grid) for array in "abc" if self.rng.random() < 0.85])


def generate_program(seed: int) -> Program:
    possible = Mistakes()
    Writer(seed, possible).body()
    mistakes = possible.choose(random.Random(f"mistakes {seed}"))
    writer = Writer(seed, mistakes)
    body = block(writer.body(), writer.language.print_total())
    reading = writer.reading_of_input()
    kinds = [mistake.kind for mistake in mistakes.chosen]
    text = writer.language.program(f"Mistakes: {', '.join(sorted(set(kinds))) or 'none'}.", reading, body)
    return Program(seed, text, kinds, must_pass=not kinds and not writer.may_be_refused)

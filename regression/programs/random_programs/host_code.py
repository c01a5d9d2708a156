"""Random host code that reads and writes arrays, with its `actual` and `get_actual`."""

import random
from collections.abc import Callable

from .language import MODULUS, Box, Language, block
from .mistakes import Mistakes


class HostCode:
    def __init__(self, language: Language, rng: random.Random, mistakes: Mistakes) -> None:
        self.language, self.rng, self.mistakes = language, rng, mistakes
        self.grid = language.layout.grid
        self.only_host_writes_faces = rng.random() < 0.5
        """If set, no region changes the faces, so reading them needs no directive."""

    def add_to_total(self, value: str) -> str:
        return self.language.assign(self.language.total, f"{self.language.total} + {value}")

    def faces(self) -> list[Box]:
        rows, columns = self.grid.rows, self.grid.columns
        return [Box(rows[:1], columns), Box(rows[-1:], columns), Box(rows, columns[:1]), Box(rows, columns[-1:])]

    def box(self) -> Box:
        rows, columns = self.grid.rows, self.grid.columns
        strips = [Box(rows[1:2], columns), Box(rows[2:4], columns), Box(rows[1:-1], columns[-2:-1])]
        others = [Box(rows[2:3], columns[3:4]), self.grid.grown(-1), self.grid]
        chosen = [Box(rows[:1], columns, "row"), Box(rows, columns[:1], "column")]
        return self.rng.choice(self.rng.choice([self.faces(), strips, others, chosen]))

    def directive(self, name: str, array: str, box: Box) -> str:
        return self.language.directive(f"{name}({self.language.section(array, box)})")

    def fetch(self, array: str, box: Box) -> str:
        wrong = {"lost get_actual": "", "short get_actual": self.directive("get_actual", array, box.shortened())}
        wrong["actual for get_actual"] = self.directive("actual", array, box)
        return self.mistakes.either(self.directive("get_actual", array, box), wrong)

    def send(self, array: str, box: Box) -> str:
        wrong = {"lost actual": "", "short actual": self.directive("actual", array, box.shortened())}
        wrong["wide actual"] = self.directive("actual", array, self.grid)
        wrong["get_actual for actual"] = self.directive("get_actual", array, box)
        return self.mistakes.either(self.directive("actual", array, box), wrong)

    def weigh(self, array: str, box: Box) -> str:
        weighted = f"{self.language.integer_remainder('i + 2 * j', 5)} * {self.language.element(array, 'i', 'j')}"
        return self.language.nest(box, self.add_to_total(f"{weighted} + {self.language.element(array, 'i', 'j')}"))

    def store(self, array: str, value: str) -> str:
        return self.language.assign(self.language.element(array, "i", "j"), value)

    def fill(self, array: str, box: Box) -> str:
        value = f"{self.rng.randrange(1, 99)} * i + {self.rng.randrange(1, 99)} * j + 7 * step"
        return self.language.nest(box, self.store(array, self.language.integer_remainder(value, MODULUS)))

    def in_place_or_called(self, write: Callable[[], str]) -> str:
        """The code that `write` returns, sometimes moved into a routine that is called in its place."""
        if self.language.in_routine or self.rng.random() < 0.7:
            return write()
        self.language.in_routine = True
        body = write()
        self.language.in_routine = False
        return self.language.routine(body)

    def for_input(self, other: int, *code: str) -> str:
        return self.language.when(f"{self.language.input('other')} == {other}", *code)

    def reading(self, array: str, box: Box) -> str:
        return self.in_place_or_called(
            lambda: self.rng.choice([self.weigh(array, box)] * 3 + self.language.library_reads(array, box))
        )

    def writing(self, array: str, box: Box) -> str:
        return self.in_place_or_called(
            lambda: self.rng.choice([self.fill(array, box)] * 2 + self.language.library_writes(array, box))
        )

    def with_twin(self, access: Callable[[str, Box], str], array: str, box: Box) -> str:
        """The access, and sometimes another of the same array that only the other input reaches."""
        if self.rng.random() < 0.5:
            return access(array, box)
        return block(self.for_input(0, access(array, box)), self.for_input(1, access(array, self.box())))

    def read(self, array: str, box: Box) -> str:
        if self.only_host_writes_faces and box in self.faces() and self.rng.random() < 0.5:
            return self.reading(array, box)
        if self.rng.random() < 0.35:
            return block(self.fetch(array, self.grid), self.with_twin(self.reading, array, box))
        return block(self.fetch(array, box), self.reading(array, box))

    def overwrite(self, array: str, box: Box) -> str:
        if self.rng.random() < 0.25:
            whole = self.grid
            return block(self.fetch(array, whole), self.with_twin(self.writing, array, box), self.send(array, whole))
        return block(self.writing(array, box), self.send(array, box))

    def update(self, array: str, box: Box) -> str:
        def statements() -> str:
            old = self.language.element(array, "i", "j")
            change = self.store(array, self.language.remainder(f"{old} + i + 1", MODULUS))
            return self.language.nest(box, self.rng.choice([change, self.language.when(f"{old} > 500", change)]))

        return block(self.fetch(array, box), self.in_place_or_called(statements), self.send(array, box))

    def copy(self, array: str, box: Box) -> str:
        source = self.rng.choice([other for other in "abc" if other != array])
        statements = self.language.nest(box, self.store(array, self.language.element(source, "i", "j")))
        return block(self.fetch(source, box), statements, self.send(array, box))

    def access(self, array: str) -> str:
        action = self.rng.choice([self.read, self.read, self.overwrite, self.overwrite, self.update, self.copy])
        return action(array, self.box())

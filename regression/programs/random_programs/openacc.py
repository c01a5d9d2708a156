"""The OpenACC form of a random program: mapped arrays, compute constructs, updates and queues."""

import random

from .host_code import HostCode
from .language import MODULUS, Box, Language, Span, block
from .mistakes import Mistakes

MAPPED = "abc"


class MappingHostCode(HostCode):
    """Host code within the lifetime of the device's copies. It waits for queued work before it copies."""

    def __init__(self, language: Language, rng: random.Random, mistakes: Mistakes) -> None:
        super().__init__(language, rng, mistakes)
        self.queued = rng.random() < 0.35

    def wait(self) -> str:
        if not self.queued:
            return ""
        right = self.language.directive(self.rng.choice(["wait", "wait(1)"]))
        wrong = {"lost wait": "", "wait for another queue": self.language.directive("wait(2)")}
        return self.mistakes.either(right, wrong)

    def fetch(self, array: str, box: Box) -> str:
        wrong = {"lost update self": "", "short update self": self.directive("update self", array, box.shortened())}
        wrong["update device for update self"] = self.directive("update device", array, box)
        return self.mistakes.either(self.directive("update self", array, box), wrong)

    def send(self, array: str, box: Box) -> str:
        wrong = {"lost update device": ""}
        wrong["short update device"] = self.directive("update device", array, box.shortened())
        wrong["wide update device"] = self.directive("update device", array, self.grid)
        wrong["update self for update device"] = self.directive("update self", array, box)
        return self.mistakes.either(self.directive("update device", array, box), wrong)

    def access(self, array: str) -> str:
        return block(self.wait(), super().access(array))

    def clauses(self, right: str, wrong: tuple[str, ...]) -> list[str]:
        def clause(name: str, array: str) -> str:
            return f"{name}({self.language.section(array, self.grid)})"

        either = self.mistakes.either
        return [either(clause(right, a), {f"{name} for {right}": clause(name, a) for name in wrong}) for a in MAPPED]

    def mapped(self, code: str) -> str:
        """The code, with the arrays on the device while it runs."""
        language, code = self.language, block(code, self.wait())
        if self.rng.random() < 0.5:
            return language.construct("data", self.clauses("copy", ("copyin", "copyout", "create")), code)
        enter = language.directive("enter data", *self.clauses("copyin", ("create",)))
        again = self.mistakes.either("", {"entered twice": self.directive("enter data copyin", "a", self.grid)})
        return block(enter, again, code, language.directive("exit data", *self.clauses("copyout", ("delete",))))


class Construct:
    """Writes one compute construct, with the host code that sets and uses its scalars."""

    def __init__(self, language: Language, rng: random.Random, mistakes: Mistakes, host: MappingHostCode) -> None:
        self.language, self.rng, self.mistakes, self.host = language, rng, mistakes, host
        self.box = language.layout.grid.grown(-1)
        self.source, self.target, self.third = rng.sample(MAPPED, 3)
        self.before: list[str] = []
        self.after: list[str] = []
        self.clauses = [rng.choice(["", "default(present)"])]

    def write(self, late_step: int | None) -> str:
        """With `late_step`, the construct has a branch that is first taken in that time step."""
        forms = [self.stencil, self.stencil, self.reduction, self.histogram, self.sweep, self.row_sums, self.scratch]
        text = self.rng.choice(forms)() if late_step is None else self.late_branch(late_step)
        return block(*self.before, text, *self.after)

    def at(self, array: str, row: str = "i", column: str = "j") -> str:
        return self.language.element(array, row, column)

    def value(self) -> str:
        return f"{self.at(self.source, 'i - 1')} + 2 * {self.at(self.source, 'i', 'j + 1')} + step"

    def store(self, value: str) -> str:
        return self.language.assign(self.at(self.target), self.language.remainder(value, MODULUS))

    def queue(self) -> str:
        """A construct whose results the host uses at once waits for the queue, and does not join it."""
        if not self.host.queued:
            return ""
        if self.after:
            return self.mistakes.either("wait(1)", {"lost wait clause": ""})
        return self.mistakes.either("async(1)", {"another queue": "async(2)", "lost async": ""})

    def inner_loop(self, *body: str) -> str:
        return self.language.loop("j", Span.of(self.box.columns), *body)

    def columns(self, clauses: list[str], *body: str) -> str:
        return block(self.language.directive("loop", *clauses), self.inner_loop(*body))

    def rows(self, clauses: list[str], *body: str) -> str:
        loop = self.language.loop("i", self.language.rows(self.box), *body)
        if self.rng.random() < 0.6:
            return block(self.language.directive("parallel loop", *clauses, *self.clauses, self.queue()), loop)
        inner = block(self.language.directive("loop", *clauses), loop)
        return self.language.construct("parallel", [*self.clauses, self.queue()], inner)

    def nest(self, clauses: list[str], *body: str) -> str:
        """Both loops are parallel, and the clauses are those of each element."""
        form = self.rng.choice(["collapse", "levels", "kernels"])
        if form == "collapse":
            return self.rows(["collapse(2)", *clauses], self.inner_loop(*body))
        if form == "levels":
            return self.rows(["gang", *clauses], self.columns(["vector", *clauses], *body))
        loops = self.language.nest(self.box, *body)
        if clauses or self.rng.random() < 0.5:
            loops = block(self.language.directive("loop independent collapse(2)", *clauses), loops)
        return self.language.construct("kernels", [*self.clauses, self.queue()], loops)

    def stencil(self) -> str:
        form = self.rng.choice(["direct", "scalar", "pair", "call"])
        if form == "direct":
            return self.nest([], self.store(self.value()))
        if form == "call":
            mixed = self.language.call_mix(self.at(self.source), self.at(self.source, "i + 1"))
            return self.nest([], self.store(mixed))
        if form == "scalar":
            optional = self.rng.choice(["private(t)", ""])
            return self.nest([optional], self.language.assign("t", self.value()), self.store("t"))
        entry = self.language.entry("pair", 1)
        private = self.mistakes.either("private(pair)", {"lost private": ""})
        self.clauses += ["copy(pair)"] * (not private)
        return self.nest([private], self.language.assign(entry, self.value()), self.store(entry))

    def reduction(self) -> str:
        language, operation = self.language, self.rng.choice(["+", "+", "max", "min"])
        self.before.append(language.assign("s", str(MODULUS) if operation == "min" else "1"))
        self.after.append(self.host.add_to_total("s"))
        self.clauses.append("copy(s)")
        other = self.rng.choice([name for name in ("+", "max", "min") if name != operation])
        wrong = {"lost reduction": "", "wrong operation": f"reduction({other}:s)"}
        clause = self.mistakes.either(f"reduction({operation}:s)", wrong)
        own = self.at(self.target)
        update = language.when(f"{own} {'>' if operation == 'max' else '<'} s", language.assign("s", own))
        update = language.assign("s", f"s + {own}") if operation == "+" else update
        return self.nest([clause], self.store(self.value()), update)

    def histogram(self) -> str:
        language = self.language
        self.before += [language.assign(language.entry("counts", index), "step") for index in range(4)]
        self.after += [self.host.add_to_total(language.entry("counts", index)) for index in (0, 3)]
        self.clauses.append(self.mistakes.either("copy(counts)", {"copyout for copy": "copyout(counts)"}))
        count = language.entry("counts", language.remainder(self.at(self.source), 4))
        atomic = self.mistakes.either(language.directive("atomic update"), {"lost atomic": ""})
        return self.nest([""], atomic, language.assign(count, f"{count} + 1"))

    def sweep(self) -> str:
        order = self.mistakes.either("seq", {"lost seq": "vector"})
        previous = self.at(self.target, "i", "j - 1")
        return self.rows(["gang"], self.columns([order], self.store(f"{previous} + {self.value()}")))

    def row_sums(self) -> str:
        language = self.language
        wrong = {"lost inner reduction": "", "wrong inner operation": "reduction(max:t)"}
        clause = self.mistakes.either("reduction(+:t)", wrong)
        add = self.columns(["vector", clause], language.assign("t", f"t + {self.at(self.source)}"))
        spread = self.columns(["vector"], self.store(f"{self.at(self.source)} + t"))
        return self.rows(["gang", "private(t)"], language.assign("t", "1"), add, spread)

    def scratch(self) -> str:
        """The lanes of a gang fill `counts`, and then read each other's entries."""
        language = self.language
        index = self.mistakes.either("j", {"lanes write one entry": "0"})
        store = language.assign(language.entry("counts", index), self.at(self.source))
        fill = language.loop("j", Span.of(range(4)), store)
        entry = language.entry("counts", language.integer_remainder("i + j", 4) if index == "j" else 0)
        private = self.mistakes.either("private(counts)", {"lost private of a gang": ""})
        self.clauses += ["copy(counts)"] * (not private)
        use = self.columns(["vector"], self.store(f"{entry} + j"))
        return self.rows(["gang", private], language.directive("loop vector"), fill, use)

    def late_branch(self, late_step: int) -> str:
        row = self.mistakes.either("i", {"late dependence": "i - 1"})
        late = self.store(f"{self.at(self.target, row)} + {self.at(self.third)}")
        return self.nest([""], self.store(self.value()), self.language.when(f"step >= {late_step}", late))

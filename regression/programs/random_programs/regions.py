"""Random regions and their parallel loops."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

from .host_code import HostCode
from .language import MODULUS, Box, Language, block
from .mistakes import Mistakes


@dataclass
class Use:
    """What a region does with an array."""

    reads: list[Box] = field(default_factory=list)
    writes: list[Box] = field(default_factory=list)
    late: bool = False


class Region:
    """Writes one region, with the host code that sets its reductions before it and uses its scalars after it."""

    def __init__(self, language: Language, rng: random.Random, mistakes: Mistakes, host: HostCode) -> None:
        self.language, self.rng, self.mistakes, self.host = language, rng, mistakes, host
        self.grid = language.layout.grid
        self.uses: dict[str, Use] = defaultdict(Use)
        self.before: list[str] = []
        self.after: list[str] = []
        self.clauses: list[str] = []
        self.reductions = ["scalar", "array"]
        self.may_be_refused = False

    def write(self, late_step: int | None, loops: int) -> str:
        """With `late_step`, the first loop has a branch that is first taken in that time step."""
        steps = [self.parallel_loop(late_step)]
        for _ in range(loops - 1):
            between = self.rng.choice([None, None, None, self.statement, self.host_section])
            steps += [between() if between else "", self.parallel_loop(None)]
        if self.rng.random() < 0.08 and loops > 1:
            steps += self.loops_through_work_array()
        clauses = [self.data_clause(array, use) for array, use in self.uses.items()]
        clauses += ["targets(HOST)"] * (self.rng.random() < 0.12)
        return block(*self.before, self.language.construct("region", clauses, *steps), *self.after)

    def read(self, array: str, box: Box, row: str = "i", column: str = "j") -> str:
        self.uses[array].reads.append(box if (row, column) == ("i", "j") else box.grown(1))
        return self.language.element(array, row, column)

    def store(self, array: str, box: Box, value: str) -> str:
        self.uses[array].writes.append(box)
        return self.language.assign(self.language.element(array, "i", "j"), self.language.remainder(value, MODULUS))

    def data_clause(self, array: str, use: Use) -> str:
        def clause(name: str, box: Box = self.grid) -> str:
            return f"{name}({self.language.section(array, box)})"

        if array == "work":
            return self.rng.choice([clause("local"), clause("out"), ""])
        if not use.writes:
            box = self.rng.choice([self.grid, use.reads[0]]) if len(set(use.reads)) == 1 else self.grid
            right = clause("in", box)
            wrong = {"out for in": clause("out"), "local for in": clause("local")}
            wrong["short in"] = clause("in", use.reads[0].shortened())
        elif not use.reads and len(set(use.writes)) == 1:
            right = clause("out", use.writes[0])
            wrong = {"in for out": clause("in"), "local for out": clause("local"), "wide out": clause("out")}
            wrong["short out"] = clause("out", use.writes[0].shortened())
        else:
            right = clause("inout")
            wrong = {f"{name} for inout": clause(name) for name in ("in", "out", "inlocal")}
        prefix = "late " if use.late else ""
        return self.mistakes.either(self.rng.choice([right] * 3 + [""]), {prefix + k: v for k, v in wrong.items()})

    def statement(self) -> str:
        source, target = self.rng.sample("abc", 2)
        cell = Box(range(2, 3), range(1, 2))
        self.uses[source].reads.append(cell)
        self.uses[target].writes.append(cell)
        return self.language.assign(self.language.element(target, 2, 1), self.language.element(source, 2, 1))

    def host_section(self) -> str:
        array = self.rng.choice(sorted(set(self.uses) & set("abc")))
        self.uses[array].reads.append(self.grid)
        self.uses[array].writes.append(self.grid)
        return self.language.host_section(self.host.access(array))

    def loops_through_work_array(self) -> list[str]:
        source, target = self.rng.sample("abc", 2)
        inner = self.grid.grown(-1)
        first = self.store("work", self.grid, f"{self.read(source, self.grid)} + 1")
        second = self.store(target, inner, f"{self.read('work', inner, 'i - 1')} + {self.read('work', inner)}")
        nests = [self.language.nest(self.grid, first), self.language.nest(inner, second)]
        return [block(self.language.parallel(), nest) for nest in nests]

    def parallel_loop(self, late_step: int | None) -> str:
        source, target, third = self.rng.sample("abc", 3)
        box = self.grid.grown(-1)
        self.clauses = []
        form = self.rng.choice(["stencil", "stencil", "private", "sweep", "call", "whole"])
        if form == "whole" and not self.host.only_host_writes_faces and late_step is None:
            box, value = self.grid, f"{self.read(source, self.grid)} + step + j"
        elif form == "call":
            value = self.language.call_mix(self.read(source, box), self.read(source, box, "i + 1"))
        else:
            value = f"{self.read(source, box, 'i - 1')} + 2 * {self.read(source, box, 'i', 'j + 1')} + step"
        body = []
        if form == "private":
            statements, value = self.through_private(value)
            body.append(statements)
        if form == "sweep":
            value += " + " + self.neighbours(target, box, "")
        body.append(self.store(target, box, value))
        if self.reductions and self.rng.random() < 0.35:
            body.append(self.reduction(self.language.element(target, "i", "j"), ""))
        if late_step is not None:
            body.append(self.late_branch(late_step, box, target, third))
        if self.rng.random() < 0.12:
            self.after.append(self.host.add_to_total(self.rng.choice(["i", "j", "i + 3 * j"])))
        return block(self.language.parallel(*self.clauses), self.language.nest(box, *body))

    def through_private(self, value: str) -> tuple[str, str]:
        """Statements that put the value into a private variable, and how to read it back."""
        name, variable = self.rng.choice([("t", "t"), ("pair", self.language.entry("pair", 1))])
        self.clauses.append(self.mistakes.either(f"private({name})", {f"lost private {name}": ""}))
        statements = self.language.assign(variable, value)
        if self.rng.random() < 0.35:
            self.after.append(self.host.add_to_total(variable))
            if name == "pair":
                self.may_be_refused = True
            elif self.rng.random() < 0.3:
                self.may_be_refused = True
                self.before.append(self.language.assign("t", "5"))
                return self.language.when("i + j == 4", statements), value
        return statements, variable

    def neighbours(self, array: str, box: Box, prefix: str) -> str:
        """An expression that reads neighbours in the array that the loop writes. Also adds the `across` clause for
        them.
        """
        right, short = (self.language.across(array, "1:0", columns) for columns in ("0:1", "0:0"))
        self.clauses.append(self.mistakes.either(right, {prefix + "lost across": "", prefix + "short across": short}))
        return f"{self.read(array, box, 'i - 1')} + {self.read(array, box, 'i', 'j + 1')}"

    def reduction(self, value: str, prefix: str) -> str:
        form = self.reductions.pop(self.rng.randrange(len(self.reductions)))
        return self.array_reduction(value, prefix) if form == "array" else self.scalar_reduction(value, prefix)

    def reduction_clause(self, right: str, other: str, prefix: str) -> None:
        wrong = {prefix + "lost reduction": "", prefix + "wrong operation": f"reduction({other})"}
        self.clauses.append(self.mistakes.either(f"reduction({right})", wrong))

    def array_reduction(self, value: str, prefix: str) -> str:
        language = self.language
        self.before += [language.assign(language.entry("counts", index), "step") for index in range(4)]
        self.before.append(language.directive("actual(counts)"))
        self.after.append(language.directive("get_actual(counts)"))
        self.after += [self.host.add_to_total(language.entry("counts", index)) for index in (0, 3)]
        self.reduction_clause("sum(counts)", "max(counts)", prefix)
        count = language.entry("counts", language.integer_remainder("i + j", 4))
        return language.assign(count, f"{count} + {language.remainder(value, 10)}")

    def scalar_reduction(self, value: str, prefix: str) -> str:
        language, operation = self.language, self.rng.choice(["sum", "sum", "max", "min", "maxloc"])
        self.before.append(language.assign("s", str(MODULUS) if operation == "min" else "1"))
        self.after.append(self.host.add_to_total("s"))
        other = self.rng.choice([name for name in ("sum", "max", "min") if name != operation])
        self.reduction_clause(language.maxloc() if operation == "maxloc" else f"{operation}(s)", f"{other}(s)", prefix)
        if operation == "sum":
            right = language.assign("s", f"s + {value}")
            wrong = {"sum that alternates": language.assign("s", f"{value} - s")}
            wrong["sum with a limit"] = language.when("s < 3000", right)
            return self.mistakes.either(right, {prefix + kind: text for kind, text in wrong.items()})
        if operation != "maxloc":
            return language.when(f"{value} {'>' if operation == 'max' else '<'} s", language.assign("s", value))
        at, small = language.entry("at", 0), language.remainder(value, 7)
        self.before += [language.assign(at, "0"), language.directive("actual(at)")]
        self.after += [language.directive("get_actual(at)"), self.host.add_to_total(at)]
        test = self.mistakes.either(">", {prefix + "last of equal maxima": ">="})
        return language.when(f"{small} {test} s", language.assign("s", small), language.assign(at, "1000 * i + j"))

    def late_branch(self, late_step: int, box: Box, target: str, third: str) -> str:
        """A branch that is first taken in `late_step`, and needs a clause that the rest of the loop does not."""
        language, own = self.language, self.language.element(target, "i", "j")
        ticks, condition = "", f"step >= {late_step}"
        if self.rng.random() < 0.7:
            ticks = self.store("clock", box, f"{self.read('clock', box)} + 1")
            condition = f"{self.read('clock', box)} > {late_step}"
        forms = ["read", "write"] + ["reduction"] * bool(self.reductions)
        forms += ["private"] * (not self.clauses) + ["across"] * (not self.uses[target].reads)
        form = self.rng.choice(forms)
        self.uses[target].reads.append(box)
        if form == "read":
            body = self.store(target, box, f"{own} + {self.read(third, box)}")
        elif form == "write":
            body = self.store(third, box, f"{own} + {self.read(third, box)}")
        elif form == "reduction":
            body = self.reduction(own, "late ")
        elif form == "across":
            body = self.store(target, box, self.neighbours(target, box, "late "))
        else:
            self.clauses.append(self.mistakes.either("private(pair)", {"late lost private": ""}))
            first = language.entry("pair", 0)
            body = block(language.assign(first, f"{own} + i"), self.store(target, box, f"{first} + j"))
        if form in ("read", "write"):
            self.uses[third].late = True
        return block(ticks, language.when(condition, body))

"""What the generator must know of a language: its types, and its operations as templates.

In a template, `{T}` is an operand of the result's type, and `{S}` one of the operation's second type. `{integer}`,
`{real}`, `{complex}` and `{logical}` are operands of any type of that family; `{scalar}` is an integer or a real.
After a colon may follow a domain, such as `{T:small}`, which keeps the operation defined. `<name>` and the like are
traits of the result's type, and `<S.name>` of the second.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    label: str
    family: str
    traits: dict[str, str]
    tolerance: float = 0
    """For operations that are not exact."""


@dataclass(frozen=True)
class Operation:
    family: str
    template: str
    second: str = ""
    """The family of `{S}`."""
    nests: bool = True
    """Its result is exact and moderate, so that it may be an operand. Otherwise it only stands alone."""


@dataclass(frozen=True)
class Check:
    """Code that sets the private variable `t`, whose value is printed for each iteration."""

    type: Type
    code: str
    exact: bool


@dataclass(frozen=True)
class Language:
    suffix: str
    command: str
    compiler: str
    types: list[Type]
    domains: dict[tuple[str, str], str]
    """By family and name. `@` stands for the value that is brought into the domain."""
    operations: list[Operation]
    statements: list[Operation]
    """Their templates are statements, in which `$` is the variable to set."""
    leaves: dict[str, list[str]]
    assignment: str
    program: Callable[[list[Check]], str]
    """Prints a line for each check: its values, between blanks."""


def operations(family: str, templates: str, second: str = "", nests: bool = True) -> list[Operation]:
    """From templates that ` ;; ` or a line's end separates."""
    parts = [part.strip() for line in templates.splitlines() for part in line.split(";;")]
    return [Operation(family, part, second, nests) for part in parts if part]


def batches(checks: list[Check]) -> list[list[tuple[int, Check]]]:
    """Numbered from 1. Each batch is a loop, as compilers are slow on very long ones."""
    numbered = list(enumerate(checks, 1))
    return [numbered[first : first + 20] for first in range(0, len(numbered), 20)]

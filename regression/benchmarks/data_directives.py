"""Removes data directives and data clauses from a source in DVMH or OpenACC, as a lazy port would leave it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

SENTINEL = re.compile(r"\s*#\s*pragma\s+(?:dvm|acc)\b|\s*[!c*](?:dvm\$|\$acc)", re.IGNORECASE)
UPDATES = r"actual|get_actual|update"
DATA_DIRECTIVES = rf"{UPDATES}|(?:enter|exit|end)?\s*data"
CONSTRUCTS = re.compile(r"\s*(region|parallel|kernels|serial)\b", re.IGNORECASE)
DATA_CLAUSE = re.compile(
    r"in|out|inout|local|inlocal|(p|present_or_)?(copy|copyin|copyout|create)|present|no_create|default", re.IGNORECASE
)
LINE_WIDTH = 72


@dataclass(frozen=True)
class Directive:
    lines: str
    sentinel: str
    text: str
    """What follows the sentinel, with the continuation lines joined."""


def text_of_line(line: str, fixed_form: bool) -> str:
    found = SENTINEL.match(line)
    text = line[found.end() + fixed_form :] if found else line
    return re.sub(r"//.*|/\*.*?\*/|\\\s*$", "", text) if not found or "#" in found[0] else re.sub(r"!.*|&", "", text)


def is_continued(line: str, following: str, fixed_form: bool) -> bool:
    if fixed_form:
        return bool(SENTINEL.match(following)) and following[5:6] not in " 0"
    return bool(re.search(r"(\\|&\s*(!.*)?)\s*$", line))


def split_source(source: str, fixed_form: bool) -> Iterator[str | Directive]:
    lines = source.splitlines(keepends=True)
    while lines:
        taken = [lines.pop(0)]
        sentinel = SENTINEL.match(taken[0])
        if not sentinel:
            yield taken[0]
            continue
        while lines and is_continued(taken[-1], lines[0], fixed_form):
            taken.append(lines.pop(0))
        yield Directive("".join(taken), sentinel[0], " ".join(text_of_line(line, fixed_form).strip() for line in taken))


def split_words(text: str) -> list[str]:
    """The directive's name and its clauses, each with its parentheses."""
    words, depth = [""], 0
    for character in re.sub(r"\s+\(", "(", text):
        if depth == 0 and character in " \t,":
            words.append("")
            continue
        words[-1] += character
        depth += (character == "(") - (character == ")")
        if depth == 0 and character == ")":
            words.append("")
    return [word for word in words if word]


def without_data_clauses(directive: Directive, fixed_form: bool) -> str:
    words = split_words(directive.text)
    kept = [word for word in words if not DATA_CLAUSE.fullmatch(word.partition("(")[0])]
    if kept == words or not CONSTRUCTS.match(directive.text):
        return directive.lines
    sentinel = directive.sentinel
    line = " ".join([sentinel, *kept])
    if len(line) > LINE_WIDTH and "#" not in sentinel:
        line = f"{sentinel} " + (f"\n{sentinel}& " if fixed_form else f" &\n{sentinel} ").join(kept)
    return line + "\n"


def remove(source: str, fixed_form: bool, names: str = DATA_DIRECTIVES, clauses: bool = True) -> str:
    """`names` is a pattern for the directives that go."""
    parts = []
    for part in split_source(source, fixed_form):
        if isinstance(part, str):
            parts.append(part)
        elif not re.match(rf"\s*({names})\b", part.text, re.IGNORECASE):
            parts.append(without_data_clauses(part, fixed_form) if clauses else part.lines)
    return "".join(parts)

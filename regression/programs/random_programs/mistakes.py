"""Chooses where a random program has wrong directives."""

import random
from dataclasses import dataclass, field

LOST_UPDATES = ("lost get_actual", "lost actual", "lost update self", "lost update device")
SHARE_WITHOUT_UPDATES = 0.08
SHARE_WITH_ONE_LOST_UPDATE = 0.25


@dataclass(frozen=True)
class Mistake:
    place: int
    kind: str


@dataclass
class Mistakes:
    """A program is written twice: once to list the possible mistakes, and once more with the chosen ones."""

    chosen: list[Mistake] = field(default_factory=list)
    possible: list[Mistake] = field(default_factory=list)
    places: int = 0

    def either(self, right: str, wrong: dict[str, str]) -> str:
        """The text for one place: `right`, unless a mistake was chosen there. `wrong` has a text for each kind of
        mistake.
        """
        self.places += 1
        here = [Mistake(self.places, kind) for kind, text in wrong.items() if text != right]
        self.possible += here
        return next((wrong[mistake.kind] for mistake in here if mistake in self.chosen), right)

    def choose(self, rng: random.Random) -> "Mistakes":
        """Lost updates have a share of their own, since their fixes are the hardest to place. Otherwise the kind is
        chosen first, so that kinds with few places are as frequent as the others.
        """
        lost, draw = [mistake for mistake in self.possible if mistake.kind in LOST_UPDATES], rng.random()
        if lost and draw < SHARE_WITHOUT_UPDATES + SHARE_WITH_ONE_LOST_UPDATE:
            return Mistakes(lost if draw < SHARE_WITHOUT_UPDATES else [rng.choice(lost)])
        chosen: dict[int, Mistake] = {}
        kinds = sorted({mistake.kind for mistake in self.possible})
        kinds += [kind for kind in kinds if kind.startswith("late")] * 8
        for _ in range(rng.choice([0, 0, 1, 1, 1, 1, 2, 3])):
            kind = rng.choice(kinds)
            mistake = rng.choice([mistake for mistake in self.possible if mistake.kind == kind])
            chosen[mistake.place] = mistake
        return Mistakes(list(chosen.values()))

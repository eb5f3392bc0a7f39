"""The law of a term that draws: the term is evaluated once for each way that its draws can fall."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TypeVar

from .polynomials import ONE
from .reading import Budget
from .values import Datum, check_length

MAX_RUNS = 10**6
Option = TypeVar("Option")


class Coins:
    """One way for the draws to fall. It follows a plan, and then takes each first option."""

    def __init__(self, plan: tuple[int, ...], plans: list[tuple[int, ...]]) -> None:
        self.plan, self.plans, self.taken = plan, plans, list[int]()
        self.chance, self.ways = ONE, 1
        self.names: dict[str, Datum | None] = {}
        """The value of each definition without parameters, or None if it is undefined."""

    def draw(self, law: Mapping[Option, Fraction]) -> Option:
        """An option of positive probability. Each other option is left as a plan for later."""
        options = [option for option, chance in law.items() if chance]
        if len(options) == 1:
            return options[0]
        self.ways *= len(options)
        check_length(self.ways, MAX_RUNS)
        if len(self.taken) < len(self.plan):
            choice = self.plan[len(self.taken)]
        else:
            choice = 0
            self.plans += [(*self.taken, other) for other in range(1, len(options))]
        self.taken.append(choice)
        self.chance *= law[options[choice]]
        return options[choice]


def all_coins(budget: Budget, steps: int) -> Iterator[Coins]:
    """Evaluate the same term on each of these in turn. Each after the first costs `steps`."""
    plans: list[tuple[int, ...]] = [()]
    while plans:
        yield Coins(plans.pop(), plans)
        if plans:
            budget.spend(steps)

"""The probability that independent draws show exactly a given set of inputs.

By inclusion and exclusion, m draws show exactly the set S with probability Σ ±π(T)ᵐ, summed over
the subsets T of S, where the sign is that of (−1)^|S − T|.
"""

from itertools import combinations, product
from typing import TypeAlias

from otsproof.model.core import Model
from otsproof.model.number_types import Num

Inputs: TypeAlias = tuple[int, ...]
"""The positions of some inputs."""


def chances_of_sets(model: Model, size: int) -> dict[Inputs, Num]:
    """For each set that so many draws can show, the probability that they show exactly that set.

    >>> {inputs: str(p) for inputs, p in chances_of_sets(Model.standard(2), 3).items()}
    {(0,): '1/8', (1,): '1/8', (0, 1): '3/4'}
    """
    counts = range(min(size, len(model.support)) + 1)
    sets = [inputs for count in counts for inputs in combinations(model.support, count)]
    chances = {inputs: sum(model.sampling[x] for x in inputs) ** size for inputs in sets}
    for x, inputs in product(model.support, sets):  # from "no input outside" to "x is drawn, too"
        if x in inputs:
            chances[inputs] -= chances[tuple(other for other in inputs if other != x)]
    return {inputs: chance for inputs, chance in chances.items() if inputs or size == 0}

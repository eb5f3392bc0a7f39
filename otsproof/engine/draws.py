"""Counting draws: their splits, and the chance that they leave a test point."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from math import log2

from otsproof.engine.prices import (
    STEP,
    addition,
    capped,
    multiplication,
    reduction,
)
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction, integers

MAX_SUMS = 20_000


def splits(total: int, parts: int, skip: int = 0) -> Iterator[tuple[int, ...]]:
    """Every way to write `total` as a sum of so many counts, from (total, 0, …, 0) on."""
    for places in islice(combinations_with_replacement(range(parts), total), skip, None):
        counts = [0] * parts
        for place in places:
            counts[place] += 1
        yield tuple(counts)


def chances_of_test_point(model: Model, sizes: Sequence[int]) -> list[Fraction | None]:
    """For each of these rising sizes, the probability that a training set leaves a test point.

    It is None where the sampling's weights have too many different sums to tell.
    """
    chances: dict[int, Fraction | None] = {size: Fraction(model.defined(size)) for size in sizes}
    late = [size for size in sizes if model.design.can_see_all(size)]
    chances.update(dict.fromkeys(late))
    if late and (terms := _signs_by_mass(model)):
        scale, reached = max(terms), 0
        for size in late:
            terms, reached = {k: term * k ** (size - reached) for k, term in terms.items()}, size
            chances[size] = fraction(1 - mpq(sum(terms.values()), scale**size))
    return [chances[size] for size in sizes]


def alike_inputs(model: Model) -> dict[int, int]:
    """Each whole sampling weight but 0, with how many inputs have it."""
    weights = integers(model.sampling_weights)[0]
    return {
        w: count for w, count in zip(weights, model.sampling_weights.values(), strict=True) if w
    }


def _signs_by_mass(model: Model) -> dict[Num, Num]:
    """Inclusion and exclusion over the sets of inputs that the draws keep to, by their mass."""
    signs = {mpz(0): mpz(1)}
    for weight, count in alike_inputs(model).items():
        grown: dict[Num, Num] = defaultdict(mpz)
        ways = mpz(-1) ** count
        for kept in range(count + 1):
            for mass, sign in signs.items():
                grown[mass + kept * weight] += sign * ways
            ways = -ways * (count - kept) // (kept + 1)
            if len(grown) > MAX_SUMS:
                return {}
        signs = grown
    return {mass: sign for mass, sign in signs.items() if sign}


@per_model
def _masses(model: Model) -> tuple[int, float, float]:
    """How many masses the sets of inputs have, the work of finding them, and the largest's bits."""
    masses, reached, work = 1, 0, 0.0
    for weight, count in alike_inputs(model).items():
        if masses <= MAX_SUMS:
            work += (
                masses
                * (count + 1)
                * (5 * STEP + multiplication(log2(masses) + model.n / 2, count))
            )
        reached += weight * count
        masses = min(masses * (count + 1), reached + 1, MAX_SUMS + 1)
    return masses, work, log2(reached)


def chances_work(model: Model, sizes: Sequence[int]) -> int:
    """`draws.chances_of_test_point`: a power of each mass at each size; and showing their sum."""
    late = [size for size in sizes if model.design.can_see_all(size)]
    if not late:
        return 0
    masses, work, per_draw = _masses(model)
    first, typical = late[0] * per_draw, (late[0] + late[-1]) / 2 * per_draw
    term = 3 * STEP + multiplication(typical, per_draw) + addition(typical)
    work += masses * (multiplication(first / 2, first / 2) + multiplication(first, model.n))
    return capped(int(work + len(late) * (masses * term + 3 * reduction(typical))))

"""Curves from the chances that the training inputs miss a set of inputs.

Write v^B for the event that no training input lies in B, so that 1 − v^B says that one does. Many
a learner's cost at a test point q is a polynomial in such events. Only the sampling weights in B
matter, so B goes by its code: the sum of its inputs' `marks`. Off the training set, B must hold q.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log2, prod
from typing import NamedTuple, TypeAlias

from otsproof.engine.prices import (
    CALL,
    ITEM,
    STEP,
    addition,
    binomial,
    capped,
    multiplication,
    number_bytes,
    reduction,
)
from otsproof.engine.seen_sets import (
    coverings,
    input_codes,
    sampling_weights,
    test_weights,
    total_mass,
    weight_groups,
)
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot, integers

MissPolynomial: TypeAlias = Mapping[int, Num]
"""A polynomial in the events v^B: the coefficient of each code."""


class Seen(NamedTuple):
    """A class of training sets that have the same chance at every size."""

    inputs: int
    """How many distinct inputs they hold; 0 where that does not matter."""
    code: int
    """In draws: off the training set the code of those inputs, or else the mass to draw from."""
    asked: int
    """The sum of `test_weights` over their test points."""


def mass_suffices(model: Model) -> bool:
    """Whether the chance of missing a set depends on its mass alone, which is then its code."""
    return model.design.repeats and not model.design.off_training


def tracks_unseen(model: Model) -> bool:
    """Whether a test point's chance depends on the weight left unseen, beyond what a size tells."""
    return model.design.off_training and (model.design.repeats or not model.uniform_sampling)


def marks(model: Model) -> list[int]:
    """For each input, what it adds to the code of a set."""
    return sampling_weights(model) if mass_suffices(model) else input_codes(model)


@per_model
def unseen_marks(model: Model) -> list[int]:
    """For each input, the code of what the training set misses if that is the test point."""
    return marks(model) if model.design.off_training else [0] * model.n


def means(model: Model, terms: MissPolynomial, sizes: Sequence[int]) -> list[Num]:
    """The expected cost at each size, from the polynomial Σ test weight · cost."""
    tops, scale = integers(terms.values(), mpz)
    whole_terms = dict(zip(terms, tops, strict=True))
    costs, below = _per_test_weight(by_seen_set(model, whole_terms, sizes[-1]))
    if model.design.repeats and not model.design.can_see_all(sizes[-1]):
        total, found = mpz(total_mass(model)), weigh(model, [costs], sizes)
        return [
            mpq(cost, total**m * below * scale) for m, (cost,) in zip(sizes, found, strict=True)
        ]
    certain: dict[int, int] = defaultdict(int)  # the polynomial of a cost that is always 1
    for code, weight in zip(unseen_marks(model), test_weights(model), strict=True):
        certain[code] += weight
    masses, above = _per_test_weight(by_seen_set(model, certain, sizes[-1]))
    found = weigh(model, [costs, masses], sizes)
    return [mpq(cost * above, mass * below * scale) for cost, mass in found]


def _per_test_weight(sums: Mapping[Seen, int]) -> tuple[dict[Seen, int], int]:
    """Each sum divided by its test points' weight, as numerators over one denominator."""
    tops, scale = integers((mpq(c, s.asked) if s.asked else 0 for s, c in sums.items()), mpz)
    return dict(zip(sums, tops, strict=True)), scale


def by_seen_set(model: Model, terms: Mapping[int, int], most: int) -> dict[Seen, int]:
    """A polynomial's values, summed over each class of seen sets of up to `most` inputs."""
    design, asked = model.design, sum(test_weights(model))
    if mass_suffices(model):
        total = total_mass(model)
        return {Seen(0, total - code, asked): c for code, c in terms.items() if c}
    # A key is the digits of the missed set that are still to be read, then the fields of `Seen`.
    found = {(code, 0, 0, asked): c for code, c in terms.items() if c}
    for weight, count, place in weight_groups(model):
        step, factor = (place, 1) if design.repeats else (0, weight)
        untested = weight if design.off_training else 0
        grown: dict[tuple[int, int, int, int], int] = defaultdict(int)
        for (missed, inputs, code, left), ways in found.items():
            rest, digit = divmod(missed, count + 1)
            free = count - digit
            for k in range(min(free, most - inputs) + 1):
                grown[rest, inputs + k, code + k * step, left - k * untested] += ways
                ways = ways * ((free - k) * factor) // (k + 1)
        found = grown
    return {Seen(*key[1:]): c for key, c in found.items()}


def weigh(
    model: Model, sums: Sequence[Mapping[Seen, int]], sizes: Sequence[int]
) -> Iterator[list[int]]:
    """At each size, each of these sums over the training sets, weighted by Π `sampling_weights`."""
    classes = sorted(set[Seen]().union(*sums))
    position = {seen: i for i, seen in enumerate(classes)}
    places = [sorted(position[seen] for seen, c in each.items() if c) for each in sums]
    factors = [[each[classes[i]] for i in at] for each, at in zip(sums, places, strict=True)]
    for first, weights in _weights(model, classes, sizes):
        totals = []
        for at, coefficients in zip(places, factors, strict=True):
            some = slice(bisect_left(at, first), bisect_left(at, first + len(weights)))
            totals.append(dot(coefficients[some], (weights[i - first] for i in at[some])))
        yield totals


def _weights(
    model: Model, classes: Sequence[Seen], sizes: Sequence[int]
) -> Iterator[tuple[int, list[int]]]:
    """At each size: the first class that can occur, and the weights of the classes from there."""
    codes = [seen.code for seen in classes]
    if mass_suffices(model):
        powers, reached = [mpz(1)] * len(codes), 0
        for size in sizes:
            powers = [p * mass ** (size - reached) for p, mass in zip(powers, codes, strict=True)]
            reached = size
            yield 0, powers
    elif model.design.repeats:
        wanted = set(sizes)
        for size, ways in enumerate(coverings(model, codes, sizes[-1])):
            if size in wanted:
                yield 0, ways
    else:  # the weights of distinct inputs are in the coefficients already
        inputs = [seen.inputs for seen in classes]
        for size in sizes:
            first = bisect_left(inputs, size)
            yield first, [1] * (bisect_right(inputs, size) - first)


# Estimates, in microseconds


def count_codes(model: Model) -> int:
    """How many different codes the sets of inputs have."""
    grid = prod(group.inputs + 1 for group in weight_groups(model)[:64])
    return capped(min(grid, total_mass(model) + 1) if mass_suffices(model) else grid)


def expansion_work(model: Model, most: int, terms: float, bits: float) -> tuple[float, float]:
    """`by_seen_set` on so many terms of so many bits: its work, and the classes that it gives."""
    design, groups = model.design, weight_groups(model)
    terms = min(terms, count_codes(model))
    if mass_suffices(model):
        return terms * CALL, terms
    unread = [1.0]  # how many values the digits of the last few groups take
    for group in reversed(groups):
        unread.append(min(terms, unread[-1] * (group.inputs + 1)))
    steps, classes, inputs, mass = 0.0, 1, 0, 0
    for i, (weight, count, place) in enumerate(groups, 1):
        steps += unread[-i] * classes * (min(count / 1.5, most) + 1)
        inputs, mass = inputs + count, mass + weight * count
        classes = min(place * (count + 1), binomial(i + most, i))
        if not design.repeats:
            masses = mass // 3 + 1 if design.off_training else 1
            classes = min(classes, (min(inputs, most) + 1) * masses)
    bits += min(model.n, most * log2(model.n + 1))
    if not design.repeats:
        bits += most * log2(groups[0].weight)
    return 6 * steps * (STEP + addition(bits)) + classes * CALL, classes


def weighing_work(
    model: Model, sizes: Sequence[int], classes: float, sums: float, bits: float
) -> float:
    """`weigh`, for classes that are each in so many sums; and a quotient at each size."""
    m, groups = sizes[-1], len(weight_groups(model))
    length = m * log2(total_mass(model)) / 2 if model.design.repeats else 0
    term = sums * (2 * STEP + multiplication(length, bits) + addition(length + bits))
    quotients = len(sizes) * (5 * CALL + reduction(length + bits))
    if not model.design.repeats:
        return classes * (CALL + term) + quotients
    step = 1.5 * STEP + 2 * addition(length)
    if mass_suffices(model):
        return len(sizes) * classes * (step + term) + quotients
    reached = classes * (1 - min(m, model.n) / (2 * m + 2))  # on average over the sizes
    covering = classes * groups * CALL + m * reached * (1 + groups) * step
    return covering + len(sizes) * reached * term + quotients


def means_work(model: Model, sizes: Sequence[int], terms: float, bits: float) -> float:
    """`means`, on so many terms of so many bits."""
    expanding, classes = expansion_work(model, sizes[-1], terms, bits)
    certain = len(weight_groups(model)) if model.design.off_training else 1
    expanding += expansion_work(model, sizes[-1], certain, 1)[0]
    if model.design.off_training:  # each mass that is left unseen is a denominator
        bits += min(classes * log2(total_mass(model)), 1.5 * capped(total_mass(model)))
    dividing = 2 * classes * (CALL + multiplication(bits, model.n))
    weighing = weighing_work(model, sizes, classes, 2, bits + model.n)
    return (50 + model.n) * CALL + expanding + dividing + weighing


def means_memory(model: Model, sizes: Sequence[int], terms: float, bits: float) -> float:
    """The bytes of `means`: a few long integers for each class, and each size's result."""
    classes = expansion_work(model, sizes[-1], terms, bits)[1]
    bits += model.n + sizes[-1] * log2(total_mass(model) + 1)
    return (classes + len(sizes)) * (3 * ITEM + 4 * number_bytes(bits / 2))

"""Curves from the chances that the training inputs miss a set of inputs.

Write v^B for the event that no training input lies in B, so that 1 − v^B says that one does. Many
a learner's cost at a test point q is a polynomial in such events. Only the sampling weights in B
matter, so B goes by its code: the sum of its inputs' `marks`. Off the training set, B must hold q.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log2, prod
from operator import add, mul
from typing import NamedTuple, TypeAlias

from otsproof.engine.draws import alike_inputs
from otsproof.engine.prices import (
    CALL,
    STEP,
    addition,
    binomial,
    capped,
    multiplication,
    reduction,
)
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot, integers

Terms: TypeAlias = Mapping[int, Num]
"""A polynomial: the coefficient of each code."""


class Seen(NamedTuple):
    """Training sets whose chances go together at every size."""

    inputs: int
    """How many distinct inputs they hold; 0 where that is no matter."""
    code: int
    """In draws: off the training set the code of those inputs, or else the mass to draw from."""
    asked: int
    """The sum of `test_weights` over their test points."""


def by_mass(model: Model) -> bool:
    """Whether a set's code is its sampling weight. Else it counts the inputs of each weight."""
    return model.design.repeats and not model.design.off_training


def tracks_unseen(model: Model) -> bool:
    """Whether a test point's chance depends on the weight left unseen, beyond what a size tells."""
    return model.design.off_training and (model.design.repeats or not model.uniform_sampling)


@per_model
def sampling_weights(model: Model) -> list[int]:
    return integers(model.sampling)[0]


@per_model
def test_weights(model: Model) -> list[int]:
    return integers(model.design.test_weights)[0]


@per_model
def marks(model: Model) -> list[int]:
    if by_mass(model):
        return sampling_weights(model)
    places = {weight: place for weight, _, place in _kinds(model)}
    return [places.get(weight, 0) for weight in sampling_weights(model)]


@per_model
def unseen_marks(model: Model) -> list[int]:
    """For each input, the code of what the training set misses if that is the test point."""
    return marks(model) if model.design.off_training else [0] * model.n


@per_model
def _kinds(model: Model) -> list[tuple[int, int, int]]:
    """Each sampling weight, how many inputs have it, and the place of its digit in a code."""
    kinds, place = [], 1
    for weight, count in alike_inputs(model).items():
        kinds.append((weight, count, place))
        place *= count + 1
    return kinds


def means(model: Model, terms: Terms, sizes: Sequence[int]) -> list[Num]:
    """The expected cost, from Σ test weight · cost over the test points."""
    tops, scale = integers(terms.values(), mpz)
    costs, below = _per_test_weight(
        seen_sets(model, dict(zip(terms, tops, strict=True)), sizes[-1])
    )
    if model.design.repeats and not model.design.can_see_all(sizes[-1]):
        total, found = mpz(sum(sampling_weights(model))), weigh(model, [costs], sizes)
        return [
            mpq(cost, total**m * below * scale) for m, (cost,) in zip(sizes, found, strict=True)
        ]
    certain: dict[int, int] = defaultdict(int)
    for code, weight in zip(unseen_marks(model), test_weights(model), strict=True):
        certain[code] += weight
    masses, above = _per_test_weight(seen_sets(model, certain, sizes[-1]))
    found = weigh(model, [costs, masses], sizes)
    return [mpq(cost * above, mass * below * scale) for cost, mass in found]


def _per_test_weight(sums: Mapping[Seen, Num]) -> tuple[dict[Seen, int], int]:
    """Each divided by its test points' weight, over one denominator."""
    tops, scale = integers((mpq(c, s.asked) if s.asked else 0 for s, c in sums.items()), mpz)
    return dict(zip(sums, tops, strict=True)), scale


def seen_sets(model: Model, terms: Terms, most: int) -> dict[Seen, Num]:
    """The same polynomial of whole coefficients, by what is seen: up to `most` inputs."""
    design, asked = model.design, sum(test_weights(model))
    if by_mass(model):
        total = sum(sampling_weights(model))
        return {Seen(0, total - code, asked): c for code, c in terms.items() if c}
    found = {(code, 0, 0, asked): c for code, c in terms.items() if c}
    for weight, count, place in _kinds(model):
        step, factor = (place, 1) if design.repeats else (0, weight)
        loss = weight if design.off_training else 0
        grown: dict[tuple[int, int, int, int], Num] = defaultdict(int)
        for (missed, inputs, code, left), ways in found.items():
            rest, digit = divmod(missed, count + 1)
            free = count - digit
            for k in range(min(free, most - inputs) + 1):
                grown[rest, inputs + k, code + k * step, left - k * loss] += ways
                ways = ways * ((free - k) * factor) // (k + 1)
        found = grown
    return {Seen(*key[1:]): c for key, c in found.items()}


def weigh(
    model: Model, sums: Sequence[Mapping[Seen, Num]], sizes: Sequence[int]
) -> Iterator[list[Num]]:
    """At each size, each of these sums over the training sets, weighted by Π `sampling_weights`."""
    kinds = sorted(set[Seen]().union(*sums))
    position = {seen: i for i, seen in enumerate(kinds)}
    places = [sorted(position[seen] for seen, c in each.items() if c) for each in sums]
    factors = [[each[kinds[i]] for i in at] for each, at in zip(sums, places, strict=True)]
    chances = _powers if by_mass(model) else _covers if model.design.repeats else _sets
    for first, weights in chances(model, kinds, sizes):
        totals = []
        for at, coefficients in zip(places, factors, strict=True):
            some = slice(bisect_left(at, first), bisect_left(at, first + len(weights)))
            totals.append(dot(coefficients[some], (weights[i - first] for i in at[some])))
        yield totals


Weights: TypeAlias = Iterator[tuple[int, list[Num]]]
"""At each size: the first kind of training set that can occur, and the weights from there on."""


def _powers(model: Model, kinds: Sequence[Seen], sizes: Sequence[int]) -> Weights:
    """The sequences of draws that keep to a mass."""
    powers, reached = [mpz(1)] * len(kinds), 0
    for size in sizes:
        powers = [p * s.code ** (size - reached) for p, s in zip(powers, kinds, strict=True)]
        reached = size
        yield 0, powers


def _sets(model: Model, kinds: Sequence[Seen], sizes: Sequence[int]) -> Weights:
    """Distinct inputs. Their weights are in the coefficients already."""
    inputs = [seen.inputs for seen in kinds]
    for size in sizes:
        first = bisect_left(inputs, size)
        yield first, [1] * (bisect_right(inputs, size) - first)


def _covers(model: Model, kinds: Sequence[Seen], sizes: Sequence[int]) -> Weights:
    """The sequences of draws that hold exactly one set. The last draw is a repeat, or is new."""
    position = {seen.code: i for i, seen in enumerate(kinds)}
    inputs, wanted, total = [seen.inputs for seen in kinds], set(sizes), sum(test_weights(model))
    repeats, news = [total - seen.asked for seen in kinds], []
    for weight, count, place in _kinds(model):
        masses = [seen.code // place % (count + 1) * weight for seen in kinds]
        pairs = zip(kinds, masses, strict=True)
        news.append((masses, [position[seen.code - place] if mass else 0 for seen, mass in pairs]))
    ways = [mpz(1)] if kinds else []
    for size in range(sizes[-1] + 1):
        if size in wanted:
            yield 0, ways
        before = ways + [0] * (bisect_right(inputs, size + 1) - len(ways))
        ways = list(map(mul, before, repeats))
        for masses, smaller in news:
            ways = list(map(add, ways, map(mul, masses, map(before.__getitem__, smaller))))


@per_model
def sampling_kinds(model: Model) -> list[tuple[int, int]]:
    return list(alike_inputs(model).items())


def total_weight(model: Model) -> int:
    return sum(weight * count for weight, count in sampling_kinds(model))


def possible_codes(model: Model) -> int:
    """How many codes the sets of inputs have."""
    grid = prod(count + 1 for _, count in sampling_kinds(model)[:64])
    return capped(min(grid, total_weight(model) + 1) if by_mass(model) else grid)


def expansion_work(model: Model, most: int, codes: float, bits: float) -> tuple[float, float]:
    """`missed_sets.seen_sets` on so many terms of this length: its work, and how many it gives."""
    design, kinds = model.design, sampling_kinds(model)
    codes = min(codes, possible_codes(model))
    if by_mass(model):
        return codes * CALL, codes
    rests = [1.0]
    for _, count in reversed(kinds):
        rests.append(min(codes, rests[-1] * (count + 1)))
    steps, keys, grid, inputs, mass = 0.0, 1, 1, 0, 0
    for i, (weight, count) in enumerate(kinds, 1):
        steps += rests[-i] * keys * min(count / (1.5 if codes > 9 else 1) + 1, most + 1)
        inputs, mass, grid = inputs + count, mass + weight * count, capped(grid * (count + 1))
        keys = min(grid, binomial(i + most, i))
        if not design.repeats:
            keys = min(
                keys, (min(inputs, most) + 1) * (mass // 3 + 1 if design.off_training else 1)
            )
    bits += min(model.n, most * log2(model.n + 1)) + most * log2(kinds[0][0]) * (not design.repeats)
    return steps * (6 * STEP + 6 * addition(bits)) + keys * CALL, keys


def weighing_work(
    model: Model, sizes: Sequence[int], keys: float, sums: float, bits: float
) -> float:
    """`missed_sets.weigh`, for keys that are each in so many sums, and a quotient at each size."""
    m, design = sizes[-1], model.design
    length = m * log2(total_weight(model)) / 2 if design.repeats else 0
    term = sums * (2 * STEP + multiplication(length, bits) + addition(length + bits))
    quotients = len(sizes) * (5 * CALL + reduction(length + bits))
    if not design.repeats:
        return keys * (CALL + term) + quotients
    if not design.off_training:
        return len(sizes) * keys * (3 * STEP + 2 * addition(length) + term) + quotients
    kinds, reached = len(sampling_kinds(model)), keys * (1 - min(m, model.n) / (2 * m + 2))
    covering = keys * kinds * CALL + m * reached * (1 + kinds) * (1.5 * STEP + 2 * addition(length))
    return covering + len(sizes) * reached * term + quotients


def means_work(model: Model, sizes: Sequence[int], codes: float, bits: float) -> float:
    """`missed_sets.means`."""
    work, keys = expansion_work(model, sizes[-1], codes, bits)
    certain = len(sampling_kinds(model)) if model.design.off_training else 1
    work += expansion_work(model, sizes[-1], certain, 1)[0]
    if model.design.off_training:  # each weight that is left unseen is a denominator
        total = total_weight(model)
        bits += min(keys * log2(total), 1.5 * capped(total))
    work += keys * 2 * (CALL + multiplication(bits, model.n))
    return 50 * CALL + model.n * CALL + work + weighing_work(model, sizes, keys, 2, bits + model.n)

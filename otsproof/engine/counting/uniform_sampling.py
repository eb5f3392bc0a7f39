"""Under uniform sampling and no noise, the off-training-set curve in distinct inputs gives all.

The cost at a size in draws is a mixture of that curve, by the number of distinct inputs drawn. An
iid test point is either unseen, or seen, and then its label is certain.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import log2

from otsproof.engine.counting.row_costs import Risk
from otsproof.engine.prices import CALL, STEP, addition, multiplication, number_bytes, reduction
from otsproof.engine.seen_sets import sequences
from otsproof.engine.table import pays_by_row
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot, integers


def applies(model: Model, learner: Learner) -> bool:
    """Whether the learner is Bayes or Gibbs with the true prior, on such a problem."""
    plain = model.noise_free and model.uniform_sampling and model.design.tests_as_sampled
    return plain and pays_by_row(model, learner)


def reach(model: Model, sizes: Sequence[int]) -> int:
    """The most distinct inputs at which the off-training-set cost is needed."""
    return min(sizes[-1], model.n - 1)


def seen_cost(risk: Risk, label_masses: Sequence[int]) -> Fraction:
    """The cost at a training input, whose label is certain."""
    labels = range(len(label_masses))
    costs = (risk.of([int(y == label) for y in labels]) for label in labels)
    return mpq(dot(costs, label_masses)) / (sum(label_masses) * risk.scale)


def costs(model: Model, sizes: Sequence[int], unseen: Sequence[Num], seen: Num) -> list[Num]:
    """The model's costs, from `unseen[k]`, the off-training-set cost at k distinct inputs."""
    n, by_distinct = model.n, list(unseen)
    if not model.design.off_training:
        by_distinct = [(k * seen + (n - k) * cost) / n for k, cost in enumerate(unseen)] + [seen]
    if not model.design.repeats:
        return [by_distinct[size] for size in sizes]
    tops, scale = integers(by_distinct, mpz)
    wanted = set(sizes)
    return [
        mpq(dot(ways, tops), sum(ways[: len(tops)]) * scale)
        for size, ways in enumerate(sequences(n, sizes[-1]))
        if size in wanted
    ]


def costs_work(model: Model, sizes: Sequence[int], bits: float) -> float:
    """The microseconds of `costs`, if the given costs' common denominator has so many bits."""
    if not model.design.repeats:
        return (50 + 10 * len(sizes)) * CALL
    m, k = sizes[-1], reach(model, sizes) + 1
    length, terms = m * log2(model.n) / 2, k - k * k / (2 * m + 2)  # on average over the sizes
    counting = m * terms * (7 * STEP + 3 * addition(length))
    mixture = terms * multiplication(length, bits) + reduction(length + bits)
    return 50 * CALL + counting + len(sizes) * mixture + k * reduction(bits) / 4


def costs_memory(model: Model, sizes: Sequence[int], bits: float) -> float:
    """The bytes of `costs`: a long number for each size and each number of distinct inputs."""
    if model.design.repeats:
        bits += sizes[-1] * log2(model.n)
    return (len(sizes) + 2 * reach(model, sizes)) * number_bytes(bits)

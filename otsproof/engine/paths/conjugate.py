"""Dirichlet priors and the uniform prior, by symmetry and conjugacy.

Inputs are independent, so only the labels seen at the test point itself matter; or, for a shared
Dirichlet, all inputs are as one. Either way it is enough to study a single input.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log2
from operator import add, mul

from otsproof.engine.counting.row_costs import Risk
from otsproof.engine.counting.whole_numbers import sampling_bits
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    CALL,
    STEP,
    addition,
    binomial,
    bits_of,
    multiplication,
    reduction,
    summing,
)
from otsproof.engine.table import pays_by_row
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import Learner, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.numbers import balanced_sum, integers
from otsproof.model.priors import Dirichlet, Radial, identity


def is_shared(model: Model) -> bool:
    return isinstance(model.prior, Dirichlet) and model.prior.shared


def most_labels(model: Model, sizes: Sequence[int]) -> int:
    """The most labels that can bear on the test point."""
    if is_shared(model):
        return sizes[-1]
    if model.design.off_training:
        return 0
    return sizes[-1] if model.design.repeats else 1


def applies(request: Request) -> bool:
    model, learner, sizes, _ = request
    prior = model.prior
    independent = isinstance(prior, Dirichlet) or (isinstance(prior, Radial) and prior.uniform)
    if not (independent and pays_by_row(model, learner) and model.uniform_noise):
        return False
    return model.design.repeats or most_labels(model, sizes) != 1 or model.uniform_sampling


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    risks = _one_input(model, Risk(model, learner), most_labels(model, sizes))
    if is_shared(model):
        return [risks[size] for size in sizes]
    if model.design.off_training:
        return [risks[0]] * len(sizes)
    if not model.design.repeats:
        return [(size * risks[1] + (model.n - size) * risks[0]) / model.n for size in sizes]
    asked: Counter[Num] = Counter()
    test = model.design.test_weights
    for drawn, chance in zip(model.sampling, test, strict=True):
        asked[drawn] += chance
    curve, common = [mpq(0)] * (sizes[-1] + 1), integers(risks, mpz)
    for drawn, chance in asked.items():
        curve = [a + chance * b for a, b in zip(curve, binomial_means(common, drawn), strict=True)]
    return [curve[size] for size in sizes]


def binomial_means(values: tuple[list[int], int], chance: Num) -> list[Num]:
    """At each size, the mean of `values[j]`, where j counts the draws that fall on one input.

    The values are over one denominator.
    """
    hit, miss = chance.numerator, chance.denominator - chance.numerator
    (tops, scale), means = values, []
    while tops:
        means.append(mpq(tops[0], scale))
        tops, scale = [miss * a + hit * b for a, b in pairwise(tops)], scale * (hit + miss)
    return means


def _one_input(model: Model, risk: Risk, upto: int) -> list[Num]:
    """The expected cost at an input after 0, 1, …, `upto` labels from it."""
    r, prior = model.r, model.prior
    if isinstance(prior, Dirichlet):  # a state is one weight
        alpha, step = integers(prior.alpha)
        start = [mpz(1)]

        def factors(counts: tuple[int, ...], y: int) -> list[int]:
            return [alpha[y] + step * counts[y]]
    else:  # a state is a weight for each clean label
        channel = integers(p for row in (model.noise or [identity(r)])[0] for p in row)[0]
        start = [mpz(1)] * r

        def factors(counts: tuple[int, ...], y: int) -> list[int]:
            return channel[y::r]

    states, risks = {(0,) * r: start}, []
    for _ in range(upto + 1):
        following: dict[tuple[int, ...], list[int]] = {}
        rows = []
        for counts, weights in states.items():
            after = [list(map(mul, weights, factors(counts, y))) for y in range(r)]
            rows.append(list(map(sum, after)))
            for y, state in enumerate(after):
                if any(state):
                    grown = (*counts[:y], counts[y] + 1, *counts[y + 1 :])
                    before = following.get(grown)
                    following[grown] = list(map(add, before, state)) if before else state
        total = sum(map(sum, rows)) * risk.scale
        risks.append(mpq(balanced_sum(map(risk.of, rows))) / total)
        states = following
    return risks


def conjugate_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """A state is a count of each label at one input. Each has r successors, and is scored."""
    most, r, prior = most_labels(model, sizes), model.r, model.prior
    states = most * r + 1 if model.noise_free else binomial(most + r, r)
    if isinstance(prior, Dirichlet):
        bits = most * (bits_of(prior.alpha) + log2(most + 1)) / 1.5
    else:
        bits = most * bits_of(model.noise[0][0]) / 1.5 if model.noise else 1
    successor = (3 + r) * CALL + 15 * addition(bits)
    time = (100 + model.n + len(sizes)) * CALL + states * r * successor
    if is_gibbs(learner):
        time += states * (reduction(bits) / 2 + r * multiplication(bits, bits))
        if model.noise:  # every state brings a denominator of its own
            time += most * summing(0, states / (most + 1) * bits / 2)
            bits *= states / 4
    if not is_shared(model) and most > 1:  # a binomial mixture for each sampling weight
        bits += most * sampling_bits(model) / 2
        mixture = most / 2 * (3 * STEP + 4 * addition(bits)) + 2 * reduction(bits)
        time += len(model.sampling_weights) * most * mixture
    return time


def estimate(request: Request) -> Estimate:
    return Estimate(conjugate_work(*request[:3]), 0)


PATH = Path("conjugate", applies, estimate, run)

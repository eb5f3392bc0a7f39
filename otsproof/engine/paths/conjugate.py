"""Dirichlet priors and the uniform prior, by symmetry and conjugacy.

Inputs are independent, so only the labels seen at the test point itself matter; or, for a shared
Dirichlet, all inputs are as one. Either way it is enough to study a single input.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import log2
from operator import add, mul

from otsproof.engine.counting.row_costs import Risk
from otsproof.engine.draws import binomial_means, binomial_means_work
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    CALL,
    ITEM,
    addition,
    binomial,
    bits_of,
    multiplication,
    number_bytes,
    reduction,
    summing,
)
from otsproof.engine.table import pays_by_row
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import is_gibbs
from otsproof.model.number_types import Num, as_rational
from otsproof.model.numbers import balanced_sum, integers
from otsproof.model.priors import Dirichlet, Radial, identity


def _is_shared(model: Model) -> bool:
    return isinstance(model.prior, Dirichlet) and model.prior.shared


def _most_labels(model: Model, sizes: Sequence[int]) -> int:
    """The most labels that can bear on the test point."""
    if _is_shared(model):
        return sizes[-1]
    if model.design.off_training:
        return 0
    return sizes[-1] if model.design.repeats else 1


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    prior = model.prior
    independent = isinstance(prior, Dirichlet) or (isinstance(prior, Radial) and prior.uniform)
    if not (independent and pays_by_row(model, learner) and model.uniform_noise):
        return False
    if model.design.repeats or model.design.off_training or _is_shared(model):
        return True
    return model.uniform_sampling  # then each input is among m distinct ones with chance m/n


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    risks = _one_input(model, Risk(model, learner), _most_labels(model, sizes))
    if _is_shared(model):
        return [risks[size] for size in sizes]
    if model.design.off_training:
        return [risks[0]] * len(sizes)
    if not model.design.repeats:
        return [(size * risks[1] + (model.n - size) * risks[0]) / model.n for size in sizes]
    asked: dict[Num, Num] = defaultdict(int)  # the test weight of the inputs of each chance
    test = model.design.test_weights
    for drawn, chance in zip(model.sampling, test, strict=True):
        asked[drawn] += chance
    curve: list[Num] = [0] * (sizes[-1] + 1)
    tops, scale = integers(risks, mpz)
    for drawn, chance in asked.items():
        means = binomial_means(tops, scale, as_rational(drawn))
        curve = [a + chance * b for a, b in zip(curve, means, strict=True)]
    return [curve[size] for size in sizes]


def _one_input(model: Model, risk: Risk, upto: int) -> list[Fraction]:
    """The expected cost at an input after 0, 1, …, `upto` labels from it.

    A state is a count of each label seen, with weights in proportion to its probability.
    """
    r, prior = model.r, model.prior
    if isinstance(prior, Dirichlet):  # a state has one weight
        alpha, step = integers(prior.alpha)
        start = [mpz(1)]

        def factors(counts: tuple[int, ...], y: int) -> list[int]:
            return [alpha[y] + step * counts[y]]
    else:  # a state has a weight for each clean label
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


def estimate(request: Request) -> Estimate:
    """Each state of `_one_input` has r successors, and is scored."""
    model, learner, sizes, _ = request
    most, r, prior = _most_labels(model, sizes), model.r, model.prior
    states = most * r + 1 if model.noise_free else binomial(most + r, r)
    if isinstance(prior, Dirichlet):
        bits = most * (bits_of(prior.alpha) + log2(most + 1)) / 1.5
    else:
        bits = most * bits_of(model.noise[0][0]) / 1.5 if model.noise else 1
    successor = (2 + r) * CALL + 10 * addition(bits)
    time = (100 + model.n + len(sizes)) * CALL + states * r * successor
    memory = states * r / (most + r) * (2 * ITEM + 3 * r * number_bytes(bits))  # the last size's
    if is_gibbs(learner):
        time += states * (reduction(bits) / 2 + r * multiplication(bits, bits))
        if model.noise:  # every state brings a denominator of its own
            time += most * summing(0, states / (most + 1) * bits / 2)
            bits *= states / 4
    if not _is_shared(model) and most > 1:
        time += len(model.sampling_weights) * binomial_means_work(model, most, bits)
    return Estimate(time, memory + model.n * 8 + 3 * len(sizes) * number_bytes(bits))


PATH = Path("conjugate", applies, estimate, run)

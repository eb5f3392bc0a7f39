"""Exchangeable priors, Hamming balls and the uniform prior, without listing the functions.

All that k seen labels tell is how many of them differ from the center.
"""

from collections import Counter
from collections.abc import Sequence

from otsproof.engine.counting import uniform_sampling
from otsproof.engine.counting.row_costs import Risk
from otsproof.engine.counting.uniform_sampling import mixing_work
from otsproof.engine.counting.whole_numbers import loss_entries, weight_bits
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    ARRAY,
    CALL,
    STEP,
    addition,
    multiplication,
    reduction,
    summing,
)
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import Learner, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot, integers
from otsproof.model.priors import Radial


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    return isinstance(model.prior, Radial) and uniform_sampling.applies(model, learner)


def run(request: Request) -> list[Num]:
    import numpy as np

    model, learner, sizes, _ = request
    prior, risk, n, r = model.prior, Risk(model, learner), model.n, model.r
    assert isinstance(prior, Radial)
    # marginal[j]: the weight of one labelling of k + 1 inputs that is off center at j of them
    marginal = np.array([mpz(w) for w in integers(prior.weights)[0]], dtype=object)
    total = dot(marginal, map(prior.shell, range(n + 1)))
    centers, unseen = Counter(prior.center), []
    for k in reversed(range(n)):
        on, off = marginal[:-1], marginal[1:]
        if k <= uniform_sampling.reach(model, sizes):
            ways = np.array(_labellings(k, r), dtype=object)
            at_center, elsewhere = ways * on, ways * off
            cost = sum(
                count * risk.of_arrays([at_center if y == c else elsewhere for y in range(r)])
                for c, count in centers.items()
            )
            unseen.append(mpq(cost) / (n * total * risk.scale))
        marginal = on + (r - 1) * off
    masses = [centers[y] * on[0] + (n - centers[y]) * off[0] for y in range(r)]
    return uniform_sampling.costs(
        model, sizes, unseen[::-1], uniform_sampling.seen_cost(risk, masses)
    )


def _labellings(k: int, r: int) -> list[int]:
    """How many labellings of k inputs are off center at 0, 1, …, k of them."""
    ways = [mpz(1)]
    for j in range(k):
        ways.append(ways[-1] * (k - j) * (r - 1) // (j + 1))
    return ways


def radial_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """A triangle of marginals, and a row for each size and number of labels off center."""
    prior, n, k = model.prior, model.n, uniform_sampling.reach(model, sizes) + 1
    assert isinstance(prior, Radial)
    bits, centers = weight_bits(model), len(set(prior.center))
    entry = 1.2 * (STEP + addition(bits))
    row = 7 * STEP + centers * loss_entries(model) * entry + 2 * multiplication(k, bits / 2)
    time = 300 * CALL + n * n * entry + k * (8 + loss_entries(model)) * ARRAY + k * k / 2 * row
    if is_gibbs(learner):  # every row brings a denominator of its own
        rows, length = min(k / 2, prior.distances[-1] + 1), bits * (1 - k / (2 * n + 1)) / 2
        time += k * centers * (summing(rows, rows * length) + rows * reduction(bits))
        bits += k * rows * length
    return time + mixing_work(model, sizes, bits)


def estimate(request: Request) -> Estimate:
    return Estimate(radial_work(*request[:3]), 0)


PATH = Path("radial", applies, estimate, run)

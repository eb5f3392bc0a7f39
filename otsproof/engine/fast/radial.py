"""Exchangeable priors, Hamming balls and the uniform prior, without listing the functions.

All that k seen labels tell is how many of them differ from the center.
"""

from collections import Counter
from collections.abc import Sequence

from otsproof.engine.fast import occupancy
from otsproof.engine.fast.risk import Risk
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import Learner
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot, integers
from otsproof.model.priors import Radial


def serves(model: Model, learner: Learner, sizes: Sequence[int]) -> bool:
    return isinstance(model.prior, Radial) and occupancy.applies(model, learner)


def costs(model: Model, learner: Learner, sizes: Sequence[int]) -> list[Num]:
    import numpy as np

    prior, risk, n, r = model.prior, Risk(model, learner), model.n, model.r
    assert isinstance(prior, Radial)
    # marginal[j]: the weight of one labelling of k + 1 inputs that is off center at j of them
    marginal = np.array([mpz(w) for w in integers(prior.weights)[0]], dtype=object)
    total = dot(marginal, map(prior.shell, range(n + 1)))
    centers, unseen = Counter(prior.center), []
    for k in reversed(range(n)):
        on, off = marginal[:-1], marginal[1:]
        if k <= occupancy.reach(model, sizes):
            ways = np.array(_labellings(k, r), dtype=object)
            at_center, elsewhere = ways * on, ways * off
            cost = sum(
                count * risk.of_arrays([at_center if y == c else elsewhere for y in range(r)])
                for c, count in centers.items()
            )
            unseen.append(mpq(cost) / (n * total * risk.scale))
        marginal = on + (r - 1) * off
    masses = [centers[y] * on[0] + (n - centers[y]) * off[0] for y in range(r)]
    return occupancy.costs(model, sizes, unseen[::-1], occupancy.seen_cost(risk, masses))


def _labellings(k: int, r: int) -> list[int]:
    """How many labellings of k inputs are off center at 0, 1, …, k of them."""
    ways = [mpz(1)]
    for j in range(k):
        ways.append(ways[-1] * (k - j) * (r - 1) // (j + 1))
    return ways

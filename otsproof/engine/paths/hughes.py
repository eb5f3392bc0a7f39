"""Bayes and Gibbs under the class-conditional prior, by symmetry and conjugacy.

All inputs are alike, and the labels' distributions are independent. So only two things matter: how
often each label was drawn, and how many of those draws fell on the test point (Hughes, 1968).
"""

from collections.abc import Iterator
from itertools import product
from math import comb, log2, prod

from otsproof.engine.counting.row_costs import Risk
from otsproof.engine.draws import splits
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import CALL, ITEM, at_each, binomial, capped, multiplication, reduction
from otsproof.engine.table import pays_by_row
from otsproof.model.core import Model
from otsproof.model.gmp import mpq, mpz
from otsproof.model.learners import is_gibbs
from otsproof.model.number_types import Num, as_rational
from otsproof.model.numbers import balanced_sum, integers, multinomial
from otsproof.model.priors import ClassConditional


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    is_hughes = isinstance(model.prior, ClassConditional) and model.design.repeats
    return is_hughes and pays_by_row(model, learner)


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    risk = Risk(model, learner)
    return [
        balanced_sum(p * _cost(model, risk, counts) for counts, p in _label_counts(model, size))
        for size in sizes
    ]


def _label_counts(model: Model, pairs: int) -> Iterator[tuple[tuple[int, ...], Num]]:
    """How often each label is drawn, with the probability of that."""
    if model.size == "per-class":
        yield tuple(len(range(y, pairs, model.r)) for y in range(model.r)), 1
    else:
        for counts in splits(pairs, model.r):
            yield counts, mpq(multinomial(counts), model.r**pairs)


def _cost(model: Model, risk: Risk, counts: tuple[int, ...]) -> Num:
    """The expected cost, given how often each label was drawn."""
    assert isinstance(model.prior, ClassConditional)
    alpha = as_rational(model.prior.alpha[0])
    here, draw = mpz(alpha.numerator), alpha.denominator  # Pólya's urn, in whole numbers
    full = [model.n * here + draw * count for count in counts]
    shares = model.test_labels or (mpq(1, model.r),) * model.r
    factors, scale = integers(mpq(share) / size for share, size in zip(shares, full, strict=True))

    def rising(start: int, draws: int) -> int:
        return prod(start + draw * i for i in range(draws))

    # For each label and number of its draws at the test point: a weight, and the row's entry.
    options = [
        [
            (
                comb(m, k) * rising(here, k) * rising((model.n - 1) * here, m - k),
                (here + draw * k) * f,
            )
            for k in range(m + 1)
        ]
        for m, f in zip(counts, factors, strict=True)
    ]
    total = balanced_sum(
        prod(weight for weight, _ in hits) * risk.of([entry for _, entry in hits])
        for hits in product(*options)
    )
    weights = prod(rising(model.n * here, m) for m in counts)
    return mpq(model.n * total) / (weights * scale * risk.scale)


def estimate(request: Request) -> Estimate:
    model, learner, sizes, _ = request

    def work(pairs: int) -> int:
        r, bits = model.r, pairs * log2(model.n + pairs + 1)
        ways, rows = 1, capped((pairs // r + 1) ** r)
        if model.size != "per-class":
            ways, rows = binomial(pairs + r - 1, pairs), binomial(pairs + 2 * r - 1, pairs)
        each = (3 + r * r / 2) * CALL + r * multiplication(bits / r, bits)
        if is_gibbs(learner):
            each += reduction(bits)
        return capped(int(ways * (40 + pairs * pairs / r / 4) * CALL + rows * each))

    return Estimate(at_each(sizes, work), (sizes[-1] + model.n) * model.r * ITEM)


PATH = Path("hughes", applies, estimate, run, any_design=True)

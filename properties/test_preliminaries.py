"""Grossman, Knill and Wolpert (1995), §2.

In all these files, `models` takes the keys of `otsproof.strategies.problems`. Unless it is told
otherwise it has 1 to 5 inputs, 2 to 4 labels, and the defaults of a problem file: uniform sampling,
no noise, zero-one loss, sizes in draws, and testing off the training set.
"""

from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import assume, given

from otsproof.claims.cases import models, with_learner, with_size
from otsproof.claims.claim import Case
from otsproof.claims.results.cost_formula import within_reach
from otsproof.claims.results.noise_free_learners_fit import favouring_the_truth
from otsproof.engine import reference, table
from otsproof.engine.merging import Merging
from otsproof.model.learners import bayes, gibbs
from otsproof.model.priors import uniform


@given(
    with_learner(
        models(
            sampling="any",
            prior="any-stochastic",
            noise="any-by-input",
            loss="any-signed",
            test="any-kind",
            size="any",
            ties="any",
        ).filter(lambda model: model.prior.count <= 9),
        ordered=True,
        work=1200,
    ).map(within_reach)
)
def test_cost_formula(case):
    """Eq. 8, summed literally, is a fold over the joint table, for any learner."""
    assume(case.model.defined(case.m))
    folded = table.table_cost(case.model, case.learner, table.joint_table(case.model, case.m))
    assert reference.cost(case.model, case.learner, case.m) == folded


@given(with_learner(models(labels="2..3", inputs="1..4", sampling="any", prior="any", size="any")))
def test_nfl_over_priors(case):
    """A learner that is fixed before the prior errs with probability 1 − 1/r on the mean prior."""
    n, r = case.model.n, case.model.r
    assert case.but(truth=uniform(n, r)).cost(case.learner, case.m) == 1 - Fraction(1, r)


@given(
    with_learner(
        models(
            sampling="any",
            prior="any-stochastic",
            noise="any-by-input",
            guesses="any",
            loss="any-signed",
            test="any-kind",
            size="any",
            ties="any",
        ),
        work=2500,
    )
)
def test_bayes_is_optimal(case):
    """No learner beats Bayes, and scored by its guesses Bayes costs the same under any tie rule."""
    least = case.cost(bayes, case.m)
    assert least <= case.cost(case.learner, case.m)
    assert case.but(truth=case.model.prior).cost(bayes, case.m) == least


@given(
    with_size(
        models(sampling="any", prior="any", loss="any-signed", ties="any", test="iid").map(
            favouring_the_truth
        ),
        least=1,
        work=2500,
    )
)
def test_noise_free_learners_fit(case):
    """Without noise, Gibbs repeats a training label, and so does Bayes if that costs the least."""
    for d, _ in table.joint_table(case.model, case.m, Merging.ORDER):
        for x, y in d:
            assert bayes.guess(case.model, d, x)[y] == gibbs.guess(case.model, d, x)[y] == 1


@pytest.mark.parametrize("n", range(2, 8))
def test_curves_can_rise(n):
    """With a fair coin at the one rare input, both curves rise at every size."""
    prior = {"0" * n: 1, "0" * (n - 1) + "1": 1}
    case = Case.of(inputs=n, sampling=[2] * (n - 1) + [1], size="distinct", prior=prior)
    curve = [Fraction(j, (n + j) * (2 * j - 1)) for j in range(n, 0, -1)]
    assert case.curve(bayes) == case.curve(gibbs) == curve
    assert all(before < after for before, after in pairwise(curve))

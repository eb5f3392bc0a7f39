"""Baxter (1999): the uniform prior on Boolean functions, no noise, and sizes in draws."""

from fractions import Fraction

from hypothesis import given

from otsproof.claims.cases import models, often_disjoint, with_learner
from otsproof.claims.results.baxter_large_spaces import large_spaces
from otsproof.claims.results.baxter_theorem_1 import experiments
from otsproof.engine.merging import Merging
from otsproof.engine.table import joint_table
from otsproof.search.generators import any_learners, fitting_learners

HALF = Fraction(1, 2)
FIXED_TESTS = often_disjoint(models(labels=2, prior="uniform", sampling="any", test="any"))


@given(experiments())
def test_baxter_theorem_1(case):
    """After an adaptive sampler, on inputs that it has not seen, any learner errs half the time."""
    assert case.but(sampler=case.experiment).cost(case.learner, case.m) == HALF


@given(with_learner(FIXED_TESTS, any_learners, least=1, work=4000))
def test_baxter_disjoint_supports(case):
    """No training input is ever tested just if the supports are disjoint. Then the error is 1/2."""
    disjoint = not any(t and p for t, p in zip(case.model.test, case.model.sampling, strict=True))
    rows = joint_table(case.model, case.m, Merging.ORDER)
    assert all(q not in dict(d) for d, q in rows) == disjoint
    assert not disjoint or case.cost(case.learner, case.m) == HALF


@given(with_learner(FIXED_TESTS, fitting_learners, work=4000))
def test_baxter_overlap_escapes(case):
    """A learner that fits the data errs with probability ½ Σ t(x) (1 − π(x))ᵐ."""
    chances = zip(case.model.test, case.model.sampling, strict=True)
    assert case.cost(case.learner, case.m) == HALF * sum(t * (1 - p) ** case.m for t, p in chances)


@given(large_spaces())
def test_baxter_large_spaces(case):
    """Tested iid and uniformly on up to 990 inputs, it gains on 1/2, by at most m/(2n)."""
    assert 0 < HALF - case.cost(case.learner, case.m) <= Fraction(case.m, 2 * case.model.n)

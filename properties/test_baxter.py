"""Baxter (1999): the uniform prior on Boolean functions, no noise, and sizes in draws."""

from fractions import Fraction

from hypothesis import given

from otsproof.claims.catalogue import CLAIMS
from otsproof.engine.merging import Merging
from otsproof.engine.table import joint_table


@given(CLAIMS["baxter-theorem-1"].cases)
def test_baxter_theorem_1(case):
    """After an adaptive sampler, on inputs that it has not seen, any learner errs half the time."""
    assert case.cost(case.learner, case.m) == Fraction(1, 2)


@given(CLAIMS["baxter-disjoint-supports"].cases)
def test_baxter_disjoint_supports(case):
    """No training input is ever tested iff the supports are disjoint. Then the error is 1/2."""
    disjoint = not any(t and p for t, p in zip(case.model.test, case.model.sampling, strict=True))
    rows = joint_table(case.model, case.m, Merging.ORDER)
    assert all(q not in dict(d) for d, q in rows) == disjoint
    assert not disjoint or case.cost(case.learner, case.m) == Fraction(1, 2)


@given(CLAIMS["baxter-overlap-escapes"].cases)
def test_baxter_overlap_escapes(case):
    """A learner that fits the data errs with probability ½ Σ t(x) (1 − π(x))ᵐ."""
    chances = zip(case.model.test, case.model.sampling, strict=True)
    assert case.cost(case.learner, case.m) == Fraction(1, 2) * sum(
        t * (1 - p) ** case.m for t, p in chances
    )


@given(CLAIMS["baxter-large-spaces"].cases)
def test_baxter_large_spaces(case):
    """Tested iid and uniformly, a learner that fits the data beats 1/2, by at most m/(2n)."""
    assert (
        0 < Fraction(1, 2) - case.cost(case.learner, case.m) <= Fraction(case.m, 2 * case.model.n)
    )

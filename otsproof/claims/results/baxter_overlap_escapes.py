"""Any overlap between training and test inputs escapes no free lunch."""

from fractions import Fraction

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Case, Claim, Example
from otsproof.claims.settings import FIXED_TEST, OVERLAP
from otsproof.model.learners import anti_majority, majority, memoriser
from otsproof.model.number_types import Vector
from otsproof.search import generators


def _overlap_escapes(case: Case) -> bool:
    model, error = case.model, case.cost(case.learner, case.m)
    test: Vector = tuple(model.test)
    unseen = sum(t * (1 - p) ** case.m for t, p in zip(test, model.sampling, strict=True))
    return bool(error == unseen * Fraction(1, 2)) and (
        case.m == 0 or (error < Fraction(1, 2)) != premises.disjoint(case)
    )


claim = Claim(
    id="baxter-overlap-escapes",
    source="§4",
    title="Any overlap between training and test inputs escapes no free lunch",
    setting=(*premises.BAXTER_SETTING, premises.fixed_test),
    premises=(premises.uniform_prior, premises.fits_the_data),
    conclusion=_overlap_escapes,
    cases=cases.with_learner(
        cases.often_disjoint(models(labels=2, sampling="any", test="any")),
        generators.fitting_learners,
        work=4000,
    ),
    scope="1 to 5 inputs, and sizes within a budget of work",
    side=premises.disjoint,
    space=FIXED_TEST,
    variants=cases.with_each_of(memoriser, majority, anti_majority),
    rests_on=("baxter-theorem-1",),
    argument="""
The paper says that overlap avoids the negative conclusion; the formula is our way to make that
exact. Fix a test point x. If x is in the training set, the learner is right. If not, which happens
with probability (1 − π(x))ᵐ, the pairing in Theorem 1 shows that it is wrong half the time. Average
over t. For m ≥ 1 the power is below 1 just where π(x) > 0, so the sum is below 1 just if t has
weight there.

All of the gain is memory. On unseen inputs the learner is still no better than a coin.
""",
    example=Example("The supports share input 1.", OVERLAP, ("bayes", "memoriser"), 4),
)

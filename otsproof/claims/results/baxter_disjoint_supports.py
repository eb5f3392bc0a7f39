"""A fixed test that always avoids the data has a disjoint support."""

from fractions import Fraction

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Case, Claim, Example
from otsproof.claims.settings import FIXED_TEST, OVERLAP
from otsproof.engine.merging import Merging
from otsproof.engine.training_sets import training_inputs


def _disjoint_supports(case: Case) -> bool:
    inputs = training_inputs(case.model, case.m, Merging.ORDER)
    avoids = not any(case.model.test[x] for xs, _ in inputs for x in xs)
    return avoids == premises.disjoint(case) and (
        not avoids or case.cost(case.learner, case.m) == Fraction(1, 2)
    )


claim = Claim(
    id="baxter-disjoint-supports",
    source="§3",
    title="A fixed test that always avoids the data has a disjoint support",
    setting=(*premises.BAXTER_SETTING, premises.fixed_test),
    premises=(premises.uniform_prior, premises.some_data),
    conclusion=_disjoint_supports,
    cases=cases.with_learner(
        cases.often_disjoint(models(labels=2, sampling="any", test="any")), least=1, work=4000
    ),
    scope="1 to 5 inputs, and sizes within a budget of work",
    side=premises.disjoint,
    space=FIXED_TEST,
    rests_on=("baxter-theorem-1",),
    argument="""
With at least one draw, every input of positive sampling probability is in some possible training
set: the one that draws it every time. No other input is in any. So the possible training inputs are
exactly the sampling's support, which gives the equivalence. Then no test point is ever a training
input, and the pairing in Theorem 1 shows that every guess there is wrong half the time.

The second part needs the uniform prior. Under another, labels at some inputs can tell about labels
at others, and a learner can do well although the supports are disjoint.
""",
    example=Example(
        "Train on inputs 0 and 1, and test on input 2.",
        OVERLAP | {"test": [0, 0, 1]},
        ("bayes", "majority"),
        3,
    ),
)

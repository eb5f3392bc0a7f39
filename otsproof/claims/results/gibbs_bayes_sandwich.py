"""With a right prior and zero-one loss, binary Gibbs costs at most twice Bayes."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Claim, Corollary, Example, says
from otsproof.claims.settings import SMALL

CLAIM = "bayes(m) <= gibbs(m) <= 2 * bayes(m) * (1 - bayes(m))"


claim = Claim(
    id="gibbs-bayes-sandwich",
    source="Not in the papers",
    title="With a right prior and zero-one loss, binary Gibbs costs at most twice Bayes",
    premises=(premises.two_labels, premises.zero_one_loss, premises.true_prior),
    conclusion=says(CLAIM),
    corollaries=(Corollary(CLAIM),),
    conjecture={
        "inputs": "1..3",
        "prior": "any-stochastic",
        "noise": "any",
        "sampling": "any",
        "test": "any",
        "claim": CLAIM,
    },
    cases=cases.with_size(
        models(
            labels=2,
            sampling="any",
            prior="any-stochastic",
            noise="any-by-input",
            test="any-kind",
            size="any",
        )
    ),
    scope="1 to 5 inputs, and sizes within a budget of work",
    space=SMALL | {"inputs": "1..2"},
    rests_on=("bayes-is-optimal",),
    argument="""
On a row whose less likely label has the probability b, Bayes pays b and Gibbs pays 2b(1 − b), per
unit of the row's mass. As b ≤ 1/2, the second is at least the first. The function 2b(1 − b) is
concave, so by Jensen's inequality its mean over the rows is at most its value at the mean, which is
B. This is the classical bound for the nearest-neighbour rule, in the same form and for the same
reason; we claim nothing new for it.
""",
    example=Example(
        "Thresholds on four inputs, tested iid.",
        {"inputs": 4, "test": "iid", "prior": {"family": "thresholds"}},
        ("bayes", "gibbs"),
        3,
    ),
)

"""With a right prior, uniform sampling and negative type, OTS Gibbs never rises."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Claim, Corollary, Example, says
from otsproof.claims.settings import SMALL

CLAIM = "gibbs(m + 1) <= gibbs(m)"


claim = Claim(
    id="gibbs-monotone-ots",
    source="§4.3 and §5",
    title="With a right prior, uniform sampling and negative type, OTS Gibbs never rises",
    setting=(premises.ots_test, premises.guesses_are_labels),
    premises=(premises.uniform_sampling, premises.of_negative_type, premises.true_prior),
    conclusion=says(CLAIM),
    corollaries=(Corollary(CLAIM),),
    conjecture={
        "inputs": "2..3",
        "prior": "any-stochastic",
        "noise": "any",
        "loss": "any",
        "assume": ["negative_type(loss)"],
        "claim": CLAIM,
    },
    cases=cases.with_size(
        models(
            inputs="2..5",
            prior="any-stochastic",
            noise="any-by-input",
            loss="negative-type",
            size="any",
        ),
        ahead=1,
        work=4000,
    ),
    scope="2 to 5 inputs, 2 to 4 labels, both sizes, and up to 8 draws within a budget of work",
    space=SMALL,
    rests_on=("lemma-2", "theorem-3", "bayes-monotone-ots"),
    argument="""
In distinct inputs, and in draws while m + 1 < n, Lemma 2 gives a refinement and Theorem 3 applies.
For more draws, the argument for Bayes asks only that the cost of a row is homogeneous, and that
merging rows never lowers it. The Gibbs cost vᵀLv/Σv is homogeneous, and Theorem 3 is the rest.
""",
    example=Example(
        "A relative ideal: data does nothing for Bayes, and yet it helps Gibbs.",
        {"inputs": 3, "size": "distinct", "prior": {"family": "hamming-ball", "radius": 1}},
        ("gibbs", "bayes"),
    ),
)

"""With a right prior, uniform sampling and negative type, OTS Gibbs never rises."""

from otsproof.claims import premises
from otsproof.claims.cases import Sizes
from otsproof.claims.claim import Claim, Example, Generation
from otsproof.claims.premises import says
from otsproof.claims.results._examples import BALL

claim = Claim(
    source="§4.3 and §5",
    setting=(premises.ots_test, premises.guesses_are_labels),
    premises=(premises.uniform_sampling, premises.of_negative_type, premises.true_prior),
    conclusion=says("gibbs(m + 1) <= gibbs(m)"),
    draws=Generation(inputs="2..5", sizes=Sizes(work=4000, ahead=1)),
    rests_on=("lemma-2", "theorem-3", "bayes-monotone-ots"),
    argument="""
In distinct inputs, and in draws while m + 1 < n, Lemma 2 gives a refinement and Theorem 3 applies.
For more draws, the argument for Bayes asks only that the cost of a row is homogeneous, and that
merging rows never lowers it. The Gibbs cost vᵀLv/Σv is homogeneous, and Theorem 3 is the rest.
""",
    example=Example(
        "A relative ideal: data does nothing for Bayes, and yet it helps Gibbs.",
        BALL,
        ("gibbs", "bayes"),
    ),
)

"""If its prior is right, the iid Bayes curve never rises."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Claim, Corollary, Example, says
from otsproof.claims.settings import SMALL, TWINS

CLAIM = "bayes(m + 1) <= bayes(m)"


claim = Claim(
    id="bayes-monotone-iid",
    source="§4, after Theorem 1",
    title="If its prior is right, the iid Bayes curve never rises",
    setting=(premises.in_draws,),
    premises=(premises.iid_test, premises.true_prior),
    conclusion=says(CLAIM),
    corollaries=(Corollary(CLAIM),),
    conjecture={
        "inputs": "2..3",
        "prior": "any-stochastic",
        "noise": "any",
        "loss": "any",
        "sampling": "any",
        "test": "iid",
        "claim": CLAIM,
    },
    cases=cases.with_size(
        models(
            sampling="any",
            prior="any-stochastic",
            noise="any-by-input",
            guesses="any",
            loss="any-signed",
            test="iid",
        ),
        ahead=1,
    ),
    scope=cases.ANY,
    space=SMALL | {"sampling": "any", "test": "iid"},
    rests_on=("lemma-1", "theorem-1"),
    argument="""
By Lemma 1 the table at m + 1 draws refines the table at m, and by Theorem 1 Bayes costs no more on
a finer table. The curve need not fall: a second noisy label may only tie with the first.
""",
    example=Example("Two opposite targets, with noise.", TWINS | {"test": "iid"}, upto=5),
)

"""With a right prior and a loss of negative type, iid Gibbs never gets worse."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Claim, Corollary, Example, says
from otsproof.claims.settings import SMALL, TWINS

CLAIM = "gibbs(m + 1) <= gibbs(m)"


claim = Claim(
    id="gibbs-monotone-iid",
    source="§4.3",
    title="With a right prior and a loss of negative type, iid Gibbs never gets worse",
    setting=(premises.in_draws, premises.guesses_are_labels),
    premises=(premises.iid_test, premises.of_negative_type, premises.true_prior),
    conclusion=says(CLAIM),
    corollaries=(Corollary(CLAIM),),
    conjecture={
        "inputs": "2..3",
        "prior": "any-stochastic",
        "noise": "any",
        "loss": "any",
        "sampling": "any",
        "test": "iid",
        "assume": ["negative_type(loss)"],
        "claim": CLAIM,
    },
    cases=cases.with_size(
        models(
            sampling="any",
            prior="any-stochastic",
            noise="any-by-input",
            loss="negative-type",
            test="iid",
        ),
        ahead=1,
        work=4000,
    ),
    scope=cases.ANY,
    space=SMALL | {"sampling": "any", "test": "iid"},
    rests_on=("lemma-1", "theorem-3"),
    argument="""
By Lemma 1 the table at m + 1 draws refines the table at m, and by Theorem 3 Gibbs costs no more on
a finer table.
""",
    example=Example("Two opposite targets, with noise.", TWINS | {"test": "iid"}, ("gibbs",), 4),
)

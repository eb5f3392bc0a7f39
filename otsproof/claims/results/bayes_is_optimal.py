"""If its prior is right, no learner beats Bayes."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Case, Claim, Corollary, Example
from otsproof.model.learners import bayes, gibbs


def _bayes_is_optimal(case: Case) -> bool | None:
    model = case.model
    if not model.defined(case.m):
        return None
    least = case.cost(bayes, case.m)
    rivals = [case.learner, gibbs] if model.guesses == model.labels else [case.learner]
    # With a truth spelt out, Bayes is scored by its guesses, so the tie rule is really used.
    tied = (case.but(truth=model.nature, ties=rule) for rule in {model.ties, "split", "last"})
    same = all(variant.cost(bayes, case.m) == least for variant in tied)
    return same and all(least <= case.cost(rival, case.m) for rival in rivals)


claim = Claim(
    id="bayes-is-optimal",
    source="Eq. 2 and 9",
    title="If its prior is right, no learner beats Bayes",
    premises=(premises.true_prior,),
    conclusion=_bayes_is_optimal,
    corollaries=(Corollary("bayes(m) <= A(m)", (premises.among_the_guesses,)),),
    cases=cases.with_learner(
        models(
            sampling="any",
            prior="any-stochastic",
            noise="any-by-input",
            loss="any-signed",
            test="any-kind",
            size="any",
            ties="any",
            guesses="any",
        ),
        work=2500,
    ),
    scope=cases.ANY,
    space={"inputs": "1..2", "prior": "any", "m": "0..1"},
    rests_on=("cost-formula",),
    argument="""
By the cost formula a learner pays, on each row v of the joint table, an average of the entries of
Lv, weighted by its own chances of guessing. An average is at least the least entry, and Bayes pays
the least entry. Sum over the rows.

Tied guesses have equal entries, so the tie rule changes no row's cost. It can change the cost for
a single target, which matters for Corollary 1.
""",
    example=Example(
        "Thresholds on four inputs, tested iid.",
        {"inputs": 4, "test": "iid", "prior": {"family": "thresholds"}},
        ("bayes", "gibbs", "majority", "memoriser"),
        3,
    ),
)

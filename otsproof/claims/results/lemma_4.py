"""Under uniform sampling, Bayes gains nothing iff a fixed guess matches it."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Case, Claim, Example
from otsproof.claims.settings import DISTINCT
from otsproof.engine import table
from otsproof.engine.merging import Merging
from otsproof.engine.refinement import merge
from otsproof.model.learners import Constant, bayes
from otsproof.model.numbers import dot


def best_fixed_guess(case: Case) -> Constant:
    """A fixed guess's cost is a sum over test points, so the best is found point by point."""
    model = case.model
    rows = merge(table.joint_table(model, case.m, Merging.ORDER), lambda cell: ((), cell[1]))
    risks = [
        [dot(loss, rows.get(((), q), ())) for loss in model.loss.matrix] for q in range(model.n)
    ]
    return Constant("g", bytes(risk.index(min(risk)) for risk in risks))


def _no_gain(case: Case) -> bool:
    return bool(case.cost(bayes, case.m) == case.cost(bayes, 0))


def _lemma_4(case: Case) -> bool | None:
    if case.m == 0 or not case.model.defined(case.m):
        return None
    matched = case.cost(best_fixed_guess(case), case.m) == case.cost(bayes, case.m)
    return bool(_no_gain(case) == matched)


claim = Claim(
    id="lemma-4",
    source="§4.1, Lemma 4",
    title="Under uniform sampling, Bayes gains nothing iff a fixed guess matches it",
    setting=(premises.ots_test, premises.distinct_inputs, premises.true_prior),
    premises=(premises.uniform_sampling,),
    conclusion=_lemma_4,
    cases=cases.helpful_or_not(
        models(
            inputs="2..5",
            prior="any-stochastic",
            noise="any-by-input",
            guesses="any",
            loss="any-signed",
            size="distinct",
        )
    ),
    scope="2 to 5 inputs and 2 to 4 labels",
    side=_no_gain,
    space=DISTINCT | {"m": "1..2"},
    rests_on=("lemma-3", "bayes-is-optimal", "bayes-monotone-ots"),
    argument="""
The paper refers to a manuscript for this proof too. Write B(k) for the Bayes cost and G(g) for the
cost of a fixed g, which by Lemma 3 is the same at all sizes. Let g₀ be a Bayes guess on no data.
Then B(0) = G(g₀), and as Bayes is optimal, that is the least G(g).

If B(k) = B(0), then g₀ matches Bayes at k. If some g matches Bayes at k, then B(k) = G(g) ≥ B(0).
The curve never rises, so B(k) = B(0).
""",
    example=Example(
        "The fixed function 001 matches Bayes at size 1, where Bayes has gained nothing, and not "
        "at 2.",
        {
            "inputs": 3,
            "size": "distinct",
            "prior": {"000": 1, "011": 1, "101": 1},
            "learners": {"g": {"kind": "constant", "guess": "001"}},
        },
        ("bayes", "g"),
    ),
)

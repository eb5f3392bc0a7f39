"""Statements for every number of inputs, and one for each reason to reject such a statement."""

from otsproof.proofs.statements import certificate
from otsproof.verifier.every_n import OPEN

TWICE = "gibbs(m) <= 2 * bayes(m)"
FALLS = "own(m + 1) <= own(m)"
GIBBS = "draw({y: predictive(d, q)(y) for y in labels})"
VOTE = "sum(gibbs(d, q) for i in range(3)) >= 2"


def statement(condition, own=GIBBS, r=2, more=None, **keys):
    problem = OPEN | {
        "labels": r,
        "sampling": "any",
        "test": "iid",
        "size": "draws",
        "loss": [[int(g != y) for y in range(r)] for g in range(r)],
        "answers": list(range(r)),
        "ties": "split",
        "learners": {"own": {"kind": "predict", "term": own}},
    }
    said = {"claim": "every-n", "condition": condition, "assume": [], "parameters": {}, "from": 0}
    return said | {"cases": [{"problem": problem | keys}]} | (more or {})


def bare(condition=FALLS, own=GIBBS, **keys):
    """A certificate with no steps."""
    return certificate(statement(condition, own, **keys), {"cases": [[]]})


NO_GOALS = bare("bayes(m + 1) <= bayes(m)")
INVALID = {
    "it uses what version 2 does not have": [NO_GOALS | {"version": 2}],
    "a row need not meet an assumption": [bare(more={"assume": ["bayes(m) > 0"]})],
    "a name is malformed": [bare(more={"parameters": {"f(x)": [0, 1]}})],
    "a parameter's range is empty": [bare(more={"parameters": {"c": [1, 0]}})],
    "a term is undefined": [bare(own=own) for own in ("1 / 0", "min([])", "draw({0: -1})")],
    "the rules need a true prior": [bare(truth="any")],
}
NOT_LINEAR = {
    "none of its sizes is always the smallest": [bare("bayes(m) <= bayes(3)")],
    "it would not follow even if": [bare("bayes(m) <= bayes(m + 1)")],
    "off the training set, a concave price": [bare(test="ots")],
    "a concave price stops a rise under this test only": [bare(size="distinct")],
    "the claim has a step that is not polynomial": [bare("gibbs(m) / bayes(m) <= 2")],
    "the claim has m outside a size": [bare("bayes(m) <= m")],
    "the claim has n, which is no cost": [bare("bayes(m) <= n")],
    "the claim is not made of inequalities": [bare("bayes(m) != 1")],
    "a size is not linear in m": [bare("bayes(m * m) <= 1")],
    "majority is no rule": [bare("majority(m) <= 1")],
    "own compares tables": [bare(own="{0: predictive(d, q)(0)} == {0: 1}")],
    "own is no rule, as it uses": [
        bare(own="1 if relative_ideal(prior) else 0"),
        bare(own="q"),
        bare(own="[1](0)"),
        bare(own="coin", more={"let": ["coin = draw([0, 1])"]}),
    ],
}

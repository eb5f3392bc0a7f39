"""Under the uniform prior, every learner errs half the time on unseen inputs."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.cases import Case
from otsproof.claims.claim import Claim, Example, Generation
from otsproof.claims.premises import Premise
from otsproof.engine import reference
from otsproof.engine.table import joint_table
from otsproof.model.core import Training
from otsproof.model.learners import bayes, majority
from otsproof.model.number_types import Num
from otsproof.model.numbers import normalised
from otsproof.model.priors import Mixture, Situated, all_words, observed

QUERY = (
    "draw({{x: ({} * x + (x + 1) * sum(({} * d[i][0] + {} * d[i][1] + 1) * (i + {})"
    " for i in range(len(d)))) % 5 for x in inputs}})"
)
"""An adaptive sampler, given four numbers: each input's weight scrambles the pairs so far."""


def _likelihoods(case: Case) -> dict[bytes, dict[Training, Num]]:
    """P(d | f) for each function f, where it is not 0. A target may have its own sampling."""
    model, found = case.model, {}
    listed = {tuple(observed(f, 2, None)): f for f in model.nature.listed().merged()}
    for f in all_words(model.n, 2):
        alone = model.but(truth=Mixture((listed.get(observed(f, 2, None), f),), (1,)))
        found[f] = {d: chance for _, _, d, chance in reference.runs(alone, case.m)}
    return found


def _is_vertical(case: Case) -> bool:
    """P(d | f) is the same for all f that agree on the inputs of d."""
    found = _likelihoods(case)
    return all(
        found[f].get(d, 0) == found[f[:x] + bytes([1 - f[x]]) + f[x + 1 :]].get(d, 0)
        for f in found
        for d, x in product(found[f], range(case.model.n))
        if x not in dict(d)
    )


def _has_one_test(case: Case) -> bool:
    """After each training set d, all targets that can give it have the same P(q | d)."""
    tests: dict[Training, dict[int, Num]] = {}
    for _, f, d, _ in reference.runs(case.model, case.m):
        test = {q: chance for (q, _), chance in case.model.design.test_pair(f, d).items()}
        if tests.setdefault(d, test) != test:
            return False
    return True


def _avoids_training(case: Case) -> bool:
    return not any(q in dict(d) for d, q in joint_table(case.model, case.m))


def _error_is_half(case: Case) -> bool:
    return case.cost(case.learner, case.m) == Fraction(1, 2)


@st.composite
def _any_query(draw: st.DrawFn, case: Case) -> Case:
    """Draw an adaptive sampler, and an affordable size that leaves a test point."""
    numbers = draw(st.lists(st.integers(0, 4), min_size=4, max_size=4))
    query = Case.of(inputs=case.model.n, query=QUERY.format(*numbers)).model.query
    most_draws = {1: 0, 2: 5, 3: 4, 4: 3, 5: 2}[case.model.n]
    sizes = [m for m in range(most_draws + 1) if _leaves_a_test_point(case.but(query=query), m)]
    return replace(case.but(query=query), m=draw(st.sampled_from(sizes)))


def _leaves_a_test_point(case: Case, size: int) -> bool:
    design = case.model.design
    return any(design.test_pair(f, d) for _, f, d, _ in reference.runs(case.model, size))


def _some_designs(case: Case) -> Iterator[Case]:
    """The case; and with each target sampled twice as often where its label is 1, or tested iid."""
    chances = case.model.prior.listed().merged()
    rows = (observed(f, 2, None) for f in chances)
    likes_ones = tuple(Situated(f, normalised(1 + one for _, one in f)) for f in rows)
    priors = case.model.prior, Mixture(likes_ones, tuple(chances.values()))
    for prior, test, learner in product(priors, ("ots", "iid"), (bayes, majority)):
        yield replace(case.but(prior=prior, test=test), learner=learner)


claim = Claim(
    source="Theorem 1",
    setting=(
        *premises.BAXTER_SETTING,
        Premise(
            "experiment",
            "There is a likelihood P(d | f) and a test distribution P(q | d), on these inputs.",
            _has_one_test,
            impose=_any_query,
        ),
    ),
    premises=(
        premises.uniform_prior,
        Premise(
            "vertical-likelihood", "P(d | f) depends on f only at the inputs of d.", _is_vertical
        ),
        Premise("test-avoids-training", "No training input is ever tested.", _avoids_training),
    ),
    conclusion=_error_is_half,
    draws=Generation(varies=("sampling",), steps=(cases.any_learner,)),
    tested_on="1 to 5 inputs, adaptive samplers, and up to 5 draws",
    variants=_some_designs,
    rests_on=("cost-formula",),
    argument="""
Fix d and a test point q outside it. Pair each target f with the one that differs from it at q only.
The two have the same prior weight, the same likelihood because it is vertical, and the same chance
of q being asked. The learner's guess depends on d and q alone, so its chances of erring on the two
add up to 1. So the error is half the weight of each pair, and half of the total.

The paper writes the expectation as one over d and then one over f. It must be read as the joint
distribution of the two, since the labels in d come from f.

The likelihood must be vertical. Suppose that each target has its inputs drawn twice as often where
its label is 1. Then an input that was not drawn is more likely to have the label 0, and Bayes uses
that: on two inputs, one draw brings its error down to 5/12.
""",
    example=Example(
        "Iid draws from a skewed sampling are one vertical likelihood.",
        {"inputs": 4, "sampling": [1, 2, 3, 4]},
        ("bayes", "majority", "anti-majority"),
        3,
    ),
)

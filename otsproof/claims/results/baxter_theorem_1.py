"""Under the uniform prior, every learner errs half the time on unseen inputs."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.cases import Case
from otsproof.claims.claim import Claim, Draws, Example
from otsproof.claims.experiments import Experiment
from otsproof.claims.premises import Premise
from otsproof.engine import reference
from otsproof.model.core import Training
from otsproof.model.learners import bayes, majority
from otsproof.model.number_types import Num
from otsproof.model.priors import all_words, evenly


def _likelihoods(case: Case) -> dict[bytes, dict[Training, Num]]:
    """P(d | f) for each function f, where it is not 0."""
    adaptive, found = case.model.but(sampler=case.experiment), {}
    for f in all_words(case.model.n, 2):
        runs = reference.runs(adaptive.but(truth=evenly((f,))), case.m)
        found[f] = {d: chance for _, _, d, chance in runs}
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


def _avoids_training(case: Case) -> bool:
    possible = {d for found in _likelihoods(case).values() for d in found}
    return not any(case.experiment.test(d)[x] for d in possible for x, _ in d)


def _error_is_half(case: Case) -> bool:
    adaptive = case.but(sampler=case.experiment, engine="table")  # the one path for this design
    return adaptive.cost(case.learner, case.m) == Fraction(1, 2)


@st.composite
def _any_experiment(draw: st.DrawFn, case: Case) -> Case:
    """Draw a vertical experiment that tests off the training set, and an affordable size."""
    most_draws = {1: 0, 2: 5, 3: 4, 4: 3, 5: 2}[case.model.n]
    experiment = Experiment(case.model.n, seed=draw(st.integers(0, 99)))
    return replace(case, m=draw(st.integers(0, most_draws)), experiment=experiment)


def _some_experiments(case: Case) -> Iterator[Case]:
    for peeks, retests, learner in product((False, True), (False, True), (bayes, majority)):
        yield replace(case, learner=learner, experiment=Experiment(case.model.n, 0, peeks, retests))


claim = Claim(
    source="Theorem 1",
    setting=(
        *premises.BAXTER_SETTING,
        Premise(
            "experiment",
            "There is a likelihood P(d | f) and a test distribution P(q | d), on these inputs.",
            lambda case: case.experiment.n == case.model.n,
            impose=_any_experiment,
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
    draws=Draws(varies=(), steps=(cases.any_learner,)),
    tested_on="1 to 5 inputs, adaptive samplers, and up to 5 draws",
    variants=_some_experiments,
    rests_on=("cost-formula",),
    argument="""
Fix d and a test point q outside it. Pair each target f with the one that differs from it at q only.
The two have the same prior weight, the same likelihood because it is vertical, and the same chance
of q being asked. The learner's guess depends on d and q alone, so its chances of erring on the two
add up to 1. So the error is half the weight of each pair, and half of the total.

The paper writes the expectation as one over d and then one over f. It must be read as the joint
distribution of the two, since the labels in d come from f.
""",
    example=Example(
        "Iid draws from a skewed sampling are one vertical likelihood.",
        {"inputs": 4, "sampling": [1, 2, 3, 4]},
        ("bayes", "majority", "anti-majority"),
        3,
    ),
)

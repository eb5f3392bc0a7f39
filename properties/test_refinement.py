"""Grossman, Knill and Wolpert (1995), §3 to §4.1."""

from hypothesis import assume, given

from otsproof.claims.cases import helpful_or_not, models, refinements, with_learner, with_size
from otsproof.claims.claim import is_constant
from otsproof.claims.results.lemma_2 import with_room_left
from otsproof.claims.results.lemma_4 import best_fixed_guess
from otsproof.engine.refinement import drop_last_pair, merge
from otsproof.engine.table import joint_table, table_cost
from otsproof.model.learners import bayes
from otsproof.search.generators import constant_learners

ANY_PRIOR_AND_NOISE = {"prior": "any-stochastic", "noise": "any-by-input"}
ANY_LOSS = {"guesses": "any", "loss": "any-signed"}


@given(
    with_size(
        models(test="iid", sampling="any", **ANY_PRIOR_AND_NOISE), ahead=1, ordered=True, work=4000
    )
)
def test_lemma_1(case):
    """Tested iid, dropping the last pair turns the table at m + 1 into the table at m."""
    model, m = case.model, case.m
    assert merge(joint_table(model, m + 1), drop_last_pair) == joint_table(model, m)


@given(
    with_room_left(
        models(inputs="2..5", test="ots", sampling="uniform", size="any", **ANY_PRIOR_AND_NOISE)
    )
)
def test_lemma_2(case):
    """So it does off the training set, under uniform sampling, if m + 1 < n."""
    model, m = case.model, case.m
    assume(m + 1 < model.n)
    assert merge(joint_table(model, m + 1), drop_last_pair) == joint_table(model, m)


@given(refinements(models(prior="any", **ANY_LOSS)))
def test_theorem_1(case):
    """Bayes costs no more on a finer table, whatever the table and the map T are."""
    fine, coarse = case.refinement.fine, case.refinement.coarse
    assert table_cost(case.model, bayes, fine) <= table_cost(case.model, bayes, coarse)


@given(with_size(models(test="iid", sampling="any", **ANY_PRIOR_AND_NOISE, **ANY_LOSS), ahead=1))
def test_bayes_monotone_iid(case):
    """The iid Bayes curve never rises, under any sampling."""
    assert case.cost(bayes, case.m + 1) <= case.cost(bayes, case.m)


@given(
    with_size(
        models(
            "2..5", test="ots", sampling="uniform", size="any", **ANY_PRIOR_AND_NOISE, **ANY_LOSS
        ),
        ahead=1,
    )
)
def test_bayes_monotone_ots(case):
    """Under uniform sampling, neither does the off-training-set one, in either kind of size."""
    assert case.cost(bayes, case.m + 1) <= case.cost(bayes, case.m)


DISTINCT = {"inputs": "2..5", "test": "ots", "sampling": "uniform", "size": "distinct"}


@given(with_learner(models(**DISTINCT, **ANY_PRIOR_AND_NOISE, **ANY_LOSS), constant_learners))
def test_lemma_3(case):
    """Under uniform sampling, a learner that ignores the data has a flat curve."""
    assert is_constant(case.curve(case.learner))


@given(helpful_or_not(models(**DISTINCT, **ANY_PRIOR_AND_NOISE, **ANY_LOSS)))
def test_lemma_4(case):
    """Bayes has gained nothing at size k if and only if a fixed guess matches it there."""
    at_k = case.cost(bayes, case.m)
    assert (at_k == case.cost(bayes, 0)) == (at_k == case.cost(best_fixed_guess(case), case.m))

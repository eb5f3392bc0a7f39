"""Grossman, Knill and Wolpert (1995), §4.3."""

from hypothesis import given
from hypothesis import strategies as st

from otsproof.claims.cases import models, refinements, with_size
from otsproof.claims.claim import Case
from otsproof.engine.negative_type import is_negative_type
from otsproof.engine.table import table_cost
from otsproof.model.learners import gibbs
from otsproof.proofs.identities import gibbs_gap

ANY_PRIOR_AND_NOISE = {"prior": "any-stochastic", "noise": "any-by-input"}


@given(refinements(models(prior="any", loss="negative-type")))
def test_theorem_3(case):
    """For a loss of negative type, Gibbs costs no more on a finer table."""
    fine, coarse = case.refinement.fine, case.refinement.coarse
    assert table_cost(case.model, gibbs, fine) <= table_cost(case.model, gibbs, coarse)


@given(refinements(models(prior="any", loss="any-signed")))
def test_the_sum_of_squares(case):
    """For any loss, what merging rows changes is the sum of squares that the paper gives."""
    rows = [row for row in case.refinement.fine.values() if any(row)]
    assert not rows or gibbs_gap(case.model, rows) == 0


@given(
    values=st.lists(st.fractions(-20, 20, max_denominator=6), min_size=2, max_size=6, unique=True),
    loss=st.sampled_from(["zero-one", "quadratic"]),
)
def test_standard_losses_qualify(values, loss):
    """Zero-one and quadratic loss are of negative type, whatever the labels' values."""
    case = Case.of(inputs=1, labels=values, loss=loss)
    assert is_negative_type(case.model)


@given(
    with_size(
        models(test="iid", sampling="any", loss="negative-type", **ANY_PRIOR_AND_NOISE),
        ahead=1,
        work=4000,
    )
)
def test_gibbs_monotone_iid(case):
    """For a loss of negative type, the iid Gibbs curve never rises, under any sampling."""
    assert case.cost(gibbs, case.m + 1) <= case.cost(gibbs, case.m)


@given(
    with_size(
        models(
            inputs="2..5",
            test="ots",
            sampling="uniform",
            size="any",
            loss="negative-type",
            **ANY_PRIOR_AND_NOISE,
        ),
        ahead=1,
        work=4000,
    )
)
def test_gibbs_monotone_ots(case):
    """Under uniform sampling, neither does the off-training-set one, in either kind of size."""
    assert case.cost(gibbs, case.m + 1) <= case.cost(gibbs, case.m)

"""The papers' algebra, on symbols: each identity holds, and fails once it is broken."""

from fractions import Fraction

import pytest
import sympy

from otsproof.engine.refinement import one_more_pair
from otsproof.proofs import identities


@pytest.mark.parametrize(
    "shape",
    [(1, 2, 1, "iid"), (2, 3, 1, "iid"), (3, 2, 2, "iid"), (2, 3, 0, "ots"), (4, 2, 2, "ots")],
)
def test_the_lemmas_are_identities(shape):
    assert identities.symbolic_lemma(*shape).first_difference() is None


@pytest.mark.parametrize("n", [3, 4])
def test_lemma_2_is_none_once_no_new_input_is_left(n):
    assert identities.symbolic_lemma(n, 2, n - 1, "ots").first_difference() is not None


def test_lemma_2_is_none_under_skewed_sampling():
    model = identities.symbolic_model(2, 2, "ots").but(sampling=(Fraction(2, 3), Fraction(1, 3)))
    assert one_more_pair(model, 0).first_difference() is not None


def test_the_counting_step_is_the_sum_that_it_stands_for():
    step = identities.counting_step()
    for n in range(2, 8):
        for k in range(n):  # the inputs 0..k − 1 are seen, and n − 1 is the test point
            total = sum(Fraction(1, n - len({*range(k), x})) for x in range(n - 1))
            values = dict(
                zip(sympy.symbols("n k", integer=True, nonnegative=True), (n, k), strict=True)
            )
            assert step.subs(values) == total
            assert (total == Fraction(n, n - k)) == (k < n - 1)


@pytest.mark.parametrize(("labels", "rows"), [(2, 2), (2, 3)])
def test_the_sum_of_squares(labels, rows):
    assert identities.gibbs_merge_gap(labels, rows) == 0


def test_the_sum_of_squares_fails_for_another_cost(monkeypatch):
    monkeypatch.setattr(identities, "gibbs_cost", lambda model, row: row[0])
    assert identities.gibbs_merge_gap(2, 2) != 0

"""Grossman, Knill and Wolpert (1995), §4.2."""

from fractions import Fraction

import pytest
from hypothesis import given

from otsproof.claims.cases import Case, is_constant
from otsproof.claims.catalogue import CLAIMS
from otsproof.engine import cube
from otsproof.model.learners import Constant, bayes


@given(CLAIMS["hamming-ball-is-ideal"].cases)
def test_hamming_ball_is_ideal(case):
    """No two functions of a Hamming ball break the definition of a relative ideal."""
    assert case.breaking_pairs(case.g) == []


@given(CLAIMS["theorem-2"].cases)
def test_theorem_2(case):
    """The Bayes curve is constant if and only if the prior is a relative ideal."""
    prior = cube.weights_of(case.model)
    assert is_constant(case.curve(bayes)) == cube.is_ideal(prior, case.model.n)


@given(CLAIMS["chain-argument"].cases)
def test_chain_argument(case):
    """Some pair shows that g is no center iff some edge does, and iff Bayes beats g at n − 1."""
    n, g = case.model.n, case.g
    edge = cube.breaking_edge(cube.weights_of(case.model), g)
    beaten = case.cost(bayes, n - 1) < case.cost(Constant("g", g), n - 1)
    assert bool(case.breaking_pairs(g)) == (edge is not None) == beaten


@given(CLAIMS["corollary-1"].cases)
def test_corollary_1(case):
    """Under a relative ideal, with ties toward its center, each target's curve is flat."""
    assert all(is_constant(curve) for curve in case.target_curves())


@pytest.mark.parametrize("ties", ["split", "first", "last"])
def test_fixed_target_can_rise(ties):
    """The average falls, and yet the cost of the target 00 rises, under any tie rule."""
    case = Case.of(inputs=2, size="distinct", prior={"00": 1, "01": 2, "10": 2}, ties=ties)
    assert case.curve(bayes) == [Fraction(2, 5), Fraction(1, 5)]
    assert case.target_curves() == [[0, 1], [Fraction(1, 2), 0], [Fraction(1, 2), 0]]

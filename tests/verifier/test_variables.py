"""The verifier's random variables have the values that their definitions give."""

from fractions import Fraction

import pytest

from otsproof import verifier
from tests.oracles.certificates import accepts, altered, conjecture, counterexample, leaf, spec
from tests.oracles.second_version import SECOND, THRESHOLDS, second, value_of, with_class

CLEAN = with_class(THRESHOLDS, truth="001")
NOISY = with_class(THRESHOLDS, truth="001", noise="1/10", ties="first")
FEW = spec(sampling=[9, 1], prior="01", learners={"zero": {"kind": "constant", "guess": "00"}})
COIN = spec(1, test="iid", prior={"family": "dirichlet", "alpha": [1, 1]})
TWINS = with_class("00 11", learners={"likeliest": {"kind": "map"}}, truth="00")

EITHER = {"zero": {"kind": "constant", "guess": "00"}, "one": {"kind": "constant", "guess": "11"}}
PICKING = with_class(
    "00 11", truth="00", learners=EITHER | {"cv": {"kind": "cross-validation", "among": [*EITHER]}}
)


@pytest.mark.parametrize(
    ("problem", "term", "start", "values"),
    [
        (CLEAN, "P(risk(erm, m) > 1/4)", 0, "3/4 11/18 23/54 47/162"),
        (CLEAN, "P(risk(erm, m, ties='worst') > 1/4)", 0, "1 1 7/9 5/9"),
        (CLEAN, "P(risk(erm, m + 1) > risk(erm, m))", 0, "5/24 14/81 32/243 68/729"),
        (NOISY, "E(train(erm, m))", 0, "- 0 19/450 137/2250 14743/202500"),
        (NOISY, "E(risk(erm, m) - train(erm, m))", 1, "133/450 79/375 1591/10125"),
        (NOISY, "Var(loo(erm, m))", 0, "- 209/900 10393/101250 417239/5062500"),
        (NOISY, "E((loo(erm, m) - risk(erm, m))**2)", 1, "173/500 37/250 115919/1012500"),
        (NOISY, "Var(kfold(erm, m, 2))", 1, "- 10393/101250 1165433/15187500 1255931/20250000"),
        (NOISY, "E(risk(erm, m), given=train(erm, m) == 0)", 1, "133/450 749/3090 33647/165510"),
        (FEW, "P(train(zero, m) == 0)", 5, "59049/100000"),
        # Naming a risk, even in what is given, conditions on a test point: 9**5 : 1.
        (FEW, "P(train(zero, m) == 0, given=risk(zero, m) >= 0)", 5, "59049/59050"),
        (FEW, "P(train(zero, m) == 0 and risk(zero, 1) >= 0)", 5, "59049/100000"),
        (FEW, "P(train(zero, m) == 0 and E(risk(zero, m)) >= 0)", 5, "59049/100000"),
        (FEW, "E(1 / train(zero, m))", 1, "-"),
        (FEW, "E(1 / train(zero, m), given=train(zero, m) > 0)", 1, "1 37/19"),
        # Given an error in two draws, there are two with chance 1/19, so it is (1/2)² · 18/19².
        (FEW, "Var(train(zero, m), given=train(zero, m) > 0)", 2, "9/722"),
        (FEW, "E(train(zero, m) ** 0 + train(zero, m) ** -1, given=train(zero, m) > 0)", 1, "2"),
        (FEW, "E(1, given=train(zero, m) > 1)", 1, "-"),
        (FEW, "E(kfold(zero, 2, m / 2))", 0, "- - 1/10 - 1/10 - -"),
        # A choice is made once, and a coin that is flipped afresh is averaged.
        *((TWINS, f"Var(risk({name}, m))", 0, "1/4 0") for name in ("erm", "likeliest", "gibbs")),
        (PICKING, "Var(risk(cv, m))", 0, "1/4 0"),
        (TWINS, "Var(risk(bayes, m))", 0, "0 0"),
        (TWINS, "P(risk(erm, m) == risk(erm, m + 0))", 0, "1"),
        (TWINS, "P(risk(erm, m) == risk(gibbs, m))", 0, "1/2"),
        # With a bias t and a drawn bias s, both uniform, Gibbs's risk is t(1 - s) + s(1 - t).
        (COIN, "Var(risk(majority, m))", 0, "0 1/18"),
        (COIN, "Var(risk(gibbs, m))", 0, "1/36"),
        (COIN, "E((risk(gibbs, m) - gibbs(m)) ** 2)", 0, "1/36"),
        (COIN, "E(train(gibbs, m))", 1, "1/3"),
        (COIN, "P(loo(majority, m) == 0)", 2, "2/3"),
    ],
)
def test_values(problem, term, start, values):
    expected = [None if value == "-" else Fraction(value) for value in values.split()]
    assert [value_of(term, problem, start + i) for i in range(len(expected))] == expected


@pytest.mark.parametrize(
    ("words", "dimension"),
    [
        ("01", 0),
        ("0 1", 1),
        (THRESHOLDS, 1),
        ("00 01 10 11", 2),
        ("0000 0001 0010 0100 1000 0011 0101 1001 0110 1010 1100", 2),
        ("000 001 010 011 100 101 110 111", 3),
    ],
)
def test_the_vc_dimension(words, dimension):
    assert value_of("vc(hypotheses)", with_class(words), 0) == dimension


def test_the_sentence_says_what_a_number_is_given():
    words = verifier.verify(SECOND["given"])
    assert words.startswith("It is false that E(risk(erm, m), given=train(erm, m) == 0) < Var(")
    assert words.endswith("is given that a test point is left at the largest size of its risks.")
    assert "a test point" not in verifier.verify(SECOND["tail"])
    no_risk = altered(SECOND["given"], "statement.condition", "E(train(erm, m)) < 0")
    assert "a test point" not in verifier.verify(no_risk)


def test_a_mean_is_linear_in_the_truth():
    def holds(claim, truth):
        problem = with_class(THRESHOLDS) | {"truth": truth}
        return accepts(second(conjecture(claim, leaf(), problem=problem, m=3)))

    bound = "P(risk(erm, m) > 1/4) <= 1/2"
    assert holds(bound, "in-class")
    assert not holds(bound, "any")
    assert holds("P(risk(erm, m) > 1/4) <= 1", "any")


@pytest.mark.parametrize("name", ["e", "p", "var", "risk", "loo", "len", "worst", "minimax"])
def test_a_learner_of_version_1_keeps_its_name(name):
    problem = spec() | {"learners": {name: {"kind": "random"}}}
    made = counterexample(f"{name}(1) != 1/2", problem) | {"version": 1}
    assert f"learner {name} (kind random)" in verifier.verify(made)


@pytest.mark.parametrize("text", ["True > 2", "E(True) > 2", "1E(1) > 2", "E(1E5) < 0", "e(1) > 2"])
def test_capitals_bring_in_nothing_else(text):
    assert not accepts(second(counterexample(text)))


@pytest.mark.parametrize(
    "term", ["E(loo(erm, 1000))", "E(kfold(erm, 60, 30))", "E(risk(erm, 200) * risk(gibbs, 400))"]
)
def test_a_large_experiment_is_refused_at_once(term):
    with pytest.raises(verifier.Unreadable, match="limit on work"):
        value_of(term, NOISY, 0)

"""`bayes_risk` and `best_in_class`: the least risks on the target."""

from fractions import Fraction as F

import pytest

from otsproof import Conjecture, InputError, Problem, curve, falsify

CLASS = {"inputs": 3, "test": "iid", "hypotheses": "thresholds"}
ANY = {"inputs": 2, "test": "iid", "sampling": "any", "truth": "any-distribution", "m": "1..2"}


@pytest.mark.parametrize(
    ("keys", "of_all", "of_the_class"),
    [
        ({"truth": "001", "noise": "1/10"}, F(1, 10), F(1, 10)),
        ({"truth": "001", "noise": "9/10"}, F(1, 10), F(11, 30)),  # 111 is best on 110
        ({"truth": "101", "sampling": [3, 2, 1]}, 0, F(1, 3)),
        ({"truth": "101", "test": [1, 5, 1]}, 0, F(1, 7)),
        ({"truth": {"101": 1, "000": 3}}, 0, F(1, 12)),  # a minimum for each target
        ({"truth": "101", "loss": [[0, 5], [2, 0]]}, 0, F(2, 3)),
        ({"prior": "uniform"}, 0, F(1, 6)),
    ],
)
def test_values(keys, of_all, of_the_class):
    problem = Problem(**CLASS | keys)
    assert list(curve(problem, of="bayes_risk", upto=1)) == [of_all] * 2
    assert list(curve(problem, of="best_in_class", upto=1)) == [of_the_class] * 2


def test_a_formula_in_the_noise_has_its_kink():
    problem = Problem(**CLASS, truth="001", noise="e", parameters={"e": "0..1"})
    (formula,) = curve(problem, of="bayes_risk", upto=0)
    assert [formula.at(e=e) for e in ("1/4", "2/3")] == [F(1, 4), F(1, 3)]


def test_the_nearest_neighbour_is_within_twice_the_bayes_risk_only_in_the_limit():
    found = falsify(Conjecture(**ANY, claim="nearest(m) <= 2 * bayes_risk"), cases=500)
    assert (found.verdict, found.m) == ("refuted", 1)
    assert "$R^{*}$ is the least risk" in " ".join(found.to_latex().split())


@pytest.mark.parametrize("cases", [200, 5001])
def test_no_choice_from_the_class_beats_its_best(cases):
    keys = CLASS | {"inputs": 2, "truth": "any", "noise": "1/10", "m": "1..2"}
    true = Conjecture(**keys, claim="bayes_risk <= best_in_class <= erm(m)")
    assert falsify(true, cases=cases).verdict in ("tested", "decided")
    false = Conjecture(**keys, claim="best_in_class <= bayes_risk")
    assert falsify(false, cases=cases).verdict == "refuted"


def test_at_every_size():
    keys = CLASS | {"truth": "101", "m": "any"}
    assert falsify(Conjecture(**keys, claim="memoriser(m) > bayes_risk")).verdict == "decided"
    assert falsify(Conjecture(**keys, claim="memoriser(m) >= best_in_class")).m == 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"test": "ots"}, 'needs test = "iid"'),
        ({"hypotheses": None}, "needs a class"),
        ({"loss": "log"}, "a list of guesses"),
        ({"prior": {"family": "dirichlet", "alpha": [1, 1]}}, "a list of targets"),
    ],
)
def test_where_they_have_no_meaning(keys, words):
    with pytest.raises(InputError, match=words):
        curve(Problem(**CLASS).replace(**keys), of="best_in_class", upto=0)

"""Names and arguments that could be taken for others, in claims and in the verifier's sentences."""

from fractions import Fraction as F

import pytest

from otsproof import Conjecture, InputError, Problem, curve, falsify, verifier
from otsproof.language.registry import ENTRIES
from otsproof.model.learners import UNRESERVED
from otsproof.verifier.terms import RESERVED
from tests.oracles.certificates import counterexample, spec
from tests.oracles.second_version import with_class

NOISY = Problem(inputs=3, test="iid", hypotheses="thresholds", truth="001", noise="1/10")
HIGH, FITS = "risk(erm, m) > 1/4", "train(erm, m) == 0"


@pytest.mark.parametrize("start", [f"P({HIGH}", "E(risk(erm, m)", "Var(risk(erm, m)"])
def test_a_comma_is_neither_and_nor_given(start):
    with pytest.raises(InputError, match=r"write and, .* write given="):
        curve(NOISY, of=f"{start}, {FITS})", upto=2)


def test_what_a_comma_might_have_meant():
    assert curve(NOISY, of=f"P({HIGH} and {FITS})", upto=2)[2] == F(811, 1800)
    assert curve(NOISY, of=f"P({HIGH}, given={FITS})", upto=2)[2] == F(811, 1648)


def test_ties_needs_its_keyword():
    with pytest.raises(InputError, match='ties="worst"'):
        curve(NOISY, of="E(risk(erm, m, 'worst'))", upto=1)


@pytest.mark.parametrize("name", ["e", "E", "p", "var", "Var", "risk", "train", "loo", "kfold"])
def test_a_learner_hides_no_statistic_or_variable(name):
    def claim(learner):
        risk = f"risk({learner}, m)"
        others = f"train({learner}, m) + loo({learner}, 2) + kfold({learner}, 2, 2)"
        return f"E({risk}) + {learner}(m) + Var({risk}) + P({risk} > 0) + E({others})"

    keys = {"inputs": 2, "test": "iid", "learners": {name: {"kind": "nearest"}}}
    assert curve(Problem(**keys), of=f"E(risk({name}, m))", upto=1)[1] == F(1, 4)
    value = curve(Problem(**keys), of=claim("nearest"), upto=1)[1]
    found = falsify(Conjecture(**keys, m=1, claim=f"{claim(name)} == {value}"), certify=True)
    assert found.verdict == "proved"
    assert f"E(risk(learner[{name.lower()}], m))" in verifier.verify(found._outcome.certificate)


@pytest.mark.parametrize("name", ["e", "E", "p", "P", "var", "Var"])
def test_a_parameter_hides_no_statistic(name):
    risk = "risk(random, m)"
    claim = f"E({risk}) + Var({risk}) + P({risk} > 0) + {name} < 2"
    keys = {"inputs": 1, "test": "iid", "m": 0, "parameters": {name: "0..1"}}
    found = falsify(Conjecture(**keys, claim=claim), cases=20, certify=True)
    assert found.holds_on == f"0 <= {name} < 1/2"
    assert verifier.verify(found._outcome.certificate)


BUILT_IN_NAMES = {name.lower() for name in ENTRIES if name.isidentifier()} - RESERVED


@pytest.mark.parametrize("name", sorted({*BUILT_IN_NAMES, *UNRESERVED, "map", "memorizer", "sin"}))
def test_a_sentence_marks_a_learner_with_a_built_in_name(name):
    problem = spec() | {"learners": {name.replace("_", "-"): {"kind": "random"}}}
    said = verifier.verify(counterexample(f"{name.replace('-', '_')}(1) != 1/2", problem))
    assert said.startswith(f"It is false that learner[{name.replace('-', '_')}](1) != 1 / 2:")


def test_a_sentence_marks_a_built_in_learner_only_if_it_has_another_definition():
    def sentence(name, problem):
        return verifier.verify(counterexample(f"{name}(1) > 1", problem))

    assert "that erm(1)" in sentence("erm", with_class("00 01"))
    other = {"erm": {"kind": "erm", "hypotheses": ["11"]}}
    assert "that learner[erm](1)" in sentence("erm", with_class("00 01", learners=other))
    for k, shown in ((1, "nearest"), (3, "learner[nearest]")):
        problem = spec(learners={"nearest": {"kind": "nearest", "k": k}})
        assert f"that {shown}(1)" in sentence("nearest", problem)


@pytest.mark.parametrize("test", ["ots", "iid"])
def test_a_sentence_says_that_a_cost_is_given_a_test_point(test):
    said = verifier.verify(counterexample("bayes(1) > 1", spec(test=test)))
    assert ("each cost is given that a test point is left" in said) is (test == "ots")

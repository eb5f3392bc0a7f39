"""A new design is a few lines. It gets counterexamples and proofs for every prior, and no more."""

from fractions import Fraction

import pytest

from otsproof import verifier
from otsproof.proofs.linear import Prover
from otsproof.verifier.designs import DESIGNS, Design, labelled
from otsproof.verifier.learners import cost
from tests.oracles.all_sizes import every, late
from tests.oracles.certificates import accepts, conjecture, counterexample, spec
from tests.oracles.polynomials import polynomial, signs
from tests.oracles.second_version import THRESHOLDS, value_of, with_class


def given_label(inputs, f, y, weight=1):
    joint = {pair: chance for pair, chance in labelled(inputs, f).items() if pair[1] == y}
    if not joint:
        raise verifier.Undefined
    return {pair: weight * chance / sum(joint.values()) for pair, chance in joint.items()}


class CleanTest(Design):
    def test_pair(self, f, d):
        return {(q, y): c * p for q, c in self.sampled for y, p in enumerate(f.clean[q]) if p}


class LabelShift(Design):
    def test_pair(self, f, d):
        zero, one = Fraction(1, 4), Fraction(3, 4)
        return given_label(self.sampled, f, 0, zero) | given_label(self.sampled, f, 1, one)


class PerClass(Design):
    def next_pair(self, f, d):
        return given_label(self.sampled, f, len(d) % 2)


class OwnSampling(Design):
    """The target 001 has the sampling 1:1:2, and any other has 2:1:1."""

    def next_pair(self, f, d):
        weights = (1, 1, 2) if f.word == (0, 0, 1) else (2, 1, 1)
        return labelled([(x, Fraction(w, 4)) for x, w in enumerate(weights)], f)

    test_pair = next_pair


class Walk(Design):
    def next_pair(self, f, d):
        return labelled([((d[-1][0] + 1 + d[-1][1]) % 3 if d else 0, Fraction(1))], f)


@pytest.fixture(autouse=True)
def with_new_designs(monkeypatch):
    for design in (Design, CleanTest, LabelShift, PerClass, OwnSampling, Walk):
        monkeypatch.setitem(DESIGNS, design.__name__, design)


NOISY = with_class(THRESHOLDS, noise="1/5") | {"size": "CleanTest"}
COINS = spec(test="iid", truth=[{"target": [[3, 1], [1, 3]]}]) | {"size": "LabelShift"}
FOUR = with_class("0000 0001 0011 0111 1111", truth="0011") | {"size": "PerClass"}
TWO = spec(3, test="iid", prior={"001": 1, "011": 1}) | {"size": "OwnSampling"}
WALK = spec(3) | {"size": "Walk"}


@pytest.mark.parametrize(
    ("problem", "learner", "step", "curve"),
    [
        (NOISY, "bayes", 1, "1/3 23/90 149/675 1882/10125"),
        (NOISY, "erm", 1, "5/12 8/27 506/2025 24661/121500"),
        (COINS, "memoriser", 1, "1/2 7/16 13/32 197/512"),
        (FOUR, "erm", 2, "3/10 5/48 11/192"),
        (TWO, "bayes", 1, "1/8 1/16 3/64"),
        (WALK, "majority", 1, "1/2 1/2 1/2"),
    ],
)
def test_curves(problem, learner, step, curve):
    for m, value in enumerate(curve.split()):
        assert value_of(f"E(risk({learner}, m))", problem, step * m) == Fraction(value)
        assert accepts(counterexample(f"{learner}(m) != {value}", problem, step * m))


@pytest.mark.parametrize("test", ["ots", "iid"])
def test_pair_by_pair_is_the_same_as_by_counts(test):
    keys = spec(3, test=test, sampling=[1, 2, 3], noise="1/7", prior={"001": 1, "011": 2})
    both = [
        verifier.read_problem(keys | {"size": s}, verifier.Budget()) for s in ("draws", "Design")
    ]
    for learner in ("bayes", "gibbs", "majority"):
        assert cost(both[0], learner, 3) == cost(both[1], learner, 3)


@pytest.mark.parametrize(
    ("problem", "true", "false"),
    [
        (WALK, "bayes(2) <= majority(2)", "majority(2) <= bayes(2)"),
        (TWO, "bayes(1) <= bayes(0)", "bayes(0) <= bayes(1)"),
    ],
)
def test_a_proof_for_every_prior(problem, true, false):
    problem = problem | {"prior": "any"}
    checker = verifier.ProofChecker(verifier.read_problem(problem, verifier.Budget()), 0)
    statement = verifier.read_statement(conjecture(true, problem=problem)["statement"])
    [(goal, strict)], _ = checker.obligations(statement)
    step = Prover(checker, lambda: None).prove(goal, strict, [])
    assert accepts(conjecture(true, step, problem=problem))
    assert not accepts(conjecture(false, step, problem=problem))


def test_a_label_that_some_truths_lack_is_not_taken_for_undefined_in_all():
    problem = verifier.read_problem(FOUR | {"truth": "any"}, verifier.Budget())
    with pytest.raises(verifier.NotLinear):
        cost(problem, "erm", 2)


def test_the_rules_for_independent_draws_decline():
    for made in (
        every("erm(m) <= 1", FOUR),
        late("erm(m) > 1", FOUR, 50),
        polynomial("erm(m) >= 0", signs(), problem=FOUR | {"sampling": "any"}),
        counterexample("minimax(1) < 0", FOUR),
    ):
        with pytest.raises(verifier.Rejected, match="needs independent draws"):
            verifier.verify(made)

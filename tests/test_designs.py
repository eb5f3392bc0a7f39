"""Designs and quantities, and that a path is used only for those that it names."""

from fractions import Fraction as F

import pytest

from otsproof import InputError, Problem
from otsproof.claims.experiments import Experiment
from otsproof.engine import paths, quantities, reference
from otsproof.engine.quantities import COST, MEAN_COST, Quantity, Score
from otsproof.engine.table import joint_table
from otsproof.formats.problem import model_of, problem_of
from otsproof.model import designs
from otsproof.model.core import Model
from otsproof.model.learners import bayes

PLAIN = Model.standard(3)
"""Every path for Bayes serves its mean cost."""
SKEWED = model_of(Problem(inputs=3, sampling=[3, 2, 1], noise=0.1, prior={"001": 2, "110": 1}))


def serving(model, quantity=MEAN_COST):
    return {name for name, path in paths.PATHS.items() if path.offer(model, bayes, [1], quantity)}


def test_only_the_table_serves_a_new_design_or_quantity(monkeypatch):
    assert serving(PLAIN) > {"table", "radial", "reference"}
    monkeypatch.setitem(designs.SIZES, "new", type("New", (designs.Draws,), {}))
    assert serving(PLAIN.but(size="new")) == {"table"}
    assert serving(PLAIN.but(sampler=Experiment(3, 0))) == {"table"}
    assert serving(PLAIN, Quantity(quantities.variance, COST, "targets")) == {"table"}
    with pytest.raises(InputError, match="radial does not apply"):
        paths.costs(PLAIN.but(size="new"), bayes, [1], paths.PATHS["radial"])


class Iid:
    def next_input(self, f, d):
        return SKEWED.sampling

    def test(self, d):
        return reference.test_distribution(SKEWED, d)


def test_a_sampler_that_draws_independently_gives_the_table_of_draws():
    adaptive = SKEWED.but(sampler=Iid())
    assert joint_table(adaptive, 2) == joint_table(SKEWED, 2)
    assert paths.cost(adaptive, bayes, 2) == reference.cost(SKEWED, bayes, 2)
    with pytest.raises(InputError, match="cannot describe"):
        problem_of(adaptive)


def test_bayes_does_not_know_that_a_sampler_peeks():
    class Telling:
        """The input that it picks is the label at input 2."""

        def next_input(self, f, d):
            return (*f[2], 0)

        def test(self, d):
            return (0, 0, 1)

    assert paths.cost(PLAIN.but(sampler=Telling()), bayes, 1) == F(1, 2)


def inputs_seen(model, learner, sample):
    return [sample.chance * sum(sample.belief.row(0)) * len(dict(sample.training))]


@pytest.mark.parametrize(
    ("size", "tested", "statistic", "over", "expected"),
    [
        ("draws", False, quantities.mean, None, [1, F(3, 2), F(7, 4)]),
        ("draws", False, quantities.mean, "both", [1, F(3, 2), F(7, 4)]),
        ("draws", False, quantities.variance, "training-sets", [0, F(1, 4), F(3, 16)]),
        ("draws", True, quantities.mean, None, [1, 1, 1]),
        ("distinct", False, quantities.mean, None, [1, 2, None]),
        ("distinct", True, quantities.mean, None, [1, None, None]),
    ],
)
def test_the_score_says_whether_a_test_point_is_needed(size, tested, statistic, over, expected):
    quantity = Quantity(statistic, Score(inputs_seen, tested), over)
    model = Model.standard(2, size=size)
    assert paths.costs(model, bayes, [1, 2, 3], quantity=quantity) == expected

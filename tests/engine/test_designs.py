"""A design is two functions, and the engine needs nothing else of it."""

from dataclasses import fields
from fractions import Fraction as F

import pytest

from otsproof import InputError, Problem, curve, explain, spread
from otsproof.claims.experiments import Experiment
from otsproof.engine import paths, reference
from otsproof.engine.quantities import MEAN_COST, CostVariance
from otsproof.engine.table import joint_table
from otsproof.formats.problem import model_of, problem_of
from otsproof.model import designs
from otsproof.model.core import Model
from otsproof.model.learners import bayes

PLAIN = Model.standard(3)
SKEWED = model_of(Problem(inputs=3, sampling=[3, 2, 1], noise=0.1, prior={"001": 2, "110": 1}))


def serving(model, quantity=MEAN_COST):
    return {
        name
        for name, path in paths.PATHS.items()
        if path.serves(paths.Request(model, bayes, [1], quantity))
    }


def test_the_paths_were_written_for_these_fields():
    """Before adding a field that a cost depends on, make each path read it or decline."""
    assert [field.name for field in fields(Model)] == (
        "inputs labels guesses sampling prior loss test noise size ties truth "
        "arithmetic engine sampler hypotheses definitions".split()
    )


def test_fast_paths_decline_a_new_design_or_quantity():
    adaptive = PLAIN.but(sampler=Experiment(3, 0))
    assert serving(PLAIN) > {"table", "radial", "reference"}
    assert serving(adaptive) == serving(PLAIN, CostVariance("targets")) == {"table", "reference"}
    with pytest.raises(InputError, match="radial does not apply"):
        paths.costs(adaptive.but(engine="radial"), bayes, [1])


def test_a_sampler_that_draws_independently_gives_the_table_of_draws():
    class Iid:
        def next_input(self, f, d):
            return SKEWED.sampling

        def test(self, d):
            points = dict(SKEWED.design.test_points(x for x, _ in d))
            return [points.get(q, 0) for q in range(3)]

    adaptive = SKEWED.but(sampler=Iid())
    assert joint_table(adaptive, 2) == joint_table(SKEWED, 2)
    assert paths.cost(adaptive, bayes, 2) == reference.cost(SKEWED, bayes, 2)
    with pytest.raises(InputError, match="cannot describe"):
        problem_of(adaptive)


def test_bayes_learns_from_where_the_inputs_fell():
    class Telling:
        """The input that it picks is the label at input 2."""

        def next_input(self, f, d):
            return (*f[2], 0)

        def test(self, d):
            return (0, 0, 1)

    telling = PLAIN.but(sampler=Telling())
    assert paths.cost(telling, bayes, 1) == reference.cost(telling, bayes, 1) == 0


class LikesOnes(designs.Design):
    """An input whose label is 1 is drawn, and tested, twice as often as one whose label is 0."""

    ignores_order = True

    def _favouring_ones(self, inputs, f):
        weights = {(x, y): p * (1 + y) for (x, y), p in designs.labelled(inputs, f).items()}
        return {pair: weight / sum(weights.values()) for pair, weight in weights.items()}

    def next_pair(self, f, d):
        return self._favouring_ones(self.sampled, f)

    def test_pair(self, f, d):
        return self._favouring_ones(self.test_points(x for x, _ in d), f)


@pytest.fixture
def likes_ones(monkeypatch):
    """001 is sampled as 1:1:2, and 011 as 1:2:2."""
    monkeypatch.setitem(designs.SIZES, "draws", LikesOnes)
    return Problem(inputs=3, prior={"001": 1, "011": 1}, hypotheses="thresholds")


def test_a_design_that_depends_on_the_target_has_the_cost_worked_by_hand(likes_ones):
    """Only input 1 is in doubt. It is tested with chance 1/4 under 001, and 2/5 under 011.

    After a draw of input 0 the two targets weigh 1/4 and 1/5, and after input 2, 1/2 and 2/5.
    """
    after_one_draw = (min(F(1, 4) / 4, F(1, 5) * 2 / 5) + min(F(1, 2) / 4, F(2, 5) * 2 / 5)) / 2
    assert curve(likes_ones.replace(test="iid"), upto=1) == [F(1, 8), after_one_draw]


@pytest.mark.parametrize(
    "term",
    [
        "gibbs(m) + 2 * majority(m)",
        "Var(risk(gibbs, m) - risk(erm, m - 1))",
        "E((1 + train(bayes, m)) * kfold(gibbs, m, 2))",
        'variance(bayes, m, over="targets")',
        'variance(gibbs, m, over="training-sets")',
        'variance(erm, m, over="both")',
        "information(m) + information(gibbs, m)",
    ],
)
@pytest.mark.parametrize(
    "keys", [{}, {"noise": 0.1, "test": "iid"}, {"truth": {"001": 1, "111": 2}}]
)
def test_every_term_works_under_a_new_design(likes_ones, term, keys):
    problem = likes_ones.replace(**keys)
    found = curve(problem, of=term, upto=3, start=2)
    assert found == curve(problem, of=term, upto=3, start=2, engine="reference")
    assert found[3] > 0


def test_spread_and_explain_work_under_a_new_design(likes_ones):
    problem = likes_ones.replace(test="iid")
    assert spread(problem, size=2)["bayes"].mean == curve(problem, upto=2)[2]
    explained = explain(problem, "0:0")
    assert explained.posterior == {"001": F(5, 9), "011": F(4, 9)}
    assert explained.costs["bayes"] == F(5, 9) * F(1, 4)


class InOrder(designs.Design):
    """The inputs are drawn in turn, and the next one is tested."""

    vertical = True

    def next_pair(self, f, d):
        return designs.labelled([(len(d) % len(f), 1)], f)

    test_pair = next_pair


def test_explain_and_the_timing_of_learners_keep_to_a_new_design(monkeypatch):
    def learner(training, query):
        asked.add((*(x for x, _ in training), query))
        return 0

    monkeypatch.setitem(designs.SIZES, "draws", InOrder)
    problem, asked = Problem(inputs=4, prior={"0011": 1, "0111": 3}), set()
    assert curve(problem, learner, upto=2) == [0, F(3, 4), 1]
    assert asked == {(0,), (0, 1), (0, 1, 2)}
    assert explain(problem, "0:0", [learner]).costs == {"learner": F(3, 4)}
    with pytest.raises(InputError, match="no target of the prior can yield this training set"):
        explain(problem, "1:0")

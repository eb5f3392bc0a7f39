"""A learner's `ignores_order` and `ignores_repeats` are tried before they are trusted."""

from fractions import Fraction as F
from pathlib import Path

import pytest
from sklearn.linear_model import LinearRegression, Perceptron

from otsproof import (
    Conjecture,
    InputError,
    Problem,
    chooses,
    closed_form,
    curve,
    explain,
    falsify,
    ignores_order,
    ignores_repeats,
    sklearn_learner,
    spread,
)

KEYS = {"inputs": 3, "test": "iid", "truth": "001"}
PROBLEM = Problem(**KEYS)


def last_label(training):
    return training[-1][1] if training else 0


def commoner_label(training):
    return int(2 * sum(label for _, label in training) > len(training))


def guessing(rule):
    return lambda training, query: rule(training)


def choosing(rule):
    return chooses(lambda training: str(rule(training)) * 3)


USES = {
    "curve": lambda mine: curve(PROBLEM, mine, 3),
    "term": lambda mine: curve(PROBLEM, mine, 3, of="Var(risk(mine, m))"),
    "spread": lambda mine: spread(PROBLEM, mine, size=3, over="both"),
    "explain": lambda mine: explain(PROBLEM, "0:0 2:1", mine),
    "formula": lambda mine: curve(
        PROBLEM.replace(parameters={"p": "0..1"}, sampling=["p", 1, 1]), mine, 2
    ),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("kind", [guessing, choosing])
@pytest.mark.parametrize(
    ("declare", "rule", "ignored"),
    [(ignores_order, last_label, "order"), (ignores_repeats, commoner_label, "repeats")],
)
def test_a_false_declaration_is_refused(use, kind, declare, rule, ignored):
    mine = declare(kind(rule))
    mine.__name__ = "mine"
    with pytest.raises(InputError, match=f"mine is declared to ignore {ignored}, but"):
        USES[use](mine)


def test_the_refusal_shows_both_training_sets_and_the_reference_engine_needs_none():
    last = ignores_order(guessing(last_label))
    with pytest.raises(InputError, match=r"0:0 2:1, answer: 1\n.*2:1 0:0, answer: 0"):
        curve(PROBLEM, last, 3)
    assert curve(PROBLEM, last, 3, engine="reference") == [F(1, 3), F(4, 9), F(4, 9), F(4, 9)]


def test_a_closed_form_and_a_search_refuse_it_too():
    mine = ignores_repeats(guessing(commoner_label))
    with pytest.raises(InputError, match="declared to ignore repeats"):
        closed_form(PROBLEM, mine)
    conjecture = Conjecture(**KEYS, m=3, learners={"mine": mine}, claim="mine(m) <= 1")
    with pytest.raises(InputError, match="declared to ignore repeats"):
        falsify(conjecture, seconds=60)


def test_the_command_refuses_it(cli):
    Path("mine.py").write_text(
        "from otsproof import ignores_order\n"
        "last = ignores_order(lambda training, query: training[-1][1] if training else 0)\n"
    )
    run = cli("curve", "in.toml", "--learner", "mine.py:last", file="inputs = 3")
    assert (run.status, run.out) == (2, "")
    assert "remove ignores_order" in run.err


def test_a_declaration_that_fails_only_on_long_training_sets_is_refused():
    window = ignores_order(lambda training, query: commoner_label(training[-12:]))
    with pytest.raises(InputError, match="ignore order"):
        curve(PROBLEM, window, 20)


def test_an_estimator_is_refused_each_time():
    online = sklearn_learner(Perceptron(max_iter=1, tol=None, shuffle=False), ignores_order=True)
    for _ in range(2):
        with pytest.raises(InputError, match="Perceptron is declared to ignore order"):
            curve(PROBLEM, online, 3)


@pytest.mark.filterwarnings("ignore:.*use Fraction")
def test_rounding_breaks_no_declaration():
    problem = Problem(inputs=3, labels=[0.1, 0.2, 0.7], loss="quadratic", truth="0.1 0.2 0.7")
    problem = problem.replace(test="iid")
    total = ignores_order(lambda training, query: sum(float(y) for _, y in training))
    for learner in (total, sklearn_learner(LinearRegression(), ignores_order=True)):
        found, plain = (curve(problem, learner, 3, engine=e)[3] for e in ("auto", "reference"))
        assert found == pytest.approx(plain)


@pytest.mark.parametrize(
    "problem",
    [
        PROBLEM,
        PROBLEM.replace(noise=0.1),
        Problem(inputs=2, test="iid", prior=[{"target": [[1, 1], [1, 2]]}]),
        Problem(data={"rows": [[1, 0], [1, 1], [2, 0]], "columns": ["x", "y"]}),
    ],
)
def test_repeats_may_matter_where_labels_disagree(problem):
    def vote(training, query):
        label = commoner_label([pair for pair in training if pair[0] == query])
        return {label: 1, 1 - label: 0} if len(training) % 2 else label

    expected = curve(problem, vote, 2)
    assert curve(problem, ignores_repeats(vote), 2) == expected

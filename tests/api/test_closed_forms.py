"""Curves as formulas in m."""

import json
from fractions import Fraction

import pytest

from otsproof import (
    InputError,
    LimitError,
    Problem,
    chooses,
    closed_form,
    curve,
    curves,
    ignores_repeats,
)
from otsproof.cli import main
from tests.oracles.forms import some_problem

T3 = Problem(inputs=3, test="iid", hypotheses="thresholds")
RISING = Problem(inputs=2, sampling=[2, 1], prior={"00": 1, "01": 1})


@ignores_repeats
def last_label(training, query):
    return max(training, default=(0, 0))[1]


@chooses
@ignores_repeats
def only_ones_seen(training):
    return "".join(str(int((x, 1) in training)) for x in range(3))


def test_the_published_formulas():
    assert closed_form(T3, "erm").to_dict() == {
        "expression": "(2/3)**m/4 + (1/3)**m/9",
        "from": 1,
        "limit": "0",
        "leading": "(2/3)**m/4",
        "latex": r"\frac{1}{4} \left(\frac{2}{3}\right)^m + \frac{1}{9} \left(\frac{1}{3}\right)^m",
    }
    form = closed_form(RISING)
    assert (form.start, form.limit, form.leading) == (1, Fraction(1, 2), "-(1/2)**m/2")
    assert [form(m) for m in (1, 2, 50)] == [Fraction(2**m, 2 * (2**m + 1)) for m in (1, 2, 50)]
    with pytest.raises(InputError, match="at least 1"):
        form(0)


def agrees(problem, learner="bayes", of=None, late=60):
    """With the table at small sizes, with any path at a large one, and with its own text."""
    try:
        form = closed_form(problem, learner, of=of)
    except InputError as error:
        assert "undefined from" in str(error)
        assert list(curve(problem, learner, 9, of=of, start=9)) == [None]
        return
    early = range(form.start, form.start + 2)
    table = curve(problem, learner, early[-1], of=of, start=early[0], engine="table")
    assert list(table) == list(map(form, early))
    for term, who in (of, learner), (form.expression, "bayes"):
        assert curve(problem, who, late, of=term, start=late)[late] == form(late)
    if form.start:
        before = form.start - 1
        texts = (of, learner), (form.expression, "bayes")
        real, formula = (
            curve(problem, who, before, of=t, start=before)[before] for t, who in texts
        )
        assert real != formula or real is None


@pytest.mark.parametrize("seed", range(20))
def test_costs_agree_with_the_engine(seed):
    problem = some_problem(seed)
    problem = Problem(**problem.to_dict(), learners={"mp": {"kind": "map"}})
    for learner in ["bayes", "gibbs", "erm", "mp", "memoriser", "random", last_label]:
        agrees(problem, learner, late=1200 if seed < 4 else 60)
    if len(problem.labels) == 2:
        agrees(problem, "one-inclusion")


TERMS = [
    "P(risk(erm, m) > 1/4)",
    "P(risk(erm, m, ties='worst') > 0)",
    "Var(risk(gibbs, m))",
    "P(risk(erm, m + 1) > risk(erm, m))",
    "E(risk(bayes, m) * risk(memoriser, m - 1), given=risk(gibbs, m) < 1)",
    "worst(E(m * risk(erm, 2*m) + risk(erm, 1)))",
    "P(risk(erm, m) + risk(gibbs, m) > 1/(m + 2))",
]


@pytest.mark.parametrize("seed", range(21))
def test_statistics_agree_with_the_engine(seed):
    agrees(some_problem(seed, most_inputs=3), of=TERMS[seed % len(TERMS)], late=25)


def test_values_of_the_tail():
    tail = closed_form(T3.replace(truth="001"), of="P(risk(erm, m + 1) > risk(erm, m))")
    assert [str(tail(m)) for m in (1, 2, 3)] == ["14/81", "32/243", "68/729"]
    agrees(T3, only_ones_seen, "P(risk(only_ones_seen, m) > 1/3)")


@pytest.mark.parametrize(
    "keys",
    [
        {"inputs": 40, "prior": "thresholds"},
        {"inputs": 30, "prior": {"family": "hamming-ball", "radius": 4}, "test": "iid"},
        {"inputs": 300, "test": "iid"},
        {"inputs": 8, "sampling": [3, 1, 4, 1, 5, 9, 2, 6]},
        {"inputs": 24, "sampling": [1, 2] * 12, "prior": "thresholds"},
    ],
)
def test_many_inputs(keys):
    problem = Problem(**keys)
    assert closed_form(problem)(7) == curve(problem, upto=7, start=7)[7]


@pytest.mark.parametrize(
    ("term", "expression", "start", "limit", "leading"),
    [
        ("erm(m) - gibbs(m)", "0", 0, "0", "0"),
        ("erm(m - 1) * 3**m", "3*2**m/8 + 1/3", 2, "inf", "3*2**m/8"),
        ("1 - m**2", "-m**2 + 1", 0, "-inf", "-m**2"),
        ("(m + 2)/m", "(m + 2) / m", 1, "1", "2/m"),
        ("abs(m - 20000)", "m - 20000", 20_000, "inf", "m"),
        ("min(bayes(m), 1/(m + 100))", "(2/3)**m/4", 9, "0", "(2/3)**m/4"),
        ("0**m + (-1)**(2*m)", "1", 1, "1", "0"),
    ],
)
def test_terms(term, expression, start, limit, leading):
    found = closed_form(T3, of=term).to_dict()
    assert list(found.values())[:4] == [expression, start, limit, leading]


def test_a_long_sum_is_a_term_too():
    problem = Problem(inputs=105, test="iid", sampling=list(range(1, 106)))
    form = closed_form(problem, "memoriser")
    assert form.expression.count("**m") > 100  # which would nest too deeply, without brackets
    assert curve(problem, upto=3, of=form.expression)[3] == curve(problem, "memoriser", 3)[3]


@pytest.mark.parametrize(
    ("keys", "term", "why"),
    [
        ({"noise": 0.1}, "bayes(m)", "with noise"),
        ({"size": "distinct"}, "bayes(m)", "distinct inputs are finitely many"),
        ({"prior": {"family": "dirichlet", "alpha": [1, 1]}}, "bayes(m)", "no functions"),
        ({"truth": "010"}, "erm(m)", "outside the class"),
        ({"truth": "010"}, "P(risk(one_inclusion, m) > 0)", "outside the class"),
        ({"loss": "log"}, "bayes(m)", "log loss"),
        ({"parameters": {"p": "0..1"}, "sampling": ["p", 1, 1]}, "bayes(m)", "needs numbers"),
        ({}, "majority(m)", "how often each pair was drawn"),
        ({}, "E(train(erm, m))", "a loss on the training set"),
        ({}, "log(m + 1)", r"log\(…\) has no closed form"),
        ({}, "log(2) * erm(m)", "not rational"),
        ({}, "erm(m/2)", "on division by 2"),
        ({}, "erm(5 - m)", "undefined from m = 6 on"),
        ({}, "m**m", "base is not rational"),
    ],
)
def test_why_there_is_none(keys, term, why):
    with pytest.raises(InputError, match=why):
        closed_form(T3.replace(**keys), of=term)


def test_a_function_must_declare_that_it_ignores_repeats():
    with pytest.raises(InputError, match="declare ignores_repeats"):
        closed_form(T3, lambda training, query: 0)


def test_the_guard():
    with pytest.raises(LimitError, match="the closed form of bayes would take"):
        closed_form(Problem(inputs=40, sampling=list(range(1, 41)), prior="thresholds"))


def test_beside_the_curves():
    found = curves(RISING, ["bayes", "majority"], 3, formula=True)
    assert found.to_dict()["formulas"] == {"bayes": closed_form(RISING).to_dict(), "majority": None}
    assert "no closed form for majority" in found.notes[0]
    assert "limit: 1/2" in str(found)
    assert r"$ for $m \ge 1$; limit $\frac{1}{2}$" in " ".join(found.to_latex().split())
    assert [0.5, 0.5] in [list(line.get_ydata()) for line in found.plot().axes[0].lines]
    assert "formulas" not in curves(RISING, upto=1).to_dict()


def test_the_command(tmp_path, capsys):
    T3.save(file := tmp_path / "t3.toml")
    assert main(["curve", str(file), "--formula", "--of", "2*erm(m)", "--force", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["formulas"]["2*erm(m)"]["from"] == 1
    assert main(["curve", str(file), "--formula", "--learner", "majority"]) == 2

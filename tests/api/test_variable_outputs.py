"""Random variables in spreads, explanations, formulas and Python learners."""

from fractions import Fraction as F

import pytest

from otsproof import InputError, Problem, chooses, curve, curves, explain, ignores_order, spread

T3 = Problem(inputs=3, test="iid", hypotheses="thresholds")
FIXED = T3.replace(truth="001")
NOISY = FIXED.replace(noise=0.1, ties="first")
COIN = Problem(inputs=1, test="iid", prior={"family": "dirichlet", "alpha": [1, 1]})


def test_the_spread_of_variables(cli):
    terms = ["Risk(erm, m)", "train(erm, m) - m"]
    flags = [word for term in terms for word in ("--of", term)]
    found = cli("spread", "in.toml", "--size", 1, *flags, "--json", file=FIXED.to_toml()).json
    assert (found["over"], list(found["learners"])) == ("outcomes", terms)
    risk, train = found["learners"].values()
    assert [tuple(row.values()) for row in risk["distribution"]] == [
        ("0", "7/18", "1"),
        ("1/3", "1/2", "11/18"),
        ("2/3", "1/9", "1/9"),
    ]
    assert (risk["beats"], risk["worst_case"]) == ({}, "target 001, training set 2:1")
    assert (train["mean"], train["variance"]) == ("-1", "0")
    assert cli("spread", "in.toml", "--size", 1, "--over", "both", "--json").json["over"] == "both"


def test_an_example_has_the_size_that_was_asked_for():
    (found,) = spread(T3, size=5, of="risk(gibbs, m + 1) - risk(gibbs, m)").values()
    assert found.worst_case.count(":") == 6


@pytest.mark.parametrize(
    ("problem", "keywords", "message"),
    [
        (T3, {"of": "erm(m)"}, r"write risk\(erm, m\)"),
        (T3, {"of": "kfold(erm, m, 2)"}, "cannot cut 1 pairs into 2 folds"),
        (T3, {"of": "1 / train(erm, m)"}, "undefined on some outcome"),
        (T3, {"of": "risk(erm, m)", "over": "targets"}, "over outcomes"),
        (COIN, {"of": "risk(bayes, m)"}, "continuous"),
    ],
)
def test_a_spread_that_does_not_exist(problem, keywords, message):
    with pytest.raises(InputError, match=message):
        spread(problem, size=1, **keywords)


def test_the_output_says_what_is_given_a_test_point():
    terms = ["P(risk(erm, m + 1) > risk(erm, m))", "E(train(erm, m))"]
    tested, untested = curves(T3.replace(test="ots"), of=terms, upto=3).notes
    assert tested.startswith(f"{terms[0]} is given a test point at size m + 1:")
    assert untested.startswith(f"{terms[1]} names no risk, so it counts every training set")
    assert not curves(T3, of=terms, upto=3).notes
    found = spread(T3.replace(test="ots"), size=3, of="risk(erm, m)")
    assert found.test_point_exists == F(7, 9)
    assert "7/9" in found.notes[0]


def test_an_explanation_has_choices_and_errors():
    found = explain(T3.replace(noise=0.1), "0:0 1:1 1:0", ["erm", "gibbs", "majority"])
    data = found.to_dict()
    assert data["choices"] == {
        "erm": {"000": "1/3", "001": "1/3", "011": "1/3"},
        "gibbs": {"000": "9/28", "001": "9/28", "011": "9/28", "111": "1/28"},
    }
    assert (data["train"]["erm"], data["train"]["majority"]) == ("1/3", "1/3")
    assert (data["loo"]["erm"], data["loo"]["majority"]) == ("3/4", "2/3")
    assert "leave-one-out" in str(found)
    assert explain(T3).to_dict()["train"]["erm"] is None


def test_a_learner_that_needs_data_is_still_explained():
    found = explain(T3, "0:0", {"first": lambda training, query: training[0][1]}).to_dict()
    assert (found["train"], found["loo"]) == ({"first": "0"}, {"first": None})
    assert "IndexError" in found["notes"][-1]


@chooses
@ignores_order
def fitting(training):
    words = [w for w in ("000", "001", "011", "111") if all(int(w[x]) == y for x, y in training)]
    return dict.fromkeys(words, F(1, len(words)))


@pytest.mark.parametrize(
    "term", ["{}(m)", "P(risk({}, m) > 1/4)", "Var(loo({0}, m) - risk({0}, m))"]
)
def test_a_python_learner_chooses_once(term):
    assert curve(T3, fitting, 3, of=term.format("fitting")) == curve(
        T3, upto=3, of=term.format("erm")
    )


@pytest.mark.parametrize(
    ("answer", "message"),
    [("01", "each of the 3 inputs"), ({"000": 0.5}, "sum to 1/2"), (None, "not a word")],
)
def test_a_choice_is_checked(answer, message):
    with pytest.raises(InputError, match=message):
        curve(T3, chooses(lambda training: answer), 1)


@pytest.mark.parametrize("more", [{}, {"t": "0..1"}])
@pytest.mark.parametrize(
    "term",
    [
        "P(risk(erm, m) > {t})",
        "E(risk(erm, m, ties='worst'), given=train(erm, m) == 0)",
        "Var(risk(gibbs, m) - loo(bayes, m))",
        "E(1 / risk(erm, m), given=risk(erm, m) > 0)",
    ],
)
def test_formulas_agree_with_numbers(term, more):
    keys = {"inputs": 2, "test": "iid", "hypotheses": ["00", "01"]}
    problem = Problem(**keys, noise="e", parameters={"e": "0..1/2", **more})
    formula = curve(problem, of=term.format(t="t" if more else "1/4"), start=1, upto=1)[1]
    for e in ("0", "1/5", "1/4", "1/2"):
        number = curve(Problem(**keys, noise=e), of=term.format(t="1/4"), upto=1)[1]
        assert formula.at(e=e, **dict.fromkeys(more, "1/4")) == number


def test_e_and_p_work_beside_parameters_of_those_names():
    problem = FIXED.replace(noise="e", parameters={"e": "0..1/2", "p": "0..1"})
    formula = curve(problem, of="p * E(risk(erm, m)) + e * P(train(erm, m) == 0)", upto=1)[1]
    assert formula.at(e=0, p=1) == curve(FIXED, "erm")[1]

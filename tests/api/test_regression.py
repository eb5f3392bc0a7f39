"""A table whose label is a quantity."""

import pickle
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeavePOut, cross_val_score
from sklearn.neighbors import KNeighborsRegressor

from otsproof import (
    Conjecture,
    InputError,
    LimitError,
    Problem,
    curve,
    curves,
    explain,
    falsify,
    spread,
    verify,
)

X, Y = [0, 1, 3, 7, 12, 20], [0.5, 1.5, 3.5, 4, 7.5, 8]
LEARNERS = {"three": {"kind": "nearest", "k": 3}, "five": {"kind": "nearest", "k": 5}}
SMALL = Problem.from_data(X, Y, learners=LEARNERS)


def by_sklearn(estimator, X, y, size):
    splits = LeavePOut(len(y) - size)
    return -cross_val_score(estimator, X, y, cv=splits, scoring="neg_mean_squared_error").mean()


@pytest.mark.parametrize("engine", ["auto", "reference"])
def test_mean_and_nearest_average(cli, tmp_path, engine):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(map("{},{}\n".format, X, Y)))
    keys = 'data.file = "t.csv"\nlearners.three = { kind = "nearest", k = 3 }'
    expected = {
        3: {"mean": ["562/45"], "nearest": ["1301/240"], "three": ["562/45"]},
        5: {"mean": ["281/25"], "nearest": ["25/8"], "three": ["73/18"]},
    }
    for size in [3, 5] if engine == "auto" else [3]:
        flags = ["--size", size, "--engine", engine, "--json"]
        assert cli("curve", "in.toml", *flags, file=keys).json["curves"] == expected[size]


def test_the_loss_decides(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n0,1\n1,2\n3,6\n")
    assert list(cli("curve", "t.csv", "--json").json["curves"]) == ["majority", "nearest"]
    assert cli("curve", "t.csv", "--loss", "Quadratic", "--json").json["curves"]["mean"] == [
        "14",
        "21/2",
    ]
    assert "--loss quadratic" in cli("curve", "t.csv", "--learner", "mean").err
    classes = curves(SMALL.replace(loss="zero-one"))
    assert classes["majority"][5] == 1 and "use --loss quadratic" in str(classes)
    assert SMALL.replace(loss="zero-one").replace(loss=None) == SMALL


def test_under_absolute_loss_nearest_takes_the_median():
    # Left out in turn, the rows get the medians 3.5, 3.5, 1.5, 3.5, 4 and 4.
    assert curve(SMALL.replace(loss="absolute"), "three")[5] == Fraction(15, 6)
    two = explain(SMALL.replace(loss="absolute"), "1 3", "three").costs
    assert two == {"three": Fraction(14, 4)}  # the guess is 2


def test_a_saved_regression_stays_one(tmp_path):
    for problem in SMALL, SMALL.replace(loss="absolute"), SMALL.replace(loss="zero-one"):
        problem.save(tmp_path / "p.toml")
        assert Problem.load(tmp_path / "p.toml") == pickle.loads(pickle.dumps(problem)) == problem
    assert Problem.load(tmp_path / "p.toml", loss="quadratic") == SMALL


def test_exact_curves_agree_with_leave_p_out():
    rng = np.random.default_rng(0)
    X, y = rng.random((7, 2)), rng.random(7)
    found = curves(Problem.from_data(X, y, learners=LEARNERS), ["mean", "five"])
    for size in (5, 6):
        assert found["mean"][size] == pytest.approx(by_sklearn(DummyRegressor(), X, y, size))
        assert found["five"][size] == pytest.approx(by_sklearn(KNeighborsRegressor(), X, y, size))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [Y, [1, 2, 2, 5, 9, 11]])
def test_a_regressor_gets_quadratic_loss_and_no_warning(y):
    problem, line = Problem.from_data(X, y), LinearRegression()
    expected = pytest.approx(by_sklearn(line, np.array(X)[:, None], y, 5))
    assert curve(problem, line, 5, start=5)[5] == expected
    assert (
        spread(problem, [line], size=5, over="training-sets")["LinearRegression"].mean == expected
    )


def test_there_is_no_limit_on_labels(tmp_path):
    rng = Random(0)
    X, y = [[rng.random()] for _ in range(260)], [i + 0.5 for i in rng.sample(range(999), 260)]
    problem = Problem.from_data(X, y, learners=LEARNERS)
    problem.save(tmp_path / "p.toml")
    assert Problem.load(tmp_path / "p.toml") == problem
    found = curves(problem, ["mean", "five"], 259, start=259)
    assert found["mean"][259] == pytest.approx(np.var(y) * (260 / 259) ** 2)
    assert found["five"][259] == curve(problem, "five", 259, start=259, engine="held-out")[259]
    assert curve(problem, "nearest", 0)[0] == pytest.approx(2 * np.var(y))
    with pytest.raises(LimitError, match=r"260 values.*--loss quadratic"):
        problem.replace(loss="zero-one")
    with pytest.raises(LimitError, match="the key prior needs at most 250"):
        problem.replace(prior="uniform")


def test_mean_is_a_learner_and_a_function():
    def value(term, **keys):
        return curve(SMALL.replace(**keys), "nearest", 3, of=term, start=3)[3]

    for term in "mean(m)", "mean(3)", "mean(mean(k) for k in [3])", "E(risk(mean, m))":
        assert value(term) == Fraction(562, 45)
    assert value("at(m) + mean(k)", let=["at(j) = mean(j)", "k = m"]) == Fraction(2 * 562, 45)
    for term in "mean(labels)", "mean((4, 13/3))", "mean(s)", "mean(range(2)) + 11/3":
        assert value(term, let="s = labels") == Fraction(25, 6)
    own = {"mean": {"kind": "nearest"}}
    assert value("mean(m)", learners=own) == Fraction(1301, 240)
    assert value("mean(labels)", learners=own) == Fraction(25, 6)
    with pytest.raises(InputError, match="quadratic or absolute"):
        value("mean(m)", loss="zero-one")


def test_certificates(tmp_path):
    def search(claim):
        data = SMALL.to_dict()["data"]
        return falsify(Conjecture(data=data, learners=LEARNERS, m=3, claim=claim), certify=True)

    for claim in "mean(m) != 562/45", "mean(0) + nearest(m) != 281/18 + 1301/240":
        search(claim).save_certificate(tmp_path / "c.json")
        assert verify(tmp_path / "c.json").statement.startswith("It is false")
    reasons = {"three(m) < 0": "three averages", "mean(m) < mean(labels)": "sum(s) / len(s)"}
    for claim, reason in reasons.items():
        found = search(claim)
        assert found.verdict == "refuted" and not found.certified
        assert reason in " ".join(str(found).split())

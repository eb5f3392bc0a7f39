"""What an estimator is given for a table: its leave-one-out error must be scikit-learn's."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_matrix
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, LeaveOneOut, ShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import ExtraTreeClassifier

from otsproof import InputError, Problem, curve

FRAME = pd.DataFrame(
    {
        "wood": list("pqrpqr"),
        "age": [1, 3, 7, 15, 31, 63],
        "height": [9.5, 0.5, 8.0, 1.5, 5.25, 2.75],
        "wet": [True, False, False, True, False, True],
        "plot": pd.Categorical([30, 10, 30, 20, 10, 20]),
    },
    index=[5, 3, 3, 0, 9, 1],
)
Y = pd.Series(list("aaabbb"), index=range(6, 0, -1))
NEAREST = KNeighborsClassifier(1)


def on(columns, step="passthrough"):
    return make_pipeline(make_column_transformer((step, columns)), NEAREST)


def ours(problem, estimator, **options):
    m = len(problem.inputs) - 1
    return curve(problem, estimator, m, start=m, **options)[m]


def theirs(estimator, X, y=Y):
    scores = cross_val_score(estimator, X, y, cv=LeaveOneOut(), error_score="raise")
    return 1 - Fraction(int(scores.sum()), len(scores))


CASES = {
    "by name": (on(["wood"], OneHotEncoder()), FRAME),
    "by position": (on([1]), FRAME),
    "integers": (on(make_column_selector(dtype_include="int64")), FRAME),
    "booleans": (on(make_column_selector(dtype_include=bool)), FRAME),
    "categories": (on(make_column_selector(dtype_include="category"), OneHotEncoder()), FRAME),
    "an array of objects": (on([1]), FRAME.to_numpy()),
    "lists": (on([1]), FRAME.to_numpy().tolist()),
    "sparse": (
        make_pipeline(FunctionTransformer(lambda X: X.toarray()), NEAREST),
        coo_matrix(FRAME[["age", "height"]]),
    ),
    "documents": (
        make_pipeline(CountVectorizer(), NEAREST),
        ["red oak", "red elm", "old red oak", "wet fir", "wet yew", "red fir"],
    ),
    "scaled in place": (
        make_pipeline(StandardScaler(copy=False), NEAREST),
        FRAME[["age", "height"]].to_numpy(),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_an_estimator_gets_the_users_own_columns(name):
    estimator, X = CASES[name]
    assert ours(Problem.from_data(X, Y), estimator) == theirs(estimator, X)


def test_the_frame_goes_with_the_problem():
    estimator, _ = CASES["categories"]
    frame = FRAME.copy()
    problem = Problem.from_data(frame, Y)
    frame["plot"] = 0
    symbolic = problem.replace(noise="e", parameters={"e": "0..1/2"})
    expected = theirs(estimator, FRAME)
    assert ours(symbolic.at(e=0), estimator) == expected
    assert ours(pickle.loads(pickle.dumps(problem)), estimator) == expected


def test_other_processes_get_the_frame_too():
    estimator, _ = CASES["categories"]
    X = pd.concat([FRAME[["age", "plot"]]] * 4)  # more training sets than are fitted to time it
    y = list("aab") * 8
    assert ours(Problem.from_data(X, y), estimator, jobs=2) == theirs(estimator, X, y)


def test_counts_are_no_feature():
    X = pd.DataFrame({"n": [2, 0, 1, 1], "x": [0, 4, 5, 0]})
    problem = Problem.from_data(X, list("abba"), count="n")
    assert curve(problem, on([0]), 2) == curve(problem, "nearest", 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["by name", "by position"])
def test_a_file_keeps_its_columns(tmp_path, name):
    estimator, _ = CASES[name]
    FRAME.assign(y=list(Y)).to_csv(tmp_path / "t.csv", index=False)
    Problem.from_data(FRAME, Y).save(tmp_path / "p.toml")
    for file in ("t.csv", "p.toml"):
        assert ours(Problem.load(tmp_path / file), estimator) == theirs(estimator, FRAME)


def test_text_is_one_hot_only_where_that_cannot_move_a_picked_column():
    X = FRAME[["wood", "height"]]
    problem = Problem.from_data(X, Y)
    assert ours(problem, RidgeClassifier()) == theirs(RidgeClassifier(), pd.get_dummies(X))
    with pytest.raises(InputError, match="could not convert string to float"):
        ours(problem, on([0, 1]))


def test_codes_that_a_file_declares_as_text_are_not_read_as_numbers():
    rows = [["01", "a"], ["1", "b"], ["1", "b"], ["01", "a"]]
    assert ours(Problem(data={"rows": rows, "text": 1}), NEAREST) == 0


@pytest.mark.parametrize(
    "y", [["1.2", "1.20"] * 3, ["2", "10", "10", "2", "2", "7"], [" b", "a", "a", " b", " b", "c"]]
)
def test_labels_that_are_text_stay_text(y):
    problem = Problem.from_data(FRAME, y)
    assert len(problem.labels) == len(set(y))
    assert ours(problem, DummyClassifier()) == theirs(DummyClassifier(), FRAME, y)
    assert Problem(**problem.to_dict()) == problem


def test_guesses_beside_labels_that_are_text():
    problem = Problem.from_data(FRAME, list("111222"))
    assert ours(problem.replace(guesses=["1", "2", "pass"]), "nearest") == ours(problem, "nearest")


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([1, 2], ["a", "a "], "look the same"),
        ([1.5, np.inf], [0, 1], "row 2.*'inf' is not a number"),
        ([1.5, "tall"], [0, 1], "row 2.*'tall' is not a number"),
    ],
)
def test_cells_with_two_readings_are_refused(X, y, cause):
    with pytest.raises(InputError, match=cause):
        Problem.from_data(X, y)


class AboveTheMedian(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.where(X[:, 0] > np.median(X[:, 0]), "b", "a")


class Unseeded(ClassifierMixin, BaseEstimator):
    fits = 0

    def fit(self, X, y):
        Unseeded.fits += 1  # stands for NumPy's global generator
        self.label_ = "aab"[Unseeded.fits % 3]

    def predict(self, X):
        return [self.label_] * len(X)


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (DummyClassifier(strategy="uniform", random_state=3), "depends on the other rows"),
        (DummyClassifier(strategy="stratified"), "depends on the other rows"),
        (AboveTheMedian(), "depends on the other rows"),
        (Unseeded(), "two fits"),
    ],
)
def test_an_estimator_with_no_exact_curve_is_refused(estimator, cause):
    problem = Problem.from_data(FRAME[["age"]].to_numpy(), Y)
    with pytest.raises(InputError, match=f"has no exact curve: .*{cause}"):
        curve(problem, estimator, 5)


def test_rounding_in_a_regressor_is_not_randomness():
    X = np.random.default_rng(0).random((7, 9), np.float32)
    problem = Problem.from_data(X, range(7), loss="quadratic")
    scoring = {"cv": LeaveOneOut(), "scoring": "neg_mean_squared_error"}
    scores = cross_val_score(LinearRegression(), X, np.arange(7.0), **scoring)
    with pytest.warns(UserWarning, match="rounded"):
        assert ours(problem, LinearRegression()) == pytest.approx(-scores.mean(), rel=1e-3)


def test_splitters_and_a_grids_candidates_are_seeded():
    def search(seed):
        grid = {"last": [ExtraTreeClassifier(random_state=seed), NEAREST]}
        splitter = ShuffleSplit(1, test_size=2, random_state=seed)
        return GridSearchCV(Pipeline([("last", NEAREST)]), grid, cv=splitter)

    X, unseeded = FRAME[["height", "age"]].to_numpy(), search(None)
    assert ours(Problem.from_data(X, Y), unseeded) == theirs(search(0), X)
    assert unseeded.cv.random_state is None

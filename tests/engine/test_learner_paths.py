"""The paths that know a learner's rule give the reference engine's fractions, and reach far."""

from fractions import Fraction as F

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from benchmarks.learners import REACH, TAILS, data, declared
from otsproof import Problem, curve, curves
from otsproof.api.curve_job import QUICK_SECONDS, CurveRequest
from otsproof.api.curves import plan_curves
from otsproof.api.learners import resolve
from otsproof.engine import paths
from otsproof.engine.quantities import MEAN_COST, RISK_LAW, WORST_RISK_LAW
from otsproof.formats.problem import model_of
from tests.engine.test_paths import (
    OF_LEARNERS,
    any_priors,
    assert_agree,
    cases,
    finite_priors,
    function_priors,
    some_weights,
    words,
)

SMALL_WEIGHTS = st.integers(0, 3)


def general(priors, learners, noisy=True, most=5):
    """Any sampling, test, size, loss, tie rule and truth."""
    return cases(priors, learners, skewed=True, noisy=noisy, truth=True, most=most)


def spelt(word):
    return "".join(map(str, word))


@st.composite
def target_in_class(draw, most=6):
    learner = draw(st.sampled_from(["erm", "erm", "map", "bayes", "gibbs"]))
    keys, _ = draw(cases(function_priors, [learner], skewed=True, most=most))
    n = keys["inputs"]
    targets = [spelt(f) for f in model_of(Problem(**keys)).prior.listed().merged()]
    if draw(st.booleans()):
        truth = st.dictionaries(st.sampled_from(targets), st.integers(1, 3), min_size=1, max_size=3)
        keys["truth"] = draw(truth)
    if learner == "erm":
        columns = zip(*model_of(Problem(**keys)).loss.matrix, strict=True)
        best = [column.index(min(column)) for column in columns]
        targets = [spelt(best[int(y)] for y in f) for f in keys.get("truth", targets)]
        targets += draw(st.lists(words(n, min(3, keys["guesses"])), max_size=4))
        keys["learners"]["erm"]["hypotheses"] = draw(st.permutations(targets))
    if draw(st.integers(0, 3)) == 0 and "3" not in (word := draw(st.sampled_from(targets))):
        keys["ties"] = word
    return keys, learner


@st.composite
def erm_on_any_data(draw):
    keys, learner = draw(general(finite_priors, ["erm", "erm", "majority", "anti-majority"]))
    n, r = keys["inputs"], keys["labels"]
    if learner == "erm":
        listed = draw(st.lists(words(n, r), min_size=1, max_size=6))
        families = ["thresholds", "intervals"] if keys["guesses"] == 2 else []
        keys["learners"]["erm"]["hypotheses"] = draw(st.sampled_from([listed, *families]))
        keys["ties"] = draw(st.sampled_from([keys["ties"], keys["ties"], listed[-1]]))
    elif keys["ties"] not in ("first", "last"):
        keys["ties"] = "split"
    return keys, learner


@st.composite
def votes(draw):
    noisy = draw(st.booleans())
    priors = finite_priors if noisy else function_priors
    keys, learner = draw(general(priors, ["majority", "anti-majority"], noisy, most=7))
    n = keys["inputs"]
    if noisy:
        keys |= {"size": "draws", "test": draw(st.just("iid") | some_weights(n))}
    if keys["test"] == "ots":
        small = st.lists(SMALL_WEIGHTS, min_size=n, max_size=n).filter(any)
        keys["sampling"] = draw(st.just("uniform") | small)
    return keys, learner


@st.composite
def neighbours(draw):
    keys, learner = draw(general(finite_priors, ["nearest"], draw(st.booleans()), most=7))
    n, k = keys["inputs"], draw(st.sampled_from([1, 1, 2, 3, 4, 5]))
    point = st.lists(st.sampled_from([0, 1, 2, "1/2"]), min_size=2, max_size=2)
    keys["inputs"] = draw(st.just(n) | st.lists(point, min_size=n, max_size=n, unique_by=repr))
    keys["learners"]["nearest"]["k"] = k
    if k > 1:
        keys["size"] = "distinct"
    if keys["size"] == "distinct" or keys["test"] == "ots":
        level = st.lists(st.sampled_from([1, 1, 1, 0]), min_size=n, max_size=n).filter(any)
        keys["sampling"] = draw(st.just("uniform") | level)
    return keys, learner


CASES = {
    "version-spaces": target_in_class(),
    "differences": erm_on_any_data(),
    "one-input": general(any_priors, ["memoriser"]),
    "label-counts": votes(),
    "shells": neighbours(),
}


def serves(name, problem, learner, quantity=MEAN_COST):
    model, learner = model_of(problem), resolve(problem, learner)
    return paths.PATHS[name].serves(paths.Request(model, learner, range(2), quantity))


def test_each_has_its_cases():
    assert list(CASES) == OF_LEARNERS


@pytest.mark.parametrize("standard", ["reference", "table"])
@pytest.mark.parametrize("name", CASES)
@given(data=st.data())
def test_path_is_exact(name, standard, data):
    keys, learner = data.draw(CASES[name])
    assume(name != "shells" or serves(name, Problem(**keys), learner))
    assert_agree(name, standard, keys, learner)


@pytest.mark.parametrize(("standard", "most"), [("reference", 3), ("table", 5)])
@given(data=st.data(), worst=st.booleans())
def test_the_law_of_a_risk_is_exact(standard, most, data, worst):
    keys, name = data.draw(target_in_class(most))
    problem = Problem(**keys)
    model, learner = model_of(problem), resolve(problem, name)
    assume(serves("risk-laws", problem, name, RISK_LAW) and model.prior.count <= 2**most)
    law = WORST_RISK_LAW if worst and name == "erm" else RISK_LAW
    slow, upto = model.but(engine=standard), 1
    while (
        upto < 8 and paths.plan(slow, learner, range(upto + 2), law).estimate.microseconds < 15_000
    ):
        upto += 1
    expected = paths.costs(slow, learner, range(upto + 1), quantity=law)
    assert paths.costs(model, learner, range(upto + 1), paths.PATHS["risk-laws"], law) == expected


@st.composite
def tables(draw):
    """Rows are often equal, and then may differ in their labels."""
    n, r = draw(st.integers(3, 7)), draw(st.integers(2, 3))
    row = st.tuples(st.sampled_from([0, 1, "1/2"]), st.sampled_from("ab"))
    features = draw(st.lists(row, min_size=n, max_size=n))
    labels = [*range(r), *draw(st.lists(st.integers(0, r - 1), min_size=n - r, max_size=n - r))]
    optional = {
        "merge": st.just(True),
        "size": st.just("draws"),
        "test": st.just("iid"),
        "noise": st.just("1/10"),
        "ties": st.sampled_from(["first", "last"]),
        "loss": st.just("quadratic"),
    }
    keys = draw(st.fixed_dictionaries({}, optional=optional))
    near = {"kind": "nearest", "k": draw(st.integers(1, 5))}
    return Problem.from_data(features, labels, learners={"near": near}, **keys)


@pytest.mark.parametrize(
    ("name", "learner"),
    [("one-input", "memoriser"), ("label-counts", "anti-majority"), ("shells", "near")],
)
@given(problem=tables())
def test_path_is_exact_on_tables(name, learner, problem):
    assume(serves(name, problem, learner))
    assert_agree(name, "table", problem, learner)


THREE_LABELS = {"inputs": 15, "labels": 3, "truth": "012001120010210", "loss": "quadratic"}
SKEWED = {"inputs": 9, "hypotheses": "thresholds", "sampling": [1, 2, 3] * 3}
ONE_DIE = {"inputs": 2, "labels": 3, "test": "iid", "truth": [{"target": [[1, 2, 4], [1, 0, 1]]}]}


@pytest.mark.parametrize(
    ("keys", "learner", "upto", "engines"),
    [
        (THREE_LABELS | {"size": "distinct"}, "majority", 14, "label-counts differences"),
        (THREE_LABELS | {"size": "distinct"}, "anti-majority", 14, "label-counts differences"),
        (THREE_LABELS | {"test": "iid"}, "anti-majority", 9, "label-counts differences"),
        (SKEWED | {"truth": "000011111"}, "majority", 12, "label-counts differences"),
        (SKEWED | {"ties": "last"}, "erm", 10, "version-spaces differences"),
        (ONE_DIE, "memoriser", 11, "one-input table"),
        (data(10, learners=declared("5-NN")), "5-NN", 9, "shells table"),
    ],
)
def test_two_paths_agree_past_the_sizes_of_the_reference(keys, learner, upto, engines):
    first, second = (curve(Problem(**keys), learner, upto, engine=e) for e in engines.split())
    assert first == second


@pytest.mark.parametrize("name", REACH)
def test_each_row_of_the_benchmark_passes_the_guard(name):
    asked, at_size, size = REACH[name]
    keys, upto = at_size(size)
    learners, terms = (None, asked) if asked is TAILS else (asked, None)
    problem = Problem(**keys, learners=declared(asked))
    job = plan_curves(problem, CurveRequest(learners, upto, of=terms, costs=not terms))
    assert job.work < 60 * 10**6


def one_truth(n):
    return {"inputs": n, "hypotheses": "thresholds", "truth": "0" * (n // 3) + "1" * (n - n // 3)}


def test_a_truth_in_the_class_costs_no_search_for_data_ruled_out():
    problem = Problem(**one_truth(60), learners={"map": {"kind": "map"}}, size="distinct")
    found = curves(problem, ["map", "erm", "gibbs"], 59)
    assert found["map"] == found["erm"] == found["gibbs"]
    assert (found["map"][59], found.notes) == (F(1, 60), [])


def test_a_default_curve_is_whole_where_stopping_early_saves_little():
    """Most of the work is in the distances, which one training row needs already."""
    job = plan_curves(Problem(**data(1200)), CurveRequest("nearest"))
    assert job.work > QUICK_SECONDS * 10**6
    assert job.size == job.wanted

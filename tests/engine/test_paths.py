"""Every path gives the reference engine's fractions, and each structure gets the path meant for it.

The reference engine reaches only a few draws. So each path is also held equal to the joint table,
itself held to the reference engine, on problems that are somewhat larger.
"""

import random
import sys
from fractions import Fraction
from itertools import product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import workloads
from benchmarks.baselines import plain
from benchmarks.workloads import dense, family, weights
from otsproof import InputError, LimitError, Problem, bayes, curve, ignores_order, ignores_repeats
from otsproof.api.curve_job import CurveRequest
from otsproof.api.curves import plan_curves
from otsproof.api.job import MAX_SECONDS
from otsproof.api.learners import resolve
from otsproof.engine import paths
from otsproof.engine.paths import subcubes
from otsproof.formats.problem import model_of

FOLDS = ["bayes", "gibbs"]
BOUNDS = [2**31, 2**50, 2**51, 2**63, 2**64]
"""Where a total weight outgrows one kind of machine integer, or its product with a loss does."""
SMALL = st.integers(0, 3)
HUGE = st.builds(
    lambda bound, parts, off: bound // parts + off,
    st.sampled_from([*BOUNDS, 10**30]),
    st.sampled_from([1, 2, 4]),
    st.integers(-2, 2),
)


@ignores_order
def odd_ones(training, query):
    return {0: Fraction(1, 3), 1: Fraction(2, 3)} if sum(y for _, y in training) % 2 else query % 2


@ignores_repeats
def highest_below(training, query):
    return max((y for x, y in training if x <= query), default=0)


def last_label(training, query):
    return training[-1][1] if training else 1


def some_weights(length):
    """Zeros and ties are common, and in half of the lists so are huge weights."""
    lists = (st.lists(each, min_size=length, max_size=length) for each in (SMALL, SMALL | HUGE))
    return st.one_of(*lists).map(lambda found: found if any(found) else [*found[:-1], 1])


def words(n, r):
    return st.text("012"[:r], min_size=n, max_size=n)


@st.composite
def listed_priors(draw, n, r):
    if r**n <= 32 and draw(st.booleans()):
        targets = ["".join(word) for word in product("012"[:r], repeat=n)]
    else:  # a target may be listed twice
        targets = draw(st.lists(words(n, r), min_size=1, max_size=6))
    found = draw(some_weights(len(targets)))
    return [{"target": f, "weight": weight} for f, weight in zip(targets, found, strict=True)]


def radial_priors(n, r):
    ball = {"family": st.just("hamming-ball"), "radius": st.integers(0, n), "center": words(n, r)}
    by_ones = {"family": st.just("exchangeable"), "weights": some_weights(n + 1)}
    return st.one_of(*map(st.fixed_dictionaries, [ball, by_ones] if r == 2 else [ball]))


def function_priors(n, r):
    named = st.sampled_from(["uniform", "thresholds", "intervals"] if r == 2 else ["uniform"])
    return st.one_of(listed_priors(n, r), listed_priors(n, r), radial_priors(n, r), named)


def finite_priors(n, r):
    target = st.lists(some_weights(r), min_size=n, max_size=n)
    entry = st.fixed_dictionaries({"target": target, "weight": st.integers(1, 3) | HUGE})
    return function_priors(n, r) | st.lists(entry, min_size=1, max_size=3)


def conjugate_priors(n, r):
    alpha = st.lists(st.sampled_from([1, 2, "1/2", "7/3"]) | HUGE, min_size=r, max_size=r)
    keys = {"family": st.just("dirichlet"), "alpha": alpha, "shared": st.booleans()}
    return st.just("uniform") | st.fixed_dictionaries(keys)


def any_priors(n, r):
    return finite_priors(n, r) | conjugate_priors(n, r)


def losses(guesses, r):
    entry = st.one_of(SMALL, SMALL, st.sampled_from([-1, "1/2", "2/3"]), HUGE)
    matrix = st.lists(st.lists(entry, min_size=r, max_size=r), min_size=guesses, max_size=guesses)
    return st.sampled_from(["zero-one", "quadratic", "absolute"]) | matrix


@st.composite
def cases(draw, priors, learners=FOLDS, skewed=False, noisy=False, truth=False, most=6):
    """A problem's keys and a learner. Unless `skewed`, sampling and test are uniform."""
    n, r = draw(st.integers(1, most)), draw(st.sampled_from([2, 2, 3]))
    n, learner = min(n, 4) if r == 3 else n, draw(st.sampled_from(learners))
    guesses = r if learner == "gibbs" else draw(st.sampled_from([r, r, r + 1]))
    keys = {
        "inputs": n,
        "labels": r,
        "guesses": guesses,
        "prior": draw(priors(n, r)),
        "loss": draw(losses(guesses, r)),
        "size": draw(st.sampled_from(["draws", "distinct"])),
        "test": draw(st.sampled_from(["ots", "iid"])),
        "ties": draw(st.sampled_from(["split", "first", "last"]) | words(n, r)),
    }
    if skewed:
        keys["sampling"] = draw(st.just("uniform") | some_weights(n))
        keys["test"] = draw(st.one_of(st.just("ots"), st.just("iid"), some_weights(n)))
    if truth:
        keys["truth"] = draw(st.none() | priors(n, r))
    if noisy and "dirichlet" not in repr(keys):
        channel = st.lists(some_weights(r), min_size=r, max_size=r)
        each = st.lists(channel, min_size=n, max_size=n)
        keys["noise"] = draw(st.sampled_from([0, "1/10", "1/2", 1]) | channel | each)
    if learner in ("nearest", "map", "erm"):
        extra = {"hypotheses": ["0" * n, "1" * n, draw(words(n, r))]} if learner == "erm" else {}
        keys["learners"] = {learner: {"kind": learner, **extra}}
    return keys, learner


IGNORING_REPEATS = [*FOLDS, *FOLDS, "memoriser", "random", "map", highest_below]
IGNORING_ORDER = [*IGNORING_REPEATS, "majority", "anti-majority", "nearest", "erm", odd_ones]
CASES = {
    "seen-sets": cases(function_priors, IGNORING_REPEATS, skewed=True, truth=True, most=5),
    "conjugate": cases(conjugate_priors, skewed=True, noisy=True),
    "radial": cases(radial_priors),
    "subcubes": cases(function_priors),
    "counts": cases(finite_priors, skewed=True, noisy=True, most=5),
    "version-spaces": cases(function_priors),
}
OF_LEARNERS = ["version-spaces", "differences", "one-input", "label-counts", "shells"]
"""Their cases are in test_learner_paths.py, and so are those of the laws of risks."""
OF_LOG_LOSS = ["forecasts"]
"""Its cases are in test_logarithms.py."""


def applying(name, strategy):
    def applies(case):
        problem = Problem(**case[0])
        learner = resolve(problem, case[1])
        return paths.PATHS[name].serves(paths.Request(model_of(problem), learner, range(2)))

    return strategy.filter(applies)


CASES["conjugate"] = applying("conjugate", CASES["conjugate"])


def assert_agree(name, standard, keys, learner, microseconds=15_000):
    """At sizes from 0 for as long as the standard is quick, and at the last of them alone."""
    problem = keys if isinstance(keys, Problem) else Problem(**keys)
    model, learner = model_of(problem), resolve(problem, learner)
    slow, fast = model.but(engine=standard), model.but(engine=name)
    upto = 1
    while (
        upto < 8 and paths.plan(slow, learner, range(upto + 2)).estimate.microseconds < microseconds
    ):
        upto += 1
    expected = paths.costs(slow, learner, range(upto + 1))
    found = paths.costs(fast, learner, range(upto + 1))
    assert found == expected
    assert {type(value) for value in found} <= {Fraction, type(None)}
    last = max(size for size, value in enumerate(expected) if value is not None)
    assert paths.cost(fast, learner, last) == expected[last]


def test_every_path_has_a_property():
    assert {*CASES, *OF_LEARNERS, "risk-laws", *OF_LOG_LOSS, "table", "reference"} == set(
        paths.PATHS
    )


@pytest.mark.parametrize("standard", ["reference", "table"])
@pytest.mark.parametrize("name", CASES)
@given(data=st.data())
def test_path_is_exact(name, standard, data):
    assert_agree(name, standard, *data.draw(CASES[name]))


@pytest.mark.parametrize("name", ["table", "auto"])
@given(
    cases(finite_priors, [*IGNORING_ORDER, last_label], True, True, True, most=3)
    | cases(any_priors, [*FOLDS, "majority", last_label], True, True, True, most=3)
)
def test_general_path_equals_the_reference(name, case):
    assert_agree(name, "reference", *case)


@pytest.mark.parametrize("standard", ["reference", "table"])
@given(cases(function_priors).filter(lambda case: case[0]["labels"] == 2))
def test_kernel_is_exact(standard, case):
    keys = case[0] | {"loss": "zero-one", "guesses": 2}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subcubes, "COMPILE_FROM", 1)
        assert_agree("subcubes", standard, keys, "bayes")


@pytest.mark.parametrize("compile_from", [1, 99])
@pytest.mark.parametrize("learner", FOLDS)
@pytest.mark.parametrize("total", [bound + off for bound in BOUNDS for off in (-1, 0, 1)])
def test_totals_at_the_bounds_of_machine_integers(total, learner, compile_from, monkeypatch):
    """Nearly even weights make every sum as large as it can be."""
    monkeypatch.setattr(subcubes, "COMPILE_FROM", compile_from)
    keys = dense(5)
    keys["prior"] = dict.fromkeys(keys["prior"], total // 32)
    keys["prior"]["00110"] += total % 32
    for loss in ("zero-one", [[0, 5], [3, -1]]):
        problem = Problem(**keys, loss=loss)
        expected = curve(problem, learner, 4, engine="seen-sets")
        assert curve(problem, learner, 4, engine="subcubes") == expected


@pytest.mark.parametrize("compile_from", [1, 99])
@pytest.mark.parametrize("top", [1000, 2**38, 2**41, 2**70])
def test_several_groups_of_inputs_against_the_plain_baseline(top, compile_from, monkeypatch):
    monkeypatch.setattr(subcubes, "COMPILE_FROM", compile_from)
    problem, expected = Problem(**dense(11, top=top)), plain.curve(11, weights(2**11, top))
    assert curve(problem, upto=10, engine="subcubes") == expected
    assert curve(problem, upto=2, engine="subcubes") == expected[:3]


@pytest.mark.parametrize("learner", FOLDS)
@pytest.mark.parametrize("keys", [dense(9), dense(6, 3) | {"loss": "quadratic", "test": "iid"}])
def test_several_groups_of_inputs_against_seen_sets(keys, learner):
    problem = Problem(**keys)
    assert curve(problem, learner, 9, engine="subcubes") == curve(
        problem, learner, 9, engine="seen-sets"
    )


def test_kernel_at_its_real_size(monkeypatch):
    n = subcubes.COMPILE_FROM
    problem = Problem(**dense(n))
    compiled = curve(problem, upto=n - 1, engine="subcubes")
    monkeypatch.setattr(subcubes, "COMPILE_FROM", n + 1)
    assert compiled == curve(problem, upto=n - 1, engine="subcubes")

    rng = random.Random(0)  # an exchangeable prior, written out, against the radial path
    by_ones = [rng.randint(0, 1000) for _ in range(n + 1)]
    listed = Problem(**dense(n) | {"prior": {w: by_ones[w.count("1")] for w in dense(n)["prior"]}})
    masses = [weight * comb(n, k) for k, weight in enumerate(by_ones)]
    family = listed.replace(prior={"family": "exchangeable", "weights": masses})
    monkeypatch.undo()
    assert curve(listed, upto=n - 1, engine="subcubes") == curve(
        family, upto=n - 1, engine="radial"
    )


def test_numba_is_named_only_where_it_is_missing_and_would_help(monkeypatch, recwarn):
    def plan(problem, learner="bayes"):
        return plan_curves(problem, CurveRequest([learner], 14))

    problem = Problem(**dense(15))
    monkeypatch.setattr(subcubes, "KERNEL_LOAD", 0)  # as on a problem of a few more inputs
    monkeypatch.setattr("otsproof.api.curve_job.NOTICEABLE_SECONDS", 0)
    compiled = plan(problem).work
    monkeypatch.setitem(sys.modules, "numba", None)
    plan(problem, "gibbs")
    plan(Problem(inputs=15))
    assert not recwarn
    with pytest.warns(UserWarning, match=r"Numba would speed up.*\.\[fast\]"):
        assert plan(problem).work > compiled
    monkeypatch.setattr("otsproof.api.job.MAX_SECONDS", 0)
    with pytest.raises(LimitError, match="Numba would speed up"):
        plan(problem)


@pytest.mark.parametrize("trouble", ["no cache", "no numba"])
def test_a_dense_curve_needs_neither_a_cache_nor_numba(trouble, monkeypatch):
    monkeypatch.setattr(subcubes, "COMPILE_FROM", 1)
    monkeypatch.delitem(sys.modules, "otsproof.engine.paths.subcubes_kernel", raising=False)
    if trouble == "no cache":  # as on a read-only install and home: no place will do
        monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", read_only)
    else:
        monkeypatch.setitem(sys.modules, "numba", None)
    found = curve(Problem(**dense(11)), upto=10, engine="subcubes")
    assert found == plain.curve(11, weights(2**11))
    assert (subcubes.load_kernel() is None) == (trouble == "no numba")


def read_only(locator):
    raise PermissionError


def test_the_published_ends_of_w16():
    found = curve(Problem(**dense(16)), upto=15)
    assert found[0] == Fraction(130810241, 262181520)
    assert found[15] == Fraction(174695449, 524363040)


@pytest.mark.parametrize(
    ("keys", "upto", "name"),
    [
        (lambda: dense(16), 15, "subcubes"),
        (lambda: dense(16) | {"size": "draws"}, 100, "subcubes"),
        (lambda: workloads.NOISY, 20, "counts"),
        (lambda: family(200, "thresholds"), 199, "version-spaces"),
        (lambda: family(200, "thresholds", "draws"), 199, "version-spaces"),
        (lambda: workloads.few_targets(300, 2), 100, "version-spaces"),
        (lambda: workloads.exchangeable(1000), 999, "radial"),
        (lambda: family(1000, "hamming-ball", "draws", radius=250), 1000, "radial"),
        (lambda: {"inputs": 1000, "size": "distinct"}, 999, "conjugate"),
        (lambda: family(1000, "dirichlet", alpha=[1, 2], shared=True), 999, "conjugate"),
    ],
)
def test_each_structure_gets_its_path_and_passes_the_guard(keys, upto, name):
    path, work = paths.plan(model_of(Problem(**keys())), bayes, range(upto + 1))
    assert path.name == name
    assert work.microseconds < MAX_SECONDS * 10**6


def test_the_guard_follows_the_engine_that_will_run():
    problem = Problem(**family(30, "thresholds"))
    assert curve(problem, upto=29)[29] == Fraction(1, 31)
    with pytest.raises(LimitError, match=r"The largest size that fits is \d;"):
        curve(problem, upto=29, engine="reference")


def test_a_path_that_does_not_apply_is_refused():
    with pytest.raises(InputError, match="radial does not apply"):
        curve(Problem(**workloads.NOISY), upto=2, engine="radial")

"""The search and its shortcuts, for claims with definitions, binders and defined learners."""

from collections import Counter
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest
import z3
from hypothesis import settings

from otsproof import Conjecture, InputError, Problem, closed_form, curve, falsify
from otsproof.claims.instances import claims_that_cover
from otsproof.conjectures.conjecture import space_of
from otsproof.language.series import value_of
from otsproof.language.values import NotSymbolic
from otsproof.search import batch, enumeration, solver, sweep, z3_queries
from otsproof.search.batch.judge import ANSWERS, BatchJudge
from otsproof.search.runner import Deadline
from tests.oracles import random_terms

pytestmark = pytest.mark.usefixtures("no_processes")
SEEN_ONE = "any(x == q and y == 1 for x, y in set(d))"


def conjecture(claim, predict=None, **keys):
    """A conjecture on two inputs. With `predict`, it has a learner called a."""
    if predict:
        keys["learners"] = keys.get("learners", {}) | {"a": {"predict": predict}}
    return Conjecture(**{"inputs": 2, "test": "iid", "m": 1, "claim": claim} | keys)


def by_z3(claim, predict=None, **keys):
    """z3's decision, or else whether it found a counterexample."""
    space = space_of(conjecture(claim, predict, **keys))
    assert solver.can_express(space, space.shapes[0])
    found = z3_queries.decide(space, space.shapes[0], {"rlimit": 10**7}, Deadline())
    assert not found.doubt
    return found.decision or ("refuted" if found.counterexample else "open")


# Random terms

POINTS = {
    2: [(1, 1), (1, 2), (3, 1)],
    4: [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1), (1, 2, 3, 4), (1, 0, 0, 2)],
}


def answers_of_z3(space, points):
    unknowns = tuple(z3.Real(f"x{i}") for i in range(len(points[0])))
    case = space.instance(space.shapes[0], [unknowns], z3_queries.Z3Arithmetic())
    truths = case.model.arithmetic.attempt(lambda: space.statement.conclusion.holds(case))
    for point in points:
        pairs = [(x, z3.RealVal(F(w, sum(point)))) for x, w in zip(unknowns, point, strict=True)]
        defined, holds = (
            z3.is_true(
                z3.simplify(z3.substitute(z3.And(t or False if type(t) is int else t), *pairs))
            )
            for t in truths
        )
        yield holds if defined else None


def check_shortcuts(seed):
    """Hold a random claim's shortcuts to the exact judge, and yield those that applied."""
    rng = Random(seed)
    hole = rng.choice(["prior", "prior", "truth", "sampling"])
    keys = {"hypotheses": "thresholds", "sampling": [1, 2], "let": random_terms.LET, hole: "any"}
    guess = None if seed % 3 else random_terms.guess(rng)
    term = "a(m)" if guess else random_terms.statistic(rng)
    space = space_of(conjecture(f"{term} <= m / 4", guess, m=2, **keys))
    (shape,), claim = space.shapes, space.statement.conclusion
    points = POINTS[space.blocks(shape)[0].length]
    values = [value_of(claim.term.sides[0], space.at_point(shape, (point,))) for point in points]
    exact = [None if value is None else value <= F(1, 2) for value in values]
    if hole != "sampling" and sweep._degree(space, claim) <= 1:
        corners = zip(points[4], values, strict=False)
        assert values[4] == (None if None in values[:4] else sum(w * v for w, v in corners) / 10)
        yield "corners"
    if stages := BatchJudge(space, shape).stages():
        found = stages[0].answers(np.array(points).T, Deadline())[0]
        assert [ANSWERS[answer] for answer in found] == exact, (seed, term, guess)
        yield "batches"
    try:
        assert list(answers_of_z3(space, points)) == exact, (seed, term, guess)
    except NotSymbolic:
        return
    yield "z3"


def test_each_shortcut_agrees_with_the_exact_judge_on_random_claims():
    seeds = range(settings().max_examples // 2)
    applied = Counter(shortcut for seed in seeds for shortcut in check_shortcuts(seed))
    assert min(applied[each] for each in ("corners", "batches", "z3")) > len(seeds) / 3, applied


# z3 and batches


def test_a_learner_that_reads_no_hole_is_decided_for_every_prior_and_sampling():
    keys = {"prior": "any", "sampling": "any", "m": 2}
    nearest = "majority(neighbours(d, q, 1), q)"
    assert by_z3("a(m) == nearest(m)", nearest, **keys) == "holds"
    assert by_z3("a(m) < 1/4", SEEN_ONE, **keys) == "refuted"
    space = space_of(conjecture("a(m) == nearest(m)", nearest, **keys))
    assert batch.applies(space, space.shapes[0]) and BatchJudge(space, space.shapes[0]).stages()


@pytest.mark.parametrize(
    ("predict", "keys", "true", "false"),
    [
        ("predictive(d, q)(1) > 1/2", {"prior": "any", "m": 0}, "a(m) == bayes(m)", "a(m) < 1/2"),
        ("sampling(q) > 1/2", {"sampling": "any", "truth": "11"}, "a(m) != 1/2", "a(m) < 1"),
        ("test(q) > 1/2", {"test": "any", "truth": "00"}, "a(m) != 1/4", "a(m) < 1"),
        (
            "loss(1, 0) < loss(0, 0)",
            {"loss": "any", "truth": "00"},
            "a(m) <= loss(0, 0)",
            "a(m) < 1",
        ),
        (
            "draw({0: p, 1: 1 - p})",
            {"parameters": {"p": "0..1"}, "truth": "11"},
            "a(m) == p",
            "a(m) < 1",
        ),
        ("hypotheses[-1](q)", {"hypotheses": "any", "truth": "10"}, "a(m) <= 1", "a(m) > 0"),
    ],
)
def test_a_learner_that_reads_a_hole_is_searched(predict, keys, true, false):
    assert falsify(conjecture(false, predict, **keys), cases=200).verdict == "refuted"
    assert falsify(conjecture(true, predict, **keys), cases=30).verdict in ("tested", "decided")


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("all(bayes(k + 1) <= bayes(k) for k in range(m))", "holds"),
        ("E(max(risk(h) - error(h, sample(m)) for h in hypotheses)) <= 1/2", "holds"),
        ("E(max(risk(h) - error(h, sample(m)) for h in hypotheses)) < 1/2", "refuted"),
        ("(bayes(m) <= 1/4) if bayes(0) > 1/8 else (bayes(m) <= 1/8)", "holds"),
        ("(bayes(m) / bayes(0) if bayes(0) > 0 else 1) <= 1", "holds"),
        ("(bayes(m) / bayes(0) if bayes(0) > 0 else 2) <= 1", "refuted"),
        ("E(len(sample(m - 2)) if m > 1 else len(sample(m))) == 1", "holds"),
        # These fail only where the divisor is 0, on outcomes that cannot happen there.
        ("E(1 / P(target(0)(1) == 1) if target(0)(1) == 1 else 0) == 1", "refuted"),
        (
            "E(1 / P(target(0)(1) == 1, given=target(0)(1) == 1) if target(0)(1) == 1 else 0) > 0",
            "refuted",
        ),
        ("E(inverse if target(0)(1) == 1 else 0) == 1", "refuted"),
    ],
)
def test_z3_on_binders_and_branches(claim, expected):
    let = ["inverse = target(0)(1) / P(target(0)(1) == 1)"]
    assert by_z3(claim, prior="any", hypotheses="thresholds", let=let) == expected


def test_a_learner_may_be_undefined_at_a_point_that_is_never_tested():
    assert by_z3("a(m) < 1/2", "1 / q > 0", test="any", m=0) == "open"
    assert falsify(conjecture("a(m) < 1/2", "1 / q > 0", test="any", m=0)).verdict == "refuted"


def test_a_formula_in_two_parameters_has_a_value_in_each_branch():
    problem = Problem(inputs=1, parameters={"p": "0..1", "s": "0..1"})
    formula = curve(problem, of="s / p if p > 0 else 2", upto=0)[0]
    assert [formula.at(p=x, s=x) for x in (0, 1)] == [2, 1]


# What a shortcut must take into account


def shortcuts(claim, predict=None, **keys):
    space = space_of(conjecture(claim, predict, **keys))
    every_size = space_of(conjecture(claim, predict, **keys | {"m": "any"}))
    return {
        "symmetry": enumeration.inputs_are_alike(space, space.shapes[0]),
        "z3": solver.can_express(space, space.shapes[0]),
        "batches": batch.applies(space, space.shapes[0]),
        "corners": sweep.applies(every_size),
        "theorems": [known.id for known in claims_that_cover(space)],
    }


@pytest.mark.parametrize("learner", ["bayes", "memoriser"])
def test_an_abbreviation_loses_nothing(learner):
    let = [
        "gap(a, b) = a - b",
        "falls(A, k) = gap(A(k + 1), A(k)) <= 0",
        f"ok = falls({learner}, m)",
    ]
    written_out = shortcuts(f"{learner}(m + 1) - {learner}(m) <= 0", prior="any")
    assert shortcuts("ok", let=let, prior="any") == written_out
    assert written_out["corners" if learner == "memoriser" else "theorems"]
    assert written_out["symmetry"] and written_out["z3"] and written_out["batches"]


@pytest.mark.parametrize(
    ("claim", "predict"),
    [
        ("a(m) <= 1", "q"),
        ("sampling(0) <= bayes(m)", None),
        ("max(x * p for x, p in zip(inputs, sampling)) <= m", None),
        ("same(sampling, test) or m > 0", None),
    ],
)
def test_inputs_that_are_told_apart_are_not_permuted(claim, predict):
    keys = {"sampling": "any", "test": "any", "let": ["same(s, t) = s == t"]}
    assert shortcuts("bayes(m) <= 1", **keys)["symmetry"]
    assert not shortcuts(claim, predict, **keys)["symmetry"]


@pytest.mark.parametrize(
    ("claim", "predict"),
    [
        ("memoriser(m) not in [1/4]", None),
        ("a(m) <= 1/2", "predictive(d, q)(1) > 1/2"),
        ("a(m) <= 1/2", "believes(q)"),
        ("worst(predictive([], 0)(1)) != m", None),
        ("square(memoriser(m)) >= 1/9", None),
        ("any(memoriser(m + k) < 1/4 for k in range(2))", None),
        ("Var(target(0)(1)) <= m", None),
        ("(memoriser(m) <= 1/4) != (majority(m) <= 1/4)", None),
    ],
)
def test_a_claim_that_is_not_linear_is_not_settled_at_the_corners(claim, predict):
    let = ["square(a) = a * a", "believes(x) = bayes([], x)"]
    assert not shortcuts(claim, predict, prior="any", hypotheses="thresholds", let=let)["corners"]


def test_what_a_learner_reads_counts_as_read_by_the_claim():
    calls_map = conjecture("a(m) <= 1", "map(d, q)", learners={"map": {"kind": "map"}})
    assert space_of(calls_map).tells_apart
    assert space_of(conjecture("a(m) <= 1", "max(prior) > 1/2")).tells_apart
    assert space_of(conjecture("a(m) <= 1", "draw({0: exp(len(d)), 1: 1})")).irrational == "exp"
    with pytest.raises(InputError, match="noise stands for a rate"):
        conjecture("a(m) <= 1", "noise > 1/2", noise="any")


# Every size


@pytest.mark.parametrize(
    ("claim", "predict", "verdict", "m"),
    [
        ("a(m + 1) <= a(m)", SEEN_ONE, "decided", None),
        ("m < 50 or a(m) < 1 / 2**m", SEEN_ONE, "refuted", 50),
        ("all(a(m + k + 1) <= a(m + k) for k in range(2))", SEEN_ONE, "decided", None),
        ("a(m) <= 1/2", "max(y for x, y in d)", "decided", None),
        ("a(m) < 1/2", "max(y for x, y in d)", "refuted", 1),
        ("m == 0 or a(m) < 1", "1 / (2 - len(set(d))) > 0", "refuted", 1),
        ("(memoriser(m - 1) if m > 0 else 2) <= 1", None, "refuted", 0),
        ("sum(memoriser(k) for k in range(m)) <= 9/10", None, "refuted", 4),
        ("len([1, 2, 3][m:]) > 0", None, "refuted", 3),
    ],
)
def test_claims_about_every_size(claim, predict, verdict, m):
    found = falsify(conjecture(claim, predict, truth="any", m="any"), cases=50)
    assert found.verdict == verdict
    assert found.m == m if m is not None else "by closed forms" in found.scope


def test_a_closed_form_needs_no_guess_from_the_empty_set():
    for sampling in ("uniform", [1, 2]):
        learners = {"a": {"predict": "draw(set(d))[1]"}}
        problem = Problem(inputs=2, test="iid", truth="01", sampling=sampling, learners=learners)
        form = closed_form(problem, "a")
        assert form.start == 1
        assert [None, *map(form, (1, 2, 3))] == list(curve(problem, "a", 3, engine="reference"))


def test_learners_with_parameters_keep_their_own_closed_forms():
    learners = {"b": {"predict": "draw({0: 1 - p, 1: p})"}}
    keys = {"parameters": {"p": "0..1"}, "truth": "11", "m": "any", "learners": learners}
    space = space_of(conjecture("a(m) + b(m) == 1", "draw({0: p, 1: 1 - p})", **keys))
    for weight in range(2, 20):
        scan = space.scan(space.at_point(space.shapes[-1], ((1, weight),)))
        assert scan.answer and scan.stopped is None


def test_a_scope_says_where_a_loop_may_leave_a_term_undefined():
    found = falsify(conjecture("min(1 / p for p in sampling) >= 1", sampling="any"), cases=20)
    assert "where every term is defined" in found.scope


def test_a_scope_names_the_definition_that_a_divisor_stands_in():
    claim = "E(error(erm(sample(m)), sample(m))) <= 1"
    found = falsify(conjecture(claim, sampling="any", hypotheses="thresholds"), cases=20)
    assert "len(d) in error is not 0" in found.scope

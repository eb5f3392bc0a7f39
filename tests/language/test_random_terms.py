"""Random terms have the values that brute force gives, whatever the engine sums away."""

from collections import Counter
from random import Random

import pytest
from hypothesis import settings

from otsproof import InputError, Problem, closed_form, curve
from otsproof.formats.problem import learners_of, model_of
from otsproof.language import reading
from otsproof.language.reading import Reading
from tests.oracles import by_replay, random_terms

SEEDS = range(settings().max_examples)


def value(keys, term, m, engine="auto"):
    return curve(Problem(**keys), of=term, start=m, upto=m, engine=engine, force=True)[m]


def check_statistic(seed):
    rng = Random(seed)
    keys, term, m = random_terms.problem_keys(rng), random_terms.statistic(rng), rng.choice([2, 3])
    try:
        expected = by_replay.value_of(term, keys, m)
    except by_replay.TooLong:
        return "too long"
    assert value(keys, term, m) == expected, (seed, term)
    if seed % 4 == 0:
        assert value(keys, term, m, "reference") == expected, (seed, term)
    return "undefined" if expected is None else "defined"


@pytest.mark.slow
def test_a_random_statistic_has_the_value_of_brute_force():
    seen = Counter(map(check_statistic, range(2 * len(SEEDS))))
    assert seen["defined"] > len(SEEDS) and seen["undefined"] > 5, seen


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("P(coin == coin)", 1),
        ("9 * P(draw([0, 1, 1]) == draw([0, 1, 1]))", 5),
        ("9 * Var(coin - E(coin))", 2),  # an inner statistic draws the name afresh
        ("P(chosen == chosen)", 1),
        ("E(max(sum(s * v for s, v in zip(signs, t)) for t in tuples([-1, 0, 0, 1], 3)))", 3),
        ("E(unused(risky))", None),  # an argument is evaluated first
        ("E(risky if coin > 1 else 1)", 1),  # a name counts only where it is used
        ("P(risky > 0 or coin >= 0)", 1),
    ],
)
def test_a_call_draws_afresh_and_a_name_once(term, expected):
    keys = random_terms.problem_keys(Random(0))
    assert value(keys, term, 1) == by_replay.value_of(term, keys, 1) == expected


def check_learner(seed):
    """Hold a random learner to the reference, which merges nothing. Return what was merged."""
    rng = Random(seed)
    keys = random_terms.problem_keys(rng) | {"test": rng.choice(["iid", "ots"])}
    keys["learners"] = {"a": {"predict": random_terms.guess(rng)}}
    problem, term = Problem(**keys), rng.choice(["a(m)", "a(m)", "Var(risk(a, m))"])
    expected = list(curve(problem, of=term, upto=3, engine="reference", force=True))
    assert list(curve(problem, of=term, upto=3, force=True)) == expected, (seed, keys["learners"])
    try:
        form = closed_form(problem, of=term)
    except InputError:
        blocks = learners_of(problem)["a"].blocks(model_of(problem), 3)
        return {1: "order", 2: "blocks", 3: "nothing"}[len(blocks)]
    for m in range(form.start, 4):
        assert form(m) == expected[m], (seed, keys["learners"])
    return "repeats"


@pytest.mark.slow
def test_what_a_learner_is_seen_to_ignore_changes_no_value():
    merged = Counter(map(check_learner, SEEDS))
    assert min(merged[kind] for kind in ("repeats", "order", "blocks", "nothing")) >= 5, merged


FAULTS = {
    "a sum ignores repeats": (reading, "IGNORE_REPEATS", ("min", "max", "all", "any", "sum")),
    "a slice ignores order": (Reading, "_cut", lambda self, term, part, ends: part),
}


@pytest.mark.slow
@pytest.mark.parametrize("check", [check_statistic, check_learner])
@pytest.mark.parametrize("fault", FAULTS)
def test_those_properties_find_a_wrong_reading(fault, check, monkeypatch):
    monkeypatch.setattr(*FAULTS[fault])
    with pytest.raises(AssertionError):
        for seed in range(1000):
            check(seed)

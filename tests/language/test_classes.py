"""A problem's class of hypotheses, and what can be said of it."""

from fractions import Fraction as F

import pytest

from otsproof import Conjecture, InputError, Problem, curve, curves, falsify
from otsproof.formats.problem import model_of, problem_of
from otsproof.language.evaluation import Instance, evaluate
from otsproof.language.parsing import parse
from otsproof.language.registry import Type
from otsproof.verifier import verify

T3 = Problem(inputs=3, test="iid", hypotheses="thresholds")


def value(problem, term, m=0):
    return evaluate(parse(term, Type.NUMBER), Instance(model_of(problem), m))


def test_a_class_gives_erm_and_the_prior():
    assert curve(T3, "erm", 3)[1:] == [F(2, 3) ** m / 4 + F(1, 3) ** m / 9 for m in (1, 2, 3)]
    assert model_of(T3).prior == model_of(Problem(inputs=3, prior="thresholds")).prior
    assert list(curves(T3, upto=0)) == ["bayes", "gibbs", "erm"]
    assert value(T3, "len(hypotheses)") == 4


def test_a_declared_erm_wins():
    problem = T3.replace(truth="111", learners={"ERM": {"kind": "constant", "guess": "000"}})
    assert curve(problem, "erm", 1) == [1, 1]
    assert list(curves(problem, upto=0)) == ["bayes", "gibbs", "ERM"]


def test_ties_follow_the_order_of_the_list():
    problem = Problem(inputs=2, hypotheses=["11", "00"], truth="11", ties="first")
    assert curve(problem, "erm", 0) == [0]


@pytest.mark.parametrize("given", ["Singletons", {"family": "singletons"}, ["001", "010", "100"]])
@pytest.mark.parametrize("prior", [None, "uniform", {"111": 1}])
def test_a_class_is_saved(given, prior, tmp_path):
    problem = Problem(inputs=3, hypotheses=given, prior=prior)
    assert problem == Problem(inputs=3, hypotheses="singletons", prior=prior)
    problem_of(model_of(problem)).save(tmp_path / "p.toml")
    assert Problem.load(tmp_path / "p.toml") == problem


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "must not be empty"),
        (["01", "0 1"], "listed twice"),
        ("treshold", "thresholds"),
        ("any", "a hole in a conjecture"),
        ({"family": "dirichlet", "alpha": [1, 1]}, "a set of words"),
    ],
)
def test_a_bad_class_is_refused(given, cause):
    with pytest.raises(InputError, match=f"hypotheses: .*{cause}"):
        Problem(inputs=2, hypotheses=given)


def test_erm_needs_a_class():
    with pytest.raises(InputError, match="erm needs a class"):
        curve(Problem(inputs=2), "erm")


SINGLETONS = Problem(inputs=4, test="iid", hypotheses="singletons")
INTERVALS = Problem(inputs=3, test="iid", hypotheses="intervals")
NOISY = Problem(inputs=3, hypotheses="thresholds", noise="0.1", sampling=[2, 1, 1])


@pytest.mark.parametrize(
    ("problem", "term", "values"),
    [
        (T3, "minimax(m)", "1/6 1/9 2/27"),
        (T3, "proper_minimax(m)", "1/6 1/9 2/27"),
        (T3, "worst(erm(m))", "13/54 25/162 49/486"),
        (SINGLETONS, "minimax(m)", "3/16 9/64 21/256"),
        (SINGLETONS, "proper_minimax(m)", "1/4 5/32 11/128"),
        (SINGLETONS, "worst(erm(m))", "1/4 5/32 11/128"),
        (INTERVALS, "minimax(m)", "1/3 4/21 8/63"),
        (INTERVALS, "proper_minimax(m)", "1/3 4/21 8/63"),
        (INTERVALS, "worst(erm(m))", "1/3 2/9 4/27"),
        (NOISY, "minimax(m)", "671/1950 808013/2533875"),
        (NOISY, "proper_minimax(m)", "671/1950 808013/2533875"),
        (INTERVALS, "vc(hypotheses)", "2"),
    ],
)
def test_values_from_a_brute_force(problem, term, values):
    wanted = list(map(F, values.split()))
    assert [value(problem, term, m + 1) for m in range(len(wanted))] == wanted


def test_one_inclusion_guesses_by_the_edge_and_else_as_erm():
    # On 00 - 01 - 11, each end bears 2/3 of its edge, and the middle 1/3 of both.
    path = Problem(inputs=2, hypotheses="thresholds", size="distinct")
    costs = [curve(path.replace(truth=f), "one-inclusion", 1)[1] for f in ("00", "01", "11")]
    assert costs == [F(1, 3)] * 3
    outside = Problem(inputs=3, hypotheses=["000", "001"], truth="110", test="iid", ties="last")
    assert curve(outside, "one-inclusion", 3)[3] == curve(outside, "erm", 3)[3]


@pytest.mark.parametrize("problem", [T3, SINGLETONS, INTERVALS])
def test_one_inclusion_lies_between_the_minimax_and_its_bound(problem):
    for m in range(4):
        terms = "minimax(m)", "worst(one-inclusion(m))", "vc(hypotheses) / (m + 1)"
        low, cost, bound = (value(problem, term, m) for term in terms)
        assert low <= cost <= bound


def searched(claim, **keys):
    return falsify(Conjecture(claim=claim, **keys), seconds=60, certify=True)


def sentence(found):
    return verify(found._outcome.certificate)


BOUND = {"inputs": 3, "test": "iid", "hypotheses": "thresholds", "m": "0..2"}


def test_the_bound_holds_in_the_class_and_not_outside():
    claim = "one-inclusion(m) <= 1/(m + 1)"
    assert searched(claim, **BOUND, truth="in-class").verdict == "proved"
    outside = searched(claim, **BOUND, truth="any")
    assert outside.verdict == "refuted" and 'write "in-class"' in " ".join(str(outside).split())
    assert "one-inclusion" in sentence(outside)


def test_erm_is_monotone_on_functions_and_not_on_distributions():
    keys = {"inputs": 1, "test": "iid", "hypotheses": ["0", "1"], "ties": "first", "m": "0..2"}
    assert searched("erm(m + 1) <= erm(m)", **keys, truth="any").verdict == "proved"
    found = searched("erm(m + 1) <= erm(m)", **keys, truth="any-distribution")
    assert found.verdict == "refuted" and not model_of(found.counterexample).truth.on_functions


@pytest.mark.parametrize("test", ["iid", "ots"])
@pytest.mark.parametrize("noise", [0, "1/5"])
def test_a_counterexample_carries_its_solutions(test, noise):
    keys = {"inputs": 3, "hypotheses": "singletons", "test": test, "noise": noise, "m": [2]}
    found = searched("minimax(m) + proper_minimax(m + 1) > worst(erm(m)) + vc(hypotheses)", **keys)
    assert found.verdict == "refuted" and "proper_minimax(m + 1)" in sentence(found)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"claim": "worst(bayes(m)) > 0"}, "worst needs a class"),
        ({"claim": "minimax(m) > 0"}, "needs a class"),
        ({"claim": "bayes(m) > 0", "truth": "in-class"}, "needs a class"),
        ({"claim": "bayes(m) > 0", "prior": "any-distribution"}, "only truth"),
        ({"claim": "vc(hypotheses) > 0", "labels": 3, "hypotheses": "uniform"}, "two labels"),
        ({"claim": "one_inclusion(m) > 0", "labels": 3, "hypotheses": "uniform"}, "two labels"),
        ({"claim": "proper_minimax(m) > 0", "guesses": 1, "hypotheses": ["01"]}, "among guesses"),
    ],
)
def test_what_has_no_meaning_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        Conjecture(inputs=2, **keys)


@pytest.mark.parametrize("truth", ["0011", "0101"])
def test_one_inclusion_forgets_repeats_only_within_its_class(truth):
    problem = Problem(inputs=4, hypotheses="thresholds", truth=truth, sampling=[1, 2, 3, 4])
    assert curve(problem, "one-inclusion", 4) == curve(problem, "one-inclusion", 4, engine="table")
    if truth == "0011":
        assert curve(problem, "one-inclusion", 500, start=500)[500] < F(1, 2)


def test_the_guard_lets_the_dimension_of_a_long_class_pass():
    assert curve(T3.replace(inputs=300), of="vc(hypotheses)", upto=0) == [1]


@pytest.mark.parametrize("name", ["vc", "len", "worst", "minimax", "one_inclusion"])
def test_a_declared_learner_wins_over_a_new_name(name):
    learners = {name: {"kind": "constant", "guess": "01"}}
    found = searched(f"{name}(1) > 0", inputs=2, truth="01", learners=learners)
    assert found.verdict == "refuted" and found._outcome.certificate["version"] == 3

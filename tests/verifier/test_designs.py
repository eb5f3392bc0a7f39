"""Each design gets counterexamples and proofs for every prior. The other rules decline it."""

from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from otsproof import Conjecture, InputError, Problem, curve, falsify, verifier, verify
from otsproof.conjectures.conjecture import space_of
from otsproof.proofs.statements import counterexample_certificate
from otsproof.verifier.learners import cost
from tests.engine.test_designs import HUGHES, OWN, VALUES
from tests.oracles import features
from tests.oracles.all_sizes import every, late
from tests.oracles.certificates import EVERY, accepts, altered, counterexample, proved, spec
from tests.oracles.polynomials import polynomial, signs

NEVER_RISES = "bayes(m + 1) <= bayes(m)"
SETTINGS = {
    "on the test label instead noise": {"test_noise": "1/5"},
    "the test label drawn first, from [1/4 3/4]": {"test_labels": [1, 3]},
    "sizes in draws of each label": {"size": "per-class"},
    "the training input after d being len(d) % n": {"query": "len(d) % n"},
    "with its own sampling [1/4 1/4 1/2]": {"prior": OWN},
}


def has_value(keys, term, m, value):
    """Whether the verifier finds this value, and no other, by the maker's certificate."""
    space = space_of(Conjecture(**keys, m=m, claim=f"{term} != {value}"))
    made = counterexample_certificate(space, space.default_case(space.shapes[0]))
    assert not accepts(
        altered(made, "statement.condition", made["statement"]["condition"] + " + 1")
    )
    return verifier.verify(made)


@pytest.mark.parametrize(
    ("keys", "learner", "values"), [*VALUES, (HUGHES | {"inputs": 3}, "bayes", "1/2 5/12 23/60")]
)
def test_the_values_found_by_brute_force(keys, learner, values):
    for m, value in enumerate(values.split()):
        assert has_value({"test": "iid"} | keys, f"{learner}(m)", m, value)


TERMS = [
    "A(m)",
    'variance(A, m, over="targets")',
    'variance(A, m, over="training-sets")',
    "Var(risk(A, m))",
    "E(train(A, m) * loo(A, m) + kfold(A, m, 1) + len(sample(m)))",
    "bayes_risk",
]


@pytest.mark.slow
def test_the_verifier_agrees_with_the_engine():
    compared = set()
    for seed in range(120):
        rng = Random(seed)
        keys = features.with_design(rng, features.problem_keys(rng))
        learner = rng.choice(["bayes", "gibbs", "gibbs", "erm", "majority", "map", "cv"])
        term, m = rng.choice(TERMS).replace("A", learner), rng.choice([1, 1, 2])
        problem = Problem(**keys)
        if m > features.largest_size(problem, 150) or keys.get("loss") == "log" or "data" in keys:
            continue
        try:
            value = curve(problem, of=term, upto=m, start=m)[m]
        except InputError:
            continue
        if value is not None:
            try:
                assert has_value(keys, term, m, value), seed
                compared.add(term.replace(learner, "A") if "(" in term else term)
            except verifier.Rejected as error:
                assert "under a Dirichlet law needs independent" in str(error), (seed, term)
    assert compared == set(TERMS)


@pytest.mark.parametrize("said", list(SETTINGS)[:4])
def test_a_proof_for_every_prior(said):
    made = proved(NEVER_RISES, 3, m="0..1", test="iid", **SETTINGS[said])
    assert said in verifier.verify(made)
    assert not accepts(altered(made, "statement.condition", "bayes(m) <= bayes(m + 1)"))


def test_a_proof_for_every_truth_beside_a_prior_with_samplings():
    made = proved("bayes(1) <= 1", 3, prior=OWN, truth="any", test="iid")
    assert list(SETTINGS)[4] in verifier.verify(made)
    assert not accepts(altered(made, "statement.condition", "bayes(1) <= 1/2"))


def test_a_query_brings_its_definitions_its_learners_and_its_inputs():
    keys = {
        "inputs": ["a", "b", "c"],
        "test": "iid",
        "truth": "011",
        "let": "unseen(d) = [x for x in inputs if x not in [u for u, y in d]]",
        "learners": {"last": {"predict": "d[-1][1] if len(d) > 0 else 0"}},
        "query": 'draw(unseen(d)) if last(d, "a") == 0 else "c"',
    }
    said = has_value(keys, "memoriser(m)", 2, curve(Problem(**keys), "memoriser", 2)[2])
    assert "learner last" in said and "Here unseen(d) =" in said


def test_a_proof_names_the_functions_if_some_lack_a_label():
    keys = {"m": 0, "test": "iid", "size": "per-class"}
    made = proved(NEVER_RISES, **keys)
    assert "every prior on the functions [[0 1] [1 0]]" in verifier.verify(made)
    assert not accepts(altered(made, "statement.cases.0.problem.prior", "any"))
    with pytest.raises(InputError):  # at size 0 the constant functions count, and refute this
        proved("majority(0) <= 0 or majority(1) <= 0", **keys)
    assert "every prior on functions" in verifier.verify(proved("bayes(m) <= 1/2", **keys))


def test_a_label_that_some_truths_lack_is_not_taken_for_undefined_in_all():
    keys = spec(truth="any", size="per-class")
    with pytest.raises(verifier.NotLinear):
        cost(verifier.read_problem(keys, verifier.Budget()), "majority", 2)


def test_a_ratio_of_weights_gets_no_proof():
    with pytest.raises(InputError, match="linear"):
        proved("bayes(2) <= 1", 2, query="d[0][1] if len(d) > 0 else 0")
    with pytest.raises(InputError, match="linear"):
        proved(
            "bayes(1) <= 1", test="iid", query="argmax({x: predictive(d, x)(1) for x in inputs})"
        )


@pytest.mark.parametrize("keys", SETTINGS.values())
def test_the_rules_for_independent_draws_decline(keys):
    problem = spec(3, **{"test": "iid", "truth": "011", "hypotheses": ["001", "011"]} | keys)
    for made in (
        every("memoriser(m) <= 1", problem),
        late("memoriser(m) > 1", problem, 50),
        polynomial("memoriser(m) >= 0", signs(), problem=problem | {"sampling": "any"}),
        counterexample("minimax(1) < 0", problem),
    ):
        with pytest.raises(verifier.Rejected, match="needs independent draws"):
            verifier.verify(made)


def test_no_witness_of_the_papers_has_another_design():
    made = EVERY["fixed-target-can-rise"]
    n = made["proof"]["problem"]["inputs"]
    forged = altered(made, "proof.problem.test_noise", [[["1", "0"], ["0", "1"]]] * n)
    with pytest.raises(verifier.Rejected, match="not in the claim's setting"):
        verifier.verify(forged)


def test_no_free_lunch_fails_once_the_sampling_depends_on_the_target(tmp_path):
    conjecture = Conjecture.load(
        Path(__file__).parents[2] / "examples/conjectures/a-free-lunch.toml"
    )
    found = falsify(conjecture, cases=1, certify=True)
    found.save_certificate(tmp_path / "lunch.json")
    assert found.verdict == "refuted" and curve(found.counterexample, upto=1)[1] == Fraction(5, 12)
    said = verify(tmp_path / "lunch.json").statement
    assert "It is false that bayes(m) == 1 / 2" in said and "off the training set" in said
    assert said.count("1/4 × ") == said.count("its own sampling") == 4

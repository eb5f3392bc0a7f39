"""The search under each setting of a design."""

import pytest

from otsproof import Conjecture, InputError, curve, falsify
from otsproof.api.searches import space_of
from otsproof.claims.instances import claims_that_cover
from otsproof.search import enumeration, sweep

IID = {"inputs": 2, "test": "iid", "m": "0..1"}
NEVER_RISES = "bayes(m + 1) <= bayes(m)"


def test_label_shift_can_make_more_data_hurt():
    truth = [{"target": [[9, 11], [11, 9]]}]
    claim = "memoriser(m + 1) <= memoriser(m)"
    found = falsify(
        Conjecture(**IID, truth=truth, test_labels="any", ties="first", claim=claim), cases=300
    )
    assert found.verdict == "refuted" and "test_labels" in found.counterexample.to_dict()
    assert curve(found.counterexample, "memoriser", 2).rises


def test_a_range_of_test_noise_is_solved_for():
    claim = "bayes(1) <= 1/4 + 0 * test_noise"
    found = falsify(
        Conjecture(**IID, prior={"00": 1, "11": 1}, test_noise="0..1/2", claim=claim), cases=50
    )
    assert found.verdict == "refuted" and "test_noise ≤ 1/4" in str(found).replace("<=", "≤")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"test_noise": "any"}, "any noise matrix on the test label"),
        ({"test_noise": 0, "noise": "1/5"}, "test_noise = 0"),
        ({"test_labels": "any"}, "each target can give each label"),
        ({"size": "per-class"}, "size = per-class"),
        ({"query": "len(d) % n"}, r"query = len(d) % n"),
        (
            {"prior": [{"target": "01", "sampling": [1, 2]}, {"target": "00"}], "sampling": "any"},
            "own",
        ),
    ],
)
def test_bayes_never_rises_and_the_scope_states_the_design(keys, said):
    conjecture = Conjecture(**IID | {"prior": "any"} | keys, claim=NEVER_RISES)
    found = falsify(conjecture, cases=100)
    assert found.verdict in ("tested", "decided") and said in found.scope
    space = space_of(conjecture)
    assert bool(claims_that_cover(space)) == ("test_noise" in keys)
    assert not enumeration.inputs_are_alike(space, space.shapes[0])


def test_shortcuts_that_rest_on_independent_draws_decline_a_design():
    keys = {"inputs": 2, "truth": "any", "m": "any", "claim": "memoriser(m) <= 1"}
    assert sweep.applies(space_of(Conjecture(**keys)))
    assert not sweep.applies(space_of(Conjecture(**keys, query="len(d) % n")))
    keys = {"inputs": 2, "hypotheses": "any", "m": 1, "claim": "erm(m) <= 1"}
    plain, queried = (space_of(Conjecture(**keys, query=query)) for query in (None, "0"))
    assert plain.few_classes(plain.shapes[0]) < queried.few_classes(queried.shapes[0]) == 15


def test_a_hole_meets_the_same_rules_as_a_value():
    with pytest.raises(InputError, match="test_labels needs test"):
        Conjecture(inputs=2, test_labels="any", claim=NEVER_RISES)
    with pytest.raises(InputError, match="test_labels needs test"):
        Conjecture(inputs=2, test_labels=[1, 2], test="any", claim=NEVER_RISES)
    with pytest.raises(InputError, match="test_noise stands for a rate"):
        Conjecture(inputs=2, test_noise="any", claim="bayes(m) >= test_noise")

"""Released certificates that only check steps: they verify, and say just what they checked."""

from itertools import permutations, product

import pytest

from otsproof import verifier
from otsproof.verifier.papers import retired
from otsproof.verifier.polynomials import var
from tests.oracles.certificates import RELEASED, RETIRED, SHARE, accepts, altered, paper

IID = "iid testing, dropping a pair sums the table"
DISTINCT = "on at most 3 inputs and 2 labels, for m distinct inputs and m + 1 < n"
BAYES, GIBBS = "for at most 2 labels and 8 guesses", "= −zᵀLz, for at most 2 labels"
FLOW, EDGES = "on 2 to 3 inputs, for m ≤ 2", "each with weight 1/n, for n ≤ 3"
STEPS = {
    "lemma-1": [f"{IID} of one symbolic target at size m + 1 to that at size m, on at most 2"],
    "lemma-2": ["3 inputs and 2 labels, for m ≤ 2 draws and m + 1 < n", "for k < n − 1"],
    "lemma-3": [DISTINCT],
    "lemma-4": [DISTINCT],
    "theorem-1": [BAYES],
    "theorem-2": [DISTINCT, EDGES, BAYES, "on the cube of 3 inputs, a chain"],
    "theorem-3": ["= −zᵀLz, for at most 3 labels"],
    "corollary-1": [DISTINCT, "one positive weight, for n ≤ 3"],
    "bayes-monotone-iid": ["on at most 2 inputs and 2 labels, for m ≤ 2 draws", BAYES],
    "gibbs-monotone-iid": [IID, GIBBS],
    "bayes-monotone-ots": [DISTINCT, FLOW, BAYES],
    "gibbs-monotone-ots": [DISTINCT, FLOW, GIBBS],
    "ideal-defect": [DISTINCT, EDGES],
    "baxter-theorem-1": ["with two labels"],
    "baxter-disjoint-supports": ["on 3 inputs, for 1 ≤ m ≤ 2", "with two labels"],
}


def test_each_retired_claim_has_a_released_certificate():
    assert set(retired.CLAIMS) == set(STEPS) <= {path.stem for path in RELEASED.iterdir()}


@pytest.mark.parametrize("name", RETIRED)
def test_it_names_the_steps_and_disowns_the_theorem(name):
    opening, steps = verifier.verify(RETIRED[name]).split(" The steps: ")
    assert opening == f"This checked steps of an argument for {name}, and not the theorem."
    for i, (step, expected) in enumerate(zip(steps.split("; "), STEPS[name], strict=True), 1):
        assert step.startswith(f"({i}) ") and expected in step
    # No step computes a cost or a guess, so none may speak of one.
    assert [w for w in ("Bayes", "Gibbs", "learner", "curve", "cost", "ideal") if w in steps] == []


def test_a_relabelled_certificate_shows_nothing_new():
    relabelled = altered(RETIRED["lemma-3"], "statement.claim", "lemma-4")
    original = verifier.verify(RETIRED["lemma-3"])
    assert verifier.verify(relabelled) == original.replace("lemma-3", "lemma-4")


def test_an_identity_may_use_that_a_distribution_sums_to_1():
    x, y = var("x"), var("y")
    assert retired.vanishes(x - x, {})
    assert retired.vanishes(x * x + x * y - x, {"y": 1 - x})
    assert not retired.vanishes(x * x + x * y, {"y": 1 - x})
    assert not retired.vanishes(x * y - x, {"y": 1 - x})


def calls(monkeypatch, name, made, run=False):
    """The arguments with which the frozen code calls one of its functions."""
    seen, real = [], getattr(retired, name)
    monkeypatch.setattr(retired, name, lambda *a: seen.append(a) or (real(*a) if run else None))
    verifier.verify(made)
    return seen


@pytest.mark.parametrize(
    ("name", "test", "size", "shapes"),
    [
        ("lemma-1", "iid", "draws", list(product([1, 2], [0, 1, 2]))),
        ("bayes-monotone-iid", "iid", "draws", list(product([1, 2], [0, 1, 2]))),
        ("lemma-2", "ots", "draws", [(2, 0), (3, 0), (3, 1)]),
        *(
            (name, "ots", "distinct", [(2, 0), (3, 0), (3, 1)])
            for name in ("lemma-3", "lemma-4", "gibbs-monotone-ots", "theorem-2", "corollary-1")
        ),
    ],
)
def test_each_shape_in_the_scope_is_refined(name, test, size, shapes, monkeypatch):
    seen = calls(monkeypatch, "check_refinement", RETIRED[name])
    assert sorted(a[:5] for a in seen) == sorted(
        (n, r, m, test, size) for n, m in shapes for r in (1, 2)
    )


def test_theorem_2_merges_rows_of_two_labels(monkeypatch):
    assert set(calls(monkeypatch, "symbolic_rows", RETIRED["theorem-2"], run=True)) == {(1,), (2,)}


def test_lemma_1_is_checked_for_a_symbolic_sampling(monkeypatch):
    retired.check_refinement.cache_clear()
    seen = calls(monkeypatch, "vanishes", RETIRED["lemma-1"], run=True)
    names = {
        name for poly, _ in seen for monomial in verifier.Poly.of(poly).terms for name in monomial
    }
    assert names == {"s_0", "s_1", "f0_0", "f0_1", "f1_0", "f1_1"}


def test_baxter_is_checked_off_each_set_of_seen_inputs(monkeypatch):
    seen = calls(monkeypatch, "dot", paper("baxter-theorem-1", SHARE, inputs=2), run=True)
    symbols = [" ".join(name for poly in drawn for (name,) in poly.terms) for drawn, _ in seen]
    assert sorted(text.replace("likelihood_", "") for text in symbols) == [
        "0_? 0_? 1_? 1_?",
        "? ?",
        "?_0 ?_1 ?_0 ?_1",
        "?_? ?_? ?_? ?_?",
        "?_? ?_? ?_? ?_?",
    ]


def test_baxter_is_checked_for_each_pair_of_supports(monkeypatch):
    made = paper("baxter-disjoint-supports", SHARE, inputs=2, size=2)
    seen = calls(monkeypatch, "combinations_with_replacement", made, run=True)
    expected = [(drawn, m) for drawn in ([0], [0, 1], [1]) for m in (1, 2) for _ in range(3)]
    assert sorted((sorted(drawn), m) for drawn, m in seen) == expected


def test_distinct_inputs_are_not_repeated():
    cells = retired.symbolic_table(3, 1, 2, "ots", "distinct")
    assert sorted((a, b, q) for ((a, _), (b, _)), q in cells) == list(permutations(range(3)))


def test_the_lemma_as_printed_is_no_identity():
    with pytest.raises(verifier.Rejected, match="no refinement"):
        retired.check_refinement(3, 2, 2, "ots", "draws", (0, 1))


@pytest.mark.parametrize("guesses", [[0, 0], [0, 1], [1, 0]])
def test_both_guesses_of_a_merge_are_checked(guesses):
    assert not accepts(altered(RETIRED["theorem-1"], "proof.guesses.1", guesses))


def test_every_edge_must_have_its_row(monkeypatch):
    real = retired.edge_multipliers
    monkeypatch.setattr(retired, "edge_multipliers", lambda n, size: [*real(n, size)][1:])
    assert not accepts(RETIRED["ideal-defect"])

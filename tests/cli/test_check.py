"""`otsproof check` and its reports. The whole run is compared with `reports/` by `.ci/run`."""

from dataclasses import replace
from pathlib import Path

import pytest

from otsproof import check
from otsproof.claims import stored
from otsproof.claims.catalogue import CLAIMS
from otsproof.claims.claim import Proof
from otsproof.claims.necessity import stored_counterexample
from otsproof.claims.premises import Premise
from otsproof.proofs import coupling

REPORTS = Path(__file__).parents[2] / "reports"
SEARCHED = [
    (claim, premise)
    for claim in CLAIMS.values()
    if claim.space and claim.expected == "holds"
    for premise in claim.premises
]


@pytest.fixture
def altered(monkeypatch):
    return lambda name, **changes: monkeypatch.setitem(
        CLAIMS, name, replace(CLAIMS[name], **changes)
    )


@pytest.mark.slow
def test_verdicts_in_json(cli):
    run = cli("check", "OTS_coupling", "theorem-1", "gibbs-any-loss", "--json")
    found = [(c["id"], c["verdict"], c["expected"], c["cases"]) for c in run.json["claims"]]
    assert found == [
        ("ots-coupling", "proved", "holds", 100),
        ("theorem-1", "proved", "holds", 100),
        ("gibbs-any-loss", "refuted", "refuted", 1),
    ]
    assert all(claim["scope"] for claim in run.json["claims"])
    assert (run.status, run.err.count("\n")) == (0, 3)
    assert list(Path().iterdir()) == []


def test_an_unknown_id_gets_the_nearest_ones(cli):
    run = cli("check", "lemma2")
    assert run.status == 2
    assert "did you mean lemma-2" in run.err


def test_a_claim_that_fails_shows_its_counterexample_and_the_others_still_run(cli, altered):
    altered("uniform-is-necessary", conclusion=lambda case: case.model.n < 3)
    altered("gibbs-any-loss", conclusion=lambda case: 1 / 0)
    run = cli("check", "uniform-is-necessary", "gibbs-any-loss", "fixed-target-can-rise")
    assert run.status == 1
    for part in ("refuted (!)", "inputs = 3\n", "ZeroDivisionError", "1 of 3 claims"):
        assert part in run.out


@pytest.mark.slow
def test_only_cases_that_meet_the_hypotheses_count(cli, altered):
    altered("hamming-ball-is-ideal", premises=(Premise("never", "", lambda case: False),))
    run = cli("check", "hamming-ball-is-ideal", "--json")
    assert (run.status, run.json["claims"][0]["verdict"]) == (3, "vacuous")
    altered("hamming-ball-is-ideal", premises=(Premise("tiny", "", lambda c: c.model.n == 1),))
    few = check("hamming-ball-is-ideal")["hamming-ball-is-ideal"]
    assert (few.verdict, few.cases) == ("unknown", 4)


def test_proved_needs_the_verifier_to_accept_that_very_claim(altered):
    altered("ots-coupling", proof=Proof({"inputs": 4, "size": 3}, lambda: coupling.flows(3, 3)))
    found = check("ots-coupling")["ots-coupling"]
    assert (found.verdict, found.as_expected) == ("tested", False)


def test_only_witnesses_and_the_coupling_have_certificates():
    certified = {name for name, claim in CLAIMS.items() if claim.proof}
    witnessed = {name for name, claim in CLAIMS.items() if claim.witnesses}
    assert certified == witnessed | {"ots-coupling"}
    assert certified == {path.stem for path in (REPORTS / "certificates").iterdir()}


def test_a_witness_that_shows_nothing_is_noticed(altered):
    altered("corollary-1-any-ties", witnesses=CLAIMS["decreasing-means-variability"].witnesses)
    assert "does not show" in check("corollary-1-any-ties")["corollary-1-any-ties"].trouble


def test_a_page_does_not_depend_on_the_seed_and_other_files_are_left_alone(cli):
    Path("out/claims").mkdir(parents=True)
    Path("out/claims/mine.md").write_text("mine")
    for seed in (1, 2):
        assert cli("check", "hamming-ball-is-ideal", "--report", "out", "--seed", seed).status == 0
        page = "claims/hamming-ball-is-ideal.md"
        assert Path("out", page).read_bytes() == (REPORTS / page).read_bytes()
    assert Path("out/claims/mine.md").read_text() == "mine"


def test_a_report_never_replaces_someone_elses_page(cli):
    Path("README.md").write_text("mine")
    assert cli("check", "gibbs-any-loss", "--report", ".").status == 2
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("README.md", "mine")]


@pytest.mark.parametrize(
    ("claim", "premise"), SEARCHED, ids=[f"{c.id} without {p.name}" for c, p in SEARCHED]
)
def test_each_hypothesis_matters(claim, premise):
    case, _ = stored_counterexample(claim, premise)
    assert claim.judge(case, without=premise.name) is False
    assert not premise.holds(case)


def test_a_stored_counterexample_is_not_taken_on_trust(monkeypatch):
    claim = CLAIMS["bayes-monotone-ots"]
    row = stored.load("necessity")[claim.id]["uniform-sampling"]
    monkeypatch.setitem(row, "problem", {"inputs": 2, "sampling": [2, 1]})
    with pytest.raises(ValueError, match="does not refute"):
        stored_counterexample(claim, claim.premises[0])

"""The open questions: each stored answer is the one that the page claims."""

import copy

import pytest

from otsproof import InputError
from otsproof.claims import stored
from otsproof.claims.questions import QUESTIONS
from otsproof.report.questions import open_questions


def test_a_finding_that_something_can_happen_has_a_witness_and_no_other_has():
    records = stored.load("questions")
    assert records.keys() == QUESTIONS.keys()
    for name, question in QUESTIONS.items():
        assert records[name].keys() == question.conjectures.keys()
        for finding, record in records[name].items():
            assert ("problem" in record) == (not finding.startswith("No "))


def test_the_bounds_on_proper_learning_are_decided_and_the_log_loss_is_only_tested():
    records = stored.load("questions")
    assert [record.get("verdict") for record in records["proper"].values()][1:] == ["decided"] * 2
    assert records["log-loss"]["No rise under uniform sampling"]["verdict"] == "tested"


def test_the_page_refuses_a_witness_that_refutes_nothing(monkeypatch):
    records = copy.deepcopy(stored.load("questions"))
    records["gap"]["It can rise"] = records["gap"]["It can fall"]
    monkeypatch.setattr(stored, "load", lambda name: records)
    with pytest.raises(InputError, match="does not refute"):
        open_questions()

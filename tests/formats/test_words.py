"""Words as lists, and names that look like numbers."""

from fractions import Fraction

import pytest

from otsproof import Conjecture, InputError, Problem, curve, explain, falsify
from otsproof.formats.problem import model_of, problem_of

TAKES_A_WORD = {
    "truth": lambda word: {"truth": word},
    "prior": lambda word: {"prior": word},
    "target": lambda word: {"prior": [{"target": word}]},
    "center": lambda word: {"prior": {"family": "hamming-ball", "radius": 1, "center": word}},
    "ties": lambda word: {"ties": word},
    "class": lambda word: {"hypotheses": word},
    "in a class": lambda word: {"hypotheses": [word]},
    "guess": lambda word: {"learners": {"g": {"kind": "constant", "guess": word}}},
    "erm": lambda word: {"learners": {"g": {"kind": "erm", "hypotheses": word}}},
}


@pytest.mark.parametrize("key", TAKES_A_WORD)
@pytest.mark.parametrize(
    ("labels", "listed", "spelt"),
    [
        (2, [0, 1, 0], "010"),
        (["dry", "wet"], ["wet", "dry", "dry"], "wet dry dry"),
        ([0.5, 1], [0.5, 1, "1/2"], "1/2 1 1/2"),
        (["3.1", "3.10"], ["3.10", "3.1", "3.10"], "3.10 3.1 3.10"),
    ],
)
def test_a_word_may_be_a_list(tmp_path, key, labels, listed, spelt):
    problem = Problem(inputs=3, labels=labels, **TAKES_A_WORD[key](listed))
    assert problem == Problem(inputs=3, labels=labels, **TAKES_A_WORD[key](spelt))
    problem.save(tmp_path / "p.toml")
    assert Problem.load(tmp_path / "p.toml") == problem
    assert model_of(problem_of(model_of(problem))).labels == model_of(problem).labels


def test_a_conjectures_truth_may_be_a_list():
    conjecture = Conjecture(inputs=2, truth=[0, 1], m=1, claim="majority(m) < 1")
    assert falsify(conjecture, cases=5).counterexample == Problem(inputs=2, truth="01")


@pytest.mark.parametrize("words", [["00", "01"], ["10", "11"], [10, 11], [[0, 1], [1, 0]]])
def test_a_list_of_words_is_not_taken_for_one_word(words):
    with pytest.raises(InputError, match="weights"):
        Problem(inputs=2, prior=words)


def test_a_class_of_words_is_not_taken_for_one_word():
    assert model_of(Problem(inputs=2, hypotheses=["00", "01"])).hypotheses == (b"\0\0", b"\0\1")


def test_two_quoted_spellings_of_a_number_are_two_names():
    names = ("3.1", "3.10", "4")
    problem = Problem(inputs=list(names), labels=list(names), truth="3.1 3.10 3.10")
    assert problem.inputs == problem.labels == names
    assert curve(problem, lambda training, query: "3.1", 0) == [Fraction(2, 3)]
    assert explain(problem, "3.10:3.10", "majority").costs == {"majority": Fraction(1, 2)}
    assert problem.replace(guesses=["3.1", "4", "pass"]).guesses == ("3.1", "4", "pass")
    assert Problem(inputs=1, guesses=["1", "0.5", "0.50"]).guesses == (1, "0.5", "0.50")


def test_unquoted_numbers_are_still_numbers(cli):
    error = cli("curve", "in.toml", file="inputs = 1\nlabels = [3.1, 3.10]").err
    assert "listed twice" in error and "put both in quotes" in error

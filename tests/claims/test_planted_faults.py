"""The properties can fail: each planted fault is caught by the property named beside it."""

from itertools import groupby

import pytest
from hypothesis import Phase, settings

from otsproof.engine import cube, table
from otsproof.model.alphabets import flip
from otsproof.model.core import Model
from otsproof.model.designs import Design
from otsproof.model.numbers import dot
from properties import test_ideals, test_preliminaries, test_refinement

real = {"points": Design.test_points, "predictive": Model.predictive, "ideal": cube.is_ideal}


def without_normaliser(design, seen):
    points = real["points"](design, seen)
    return [(q, design.test_weights[q]) for q, _ in points] if design.off_training else points


def with_swapped_arguments(model, row):
    return min(dot(losses, row) for losses in zip(*model.loss.matrix, strict=True))


def ignoring_repeats(model, d, q):
    return real["predictive"](model, tuple(pair for pair, _ in groupby(sorted(d))), q)


def by_argmax(model, row):
    return dot(model.label_losses[row.index(max(row))], row)


def with_one_input_reversed(word, center):
    return (flip(word, x) for x in range(len(word)) if (word[x] != center[x]) != (x == 0))


def by_support(weights, n):
    return real["ideal"](dict.fromkeys(weights, 1), n)


FAULTS = [
    (Design, "test_points", without_normaliser, test_preliminaries.test_nfl_over_priors),
    (Design, "test_points", without_normaliser, test_refinement.test_lemma_2),
    (table, "bayes_cost", with_swapped_arguments, test_preliminaries.test_bayes_is_optimal),
    (Model, "predictive", ignoring_repeats, test_preliminaries.test_bayes_is_optimal),
    (table, "gibbs_cost", by_argmax, test_preliminaries.test_cost_formula),
    (cube, "steps_toward", with_one_input_reversed, test_ideals.test_chain_argument),
    (cube, "is_ideal", by_support, test_ideals.test_theorem_2),
]


@pytest.fixture(autouse=True)
def no_faulty_cube_is_kept():
    cube.oriented.cache_clear()
    yield
    cube.oriented.cache_clear()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("home", "name", "fault", "prop"), FAULTS, ids=[fault.__name__ for _, _, fault, _ in FAULTS]
)
def test_a_property_catches(home, name, fault, prop, monkeypatch):
    unshrunk = settings(max_examples=1000, phases=[Phase.generate], report_multiple_bugs=False)
    monkeypatch.setattr(prop, "_hypothesis_internal_use_settings", unshrunk)
    monkeypatch.setattr(home, name, fault)
    with pytest.raises(AssertionError):
        prop()

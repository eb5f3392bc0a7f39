"""Every way to a number gives that of the reference engine, on problems with all features at once.

A new path or design needs no test of its own here: each one in its registry is tried.
"""

from collections import Counter
from random import Random

import pytest
from hypothesis import settings

from otsproof import InputError, closed_form, curve
from otsproof.api.learners import resolve
from otsproof.engine import paths, quantities, training_sets
from otsproof.engine.merging import Merging
from otsproof.formats.problem import model_of
from otsproof.model.learners import Memoriser
from otsproof.model.priors import Dirichlet
from tests.oracles import features

SEEDS = range(2 * settings().max_examples)


def values(problem, learner, term, sizes, engine):
    """The term at each size, or else the message with which it is refused."""
    name = learner.replace("-", "_") if isinstance(learner, str) else learner.__name__
    try:
        found = curve(
            problem, learner, sizes, of=term.replace("A", name), engine=engine, force=True
        )
    except InputError as error:
        return str(error)
    return list(found)


def check_default_engine(seed):
    """Compare some terms, and return those that had a value."""
    rng = Random(seed)
    problem, learner = features.problem_and_learner(rng)
    compared = []
    of_choices = [term for term in features.TERMS if "ties" in term or "information(A" in term]
    for term in ["Var(risk(A, m))", *rng.sample(features.TERMS, 2)] + (
        of_choices if learner == "erm" else []
    ):
        size = features.largest_size(problem, runs=20 if "m + 1" in term or "worst" in term else 70)
        expected = values(problem, learner, term, size, "reference")
        assert values(problem, learner, term, size, "auto") == expected, (seed, problem, term)
        if isinstance(expected, list) and expected[-1] is not None:
            compared.append(term)
    return compared


def test_the_default_engine_equals_the_reference():
    compared = Counter(term for seed in SEEDS for term in check_default_engine(seed))
    assert min(compared[term] for term in features.TERMS) >= 3, compared


def test_that_property_finds_repeats_merged_on_equal_rows(monkeypatch):
    monkeypatch.setattr(Memoriser, "sees_values", False)
    with pytest.raises(AssertionError, match="data"):
        for seed in SEEDS:
            check_default_engine(seed)


def test_every_path_equals_the_reference():
    served = Counter()
    for seed in range(2 * len(SEEDS)):
        problem, learner = features.problem_and_learner(Random(seed))
        model, learner = model_of(problem), resolve(problem, learner)
        sizes = [m for m in range(features.largest_size(problem, 100) + 1) if model.defined(m)]
        asked = [quantities.MEAN_COST, quantities.RISK_LAW]
        if learner.name.endswith("erm"):
            asked.append(quantities.WORST_RISK_LAW)
        for quantity in asked:
            serving = [
                p
                for p in paths.PATHS.values()
                if p.serves(paths.Request(model, learner, sizes, quantity))
            ]
            if len(serving) == 2 and quantity != quantities.MEAN_COST:  # the table is tested above
                continue
            expected = paths.costs(model, learner, sizes, paths.PATHS["reference"], quantity)
            for path in serving[:-1]:
                found = paths.costs(model, learner, sizes, path, quantity)
                assert found == expected, (seed, path.name, problem, learner)
                served[path.name] += 1
    assert min(served[name] for name in paths.PATHS if name != "reference") >= 3, served


def test_closed_forms_equal_the_reference():
    compared = 0
    for seed in SEEDS:
        rng = Random(seed)
        problem, learner = features.problem_and_learner(rng)
        name = learner.replace("-", "_") if isinstance(learner, str) else learner.__name__
        term = rng.choice(["A(m)", "Var(risk(A, m))", "E(risk(A, m) * risk(A, m + 1))"])
        try:
            form = closed_form(problem, learner, of=term.replace("A", name))
        except InputError:
            continue
        size = max(form.start, features.largest_size(problem, 50))
        assert form(size) == values(problem, learner, term, size, "reference")[size], (seed, term)
        compared += 1
    assert compared >= 20


@pytest.mark.parametrize("merging", [Merging.NOTHING, Merging.ORDER])
def test_independent_draws_are_listed_as_the_two_functions_give_them(merging):
    def joint(listing, model, blocks, tested):
        found = listing(model, blocks, merging, tested, model.true_belief)
        return {(s.prefixes, id(f)): s.chance * p for s in found for p, f in s.belief.terms}

    for seed in range(60):
        rng = Random(seed)
        model = model_of(features.problem_and_learner(rng)[0])
        blocks = rng.choice([[2], [1, 1], [2, 1]])
        tested = rng.choice([None, blocks[0], sum(blocks)])
        if model.design.independent and not isinstance(model.nature, Dirichlet):
            listed = joint(training_sets._independent_draws, model, blocks, tested)
            assert listed == joint(training_sets._pair_by_pair, model, blocks, tested), seed

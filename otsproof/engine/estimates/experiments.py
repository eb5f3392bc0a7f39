"""The work of listing an experiment's outcomes, and of summing a term over its law."""

from math import prod

from otsproof.engine.estimates.prices import CALL, FRACTION, STEP, capped, summing, ways
from otsproof.engine.estimates.tables import logarithms_work, training_sets
from otsproof.engine.merging import Merging, may_merge
from otsproof.engine.quantities import Information
from otsproof.engine.training_sets import lists_sets
from otsproof.engine.variables import Variable, Variables
from otsproof.model.continuous import MAX_PRODUCTS
from otsproof.model.core import Model
from otsproof.model.learners import CrossValidation, Learner, LeastTrainingLoss, is_gibbs
from otsproof.model.priors import Dirichlet


def _training_sets(model: Model, learner: Learner, size: int, variables: Variables) -> int:
    return _merged_sets(model, variables.blocks(size), variables.merging(model, learner))


def _merged_sets(model: Model, lengths: list[int], merging: Merging) -> int:
    if merging is Merging.NOTHING:
        return training_sets(model, sum(lengths), ordered=True)
    n, size, inputs = len(model.support), sum(lengths), 1
    for length in lengths:
        if not model.design.repeats:
            these, n = ways(n, length), n - length
        else:
            these = (
                2**n
                if merging is Merging.REPEATS and lists_sets(model, length)
                else ways(n + length - 1, length)
            )
        inputs = capped(inputs * these)
    labelings = model.r ** min(size, 64)
    if model.noise is None and model.nature.on_functions:
        labelings = min(model.r ** min(size, model.n, 64), model.nature.count)
    by_block = prod(training_sets(model, length, False) for length in lengths[:64])
    return capped(min(inputs * labelings, by_block))


def _left(model: Model, count: int, size: int) -> int:
    """How many of so many words fit a typical training set."""
    if not model.nature.on_functions or model.noise:
        return capped(count)
    return -(-capped(count) // int(min(model.r ** min(size, model.n, 64), 1 + size * size)))


def _choices(model: Model, learner: Learner, size: int) -> int:
    """How many a typical training set leaves."""
    if isinstance(learner, CrossValidation):
        return sum(_choices(model, each, size) for each in learner.among)
    if is_gibbs(learner):
        return _left(model, model.prior.count, size)
    if isinstance(learner, LeastTrainingLoss):
        return 1 + len(learner.words(model)) // (1 + size)
    return 1 + model.prior.count // (1 + size) if learner.chooses and learner.reads_prior else 1


def _microseconds(model: Model, learner: Learner, size: int) -> float:
    """Of one guess."""
    return capped(learner.effort(model, size)) * (1 if learner.measured else CALL) + 10 * CALL


def _on_a_training_set(model: Model, learner: Learner, size: int, v: Variable, f: int) -> float:
    """With so many targets left."""
    guess, distinct = _microseconds(model, learner, size), min(size, model.n * model.r)
    if v.kind == "kfold":
        return (distinct if learner.ignores_order else size) * (guess + size * STEP)
    points, choices = model.n if v.tested else distinct, _choices(model, learner, size)
    asking = guess if learner.chooses else guess * points
    anew = v.tested and (model.design.off_training or not learner.chooses)
    each = 3 * CALL + (points * CALL * (1 + model.r / 2) if anew or not v.tested else 0)
    return asking + choices * (f * 3 * CALL + (f if v.tested else 1) * each)


def _draws(learner: Learner) -> bool:
    """Whether its choice may be a target from the posterior."""
    among = learner.among if isinstance(learner, CrossValidation) else ()
    return is_gibbs(learner) or any(map(_draws, among))


def _monomials(model: Model, learner: Learner, variables: Variables) -> int:
    """How many its values have together, as polynomials under a Dirichlet law; else 0."""
    total = 0
    for v in variables.each:
        f = v.tested and isinstance(model.nature, Dirichlet)
        h = v.chosen and isinstance(model.prior, Dirichlet) and _draws(v.learner(learner))
        total += model.n * (model.r ** (f + h) - 1)
    return total


def _outcomes(model: Model, learner: Learner, size: int, variables: Variables) -> tuple[int, int]:
    """The targets that a training set leaves, and the joint values for each."""
    targets = (
        _left(model, model.nature.count, size) if variables.tested_size(size) is not None else 1
    )
    counts: dict[tuple[object, int], int] = {}
    for v in (v for v in variables.each if v.chosen):
        count = _choices(model, v.learner(learner), size - v.fewer)
        levels = model.n + 1 if model.uniform_sampling and model.nature.on_functions else count
        counts[v.other, v.fewer] = min(count, counts.get((v.other, v.fewer), 1) * levels)
    return targets, capped(prod(counts.values()))


def law_work(model: Model, learner: Learner, size: int, variables: Variables) -> int:
    """On the joint table."""
    targets, values = _outcomes(model, learner, size, variables)
    one = (20 + size / 4 + 2 * model.n) * CALL + _left(model, model.nature.count, size) * 4 * CALL
    one += targets * values * (8 + size / 10) * CALL
    for v in variables.each:
        one += 10 * CALL + _on_a_training_set(model, v.learner(learner), size - v.fewer, v, targets)
    one += 40 * _monomials(model, learner, variables) * CALL
    sets = _training_sets(model, learner, size, variables)
    total = capped(model.nature.count) * model.n * CALL + sets * one * (
        5 if model.loss.is_log else 1
    )
    if not model.noise_free and any(_draws(v.learner(learner)) for v in variables.each):
        total += 4 * values * summing(sets, sets * size)  # each posterior brings its denominator
    return capped(int(50 + total))


def reference_law_work(model: Model, learner: Learner, size: int, variables: Variables) -> int:
    """It tries every sequence of pairs, and works out all anew for each target and choice."""
    targets = _left(model, model.nature.count, size)
    weighing = (size + 1) * (8 if model.noise else 2) * FRACTION
    choosers = {(v.other, v.fewer): v.learner(learner) for v in variables.each if v.chosen}
    choices = capped(prod(_choices(model, each, size) for each in choosers.values()))
    believing, outcome = (
        capped(model.prior.count) * weighing,
        10 * _monomials(model, learner, variables) * FRACTION,
    )
    for v in variables.each:
        each = v.learner(learner)
        guess = model.r * believing if each.reads_prior else _microseconds(model, each, size)
        guess = 0 if each.chooses and v.kind != "kfold" else guess
        questions = model.n * model.r if v.tested else size
        tied = _choices(model, each, size) if v.kind == "worst" else 1
        outcome += tied * questions * (guess + 10 * FRACTION)
    one = targets * (
        sum(_microseconds(model, each, size) * FRACTION for each in choosers.values())
        + choices * outcome
    )
    sequences = capped((model.n * model.r) ** min(size, 64))
    return capped(
        int(
            sequences * (10 + capped(model.nature.count) * weighing)
            + training_sets(model, size, True) * one
        )
    )


def summing_work(
    model: Model, learner: Learner, size: int, variables: Variables, steps: int, degree: int
) -> int:
    """A term of so many steps is worked out for each joint value. Most outcomes share theirs."""
    sets = _training_sets(model, learner, size, variables)
    if monomials := _monomials(model, learner, variables):
        products = ways(monomials + degree, max(0, degree - 1)) * (1 + monomials)
        return capped(int(sets * min(products, degree * MAX_PRODUCTS) * 10 * CALL))
    few = all(v.tested for v in variables.each) or model.loss.name == "zero-one"
    values = min(sets, (size + model.n) ** len(variables.each), 10**4) if few else sets
    return capped(int((10 + 2 * steps) * CALL * values))


def information_work(model: Model, learner: Learner, size: int, score: Information) -> int:
    """On the joint table: a belief and some choices for each training set, and their logarithms."""
    sets = _merged_sets(model, [size], may_merge(model, [learner]))
    one = (15 + size / 2 + 4 * _left(model, model.nature.count, size)) * CALL
    logarithms = _choices(model, learner, size) if score.of_choice else 1
    if score.of_choice:
        one += _microseconds(model, learner, size) + logarithms * (8 + model.n) * CALL
    if not score.of_choice or learner.reads_prior:  # the others' chances are few and short
        one += logarithms_work(model, size, logarithms)
    listing = capped(model.nature.count) * model.n * (3 if model.noise_free else 10) * CALL
    return capped(int(100 + listing + sets * one))

"""The work that a command does beside its path: other columns, notes, and formulas."""

from collections.abc import Iterable, Sequence
from math import log2

from otsproof.engine import draws, table
from otsproof.engine.estimates.prices import (
    CALL,
    FRACTION,
    POLYNOMIAL,
    STEP,
    capped,
    factoring,
    linear,
    product,
    reduction,
    ways,
)
from otsproof.engine.estimates.tables import table_work, training_sets
from otsproof.model.core import Model, per_model
from otsproof.model.learners import Learner, bayes, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.numbers import is_formula
from otsproof.model.priors import Mixture


@per_model
def _masses(model: Model) -> tuple[int, float, float]:
    """How many masses the sets of inputs have, the work of finding them, and the largest's bits."""
    masses, reached, work = 1, 0, 0.0
    for weight, count in draws.alike_inputs(model).items():
        if masses <= draws.MAX_SUMS:
            work += masses * (count + 1) * (5 * STEP + product(log2(masses) + model.n / 2, count))
        reached += weight * count
        masses = min(masses * (count + 1), reached + 1, draws.MAX_SUMS + 1)
    return masses, work, log2(reached)


def chances_work(model: Model, sizes: Sequence[int]) -> int:
    """`draws.chances_of_test_point`: a power of each mass at each size; and showing their sum."""
    late = [size for size in sizes if model.design.can_see_all(size)]
    if not late:
        return 0
    masses, work, per_draw = _masses(model)
    first, typical = late[0] * per_draw, (late[0] + late[-1]) / 2 * per_draw
    term = 3 * STEP + product(typical, per_draw) + linear(typical)
    work += masses * (product(first / 2, first / 2) + product(first, model.n))
    return capped(int(work + len(late) * (masses * term + 3 * reduction(typical))))


def ruled_out_work(model: Model, upto: int) -> int:
    """`table.first_ruled_out`, at worst: each training set's rows, and its posterior."""
    sizes = table.sizes_that_may_rule_out(model, upto)
    if not sizes:
        return 0
    sets = sum(training_sets(_as_searched(model), size, False) for size in sizes)
    rows = model.n * (2 + min(model.nature.count, 8)) * CALL
    return int(capped(sets) * (rows + capped(bayes.effort(model, sizes[-1])) * CALL))


@per_model
def _as_searched(model: Model) -> Model:
    return model.but(size="distinct") if model.noise_free else model


def _degree(values: Iterable[Num]) -> int:
    formulas = filter(is_formula, values)
    return max((sum(term) for f in formulas for term in (*f.numer, *f.denom)), default=0)


@per_model
def _degrees(model: Model) -> tuple[int, int]:
    """In the parameters: the degree of one label's likelihood, and of one input's chance."""
    priors = [prior for prior in (model.prior, model.truth) if isinstance(prior, Mixture)]
    targets = [f for prior in priors for f in prior.targets if not isinstance(f, bytes)]
    of_noise = _degree(p for channel in model.channels for row in channel for p in row)
    return of_noise + _degree(p for f in targets for row in f for p in row), _degree(model.sampling)


@per_model
def _outcomes(model: Model) -> int:
    """The pairs that tell different things about the target."""
    if not isinstance(model.prior, Mixture) or not model.uniform_noise:
        return model.n * model.r
    return len(set(zip(*model.prior.targets, strict=True))) * model.r


def formula_work(model: Model, learner: Learner, size: int, parameters: int) -> int:
    """The table, on rational functions whose degree grows with each draw.

    How many pieces there are, and how hard they are to factor, shows only in the computing.
    So this is a first guess, which `api.formula_curves` corrects as it goes.
    """
    if not model.defined(size):
        return 0
    of_label, of_input = _degrees(model)
    operations = table_work(model, learner, [size])
    if learner.measured:  # its own time stays as it is
        return operations + formula_work(model, bayes, size, parameters)
    work = operations * POLYNOMIAL * (1 + (of_label + of_input) * size / 32) ** 2
    if is_gibbs(learner) and parameters == 1:  # each posterior's denominator is in the sum's
        posteriors = min(training_sets(model, size, False), ways(size + _outcomes(model) - 1, size))
        if model.design.off_training and model.n > 1:  # a set that counts misses an input
            others = (model.n - 1) * model.r
            posteriors = min(posteriors, model.n * ways(size + others - 1, size))
        work += factoring(posteriors * size * of_label) * (1 + of_label / 4)
    return capped(int(work))


def explanation_work(model: Model, size: int, points: int, learners: int) -> int:
    """The posterior, and at each test point the labels' chances, and the guesses' losses."""
    targets = model.prior.count + model.nature.count
    posterior = 3 * targets * (4 + size) * FRACTION + targets * model.n * CALL
    losses = 2 * (1 + learners) * model.r * len(model.guesses)
    point = (targets + 4 * model.r + losses) * FRACTION
    return int(posterior + points * point)

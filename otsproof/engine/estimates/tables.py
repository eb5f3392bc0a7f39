"""The work of what lists training sets: the joint table, a spread, and the reference engine."""

from collections.abc import Sequence
from math import factorial, perm
from numbers import Rational

from otsproof.engine.estimates.prices import (
    CALL,
    OUT_OF_REACH,
    STEP,
    bits_of,
    capped,
    summing,
    ways,
)
from otsproof.engine.merging import may_merge
from otsproof.engine.table import pays_by_row
from otsproof.model.core import Model, per_model
from otsproof.model.learners import Learner, Nearest, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.priors import Dirichlet, Mixture, Target

ROUGH = 10**6
"""Up to this many microseconds, a rough estimate of the table's work will do."""


def training_sets(model: Model, size: int, ordered: bool) -> int:
    """A bound on how many training sets of this size can occur, up to what is out of reach."""
    n, r = len(model.support), model.r
    labelings = r ** min(size, 64)
    if model.noise is None and model.nature.on_functions:  # one label for each input
        labelings = min(r ** min(size, n, 64), model.nature.count)
    if not model.design.repeats:
        return capped(ways(n, size) * labelings * (factorial(min(size, 64)) if ordered else 1))
    if ordered:
        return capped(n ** min(size, 64) * labelings)
    return min(ways(n * r + size - 1, size), ways(n + size - 1, size) * labelings)


def table_work(model: Model, learner: Learner, sizes: Sequence[int], ordered: bool = False) -> int:
    """Logarithms that are added one by one take some times longer than all at once."""
    logarithms = 4 * _log_loss_work(model, learner, sizes, ordered) if model.loss.is_log else 0
    return capped(_rows_work(model, learner, sizes, ordered) + logarithms)


def _rows_work(model: Model, learner: Learner, sizes: Sequence[int], ordered: bool) -> int:
    """A row costs a few calls, a product for each target and label, and a guess."""
    total, ordered = (
        30 + model.nature.count * model.n,
        ordered or not may_merge(model, [learner], counts_pairs=True),
    )
    folded = pays_by_row(model, learner)
    for size in reversed(sizes):
        guess = 0 if folded else learner.effort(model, size)
        row = 6 + _targets_left(model, size) * model.r // 2 + guess
        row += loss_products(model) + (size if is_gibbs(learner) else 0)
        lengthening = 1 + size // 200
        total += training_sets(model, size, ordered) * (model.n * row + size) * lengthening // 2
        if total > ROUGH or learner.measured:
            closer = int(_closer_work(model, learner, sizes, ordered))
            return closer if learner.measured else max(ROUGH, closer)
    return capped(total)


def loss_products(model: Model) -> int:
    """Multiplying a row by the loss matrix. A small one is within the row's few calls."""
    entries = model.r * len(model.guesses)
    return entries if entries > 20 else 0


def _targets_left(model: Model, size: int) -> int:
    """How many targets fit a typical training set."""
    targets = capped(model.nature.count)
    return (
        -(-targets // int(model.r ** min(size, model.n - 1, 64))) if model.noise_free else targets
    )


def _closer_work(model: Model, learner: Learner, sizes: Sequence[int], ordered: bool) -> float:
    """It allows for training sets that leave no test point, and for the length of the numbers."""
    n, r, targets = len(model.support), model.r, capped(model.nature.count)
    bits_per_draw, bits_at_start, short_of_one = _numbers(model)
    total = targets * model.n * (2 if model.noise is None else 5) * CALL
    total += len(model.channels) * r * r * CALL
    for size in reversed(sizes):
        sets = training_sets(model, size, ordered)
        rows = sets * (max(1, n - size) if model.design.off_training else model.n)
        if model.design.off_training and model.design.repeats and n > 1:
            rows = n * training_sets(short_of_one, size, ordered)
            inputs = training_sets(_one_label(model), size, ordered)
            chance_of_inputs = (4 + 2 * n) * CALL + size * STEP + size * size / 20_000
            total += 2 * inputs * chance_of_inputs
        sets, rows, bits = min(sets, rows), capped(rows), bits_at_start + size * bits_per_draw
        left, rational = _targets_left(model, size), CALL / 2 + bits / 1000
        updating = 2 * targets * STEP + 2 * left * rational + size * STEP
        if not model.design.repeats:  # each pair is then a step of its own
            updating += 5 * size * CALL
        scoring = 8 * CALL + (left + 2) * r * rational + _guess(model, learner, size)
        scoring += loss_products(model) * rational
        total += sets * updating + rows * scoring
        if is_gibbs(learner) and not model.noise_free:  # each set brings its own denominator
            total += 3 * summing(rows, sets * bits / 4)
        if total > OUT_OF_REACH:
            return OUT_OF_REACH
    return total


def _guess(model: Model, learner: Learner, size: int) -> float:
    if pays_by_row(model, learner):
        return 0
    steps = capped(learner.effort(model, size))
    if learner.measured:
        return steps
    # A long training set is read faster than `effort` has it, unless distances are taken.
    if steps > size // 8 > 4 and not isinstance(learner, Nearest):
        steps = max(steps // 4, 15 + size // 16)
    return 1.5 * steps * CALL


@per_model
def _one_label(model: Model) -> Model:
    """A model whose training sets are just their inputs."""
    return model.but(noise=None, truth=Mixture((bytes(model.n),), (1,)))


@per_model
def _numbers(model: Model) -> tuple[float, float, Model]:
    """The bits that a draw adds to a row and that it starts with; and the model less one input."""
    others = set(model.support[1:])
    short_of_one = model.but(sampling=tuple(int(x in others) for x in range(model.n)))

    def bits(weights: Sequence[Num]) -> float:
        plain = all(issubclass(kind, Rational) for kind in set(map(type, weights)))
        return bits_of(weights) if plain else 1

    nature = model.nature
    channels = [model.noise[0][0]] if model.noise else []
    if isinstance(nature, Mixture):
        channels += [f[0] for f in nature.targets[:1] if not isinstance(f, bytes)]
    start = bits(nature.alpha if isinstance(nature, Dirichlet) else nature.weights)
    return sum(map(bits, [model.sampling, *channels])), start, short_of_one


def logarithms_work(model: Model, size: int, count: int) -> int:
    """Of so many probabilities after a training set, added at once: mostly, joining their bases."""
    bits_per_draw, bits_at_start, _ = _numbers(model)
    bits = 0 if model.noise_free else bits_at_start + size * bits_per_draw
    return capped(int(capped(count) * (20 + bits / 2) * CALL))


def forecasts_work(model: Model, learner: Learner, sizes: Sequence[int]) -> int:
    return _rows_work(model, learner, sizes, False) + _log_loss_work(model, learner, sizes, False)


def _log_loss_work(model: Model, learner: Learner, sizes: Sequence[int], ordered: bool) -> int:
    sets = ((m, training_sets(model, m, ordered or not learner.ignores_order)) for m in sizes)
    return sum(logarithms_work(model, m, count * model.n * model.r) for m, count in sets)


def spread_work(model: Model, learner: Learner, size: int, over: str, ordered: bool = False) -> int:
    """One table with a sum for each training set, or else a table for each target."""
    passes = 3 if over == "training-sets" else 2
    if learner.measured and learner.effort(model, size) > 100 * CALL:
        passes = 1  # next to its guesses, the sums are nothing
    if over == "training-sets":
        return passes * table_work(model, learner, [size], ordered)
    one_table = table_work(_one_target(model), learner, [size], ordered)
    return capped(passes * model.nature.count * (one_table + model.prior.count * model.n))


def rivalry_work(model: Model, learners: int, size: int, over: str, ordered: bool) -> int:
    """Who wins: each two learners are compared on each outcome of a spread."""
    outcomes = (
        training_sets(model, size, ordered) if over == "training-sets" else model.nature.count
    )
    if over == "both":
        outcomes *= training_sets(_one_target(model), size, ordered)
    return capped(outcomes * learners * (learners - 1))


@per_model
def _one_target(model: Model) -> Model:
    stand_in: Target = bytes(model.n) if model.nature.on_functions else ((1,),)
    return model.but(truth=Mixture((stand_in,), (1,)))


def reference_work(model: Model, learner: Learner, sizes: Sequence[int]) -> int:
    """It tries every sequence of pairs, and weighs every target anew for each cell of a row."""
    cells, targets = model.n * model.r, capped(model.prior.count + model.nature.count)
    total = 0
    for size in sizes[-64:]:
        sets = useful = cells ** min(size, 64)
        if not model.design.repeats:
            few = min(size, 64)
            useful = sets * perm(model.n, few) // perm(model.n + few, few) + 1
        likelihood = (size + 1) * (8 if model.noise else 1)
        rows = cells * (targets * likelihood + 20) + model.n * learner.effort(model, size)
        total += sets + useful * (rows + 200 * cells * model.loss.is_log)
    return capped(total)

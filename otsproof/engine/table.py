"""The joint table of a size, and a learner's expected cost as a sum over its rows.

The table has a row for each training set d and test point q: the vector P(d, q, y) over the labels
y. The same code runs on rationals, floats, polynomials and solver terms.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from numbers import Rational
from typing import TypeAlias

from otsproof.engine.merging import Merging, may_merge
from otsproof.engine.prices import (
    CALL,
    OUT_OF_REACH,
    STEP,
    bits_of,
    capped,
    summing,
)
from otsproof.engine.training_sets import Sample, count_training_sets, samples, total_chance
from otsproof.model.core import Model, per_model
from otsproof.model.designs import Training
from otsproof.model.learners import Learner, Nearest, bayes, expected_loss, is_bayes, is_gibbs
from otsproof.model.number_types import Num, Vector
from otsproof.model.numbers import balanced_sum, dot, nonzero, ratio
from otsproof.model.priors import Dirichlet, Mixture, Radial

Cell: TypeAlias = tuple[Training, int]
"""A training set and a test point, which together name one row."""
Table: TypeAlias = dict[Cell, Vector]


def tested_samples(model: Model, size: int, merging: Merging) -> Iterator[Sample]:
    """The training sets of this size that leave a test point."""
    return samples(model, [size], merging, tested=size)


def rows(model: Model, size: int, merging: Merging) -> Iterator[tuple[Cell, Num, Vector]]:
    """The rows that are not zero, each as a factor and a vector, not yet divided by their total."""
    for sample in tested_samples(model, size, merging):
        d = sample.training
        for q, asked, row in model.test_rows(sample.belief, d):
            yield (d, q), sample.chance * asked, row


def joint_table(model: Model, size: int, merging: Merging = Merging.NOTHING) -> Table:
    """P(d, q, y), given that a test point exists. It is empty if none can."""
    total, table = total_chance(model, size, size), Table()
    for cell, factor, row in rows(model, size, merging):
        chance = ratio(factor, total)
        table[cell] = tuple(chance * p for p in row)
    return table


def add_row(table: Table, cell: Cell, row: Vector) -> None:
    before = table.get(cell)
    table[cell] = row if before is None else tuple(a + b for a, b in zip(before, row, strict=True))


def bayes_cost(model: Model, row: Sequence[Num]) -> Num:
    """What Bayes pays on the row v: the least entry of Lv."""
    return model.arithmetic.minimum([dot(losses, row) for losses in model.loss.matrix])


def gibbs_cost(model: Model, row: Sequence[Num]) -> Num:
    """What Gibbs pays on the row v: vᵀLv / Σv. A row of zeros costs 0."""
    risks = (dot(losses, row) for losses in model.label_losses)
    return model.arithmetic.divide(dot(row, risks), sum(row))


def pays_by_row(model: Model, learner: Learner) -> bool:
    """Whether the learner's cost on each row is `bayes_cost` or `gibbs_cost` of that row.

    So it is for Bayes and Gibbs, under a matrix of losses, if their prior is the true one.
    """
    by_posterior = is_bayes(learner) or is_gibbs(learner)
    return by_posterior and model.well_specified and not model.loss.is_log


def row_cost(model: Model, learner: Learner, cell: Cell, row: Sequence[Num]) -> Num:
    """The loss of the learner's guess at the cell, summed against the row."""
    if pays_by_row(model, learner):
        return gibbs_cost(model, row) if is_gibbs(learner) else bayes_cost(model, row)
    return expected_loss(model, learner.guess(model, *cell), row)


def table_cost(model: Model, learner: Learner, table: Table) -> Num:
    """The learner's expected cost on a given table."""
    return balanced_sum(row_cost(model, learner, cell, row) for cell, row in table.items())


def merging_for_costs(model: Model, learners: Sequence[Learner]) -> Merging:
    """What the table merges: at most the order, so that each learner sees whole training sets."""
    return may_merge(model, learners, counts_pairs=True)


def mean_cost(model: Model, learner: Learner, size: int) -> Num:
    """E(c | m), summed row by row without storing the table."""
    found = rows(model, size, merging_for_costs(model, [learner]))
    total = balanced_sum(
        factor * row_cost(model, learner, cell, row) for cell, factor, row in found
    )
    return ratio(total, total_chance(model, size, size))


def sizes_that_may_rule_out(model: Model, upto: int) -> range:
    """The sizes that `first_ruled_out` must try. A repeated pair rules nothing more out."""
    if model.truth is None or isinstance(model.prior, Dirichlet) or _believes_in_truth(model):
        return range(0)
    if model.noise and all(all(row) for channel in model.channels for row in channel):
        return range(0)
    if isinstance(model.prior, Radial) and model.prior.uniform and model.noise_free:
        return range(0)
    return range(min(upto, model.n * (1 if model.noise_free else model.r)) + 1)


@per_model
def _believes_in_truth(model: Model) -> bool:
    """Whether both priors list their targets, and `prior` gives weight to each one of `truth`."""
    prior, truth = model.prior, model.truth
    if not (isinstance(prior, Mixture) and isinstance(truth, Mixture)):
        return False
    return set(truth.targets) <= set(compress(prior.targets, map(nonzero, prior.weights)))


def first_ruled_out(model: Model, upto: int) -> int | None:
    """The least size at which `truth` can yield a training set that `prior` rules out."""
    sizes = sizes_that_may_rule_out(model, upto)
    if model.noise_free and model.design.independent:
        model = model.but(size="distinct")
    for size in sizes:
        for sample in tested_samples(model, size, merging_for_costs(model, [])):
            if model.posterior(sample.training) is None:
                return size
    return None


ROUGH = 10**6
"""Up to this many microseconds, a rough estimate of the table's work will do."""


def table_work(model: Model, learner: Learner, sizes: Sequence[int], ordered: bool = False) -> int:
    """Logarithms that are added one by one take some times longer than all at once."""
    logarithms = 4 * log_loss_work(model, learner, sizes, ordered) if model.loss.is_log else 0
    return capped(rows_work(model, learner, sizes, ordered) + logarithms)


def rows_work(model: Model, learner: Learner, sizes: Sequence[int], ordered: bool) -> int:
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
        total += (
            count_training_sets(model, size, ordered) * (model.n * row + size) * lengthening // 2
        )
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
        sets = count_training_sets(model, size, ordered)
        rows = sets * (max(1, n - size) if model.design.off_training else model.n)
        if model.design.off_training and model.design.repeats and n > 1:
            rows = n * count_training_sets(short_of_one, size, ordered)
            inputs = count_training_sets(_one_label(model), size, ordered)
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


def log_loss_work(model: Model, learner: Learner, sizes: Sequence[int], ordered: bool) -> int:
    sets = ((m, count_training_sets(model, m, ordered or not learner.ignores_order)) for m in sizes)
    return sum(logarithms_work(model, m, count * model.n * model.r) for m, count in sets)


def ruled_out_work(model: Model, upto: int) -> int:
    """`table.first_ruled_out`, at worst: each training set's rows, and its posterior."""
    sizes = sizes_that_may_rule_out(model, upto)
    if not sizes:
        return 0
    sets = sum(count_training_sets(_as_searched(model), size, False) for size in sizes)
    rows = model.n * (2 + min(model.nature.count, 8)) * CALL
    return int(capped(sets) * (rows + capped(bayes.effort(model, sizes[-1])) * CALL))


@per_model
def _as_searched(model: Model) -> Model:
    return model.but(size="distinct") if model.noise_free else model

"""The joint table of a size, and a learner's expected cost as a sum over its rows.

The table has a row for each training set d and test point q: the vector P(d, q, y) over the labels
y. The same code runs on rationals, floats, polynomials and solver terms.
"""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TypeAlias

from otsproof.engine.merging import Merging, may_merge
from otsproof.engine.training_sets import Sample, samples, total_chance
from otsproof.model.core import Model, per_model
from otsproof.model.designs import Training
from otsproof.model.learners import Learner, expected_loss, is_bayes, is_gibbs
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

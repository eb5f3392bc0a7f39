"""Nearest neighbours on a table: one neighbour, or the mean of k under quadratic loss.

Rank the other rows by their distance from the test row, with equally far ones in a random order.
Any k rows whose last has rank i are the neighbours in C(n − 1 − i, m − k) training sets. The square
of their mean error e is a sum of terms e_i² and e_i e_j. So all that matters of rank i, summed over
the test rows, is the mean of e_i², and that of e_i times the sum of the errors before it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby
from math import isqrt, log2

from otsproof.engine.counting.plain_tables import NUMPY, LabelLosses, integer_array, row_labels
from otsproof.engine.counting.quotients import NumberArray
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import ARRAY, CALL, ENTRY, ITEM, STEP, multiplication
from otsproof.model.core import Model
from otsproof.model.gmp import comb, mpq, mpz
from otsproof.model.learners import Nearest
from otsproof.model.number_types import Num, RationalNum
from otsproof.model.numbers import integers


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if type(learner) is not Nearest or not row_labels(model):
        return False
    return learner.k == 1 or (model.is_regression and model.loss.name == "quadratic")


def _rankings(model: Model) -> Iterator[tuple[NumberArray, NumberArray]]:
    """For each row: the others from the nearest, and the ranks at which the distance grows.

    Floats sort the rows. With f coordinates in [0, 1], a squared distance is off by less than
    f (f + 8) / 2⁵². Rows whose distances are within twice that are sorted again, exactly.
    """
    import numpy as np

    numbers, texts, unit = model.inputs.coordinates
    points = np.array(numbers, object)
    points -= points.min(axis=0)
    width = len(numbers[0]) + len(texts[0])
    top = max([*points.max(axis=0), isqrt(unit) if texts[0] else 1])
    rounded, points = (points / top).astype(float), integer_array(points, width * top**2)
    words = np.unique(np.array(texts, object), return_inverse=True)[1].reshape(model.n, -1)
    text_weight, error = unit / top**2 if texts[0] else 0, width * (width + 8) / 2**52
    for q in range(model.n):
        differing = (words != words[q]).sum(axis=1)
        gaps = rounded - rounded[q]
        distances = np.einsum("ij,ij->i", gaps, gaps) + text_weight * differing
        distances[q] = -1
        order = np.argsort(distances)[1:]
        close = np.diff(distances[order]) <= 2 * error
        doubtful = np.flatnonzero(np.append(close, False) | np.append(False, close))
        rows = order[doubtful]
        exact = ((points[rows] - points[q]) ** 2).sum(axis=1)
        if texts[0]:
            exact = exact + unit * differing[rows].astype(points.dtype)
        again = np.argsort(exact, kind="stable")
        order[doubtful] = rows[again]
        grows = np.ones(len(order), bool)
        grows[doubtful[1:]] = np.diff(exact[again]) != 0
        yield order, np.flatnonzero(grows)


def _means_by_rank(
    model: Model, losses: LabelLosses, with_products: bool
) -> tuple[list[RationalNum], list[RationalNum]]:
    """At each rank, summed over the test rows: the mean loss, and the mean product of errors."""
    import numpy as np

    labels, ranks = np.array(row_labels(model)), model.n - 1
    # For each number of equally far rows, by the first of their ranks: the sum of their losses,
    # of their errors times all earlier errors, and of the products of two of their errors.
    sums: dict[int, NumberArray] = defaultdict(lambda: np.zeros((3, ranks), losses.values.dtype))
    for y, (order, starts) in zip(labels, _rankings(model), strict=True):
        lengths = np.diff(starts, append=ranks)
        found = [np.add.reduceat(losses.against(y)[labels[order]], starts)]
        if with_products:
            errors = np.add.reduceat(losses.values[labels[order]] - losses.values[y], starts)
            found += [errors * (np.cumsum(errors) - errors), errors * errors - found[0]]
        shells = np.array(found)
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            chosen = np.flatnonzero(lengths == length)
            sums[length][: len(found), starts[chosen]] += shells[:, chosen]
    # Within a shell the mean loss is level and the mean product is linear, so differences add up.
    loss_steps, product_steps, slope_steps = ([mpq(0)] * (ranks + 1) for _ in range(3))
    for length, by_start in sums.items():
        for start in np.flatnonzero((by_start != 0).any(axis=0)).tolist():
            loss, earlier, among = (mpq(each, length) for each in by_start[:, start].tolist())
            slope = among / max(length - 1, 1)
            for rank, sign in ((start, 1), (start + length, -1)):
                loss_steps[rank] += sign * loss
                product_steps[rank] += sign * (earlier - start * slope)
                slope_steps[rank] += sign * slope
    lines = zip(accumulate(product_steps[:ranks]), accumulate(slope_steps[:ranks]), strict=True)
    products: list[RationalNum] = [
        level + rank * slope for rank, (level, slope) in enumerate(lines)
    ]
    return list(accumulate(loss_steps[:ranks])), products


def _totals(squares: list[RationalNum], products: list[RationalNum], k: int) -> list[RationalNum]:
    """For each rank: k² times the loss, summed over the sets of k rows whose last is there."""
    found: list[RationalNum] = []
    earlier_squares = earlier_products = mpq(0)
    for before, (square, product) in enumerate(zip(squares, products, strict=True)):
        terms = square, 2 * product + earlier_squares, 2 * earlier_products
        fixed = range(min(3, k, before + 1))  # how many of the earlier rows a term names
        found.append(sum(comb(before - j, k - 1 - j) * terms[j] for j in fixed))
        earlier_squares += square
        earlier_products += product
    return found


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    assert isinstance(learner, Nearest)
    losses, others = LabelLosses(model), model.n - 1
    costs: list[Num] = [losses.on_no_rows()] if sizes[0] == 0 else []
    if sizes[-1] == 0:
        return costs
    squares, products = _means_by_rank(model, losses, with_products=learner.k > 1)
    for k, some in groupby(filter(None, sizes), key=lambda size: min(size, learner.k)):
        totals, unit = integers(_totals(squares, products, k), mpz)
        for m in some:
            total, sets = 0, mpz(1)
            for later in range(m - k, others):  # so many rows come after the last neighbour
                total += sets * totals[others - 1 - later]
                sets = sets * (later + 1) // (later + 1 - (m - k))
            costs.append(mpq(total, comb(others, m) * unit * losses.scale * model.n * k * k))
    return costs


def estimate(request: Request) -> Estimate:
    """A distance and a place in a sort for each two rows; then a sum over ranks for each size."""
    model, learner, sizes, _ = request
    assert isinstance(learner, Nearest)
    n, features = model.n, len(model.inputs.values[0])
    pair = (5 * features + 10 * log2(n)) * ENTRY + (STEP if learner.k == 1 else 3 * STEP)
    ranking = n * (40 * ARRAY + features * CALL + n * pair) if sizes[-1] else n * model.r * STEP
    summing = min(learner.k, len(sizes)) * 10 * CALL + len(sizes) * (CALL + multiplication(n, 200))
    return Estimate(NUMPY + ranking + n * summing, n * (features + 30) * ITEM)


PATH = Path("ranks", applies, estimate, run, many_labels=True, setup=NUMPY)

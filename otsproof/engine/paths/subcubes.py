"""Array dense prior without noise: sums over subcubes, in arrays, on all cores.

The weights form an array with one axis per input. A set of seen inputs and a test point keep
their axes, and the others are summed out. Test points are taken a group at a time: the group's
axes come first and the seen labels elsewhere last, so every pass runs over contiguous memory.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from math import comb, log2
from operator import add
from threading import Event
from typing import cast

from otsproof.engine.counting import uniform_sampling
from otsproof.engine.counting.quotients import Array, Quotients
from otsproof.engine.counting.row_costs import Risk
from otsproof.engine.counting.uniform_sampling import mixing_work
from otsproof.engine.counting.whole_numbers import loss_entries
from otsproof.engine.paths import counts
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    ARRAY,
    CALL,
    ENTRY,
    KERNEL_ENTRY,
    KERNEL_LOAD,
    MOVE,
    STEP,
    addition,
    binomial,
    multiplication,
    summing,
)
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot, integers
from otsproof.model.priors import Mixture, Radial

MAX_CELLS = 2**25
BATCH = 2048
"""The columns that NumPy takes at once. They may come from as many different sets of inputs."""
COMPILE_FROM = 15
"""With fewer inputs, NumPy is done before the compiled kernel has loaded."""


def suits_kernel(model: Model, learner: Learner) -> bool:
    zero_one = model.loss.matrix in (((0, 1), (1, 0)), ((1, 0), (0, 1)))
    return zero_one and not is_gibbs(learner) and model.n >= COMPILE_FROM


def has_numba() -> bool:
    """Whether the extra `fast` is installed. Numba is not loaded to find out."""
    return find_spec("numba") is not None


def load_kernel() -> Callable[[Array, int], Array] | None:
    """The compiled sweep, or None where Numba cannot be imported."""
    try:
        sweep: Callable[[Array, int], Array] = import_module(
            "otsproof.engine.paths.subcubes_kernel"
        ).sweep
    except (ImportError, OSError):  # the second is llvmlite's, if its library does not load
        return None
    return sweep


def integer_type(model: Model, learner: Learner, total: int, compiled: bool) -> str:
    """The narrowest type that provably holds every number of the sweep.

    An entry of a marginal is at most `total`, and so is the sum of one marginal's entries. That
    bounds a pass of the compiled kernel, which adds up fewer than 2^13 passes in 64 bits. In
    NumPy a row is also multiplied by losses and, for Gibbs, by itself (`Quotients` bounds its own
    sums), and a batch sums fewer than 2·BATCH marginals.
    """
    if compiled and total < 2**50:
        return "int32" if total < 2**31 else "int64"
    risk = Risk(model, learner)
    largest = max(1, *(abs(loss) for losses in risk.matrix for loss in losses))
    bound = total * largest * (total if risk.gibbs else 2 * BATCH)
    return "int64" if bound < 2**63 and not compiled else "object"


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    small = model.n <= 25 and model.r**model.n <= MAX_CELLS and model.prior.count <= MAX_CELLS // 8
    return small and uniform_sampling.applies(model, learner)


def group_size(model: Model, compiled: bool) -> int:
    """The test points taken together: as many as keep a block in the cache."""
    if compiled:
        return 10
    return max(size for size in range(1, 8) if size == 1 or model.r**size <= 128)


def run(request: Request) -> list[Num]:
    import numpy as np

    model, learner, sizes, _ = request
    prior, risk, n, r = model.prior.listed(), Risk(model, learner), model.n, model.r
    weights, most = integers(prior.weights)[0], uniform_sampling.reach(model, sizes)
    total = sum(weights)
    kernel = load_kernel() if suits_kernel(model, learner) else None
    cube = np.zeros((r,) * n, integer_type(model, learner, total, kernel is not None))
    words = cast(Sequence[bytes], prior.targets)
    labels = np.frombuffer(b"".join(words), np.uint8).reshape(-1, n)
    np.add.at(
        cube.reshape(-1), np.ravel_multi_index(labels.T, cube.shape), np.array(weights, cube.dtype)
    )

    compiled = kernel is not None and cube.dtype != object
    quotients, stop = [Quotients() for _ in range(most + 1)], Event()

    def run(task: tuple[Array, int, int]) -> list[int]:
        """Bayes's cost by the number of seen inputs. Gibbs's goes to `quotients`."""
        table, decided, axes = task
        sums = [0] * n
        marginals = _marginals(table, decided, r, 1, most)
        for block, seen in _batches(marginals, 1 if compiled else BATCH):
            if stop.is_set():
                break
            if kernel and compiled:
                for k, lost in enumerate(kernel(block, axes).tolist(), seen):
                    sums[k] += lost
                continue
            for k, rows in _sweep(block, axes, r, most - seen):
                if risk.gibbs:
                    quotients[seen + k].add(*risk.gibbs_terms(rows))
                else:
                    sums[seen + k] += risk.of_arrays(rows)
        return sums

    groups = np.array_split(np.arange(n), -(-n // group_size(model, kernel is not None)))
    lost = [0] * n
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            for group in groups:
                table = np.moveaxis(cube, group, range(-len(group), 0)).reshape(
                    -1, r ** len(group), 1
                )
                starts = _marginals(table, 0, r, max(min(len(table), 64), len(table) // 16), most)
                for found in pool.map(run, [(t, seen, len(group)) for t, seen in starts]):
                    lost = list(map(add, lost, found))
        finally:
            stop.set()
    unit = total * risk.scale
    unseen = [
        mpq(lost[k] + quotients[k].total()) / (unit * comb(n, k) * (n - k)) for k in range(most + 1)
    ]
    seen_cost = 0
    if not model.design.off_training:
        masses = [sum(int(cube.take([y], axis=x).sum()) for x in range(n)) for y in range(r)]
        seen_cost = uniform_sampling.seen_cost(risk, masses)
    return uniform_sampling.costs(model, sizes, unseen, seen_cost)


def _marginals(
    table: Array, seen: int, r: int, until: int, most: int
) -> Iterator[tuple[Array, int]]:
    """Decide, for inputs outside the group, which are seen; with the number that are.

    `table` is indexed by the labels of the undecided inputs, of the group, and of the seen ones.
    """
    import numpy as np

    if len(table) <= until:
        yield table, seen
        return
    by_label = list(table.reshape(r, -1, *table.shape[1:]))
    if seen < most:
        yield from _marginals(np.concatenate(by_label, axis=2), seen + 1, r, until, most)
    yield from _marginals(sum(by_label[1:], by_label[0]), seen, r, until, most)


def _batches(marginals: Iterator[tuple[Array, int]], width: int) -> Iterator[tuple[Array, int]]:
    """Marginals with equally many seen inputs, side by side, until they are wide enough."""
    import numpy as np

    waiting: dict[int, list[Array]] = {}
    for table, seen in marginals:
        if table.shape[2] >= width:
            yield table[0], seen
            continue
        waiting.setdefault(seen, []).append(table[0])
        if len(waiting[seen]) * table.shape[2] >= width:
            yield np.concatenate(waiting.pop(seen), axis=1), seen
    yield from ((np.concatenate(blocks, axis=1), seen) for seen, blocks in waiting.items())


def _sweep(block: Array, axes: int, r: int, most: int) -> Iterator[tuple[int, list[Array]]]:
    """The rows of the group's test points, an array for each label, after the number of the
    group's inputs that are seen. That number is at most `most`."""

    def visit(table: Array, kept: int, droppable: int) -> Iterator[tuple[int, list[Array]]]:
        for axis in range(kept):
            split = table.reshape(r**axis, r, -1)
            by_label = [split[:, y] for y in range(r)]
            if kept - 1 <= most:
                yield kept - 1, by_label
            if axis < droppable and kept > 1 and kept - axis - 2 <= most:
                yield from visit(sum(by_label[1:], by_label[0]), kept - 1, axis)

    for start in range(0, block.shape[1], BATCH):
        yield from visit(block[:, start : start + BATCH].copy(), axes, axes)


@per_model
def _total_weight(model: Model) -> int:
    prior = model.prior
    if isinstance(prior, Radial):
        return int(dot(integers(prior.weights)[0], map(prior.shell, range(model.n + 1))))
    return sum(integers(prior.listed().weights)[0])


def subcubes_work(
    model: Model, learner: Learner, sizes: Sequence[int], compiled: bool | None = None
) -> float:
    """Entries of marginals are summed, and rows are scored; by default, compiled if they can be."""
    if compiled is None:
        compiled = suits_kernel(model, learner) and has_numba()
        if compiled and isinstance(model.prior, Mixture) and model.prior.count > counts.MAX_ENTRIES:
            compiled = load_kernel() is not None  # it loads anyway: no other path serves
    n, r, most, total = model.n, model.r, uniform_sampling.reach(model, sizes), _total_weight(model)
    group, bits = group_size(model, compiled), log2(total)
    dtype = integer_type(model, learner, total, compiled)
    rows = n * sum(binomial(n - 1, k) * r**k for k in range(most + 1))
    outside = n - min(group, n)  # the marginals within a group are all formed, needed or not
    marginals = sum(binomial(outside, k) * r**k for k in range(most + 1)) * -(-n // group)
    entries, scored = marginals * (r + 1) ** (n - outside), rows * loss_entries(model)
    listing = 3 * STEP + (5 * CALL if isinstance(model.prior, Radial) else 0)
    time = 200 * ARRAY + model.prior.count * listing
    time += min(2**n, marginals * 2 ** (n - outside)) * 2 * CALL
    if dtype == "object":
        time += (scored + 2 * entries + (most + 2) * n * r**n / 2) * (STEP / 3 + addition(bits))
    elif compiled:
        time += KERNEL_LOAD + entries * KERNEL_ENTRY[dtype] + n * r**n * MOVE
    else:
        time += (scored + 3 * entries) * ENTRY + n * r**n * MOVE
    if is_gibbs(learner):
        time += rows * (
            1.5 * CALL + r * multiplication(bits, bits) if dtype == "object" else 3 * MOVE
        )
        for k in range(most + 1):  # the rows' masses are the denominators
            labellings = min(r**k, model.prior.count)
            typical = total // labellings + 2
            masses = min(binomial(n, k) * labellings, typical)
            length = masses * max(1, log2(typical) - log2(masses))
            time += summing(masses, length)
            bits += length
    return float(time + mixing_work(model, sizes, bits))


def saved_by_kernel(request: Request) -> float:
    """The microseconds that the compiled kernel would save, on a request that suits it."""
    return subcubes_work(*request[:3], compiled=False) - subcubes_work(*request[:3], compiled=True)


def estimate(request: Request) -> Estimate:
    return Estimate(subcubes_work(*request[:3]), 0)


PATH = Path("subcubes", applies, estimate, run)

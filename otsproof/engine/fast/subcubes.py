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
from math import comb
from operator import add
from threading import Event
from typing import cast

from otsproof.engine.fast import occupancy
from otsproof.engine.fast.quotients import Array, Quotients
from otsproof.engine.fast.risk import Risk
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, is_gibbs
from otsproof.model.number_types import Num
from otsproof.model.numbers import integers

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
        sweep: Callable[[Array, int], Array] = import_module("otsproof.engine.fast.kernel").sweep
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


def serves(model: Model, learner: Learner, sizes: Sequence[int]) -> bool:
    small = model.n <= 25 and model.r**model.n <= MAX_CELLS and model.prior.count <= MAX_CELLS // 8
    return small and occupancy.applies(model, learner)


def group_size(model: Model, compiled: bool) -> int:
    """The test points taken together: as many as keep a block in the cache."""
    if compiled:
        return 10
    return max(size for size in range(1, 8) if size == 1 or model.r**size <= 128)


def costs(model: Model, learner: Learner, sizes: Sequence[int]) -> list[Num]:
    import numpy as np

    prior, risk, n, r = model.prior.listed(), Risk(model, learner), model.n, model.r
    weights, most = integers(prior.weights)[0], occupancy.reach(model, sizes)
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
        seen_cost = occupancy.seen_cost(risk, masses)
    return occupancy.costs(model, sizes, unseen, seen_cost)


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

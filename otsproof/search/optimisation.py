"""Rung 3: lower the claim's margin in floats, then round to small rationals and judge exactly."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from operator import truediv

from otsproof.conjectures.holes import Block, Point
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.engine.counting.quotients import NumberArray
from otsproof.model.arithmetic import Arithmetic, Truth, Undefined
from otsproof.model.number_types import Num
from otsproof.model.reals import Unsettled
from otsproof.search.runner import Deadline
from otsproof.search.tasks import Finding, Task

NEGLIGIBLE = 1e-9
TIE = 1e-13
"""Sides that are this close count as equal."""
SCALES = [*range(1, 10), *(2**k for k in range(4, 48, 2))]


class Margins(Arithmetic):
    """A truth value is a margin between −1 and 1, which is negative for false."""

    def compare(self, relation: str, left: Num, right: Num) -> Truth:
        gap = float((right - left) / (abs(left) + abs(right) + 1e-3))
        strict = {"<": gap, ">": -gap, "!=": abs(gap)}
        if relation in strict:
            return strict[relation] - TIE
        return {"<=": gap, ">=": -gap, "==": -abs(gap)}[relation] + TIE

    def one_if(self, truth: Truth) -> Num:
        return int(truth > 0)

    def every(self, truths: Iterable[Truth]) -> Truth:
        return min(truths, default=1)

    def some(self, truths: Iterable[Truth]) -> Truth:
        return max(truths, default=-1)

    def negate(self, truth: Truth) -> Truth:
        return -truth


def _margins(space: Space, shape: Shape, weights: NumberArray) -> list[float]:
    """That of each condition at one point, by the engine on floats."""
    blocks = zip(space.blocks(shape), _by_block(space.blocks(shape), weights[:, 0]), strict=True)
    values = [block.values(part, truediv) for block, part in blocks]
    try:
        instance = space.instance(shape, values, Margins())
        instance.model = instance.model.convert(float, instance.model.arithmetic)
        return [float(condition.holds(instance)) for condition in space.statement.conditions]
    except (Undefined, Unsettled, ArithmeticError):
        return [math.inf]


def _by_block(blocks: Sequence[Block], column: NumberArray) -> list[list[float]]:
    weights = iter(column.tolist())
    return [[*islice(weights, block.length)] for block in blocks]


def roundings(
    blocks: Sequence[Block], weights: Sequence[Sequence[Num]], scales: Iterable[int]
) -> Iterator[Point]:
    """Points near these weights, in which each block's largest weight is the scale."""
    for scale in scales:
        yield tuple(
            _rounded(block, part, scale) for block, part in zip(blocks, weights, strict=True)
        )


def _rounded(block: Block, weights: Sequence[Num], scale: int) -> tuple[int, ...]:
    if not block.is_distribution:
        weights = [*weights[:-1], weights[-1] + 1]
    largest = max(weights)
    whole = [round(weight * scale / largest) for weight in weights]
    if not block.is_distribution:
        whole[-1] = max(0, whole[-1] - 1)
    return tuple(whole)


def run(space: Space, task: Task, finding: Finding, deadline: Deadline) -> None:
    descend(space, task, finding, deadline, partial(_margins, space, finding.shape), chains=1)


def descend(
    space: Space,
    task: Task,
    finding: Finding,
    deadline: Deadline,
    margins: Callable[[NumberArray], list[Num]],
    chains: int,
) -> None:
    """Evolution strategies side by side, a column of weights each. One that stalls starts anew.

    Each lowers the claim's margin; or first, above 2, by how far the assumptions fail.
    """
    import numpy as np

    blocks, rng = space.blocks(finding.shape), np.random.default_rng(task.start)
    lengths = [block.length for block in blocks]

    def factors(spreads: NumberArray) -> NumberArray:
        """About e to a normal power, by operations that all processors round alike."""
        powers = spreads * rng.standard_normal(spreads.shape)
        grown = np.square(np.square(1 + abs(powers) / 4))
        return np.where(powers > 0, grown, 1 / grown)

    weights, best, step = np.ones((sum(lengths), chains)), np.zeros(chains), np.zeros(chains)
    while finding.tried < task.budget and not deadline.passed():
        finding.tried = min(task.budget, finding.tried + chains)
        if (stalled := step < 1e-4).any():
            spreads = rng.choice([0, 0.3, 1, 3], (len(blocks), stalled.sum()))
            weights[:, stalled] = factors(spreads.repeat(lengths, axis=0))
            best[stalled], step[stalled] = math.inf, 1
        moved = rng.random(weights.shape) < rng.choice([1.5 / len(weights), 1], chains)
        reach = step * rng.choice([0.1, 1, 4], chains)
        trial = (weights * factors(moved * reach)).clip(1e-9, 1e9)
        *assumed, claim = margins(trial)
        failing = sum(np.minimum(0, margin + 1e-12) for margin in assumed)
        margin = np.where(failing != 0, 2 - failing, claim)
        step = np.where(margin < best - 1e-12, np.minimum(2, step * 1.5), step * 0.93)
        weights, best = np.where(margin <= best, trial, weights), np.fmin(margin, best)
        finding.closest = min(finding.closest, max(float(best.min()), NEGLIGIBLE))
        if best.min() < -NEGLIGIBLE:
            near = roundings(blocks, _by_block(blocks, weights[:, best.argmin()]), SCALES)
            if any(finding.test(space, point) for point in near if not deadline.passed()):
                break
            step[best < -NEGLIGIBLE] = 0

"""The batch judge: `Space.judge` at many points, by a circuit for each support of the sampling."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np

from otsproof.conjectures.holes import Point
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.model.arithmetic import Truth, Undefined
from otsproof.model.number_types import Num
from otsproof.model.numbers import ratio
from otsproof.search.batch.circuits import (
    MAX_GATES,
    NOT_NEGATIVE,
    POSITIVE,
    Inexpressible,
    Program,
    Tracing,
)
from otsproof.search.batch.clearing import Clearing
from otsproof.search.batch.machines import Array, Floats, Guesses, Machine, Rationals, Words
from otsproof.search.runner import Deadline

FAILS, HOLDS, NO_CASE = 0, 1, 2
ANSWERS = (False, True, None)
FEWEST = 8
"""So many points of one support repay the making of its circuit."""
PRICES: dict[type[Machine], tuple[float, float]] = {
    Floats: (2.5, 0.0012),
    Words: (4, 0.0025),
    Rationals: (1.5, 0.25),
}
"""The microseconds that a gate takes, and what each point adds.

Work is counted as if batches were full, or else a small one would make the next one small too.
"""
WIDTH = 2**14
"""The most points in a batch."""
ENTRIES = 2**25
"""The most gates times points of one run, which bounds its memory."""
PATIENCE = 200_000
"""The most microseconds between two looks at the clock."""


class Stage:
    """One condition, as two truth values: whether it is defined, and whether it holds."""

    def __init__(
        self, truths: list[Truth], unknowns: Callable[[], tuple[Tracing, list[Num]]]
    ) -> None:
        self.program, self.unknowns = Program(truths), unknowns

    @cached_property
    def cleared(self) -> Program | None:
        with suppress(Inexpressible):
            return Program(self.program.run(Clearing(*self.unknowns())))
        return None

    def machines(self, left: Callable[[], int]) -> Iterator[tuple[type[Machine], Program]]:
        """From the quickest to the surest. A few points do not repay the clearing."""
        yield Floats, self.program
        if left() >= 16 * FEWEST and self.cleared is not None:
            yield Words, self.cleared
        yield Rationals, self.program

    def answers(self, points: Array, deadline: Deadline) -> tuple[Array, float]:
        answers, work = np.full(points.shape[1], -1, np.int8), 0.0
        for kind, program in self.machines(lambda: int((answers < 0).sum())):
            (start, each), gates = PRICES[kind], len(program) + 1
            width = int(min(ENTRIES, PATIENCE / each)) // gates + 1
            waiting = np.flatnonzero(answers < 0)
            for first in range(0, len(waiting), width):
                deadline.check()
                some = waiting[first : first + width]
                machine = kind(points if len(some) == len(answers) else points[:, some])
                work += gates * len(some) * (each + start / min(width, WIDTH))
                with (
                    suppress(FloatingPointError),
                    np.errstate(all="raise" if kind is Floats else "ignore"),
                ):
                    defined, holds = program.run(machine)
                    answers[some] = np.where(machine.close, -1, np.where(defined, holds, NO_CASE))
        return answers, work


Compiled: TypeAlias = dict[tuple[Shape, frozenset[int]], list[Stage] | None]


class Judge:
    """For one shape. Points are the columns of an array, with their blocks one under another."""

    def __init__(self, space: Space, shape: Shape) -> None:
        self.space, self.shape, self.blocks = space, shape, space.blocks(shape)
        ends = accumulate((block.length for block in self.blocks), initial=0)
        self.rows = [slice(*pair) for pair in pairwise(ends)]
        self.shaping = [
            row
            for block, rows in zip(self.blocks, self.rows, strict=True)
            if block.key == "sampling"
            for row in range(rows.start, rows.stop)
        ]
        """The places at which a weight of 0 changes the course of the engine."""
        self._compiled: Compiled = vars(space).setdefault(__name__, {})
        """It stays with the space, so that one compilation serves many tasks."""

    @cached_property
    def case_work(self) -> int:
        return self.space.work(self.space.dense(self.shape))

    def point(self, column: Array) -> Point:
        return tuple(tuple(column[rows].tolist()) for rows in self.rows)

    def exactly(self, column: Array) -> int:
        return ANSWERS.index(self.space.judge(self.space.at_point(self.shape, self.point(column))))

    def stages(self, zeros: frozenset[int] = frozenset()) -> list[Stage] | None:
        """The conditions where just these shaping weights are 0; None if no circuit says them."""
        if (key := (self.shape, zeros)) not in (compiled := self._compiled):
            kept = (stage.program for stages in compiled.values() for stage in stages or ())
            if sum(map(len, kept)) > MAX_GATES:
                compiled.clear()
            try:
                compiled[key] = self._traced(zeros)
            except Exception:  # an error that is real will be met again, by the exact judge
                compiled[key] = None
        return compiled[key]

    def _unknowns(self, zeros: frozenset[int]) -> tuple[Tracing, list[Num]]:
        """A new circuit, with the weights of a point."""
        tracing = Tracing()
        weights: list[Num] = [
            0
            if place in zeros
            else tracing.circuit.weight(place, POSITIVE if place in self.shaping else NOT_NEGATIVE)
            for place in range(self.rows[-1].stop)
        ]
        for block, rows in zip(self.blocks, self.rows, strict=True):
            if block.is_distribution:
                total: Num = sum(weights[rows])
                total.sign = POSITIVE
        return tracing, weights

    def _traced(self, zeros: frozenset[int]) -> list[Stage]:
        unknowns = partial(self._unknowns, zeros)
        (tracing, weights), blocks = unknowns(), zip(self.blocks, self.rows, strict=True)
        values = [block.values(weights[rows], ratio) for block, rows in blocks]
        case, stages = self.space.instance(self.shape, values, tracing), []
        for condition in self.space.statement.conditions:
            try:
                holds = condition.holds(case)
            except Undefined:
                return [Stage([False, False], unknowns)]
            stages.append(Stage([tracing.every(tracing.defined), holds], unknowns))
            tracing.defined.clear()
        return stages

    def answers(self, points: Array, deadline: Deadline) -> tuple[Array, float]:
        """`FAILS`, `HOLDS` or `NO_CASE` for each point; and the work, in counted microseconds."""
        answers, work = np.full(points.shape[1], NO_CASE, np.int8), 0.0
        for zeros, some in self._by_support(points):
            if len(some) < FEWEST or (stages := self.stages(zeros)) is None:
                for column in some:
                    deadline.check()
                    answers[column] = self.exactly(points[:, column])
                work += len(some) * self.case_work
                continue
            for stage in stages:
                part = points if len(some) == len(answers) else points[:, some]
                said, spent = stage.answers(part, deadline)
                work += spent
                if stage is stages[-1]:
                    answers[some] = said
                some = some[said == HOLDS]
        return answers, work

    def _by_support(self, points: Array) -> Iterator[tuple[frozenset[int], Array]]:
        waiting, zeros = np.arange(points.shape[1]), points[self.shaping] == 0
        while len(waiting):
            alike = (zeros == zeros[:, :1]).all(axis=0)
            yield frozenset(np.compress(zeros[:, 0], self.shaping).tolist()), waiting[alike]
            waiting, zeros = waiting[~alike], zeros[:, ~alike]

    def margins(self, weights: Array) -> tuple[list[Num], float]:
        """Roughly, by how much each condition holds at these positive weights; and the work."""
        programs = [stage.program for stage in self.stages() or ()]
        with np.errstate(all="ignore"):
            found = [program.run(Guesses(weights))[1] for program in programs]
        start, each = PRICES[Floats]
        work = sum(map(len, programs)) * (start / 2 + each * weights.shape[1])
        return [2.0 * margin - 1 if type(margin) is bool else margin for margin in found], work

"""Sweeps: settling a conjecture about every size by scanning finitely many problems.

This applies if there is no hole, or if the claim is linear in the distribution of the true target,
so that it holds everywhere if it holds at each single function.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from otsproof.conjectures import sizes
from otsproof.conjectures.holes import Point
from otsproof.conjectures.properties import NONLINEAR, degree
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.sizes import SizeScan
from otsproof.conjectures.space import Space
from otsproof.conjectures.statement import Condition, PythonCondition, Statement
from otsproof.engine.forms.stretches import Stretch
from otsproof.formats.problem import model_of, named_learner
from otsproof.language.evaluation import Instance
from otsproof.search.evidence import Counterexample, Sweep
from otsproof.search.rechecking import CASE_WORK
from otsproof.search.runner import Deadline

# Without a clock, the estimated microseconds that all the problems share.
FORMS_WORK, SIZES_WORK = 10**8, 3 * 10**6
CROSS_CHECKED = 8
"""This many problems of each shape are also given to the joint table, at their small sizes."""


def _degree(space: Space, condition: Condition | PythonCondition) -> int:
    if not space.holes:
        return 0
    if not isinstance(condition, Condition):
        return NONLINEAR
    learners = space.learners(space.all_shapes[0])

    def reads(name: str) -> bool:
        return "prior" in space.holes and named_learner(learners, name).reads_prior

    return degree(condition.term, reads)


def applies(space: Space) -> bool:
    if space.tail is None or len(space.holes) > 1:
        return False
    if "prior" in space.holes and model_of(space.first).truth is not None:
        return False
    linear = all(
        k in ("prior", "truth") and h in ("any", "in-class") for k, h in space.holes.items()
    )
    return linear and _degree(space, space.statement.conclusion) <= 1


def _corners(space: Space, shape: Shape) -> Iterator[Point]:
    """The points that put all weight on one target."""
    if not space.holes:
        yield ()
    for block in space.blocks(shape):
        for i in range(block.length):
            yield ((0,) * i + (1,) + (0,) * (block.length - i - 1),)


def run(space: Space, timed: bool, deadline: Deadline) -> Iterator[Sweep]:
    """A sweep for each number of inputs and labels, up to the first at which the claim fails."""
    statement, tails = space.statement, [shape for shape in space.shapes if space.is_tail(shape)]
    kept = tuple(each for each in statement.assumptions if _degree(space, each) == 0)
    stronger = replace(statement, assumptions=kept)
    left = sum(block.length for shape in tails for block in space.blocks(shape)) or len(tails)
    count = left
    for shape in tails:
        found, failures, doubts = Sweep(shape), list[Counterexample](), list[int]()
        for number, point in enumerate(_corners(space, shape)):
            if deadline.passed():
                found.finished = False
                break
            share = Deadline(max(deadline.left() / left, min(1, deadline.left())))
            work = [500_000 * share.left()] * 2 if timed else [FORMS_WORK, SIZES_WORK / count]
            case, left = replace(space.at_point(shape, point), m=space.start), left - 1
            walk = partial(sizes.scan, instance=case, forms=work[0], size_work=work[1])
            watch = partial(
                _cross_check, stronger, case, doubts if number < CROSS_CHECKED else None
            )
            scan = real = walk(stronger, is_late=share.passed, watch=watch)
            if kept != statement.assumptions:  # they were done without, which is sound
                real = walk(statement, is_late=share.passed)
            found.scans.append(scan)
            found.assumed.append(real)
            found.met += real.cases is not None
            if real.failing is not None:
                failures.append(Counterexample(shape, point, "a sweep of all sizes", real))
        found.counterexample = min(failures, key=_first_failing, default=None)
        found.disputed = min(doubts, default=None)
        yield found
        if failures:
            return


def is_least(sweeps: list[Sweep], m: int) -> bool:
    """Whether nothing fails on fewer inputs or labels, or in the last sweep before this size."""
    *before, last = sweeps
    whole = all(each.holds and all(scan.stopped is None for scan in each.scans) for each in before)
    ends = (end for scan in last.scans for end in (scan.stopped, scan.failing) if end is not None)
    return whole and last.finished and min(ends) >= m


def _first_failing(found: Counterexample) -> int:
    return (found.scan or SizeScan()).failing or 0


def _cross_check(
    statement: Statement,
    case: Instance,
    doubts: list[int] | None,
    stretch: Stretch,
    said: bool | None,
) -> None:
    """Add to `doubts` the small sizes at which the joint table contradicts a closed form."""
    if doubts is None or stretch.first > case.m + 8:
        return
    for m in islice(range(stretch.first, stretch.end or case.m + 12, stretch.period), 3):
        plain = replace(case, m=m).on("table")
        work = sizes.work_at(statement, plain)
        if work is not None and work <= CASE_WORK and statement.judge(plain) is not said:
            doubts.append(m)

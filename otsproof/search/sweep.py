"""Sweeps: settling a conjecture about every size by scanning finitely many problems.

This applies if there is no hole, or if the claim is linear in the distribution of the true target,
so that it holds everywhere if it holds at each single function.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from operator import itemgetter

from otsproof.conjectures import sizes
from otsproof.conjectures.holes import Point
from otsproof.conjectures.properties import NONLINEAR, degree
from otsproof.conjectures.shapes import Shape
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
    return degree(
        condition.term,
        "prior" in space.holes,
        lambda name: named_learner(learners, name).reads_prior,
    )


def applies(space: Space) -> bool:
    if space.tail is None or len(space.holes) > 1:
        return False
    if "prior" in space.holes and model_of(space.first).truth is not None:
        return False
    if space.holes and not model_of(space.first).design.independent:
        return False  # the weights may bear on the query, or on which runs are kept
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
    stronger = replace(statement, assumptions=kept)  # dropping assumptions is sound for a proof
    problems = problems_left = sum(b.length for s in tails for b in space.blocks(s)) or len(tails)
    for shape in tails:
        sweep = Sweep(shape)
        failures: list[tuple[int, Counterexample]] = []
        for number, point in enumerate(_corners(space, shape)):
            if deadline.passed():
                sweep.finished = False
                break
            share = Deadline(max(deadline.left() / problems_left, min(1, deadline.left())))
            problems_left -= 1
            form_work, size_work = float(FORMS_WORK), SIZES_WORK / problems
            if timed:
                form_work = size_work = 500_000 * share.left()
            case = replace(space.at_point(shape, point), m=space.start)
            limits = form_work, size_work, share.passed
            watch = partial(_cross_check, stronger, case, sweep) if number < CROSS_CHECKED else None
            scan = assumed = sizes.scan(stronger, case, *limits, watch)
            if kept != statement.assumptions:
                assumed = sizes.scan(statement, case, *limits)
            sweep.scans.append(scan)
            sweep.assumed.append(assumed)
            if assumed.failing is not None:
                found = Counterexample(shape, point, "a sweep of all sizes", assumed)
                failures.append((assumed.failing, found))
        if failures:
            _, sweep.counterexample = min(failures, key=itemgetter(0))
            yield sweep
            return
        yield sweep


def is_least(sweeps: list[Sweep], m: int) -> bool:
    """Whether nothing fails on fewer inputs or labels, or in the last sweep before this size."""
    *before, last = sweeps
    whole = all(each.holds and all(scan.stopped is None for scan in each.scans) for each in before)
    ends = (end for scan in last.scans for end in (scan.stopped, scan.failing) if end is not None)
    return whole and last.finished and min(ends) >= m


def _cross_check(
    statement: Statement, case: Instance, sweep: Sweep, stretch: Stretch, said: bool | None
) -> None:
    """Record in the sweep each small size at which the joint table contradicts a closed form."""
    if stretch.first > case.m + 8:
        return
    for m in islice(range(stretch.first, stretch.end or case.m + 12, stretch.period), 3):
        plain = replace(case, m=m).on("table")
        work = sizes.work_at(statement, plain)
        if work is not None and work <= CASE_WORK and statement.judge(plain) is not said:
            sweep.disputed.append(m)

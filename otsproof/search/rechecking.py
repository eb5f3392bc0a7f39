"""Checking the decisions of solvers and fast paths, and recomputing a counterexample.

Both use the "plain engine": the simplest exact engine that is quick enough for the case.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle, islice, product

from otsproof.conjectures import sizes
from otsproof.conjectures.holes import Block, Point, total_weight
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.engine.quantities import Quantity
from otsproof.formats.problem import Problem, model_of
from otsproof.language.evaluation import MAX_SIZE, Instance
from otsproof.language.forms import by_forms
from otsproof.language.registry import ENTRIES
from otsproof.model.errors import InputError, LimitError
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction
from otsproof.model.reals import Unsettled
from otsproof.search.evidence import Counterexample
from otsproof.search.runner import Deadline
from otsproof.search.tasks import Finding, Task

# Amounts of work, in estimated microseconds.
CASE_WORK = 20_000
SHAPE_WORK = 200_000
FORMS = "closed forms"
"""The name given in place of an engine's, where only closed forms reach the failing size."""


class Disagreement(InputError):
    """Two engines differ, with no user's code in play. Callers catch it as an `InputError`."""

    is_our_fault = True


def plainest_engine(space: Space, instance: Instance, most_work: float) -> str:
    """The papers' equations if they are quick enough, else the joint table, else any path."""
    for engine in ("reference", "table"):
        if space.work(instance.on(engine)) <= most_work:
            return engine
    return "auto"


def some_points(space: Space, shape: Shape, work: int) -> tuple[Point, ...]:
    """Each corner of the ranges and their middle, with other holes at corners and inside."""
    blocks, rng = space.blocks(shape), random.Random(str(shape))
    ranges = sum(block.kind == "range" for block in blocks)
    corners = [*product([(1, 0), (0, 1)], repeat=ranges), ((1, 1),) * ranges]

    def drawn(block: Block) -> tuple[int, ...]:
        least, most = (0, 1) if block.classes else rng.choice([(0, 0), (1, 1), (0, 3), (1, 99)])
        weights = [rng.randint(least, most) for _ in range(block.length)]
        weights[rng.randrange(block.length)] += not any(weights)
        return tuple(weights)

    def point(ends: Iterator[tuple[int, ...]]) -> Point:
        parts = []
        for block in blocks:
            end = next(ends, None) if block.kind == "range" else None
            parts.append(drawn(block) if end is None else end)
        return tuple(parts)

    count = len(corners) + min(30, 3 + SHAPE_WORK // work)
    return tuple(
        dict.fromkeys(point(iter(ends)) for ends in islice(cycle([*corners, (), ()]), count))
    )


def cross_check(space: Space, task: Task, finding: Finding, deadline: Deadline) -> None:
    """Judge each of the task's points. The lightest counterexample among them is reported."""
    engine = plainest_engine(space, space.dense(finding.shape), CASE_WORK)
    for point in sorted(task.points, key=total_weight, reverse=True):
        if deadline.passed():
            return
        if engine != "auto" or point:  # else the one case has been computed just so
            finding.answers[point] = finding.judge(space, point, engine)
        finding.tried += 1


@dataclass(frozen=True)
class Recomputed:
    problem: Problem | None
    """None if the counterexample's numbers are too long for a file."""
    engine: str
    known: dict[tuple[str, int, Quantity], Num | None]
    only_off_training_set: bool
    """Whether `test` was left to its default, and this is no counterexample under "iid"."""
    m: int
    scan: sizes.SizeScan | None = None
    """The scan of all sizes, if the claim first fails past the limit on sizes."""


def recompute(
    space: Space, found: Counterexample, most_work: float, deadline: Deadline
) -> Iterator[Recomputed]:
    """A counterexample from its own problem file, by the plainest engine within reach.

    A user's code may be slower than any estimate, so for that the fastest path answers first.
    """
    case = space.at_point(found.shape, found.point)
    try:
        problem = space.problem(case)
        point = {name: fraction(value) for name, value in case.parameters.items()}
        case = Instance(model_of(problem), case.m, case.learners, point)
    except LimitError:
        problem = None
    if space.tail is not None:
        first, work = replace(case, m=space.start), max(most_work, 20 * sizes.FOR_FORMS)
        in_tail = space.is_tail(found.shape)
        form_work, size_work = (work, work) if in_tail else (sizes.FOR_FORMS, CASE_WORK)
        scan = found.scan or sizes.scan(space.statement, first, form_work, size_work)
        if scan.failing is None and in_tail:
            return
        case = replace(case, m=case.m if scan.failing is None else scan.failing)
        needed = sizes.work_at(space.statement, case)
        if scan.by_forms and (needed is None or needed > most_work):
            answers = [by_forms(condition.term, case) for condition in space.statement.in_text]
            if answers.pop() or not all(answers):
                raise Disagreement(f"closed forms do not confirm a counterexample at m = {case.m}")
            yield Recomputed(problem, FORMS, {}, False, case.m, scan if case.m > MAX_SIZE else None)
            return
    plainest, only_off = plainest_engine(space, case, most_work), False
    for engine in dict.fromkeys(["auto", plainest] if space.users_code else [plainest]):
        if space.statement.judge(instance := case.on(engine)) is not False:
            shown = problem.to_toml() if problem else "(its numbers are too long to show)"
            message = f"the {engine} engine does not confirm a counterexample"
            if not space.users_code:
                raise Disagreement(f"{message}:\n{shown}")
            raise InputError(
                f"{message}. Code of your own must give the same answer each time, and ignore "
                f"what it declares to. If it does, please report this:\n{shown}"
            )
        yield Recomputed(problem, engine, instance.known, only_off, case.m)
        if not only_off and (only_off := _only_off_training_set(space, case, most_work)):
            yield Recomputed(problem, engine, instance.known, only_off, case.m)


def _only_off_training_set(space: Space, case: Instance, most_work: float) -> bool:
    tested = any(ENTRIES[name].needs_test_point for name in space.statement.names)
    costly = tested or space.statement.learners
    if "test" in space.given or not space.statement.all_in_text or not costly:
        return False
    iid = Instance(
        case.model.but(test="iid", engine="auto"), case.m, case.learners, case.parameters
    )
    with suppress(Unsettled):
        return space.work(iid) <= most_work and space.statement.judge(iid) is not False
    return False

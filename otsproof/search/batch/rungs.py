"""The rungs that work on batches: enumeration, random points, and optimisation."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from otsproof.conjectures.space import Space
from otsproof.model.number_types import Num
from otsproof.search import enumeration, optimisation
from otsproof.search.batch import points
from otsproof.search.batch.judge import ANSWERS, FAILS, NO_CASE, WIDTH, Judge
from otsproof.search.batch.machines import Array
from otsproof.search.runner import Deadline, OutOfTime
from otsproof.search.tasks import RANDOM, Finding, Task

WEIGHTS = 2**21
"""The most weights in a batch."""
CHAINS = 256
MAKING = 0.03
"""The microseconds that it takes to make one weight of a point."""


def run(space: Space, task: Task, finding: Finding, deadline: Deadline) -> None:
    judge = Judge(space, finding.shape)
    if judge.stages() is None:
        finding.unbatched = True
        return
    with suppress(OutOfTime):  # a batch that is cut short counts for nothing
        _RUNGS[task.rung](judge, task, finding, deadline)


def _next_count(judge: Judge, task: Task, finding: Finding) -> int:
    """How many points the next batch has; 0 if the task is over."""
    if finding.counterexample is not None or finding.unbatched:
        return 0
    return min(task.budget - finding.tried, WIDTH, WEIGHTS // judge.rows[-1].stop + 1)


def _judged(
    judge: Judge, batch: Array, finding: Finding, deadline: Deadline, in_order: bool
) -> int | None:
    """Count a batch's cases, and give the column of its lightest counterexample, if it has one.

    The exact judge has the last word on that, and it also tries one case of each task.
    """
    deadline.check()
    answers, work = judge.answers(batch, deadline)
    failing = np.flatnonzero(answers == FAILS)
    column = int(failing[batch[:, failing].sum(axis=0).argmin()]) if len(failing) else None
    cases = np.flatnonzero(
        answers[: column + 1 if column is not None and in_order else None] != NO_CASE
    )
    for checked in cases[-1:] if column is None and not finding.met else failing[failing == column]:
        answer = judge.exactly(batch[:, checked])
        finding.count(judge.point(batch[:, checked]), ANSWERS[answer])
        if answer != answers[checked]:
            finding.unbatched = finding.disputed = True
            return None
        finding.met -= 1
    finding.met += len(cases)
    finding.work += work
    return column


def _enumerate(judge: Judge, task: Task, finding: Finding, deadline: Deadline) -> None:
    symmetries = enumeration.symmetries_of(judge.space, judge.shape)
    while count := _next_count(judge, task, finding):
        batch = points.enumerated(judge.blocks, task.start + finding.tried, count)
        kept = points.firsts_of_their_kind(judge.blocks, batch, symmetries)
        column = _judged(judge, batch[:, kept], finding, deadline, in_order=True)
        if not finding.unbatched:
            finding.tried += count if column is None else int(kept[column]) + 1
            finding.work += MAKING * batch.size


def _draw(judge: Judge, task: Task, finding: Finding, deadline: Deadline) -> None:
    """One batch in four has a sampling that misses some inputs. Enumeration has more of those."""
    rng, n = np.random.default_rng(task.start), judge.shape.n
    while count := _next_count(judge, task, finding):
        drawable = n if n < 3 or not task.before or rng.random() < 0.75 else rng.integers(2, n)
        support = sorted(rng.permutation(n)[:drawable].tolist())
        batch = points.drawn(judge.blocks, count, rng, support, task.before + finding.tried)
        _judged(judge, batch, finding, deadline, in_order=False)
        finding.tried += count
        finding.work += MAKING * count * len(batch)


def _optimise(judge: Judge, task: Task, finding: Finding, deadline: Deadline) -> None:
    def margins(weights: Array) -> list[Num]:
        found, work = judge.margins(weights)
        finding.work += work + MAKING * weights.size
        return found

    chains = min(CHAINS, task.budget // 10 + 1)
    optimisation.descend(judge.space, task, finding, deadline, margins, chains)


_RUNGS: dict[str, Callable[[Judge, Task, Finding, Deadline], None]] = {
    "enumeration": _enumerate,
    RANDOM: _draw,
    "optimisation": _optimise,
}

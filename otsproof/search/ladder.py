"""Run the rounds, take in what they find, and polish a counterexample.

Findings are taken in the tasks' order. So with a budget of cases, any runner gives the same answer.
"""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from otsproof.conjectures.holes import Point
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.search import enumeration, optimisation, rechecking, sampling, solver
from otsproof.search.evidence import Counterexample
from otsproof.search.rounds import LAST_LEVEL, Rounds
from otsproof.search.runner import Deadline, Ending, Job, OutOfTime
from otsproof.search.simplify import simplify
from otsproof.search.tasks import RANDOM, Finding, Task, job, trouble, weight

CROSS_CHECK = "a cross-check"
RUNGS = {
    "enumeration": enumeration.run,
    "Hypothesis": sampling.run,
    "optimisation": optimisation.run,
    CROSS_CHECK: rechecking.cross_check,
}
"""Those that try points one by one. The others are the solver, and those of `batch.rungs`."""
OVERTIME = 1
"""The seconds past the deadline in which a word is cross-checked, or a counterexample lightened."""
# Amounts of work, in estimated microseconds.
POLISH_WORK = 2_000_000
SECOND_LOOK = 50_000
_DISPUTED = (
    "A batch and the exact judge disagreed on a case. The exact judge counts, and took over. "
    "This is a fault in otsproof; please report it."
)


class Lost(Exception):
    """A worker process died, and with it a part of the search."""


def _run(space: Space, task: Task, deadline: Deadline) -> Iterator[Finding]:
    finding = Finding(task.shapes[0], singly=task.singly)
    try:
        if task.batched:
            from otsproof.search.batch import rungs

            rungs.run(space, task, finding, deadline)
        else:
            RUNGS[task.rung](space, task, finding, deadline)
    except OutOfTime:
        yield finding
        raise
    yield finding


def _tries_points(task: Task) -> bool:
    return task.batched or task.rung in RUNGS


def job_of(space: Space, task: Task) -> Job[Finding]:
    return job(_run, space, task) if _tries_points(task) else solver.job_of(space, task)


class Ladder(Rounds):
    def finished(self) -> bool:
        spent = self.deadline.passed() or self.cases_left() <= 0
        return spent or self.best is not None or not self.open_shapes()

    def climb(self, until_level: float = float("inf")) -> None:
        while not self.finished() and self.level < until_level:
            self.execute(self.round(min(self.level, LAST_LEVEL)))
            self.cross_check_words()
            for known in self.coverage.values():
                known.shares.close_round()
            self.level += 1

    def execute(self, tasks: list[Task]) -> None:
        """Run the tasks until one finds a better counterexample."""
        jobs, before = [job_of(self.space, task) for task in tasks], self.best
        # The first round is over before other processes would be up.
        with self.runner.started(jobs, self.deadline, at_once=self.level > 0) as waits:
            for task, wait in zip(tasks, waits, strict=True):
                if self.best is not before:
                    return
                if self.best is not None or any(map(self.is_open, task.shapes)):
                    self.take(task, wait())

    def cross_check_words(self) -> None:
        """Have the plain engine try each new word on some cases."""
        new = {s: k for s, k in self.coverage.items() if k.word and not k.cross_checked}
        if not self.space.statement.all_in_text:  # a function was judged as it is, by no fast path
            for known in new.values():
                known.cross_checked = True
        elif self.best is None:
            self.cross_check(
                {s: rechecking.some_points(self.space, s, k.work) for s, k in new.items()}
            )

    def cross_check(self, points: Mapping[Shape, tuple[Point, ...]]) -> None:
        deadline = self.deadline.extended(OVERTIME)
        for shape, some in points.items():
            task = Task(CROSS_CHECK, (shape,), len(some), points=some)
            if shape not in self.coverage:
                self.coverage[shape] = self.measured(shape)
            self.take(task, self.runner.run(job_of(self.space, task), deadline))

    def take(self, task: Task, ending: Ending[Finding]) -> None:
        for finding in ending.results:
            self.record(task, finding)
        if _tries_points(task):
            self.note_end(ending)
        else:  # a shape that took all the time goes last
            self.solver_stalled = not any(finding.word for finding in ending.results)
            for shape in task.shapes[: len(ending.results) + 1]:
                self.coverage[shape].solver_turns += 1
            if ending.died:
                self.evidence.note(f"z3 died: its process {ending.died}. The other rungs went on.")
                for shape in task.shapes[len(ending.results) :][:1]:
                    self.coverage[shape].for_solver = False
        if ending.error and task.batched:
            self.evidence.note(f"Points were judged one by one: {trouble(ending, 'a batch')}.")
            self.coverage[task.shapes[0]].set_out(batched=False)
        elif ending.error:
            self.skipped.add(rung := task.rung.removesuffix(" by steps"))
            self.evidence.note(f"A rung was skipped: {trouble(ending, f'the {rung} rung')}.")

    def note_end(self, ending: Ending[Any]) -> None:
        culprits = " or ".join(self.space.users_code)
        if ending.died:
            raise Lost(f"a worker process {ending.died}" + (culprits and f", with {culprits}"))
        if ending.stuck and self.space.in_python:
            self.evidence.stuck = True
        if ending.late and culprits:
            self.evidence.note(
                f"The time ran out within a case, so {culprits} was stopped. "
                "It may be slow, or never return."
            )

    def record(self, task: Task, finding: Finding) -> None:
        known = self.coverage[finding.shape]
        if task.rung == CROSS_CHECK:  # its cases may have been met before
            known.met = max(known.met, finding.met)
            known.answers |= finding.answers
            known.cross_checked = known.word is not None and finding.tried == task.budget
        else:
            known.tried += finding.tried
            known.met += finding.met
            known.drawn += finding.tried if task.rung == RANDOM else 0
            if _tries_points(task) and (known.batched or not task.batched):
                known.shares.note(task.rung, finding)
        if finding.unbatched:
            known.set_out(batched=False)
        if finding.disputed and not self.space.users_code:
            self.evidence.note(_DISPUTED)
        if task.rung == "enumeration" and task.start == known.enumerated:
            known.enumerated += finding.tried
            if self.space.holes and self.space.is_finite and self.all_tried(finding.shape):
                failed = known.failed or finding.counterexample is not None
                finding.word = None if failed else "holds" if known.met else "vacuous"
        known.stops |= finding.stops
        if finding.word and known.stops:  # every problem was tried, but not at every size
            known.exhausted = True
        elif finding.word or finding.doubt:
            known.word, known.for_solver = finding.word, False
        if finding.doubt:
            self.evidence.doubts[finding.shape] = finding.doubt
        if finding.counterexample is not None:
            known.failed, rung = True, task.rung.removesuffix(" by steps")
            found = Counterexample(finding.shape, finding.counterexample, rung)
            if self.best is None or found.rank < self.best.rank:
                self.evidence.best = found

    def all_tried(self, shape: Shape) -> bool:
        """Whether the enumeration has just reached the last class."""
        known, classes = self.coverage[shape], self.space.blocks(shape)[0].classes
        return not known.word and bool(classes and classes.total(known.enumerated))

    def polish(self) -> None:
        """Look in smaller shapes, lighten the counterexample, and enumerate all below it."""
        whole = self.deadline
        if self.space.users_code:  # which may be slow, and must still be recomputed
            self.deadline = Deadline(whole.left() / 2)
        try:
            self.look_below()
        finally:
            self.deadline = whole

    def look_below(self) -> None:
        before = None
        while self.best is not None and self.best.shape != before:
            before = self.best.shape
            self.lighten()
            # Where all below will be enumerated, batches have had their look already.
            most = 0 if self.missing() is not None else SECOND_LOOK
            self.execute(self.round(max(1, min(self.level - 1, 2)), most_in_batches=most))
        while self.best is not None and (missing := self.missing()) and not self.deadline.passed():
            before_rank, rng = self.best.rank, random.Random()
            tasks = [t for s, n in missing.items() for t in self.tasks("enumeration", s, n, rng)]
            self.execute(tasks)
            judged_as_planned = all(self.coverage[t.shapes[0]].batched for t in tasks if t.batched)
            if self.best.rank == before_rank and judged_as_planned:
                return

    def lighten(self) -> None:
        assert self.best is not None
        budget = POLISH_WORK // self.coverage[self.best.shape].work
        lightening = job(simplify, self.space, self.best.shape, self.best.point, budget)
        ending = self.runner.run(lightening, self.deadline.extended(OVERTIME))
        if ending.error:
            raise ending.error
        for point in ending.results:
            self.evidence.best = replace(self.best, point=point)
        self.note_end(ending)

    def missing(self) -> dict[Shape, int] | None:
        """How many points below the counterexample are not yet enumerated; None if too many."""
        assert self.best is not None
        missing, work = {}, 0
        for shape in (shape for shape in self.space.shapes if shape <= self.best.shape):
            if (known := self.coverage.get(shape)) is None:
                return None
            heaviest = weight(self.best.point) - (shape == self.best.shape)
            cap = known.enumerated + 4 * POLISH_WORK // known.work
            points = enumeration.points_up_to(self.space.blocks(shape), heaviest, cap)
            if points > known.enumerated and heaviest >= 0:
                missing[shape] = points - known.enumerated
                work += missing[shape] * known.work
        return missing if work <= 4 * POLISH_WORK else None

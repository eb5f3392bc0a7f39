"""Share the work among the rungs and the shapes, in rounds of doubling length.

What a round's tasks are depends only on the seed and on earlier findings.
"""

import random
from contextlib import suppress
from dataclasses import dataclass, field, replace

from otsproof.conjectures import sizes
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.engine.prices import OUT_OF_REACH
from otsproof.search import batch, solver
from otsproof.search.evidence import Counterexample, Coverage, Evidence
from otsproof.search.runner import Deadline, Overdue, Runner, alarm
from otsproof.search.tasks import RANDOM, Task

# Amounts of work, in estimated microseconds.
FIRST_SHARE = 40_000
GLANCE = 4_000
"""The first round's share, in batches."""
TASK_WORK = 1_500_000
SOLVER_TABLE = 100_000
BATCH_TABLE = 300_000
TAIL_SHARES = 4
"""A shape that stands for all larger sizes gets as much as so many others."""
FEW_CASES = 5000
"""A budget of at most so many does not repay batches."""
LAST_LEVEL = 12


@dataclass
class Rounds:
    space: Space
    runner: Runner
    seed: int
    deadline: Deadline
    cases: int | None = None
    """A budget of points to try, which makes the search repeatable."""
    level: int = 0
    evidence: Evidence = field(default_factory=Evidence)
    skipped: set[str] = field(default_factory=set)
    """The rungs whose library is missing."""
    solver_stalled: bool = False
    """Whether the solver's last turn settled nothing."""

    @property
    def coverage(self) -> dict[Shape, Coverage]:
        return self.evidence.coverage

    @property
    def best(self) -> Counterexample | None:
        return self.evidence.best

    def survey(self, most_work: float) -> None:
        """Find the shapes within reach. Estimates can be slow, so they get half the time."""
        heavy: list[Shape] = []
        with suppress(Overdue), alarm(Deadline(self.deadline.left() / 2)):
            for shape in self.space.shapes:
                larger = any(all(a <= b for a, b in zip(h, shape, strict=True)) for h in heavy)
                if (larger and not self.space.is_tail(shape)) or self.deadline.passed():
                    continue
                if (known := self.measured(shape)).work > most_work:
                    heavy.append(shape)
                else:
                    self.coverage[shape] = known

    def measured(self, shape: Shape) -> Coverage:
        dense = self.space.dense(shape)
        if self.space.is_tail(shape):
            work = sizes.FOR_SINGLE_SIZES
            if not self.space.users_code:
                work = int(self.space.reach(dense).work)
            return Coverage(work, work)
        work, table_work = self.space.work(dense), self.space.work(dense.on("table"))
        small = table_work <= min(BATCH_TABLE, 100 * work)
        many = self.cases is None or self.cases > FEW_CASES
        return Coverage(work, table_work, batched=None if small and many else False)

    def is_open(self, shape: Shape) -> bool:
        known = self.coverage[shape]
        if known.exhausted:
            return False
        if shape in self.evidence.doubts and not self.space.holes:  # its one case was tried
            return False
        return known.word is None or (known.contradicted and bool(self.space.holes))

    def open_shapes(self) -> list[Shape]:
        shapes = filter(self.is_open, self.coverage)
        return [shape for shape in shapes if self.best is None or shape < self.best.shape]

    def cases_left(self) -> float:
        if self.cases is None or self.best is not None:
            return float("inf")
        return self.cases - sum(known.tried for known in self.coverage.values())

    def round(self, level: int, most_in_batches: int = OUT_OF_REACH) -> list[Task]:
        """The quick rungs first, then the solver, then the others. Small shapes get more."""
        rng = random.Random(f"{self.seed} {self.level}")
        quick, slow, solvable = list[Task](), list[Task](), []
        even = 6 if self.cases is None else 1  # a budget of cases may not last a round
        for rank, shape in enumerate(self.open_shapes()):
            known = self.coverage[shape]
            if not self.space.blocks(shape):
                quick.append(Task("enumeration", (shape,), 1))
                continue
            share = (FIRST_SHARE << level) * min(3 + level, 5) * even // max(even, rank + 1)
            if known.batched is None and share >= known.table_work:  # it now repays compiling
                known.set_out(batched=batch.applies(self.space, shape))
            if known.batched:  # half still goes far, and z3 has its next turn sooner
                share = min(share // 2, most_in_batches if level else GLANCE)
            if not share:
                continue
            if self.space.is_tail(shape):  # its cases are slower, and a budget counts all alike
                share *= TAIL_SHARES if self.cases is None else TAIL_SHARES**2 * (rank + 1)
            for rung, work in known.shares.divide(share, self.rungs(shape, level)).items():
                for task in self.tasks(rung, shape, int(work / self.effort(rung, shape)), rng):
                    (quick if task.batched or rung == "enumeration" else slow).append(task)
            small = known.table_work <= SOLVER_TABLE * level
            if small and known.for_solver and solver.can_express(self.space, shape):
                solvable.append(shape)
        if self.cases is not None:  # a budget that is nearly spent goes to all sizes
            quick.sort(key=lambda task: not self.space.is_tail(task.shapes[0]))
        tasks = self.within_budget(quick + slow)
        if solvable and "solver" not in self.skipped:
            solvable.sort(key=lambda shape: self.coverage[shape].solver_turns)
            tasks.insert(len(quick), self.solver_task(solvable, level))
        return tasks

    def rungs(self, shape: Shape, level: int) -> list[str]:
        batched, at_one_size = bool(self.coverage[shape].batched), not self.space.is_tail(shape)
        smooth = self.space.statement.all_in_text and not self.space.any_class
        listed = self.space.is_finite and self.space.few_classes(shape)
        open_at_level = {
            RANDOM: batched,
            "Hypothesis": level > (1 if batched else 0) and not listed,
            "optimisation": level > (0 if batched else 1) and at_one_size and smooth,
        }
        others = (rung for rung, is_open in open_at_level.items() if is_open)
        return ["enumeration", *(rung for rung in others if rung not in self.skipped)]

    def effort(self, rung: str, shape: Shape) -> float:
        """The work of a point. Batches count as slow enough that a budget lasts some rounds."""
        known = self.coverage[shape]
        least = known.work * FEW_CASES / self.cases if self.cases and known.batched else 0
        return max(least, known.shares.efforts[rung])

    def tasks(self, rung: str, shape: Shape, points: int, rng: random.Random) -> list[Task]:
        known, tasks = self.coverage[shape], []
        batched, done = bool(known.batched) and rung != "Hypothesis", 0
        for budget in _portions(points, int(TASK_WORK / self.effort(rung, shape))):
            start = known.enumerated + done if rung == "enumeration" else rng.getrandbits(32)
            task = Task(rung, (shape,), budget, start, (), batched, known.drawn + done)
            tasks.append(replace(task, singly=task.singly << min(self.level, LAST_LEVEL) // 2))
            done += budget
        return tasks

    def solver_task(self, shapes: list[Shape], level: int) -> Task:
        if self.cases is not None:
            return Task("solver by steps", tuple(shapes[: 4 * level]), 100 << level)
        if self.runner.has_processes(self.deadline):
            asked = shapes[:3] if self.solver_stalled else shapes
            return Task("solver", tuple(asked), 100 << level)
        # Inline, nothing can stop z3, and its own timer would need a thread.
        milliseconds = max(1, int(min(100 << level, 100 * self.deadline.left())))
        return Task("solver by steps", tuple(shapes), milliseconds)

    def within_budget(self, tasks: list[Task]) -> list[Task]:
        """The tasks, all cut alike if the cases would not last."""
        left, wanted, kept = self.cases_left(), sum(task.budget for task in tasks), []
        if wanted <= left:
            return tasks
        starts: dict[Shape, int] = {}
        for task in tasks:
            budget = min(-(-task.budget * int(self.cases_left()) // wanted), int(left))
            if budget and task.rung == "enumeration":
                start = starts.get(task.shapes[0], task.start)
                task, starts[task.shapes[0]] = replace(task, start=start), start + budget
            if budget > 0:
                kept.append(replace(task, budget=budget))
            left -= budget
        return kept


def _portions(total: int, most: int) -> list[int]:
    """A total in about equal parts: of at most `most`, unless that would make very many."""
    parts = min(-(-total // max(1, most)), 32)
    return [(total + i) // parts for i in range(parts)]

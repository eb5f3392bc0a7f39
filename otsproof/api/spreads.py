"""The exact distribution of the cost."""

from collections.abc import Iterator, Sequence

from otsproof.api import fitting, guard, timing
from otsproof.api.learners import LearnerLike, resolve_all
from otsproof.api.spread_results import Spread
from otsproof.api.variable_spreads import VariableSpreadJob
from otsproof.engine import draws, table
from otsproof.engine.draws import chances_work
from otsproof.engine.spread import OVER, Watched, cost_outcomes, rivalry_work, spread_work
from otsproof.engine.table import ruled_out_work
from otsproof.formats.problem import Problem, model_of, parameters_of
from otsproof.model.errors import InputError, quoted, suggestion
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, bayes, spelling
from otsproof.model.priors import Dirichlet
from otsproof.model.rows import Rows
from otsproof.report import notes


class SpreadJob:
    """The spread that was asked for, checked but not yet computed."""

    def __init__(
        self,
        problem: Problem,
        learners: object,
        size: object,
        over: str | None,
        force: bool,
        jobs: object = 1,
    ) -> None:
        on_table = isinstance(problem, Problem) and isinstance(model_of(problem).inputs, Rows)
        if over is None:  # a table has one target
            over = "training-sets" if on_table else "targets"
        learners = bayes if learners is None and not on_table else learners
        self.jobs = fitting.count_of(jobs)
        self.problem, self.learners = problem, resolve_all(problem, learners)
        self.model, self.size, self.over = (
            model_of(problem),
            guard.checked_size("size", size),
            spelling(over),
        )
        guard.needs_numbers(parameters_of(problem), "a spread")
        if self.over not in OVER:
            raise InputError(f"over: {quoted(over)} is not known; {suggestion(over, OVER)}")
        if not self.model.defined(self.size):
            raise InputError(
                f"at size {self.size} no training set leaves a test point, so the cost is undefined"
            )
        self.learners = {
            name: fitting.sped_up(
                timing.measured(self.model, learner, self.size, self._worth_measuring), self.jobs
            )
            for name, learner in self.learners.items()
        }
        self.work = self._work(self.learners, self.size)
        if not (force or guard.fits(self.work)):
            raise guard.refusal(f"size {self.size}", guard.duration(self.work), self._ways())

    def _work(self, learners: guard.Learners, size: int, over: str | None = None) -> int:
        model, over = self.model, over or self.over
        ordered = over != "targets" and not all(each.ignores_order for each in learners.values())
        total = chances_work(model, [size]) + rivalry_work(
            model, len(learners), size, over, ordered
        )
        for learner in learners.values():
            work = spread_work(model, learner, size, over, ordered)
            total += work + learner.repeating(work)
        if any(learner.reads_prior for learner in learners.values()):
            total += ruled_out_work(model, size)
        return total

    def _worth_measuring(self, learner: Learner, size: int) -> bool:
        return guard.fits(self._work({learner.name: learner}, size))

    def _ways(self) -> Iterator[str]:
        yield from guard.ways_to_fit(self._work, self.learners, self.size)
        for over in OVER:
            listed = over == "training-sets" or not isinstance(self.model.nature, Dirichlet)
            if listed and guard.fits(self._work(self.learners, self.size, over)):
                yield f"size {self.size} fits with --over {over}"

    def run(self) -> Spread:
        model, size = self.model.convert(mpq), self.size
        watched = {name: Watched(learner) for name, learner in self.learners.items()}
        with fitting.in_parallel(self.learners.values(), self.jobs):
            atoms = cost_outcomes(model, list(watched.values()), size, self.over)
        (chance,) = draws.chances_of_test_point(self.model, [size])
        found = notes.test_point_at(chance) + notes.distinct_inputs(self.model, size)
        found += notes.own_coin([name for name, learner in watched.items() if learner.tossed])
        if any(learner.reads_prior for learner in self.learners.values()):
            found += notes.ruled_out(table.first_ruled_out(model, size))
        laws = {name: (atoms, place) for place, name in enumerate(watched)}
        return Spread(self.problem, laws, size, self.over, chance, found)


def spread(
    problem: Problem,
    learners: LearnerLike | Sequence[LearnerLike] | dict[str, LearnerLike] | None = None,
    *,
    size: int,
    over: str | None = None,
    force: bool = False,
    jobs: int = 1,
    of: str | Sequence[str] | None = None,
) -> Spread:
    """The distribution of the expected cost given the target, the training set, or both.

    `over` is "targets", "training-sets" or "both". The default is Bayes, over targets; on a table,
    its usual learners, over training sets. With `of`, it is the distribution of terms in random
    variables, such as "risk(erm, m)", which may call the learners by name.

    >>> from otsproof import Problem
    >>> found = spread(Problem(inputs=2, prior={"00": 2, "01": 1}), size=1)["bayes"]
    >>> found.mean, found.worst, found.worst_case, found.at_least(0.5)
    (Fraction(1, 6), Fraction(1, 2), 'target 01', Fraction(1, 3))
    """
    if of:
        return VariableSpreadJob(problem, learners, of, size, over, force, jobs).run()
    return SpreadJob(problem, learners, size, over, force, jobs).run()

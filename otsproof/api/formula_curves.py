"""Curves of formulas, size by size and against the clock: no count foretells what they take.

sympy reads no clock, so the runner stops it: by its alarm, or else by ending its process.
"""

from collections.abc import Callable, Iterator
from itertools import product
from math import inf
from time import perf_counter

from otsproof.api import guard, timing
from otsproof.api.columns import BoundTerm
from otsproof.api.estimators import Estimator
from otsproof.api.formulas import Formula
from otsproof.engine.prices import OUT_OF_REACH
from otsproof.formats.parameters import Parameters
from otsproof.language.analysis import formula_work, why_undefined
from otsproof.language.evaluation import Instance
from otsproof.model.callables import Foreign
from otsproof.model.core import Model
from otsproof.model.errors import LimitError
from otsproof.search.runner import Deadline, Job, Runner, has_alarm

TRIAL_SECONDS = 3
"""No refusal comes before this much has been tried, since the first guesses are rough."""


class FormulaCurves:
    def __init__(
        self,
        parameters: Parameters,
        model: Model,
        wanted: dict[str, BoundTerm],
        start: int,
        starting: Callable[[str], None],
    ) -> None:
        self.parameters, self.model, self.wanted = parameters, model, wanted
        self.start = start
        self.learners = {n: each for c in wanted.values() for n, each in c.learners.items()}
        self.starting, self.spent = starting, 0
        self.paces = {name: timing.Pace() for name in wanted}
        self.columns: dict[str, list[Formula | None]] = {name: [] for name in wanted}
        self.done = start
        """The first size that is not in the columns."""

    def extend(self, upto: int, force: bool) -> None:
        """Reach this size, or refuse once the first sizes show that that would take too long."""
        with self._runner() as runner:
            while self.done <= upto:
                if not force:
                    self._refuse_if_slow(upto)
                if not self._next_size(runner, inf if force else guard.MAX_SECONDS):
                    ways = [guard.smaller_size(self.done - 1, self.start), guard.AT_A_POINT]
                    raise guard.refusal(f"size {upto}", "too long", ways)

    def extend_while_quick(self, upto: int, seconds: float) -> None:
        """A size that seemed quick is given up at twice the time."""
        with self._runner() as runner:
            while self.done <= upto:
                slow = self._total_work(self.learners, self.done) > seconds * 10**6
                if slow or not self._next_size(runner, 2 * seconds):
                    return

    def _runner(self) -> Runner:
        return Runner(shared=[self.parameters, self.model, *self.wanted.values()])

    def _refuse_if_slow(self, upto: int) -> None:
        if self._total_work(self.learners, self.done) <= TRIAL_SECONDS * 10**6:
            return
        if not guard.fits(total := self._total_work(self.learners, upto)):
            smaller = guard.ways_to_fit(self._total_work, self.learners, upto, self.start)
            raise guard.refusal(f"size {upto}", guard.duration(total), [*smaller, guard.AT_A_POINT])

    def _guess(self, name: str, learners: guard.Learners, size: int) -> int:
        """A learner's own cost is left out with that learner."""
        if name in self.learners and name not in learners:
            return 0
        case = Instance(self.model, size, self.learners | dict(learners))
        return formula_work(self.wanted[name].term, case, len(self.parameters.ranges))

    def _total_work(self, learners: guard.Learners, upto: int) -> int:
        """The microseconds spent on the sizes that are done, and those still to come."""
        total = self.spent
        for size, name in product(range(self.done, upto + 1), self.wanted):
            total += self.paces[name].corrected(self._guess(name, learners, size))
            if total >= OUT_OF_REACH:
                break
        return total

    def _next_size(self, runner: Runner, seconds_in_all: float) -> bool:
        """Add a formula to each column, and say whether the time was enough for that."""
        deadline = Deadline(seconds_in_all - self.spent / 10**6)
        row: dict[str, Formula | None] = dict.fromkeys(self.wanted)
        for name, column in self.wanted.items():
            if not why_undefined(column.term, Instance(self.model, self.done, column.learners)):
                row[name] = self._formula(runner, name, deadline)
                if row[name] is None:
                    return False
        for name, formula in row.items():
            self.columns[name].append(formula)
        self.done += 1
        return True

    def _formula(self, runner: Runner, name: str, deadline: Deadline) -> Formula | None:
        """A column's formula at the next size; or None, if the deadline comes first."""
        self.starting(f"{name} at size {self.done}")
        column = self.wanted[name]
        arguments = self.parameters, self.model, column, self.done
        needs_process = deadline.left() < inf and not has_alarm()
        ending = runner.run(Job(_compute, arguments, isolated=needs_process), deadline)
        if ending.error:
            raise ending.error
        if ending.died:
            own = (n for n, each in column.learners.items() if isinstance(each, Foreign))
            culprits = "".join(f", with the learner {learner}" for learner in own)
            raise LimitError(f"the process that computed the formulas {ending.died}{culprits}")
        if not ending.results:
            return None
        ((formula, microseconds, failures),) = ending.results
        for estimator, reasons in zip(_estimators(column), failures, strict=True):
            estimator.fits.failures.update(reasons)
        self.paces[name].record(self._guess(name, self.learners, self.done), microseconds)
        self.spent += int(microseconds)
        return formula


def _estimators(column: BoundTerm) -> list[Estimator]:
    return [each for each in column.learners.values() if isinstance(each, Estimator)]


def _compute(
    parameters: Parameters, model: Model, column: BoundTerm, size: int, _: Deadline
) -> Iterator[tuple[Formula, float, list[dict[int, str]]]]:
    """A formula, its microseconds, and where each estimator could not be fitted."""
    start = perf_counter()
    formula = Formula(parameters, model, column, size)
    microseconds = (perf_counter() - start) * 10**6
    yield formula, microseconds, [each.fits.failures for each in _estimators(column)]

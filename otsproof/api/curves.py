"""Learning curves: planning them within the limit on work, and computing them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from otsproof.api import columns, fitting, guard, timing
from otsproof.api.closed_forms import closed_forms
from otsproof.api.curve_results import Context, Curve, Curves
from otsproof.api.learners import LearnerLike
from otsproof.engine import paths
from otsproof.engine.draws import chances_work
from otsproof.engine.paths import subcubes
from otsproof.engine.paths.table import formula_work
from otsproof.engine.prices import OUT_OF_REACH, at_each
from otsproof.engine.quantities import MEAN_COST, TARGET_INFORMATION
from otsproof.engine.spread import spread_work
from otsproof.engine.table import ruled_out_work
from otsproof.formats.problem import Problem, model_of, parameters_of
from otsproof.language import analysis
from otsproof.language.evaluation import MAX_SIZE, Instance
from otsproof.language.series import Series
from otsproof.language.terms import Term
from otsproof.model.errors import InputError
from otsproof.model.learners import Learner, bayes, spelling

QUICK_SECONDS = 5
PATIENT_SECONDS = 60
"""A default curve may take so long, if stopping at a tenth of it would not even halve that."""
NOTICEABLE_SECONDS = 5
"""The extra `fast` is named if it is estimated to save so much time."""


class CurveJob:
    """The curves that were asked for, planned but not yet computed.

    Each is a term in m. Without `costs`, the learners are only there for the terms to call.
    """

    def __init__(
        self,
        problem: Problem,
        learners: object,
        upto: object,
        engine: str,
        force: bool,
        of: object = None,
        start: object = 0,
        costs: bool = True,
        jobs: object = 1,
        formula: bool = False,
    ) -> None:
        self.formula = formula
        self.jobs = fitting.count_of(jobs)
        self.costs, self.terms = columns.columns_of(problem, learners, of, costs)
        self.columns = self.costs | self.terms
        self.problem, self.force, self.asked = problem, force, upto is not None
        self.parameters, self.model = parameters_of(problem), model_of(problem)
        if spelling(engine) != "auto":
            guard.needs_numbers(self.parameters, "a choice of engine")
            self.model = self.model.but(engine=spelling(engine))
        if self.parameters:
            self.parameters.check_ranges(zeros=False)
        self.start = guard.checked_size("from", start)
        self.wanted = guard.checked_size("upto", upto) if self.asked else self._usual_size()
        if self.start > self.wanted:
            raise InputError(f"from: size {self.start} is past the last size, {self.wanted}")
        columns.check(problem, self.terms.values(), [self.start, self.wanted])
        self.learners = {
            name: fitting.sped_up(
                timing.measured(self.model, learner, self.wanted, self._worth_measuring), self.jobs
            )
            for column in self.columns.values()
            for name, learner in column.learners.items()
        }
        self.series = Series(Instance(self.model, self.start, self.learners))
        self.sizes = self._upto(self.wanted if self.asked else self._quick_size())
        self.work = self._work(self.learners, self.sizes[-1])
        if self.parameters and not force:  # these are guarded as they are computed
            self.work = min(self.work, guard.MAX_SECONDS * 10**6)
        elif not (force or guard.fits(self.work)):
            raise guard.refusal(f"size {self.sizes[-1]}", guard.duration(self.work), self._ways())
        for advice in self._with_numba():
            warnings.warn(advice, stacklevel=3)
        self.chances = self._chances_in_reach()
        self.work += self._chances_work(self.chances.stop - 1)

    @property
    def cut_short(self) -> bool:
        return self.wanted not in self.sizes

    @property
    def plans(self) -> dict[str, paths.Plan]:
        """The path of each learner's cost, and its estimate."""
        if self.parameters:
            works = {
                name: self._work({name: self.learners[name]}, self.sizes[-1]) for name in self.costs
            }
            return {
                name: paths.Plan(paths.TABLE, paths.Estimate(work, 0))
                for name, work in works.items()
            }
        plans = self.series.plans(self._wanted_of(self.learners), self.sizes, self.learners)
        return {
            {MEAN_COST: name, TARGET_INFORMATION: quantity.name}.get(
                quantity, f"{name}, {quantity.name}"
            ): plan
            for (name, quantity), plan in plans.items()
        }

    def _upto(self, size: int) -> range:
        return range(self.start, size + 1)

    def _wanted_of(self, learners: guard.Learners) -> list[Term]:
        """The terms, and the costs of these learners."""
        costs = (column for name, column in self.costs.items() if name in learners)
        return [column.term for column in (*costs, *self.terms.values())]

    def _work(self, learners: guard.Learners, upto: int) -> int:
        """All but the chances of a test point, which are left out if they do not fit."""
        terms, sizes, total = self._wanted_of(learners), self._upto(upto), 0
        called = {n: self.learners[n] for column in self.terms.values() for n in column.learners}
        case = Instance(self.model, upto, called | dict(learners))
        if self.parameters:
            total = self._formula_work(case, terms, sizes)
        else:
            for (name, _), (_, estimate) in self.series.plans(terms, sizes, case.learners).items():
                work = estimate.microseconds
                total += work + case.learner(name).repeating(work)
            own = [column.term for column in self.terms.values()]
            total += at_each(
                sizes, lambda m: sum(analysis.own_work(t, replace(case, m=m)) for t in own)
            )
        if any(learner.reads_prior for learner in case.learners.values()):
            total += ruled_out_work(self.model, upto)
        return total

    def _formula_work(self, case: Instance, terms: Sequence[Term], sizes: range) -> int:
        assert self.parameters is not None
        total, count = 0, len(self.parameters.ranges)
        for size, term in product(sizes, terms):
            total += analysis.formula_work(term, replace(case, m=size), count)
            if total >= OUT_OF_REACH:
                break
        return total

    def _chances_work(self, upto: int) -> int:
        return 0 if self.parameters else chances_work(self.model, self._upto(upto))

    def _chances_in_reach(self) -> range:
        upto = self.sizes[-1]
        if self.force or guard.fits(self.work + self._chances_work(upto)):
            return self.sizes
        return self._upto(guard.largest_fitting(self._chances_work, upto, QUICK_SECONDS))

    def _worth_measuring(self, learner: Learner, size: int) -> bool:
        model, sizes = self.model, range(min(self.start, size), size + 1)
        if self.parameters:
            work = sum(formula_work(model, learner, m, len(self.parameters.ranges)) for m in sizes)
        else:
            work = paths.plan(model, learner, sizes).estimate.microseconds
        return guard.fits(work) if self.asked else work <= QUICK_SECONDS * 10**6

    def _usual_size(self) -> int:
        """The whole curve in distinct inputs, or some draws."""
        model = self.model
        if not model.design.repeats:
            return max(self.start, model.design.largest_size() or 0)
        return min(MAX_SIZE, self.start + max(3 if self.parameters else 6, min(model.n, 30)))

    def _quick_size(self) -> int:
        def work(upto: int) -> int:
            return self._work(self.learners, upto) + self._chances_work(upto)

        early = max(self.start, self.wanted // 10)
        if work(self.wanted) <= min(2 * work(early), PATIENT_SECONDS * 10**6):
            return self.wanted
        seconds = max(QUICK_SECONDS, 2 * work(self.start) / 10**6)
        return max(self.start, guard.largest_fitting(work, self.wanted, seconds))

    def _with_numba(self) -> Iterator[str]:
        """Advice to install the extra `fast`, if the whole curve would be noticeably quicker."""
        model, saved = self.model, 0.0
        if self.parameters or subcubes.has_numba() or model.n < subcubes.COMPILE_FROM:
            return
        sizes = self._upto(self.wanted)
        defined = [m for m in sizes if model.defined(m)]
        plans = self.series.plans(self._wanted_of(self.learners), sizes, self.learners)
        for (name, _), (path, _) in plans.items():
            learner = self.series.instance.learner(name)
            if path.name == "subcubes" and subcubes.suits_kernel(model, learner):
                saved += subcubes.saved_by_kernel(paths.Request(model, learner, defined))
        if saved > NOTICEABLE_SECONDS * 10**6:
            yield (
                f"Numba would speed up the curve to size {self.wanted}: "
                'in the checkout, run pip install ".[fast]"'
            )

    def _ways(self) -> Iterator[str]:
        model, upto, learners = self.model, self.sizes[-1], self.learners.values()
        yield from guard.ways_to_fit(self._work, self.learners, upto, self.start)
        yield from self._with_numba()
        if self.terms:
            return
        if model.engine != "auto":
            best = (paths.plan(model.but(engine="auto"), each, self.sizes) for each in learners)
            if guard.fits(sum(plan.estimate.microseconds for plan in best)):
                yield f"size {upto} fits with --engine auto"
        ordered = not all(each.ignores_order for each in learners)
        alone = (spread_work(model, each, upto, "training-sets", ordered) for each in learners)
        if model.defined(upto) and guard.fits(sum(alone)):
            yield f"that one size fits, as the mean of spread --size {upto} --over training-sets"

    def run(self, starting: Callable[[str], None] = lambda name: None) -> Curves:
        """The curves, with all that is shown beside them."""
        found = self.compute(starting)
        starting("the chance of a test point")
        found._context.chances  # noqa: B018
        starting("notes")
        found._context.notes  # noqa: B018
        return found

    def compute(self, starting: Callable[[str], None] = lambda name: None) -> Curves:
        forms = {}
        if self.formula:
            starting("closed forms")
            terms = {title: column.term for title, column in self.columns.items()}
            forms = closed_forms(self.problem, terms, self.learners, self.force)
        with fitting.in_parallel(self.learners.values(), self.jobs):
            if self.parameters:
                found = self._formulas(starting)
            else:
                terms = {title: column.term for title, column in self.columns.items()}
                found = self.series.compute(terms, self.sizes, starting)
        reads_prior = any(each.reads_prior for each in self.learners.values())
        terms = {title: column.term for title, column in self.terms.items()}
        context = Context(self.problem, self.sizes, reads_prior, self.chances, terms)
        context.forms = forms
        context.unfitted = fitting.failures(self.learners.values())
        return Curves(self.problem, found, context)

    def _formulas(self, starting: Callable[[str], None]) -> dict[str, list[Any]]:
        assert self.parameters is not None
        from otsproof.api.formula_curves import FormulaCurves  # loads sympy

        timed = {
            title: replace(column, learners={name: self.learners[name] for name in column.learners})
            for title, column in self.columns.items()
        }
        found = FormulaCurves(self.parameters, self.model, timed, self.start, starting)
        found.extend(self.sizes[-1] if self.asked else self.start, self.force)
        if not self.asked:
            found.extend_while_quick(self.sizes[-1], QUICK_SECONDS)
        self.sizes = range(self.start, found.done)
        return found.columns


def curve(
    problem: Problem,
    learner: LearnerLike = bayes,
    upto: int | None = None,
    *,
    engine: str = "auto",
    force: bool = False,
    of: str | None = None,
    start: int = 0,
    jobs: int = 1,
) -> Curve:
    """A learner's exact expected cost, or the term `of`, at each size from `start` to `upto`.

    The term may call the learner by its name.
    `engine="reference"` forces the papers' equations, and `force` lifts the limit on work.
    An estimator is fitted by `jobs` processes, or with 0, on all cores.

    >>> from otsproof import Problem, bayes
    >>> list(curve(Problem(inputs=2, prior={"00": 1, "11": 1}, size="distinct"), bayes, upto=2))
    [Fraction(1, 2), Fraction(0, 1), None]
    >>> curve(Problem(inputs=2, test="iid"), of="bayes(m) - bayes(m + 1)", upto=1)
    Curve([1/4, 1/8])
    """
    if not isinstance(of, str | None):
        raise InputError("of: give one term, as text; for several, use curves(...)")
    job = CurveJob(problem, [learner], upto, engine, force, of, start, costs=of is None, jobs=jobs)
    (found,) = job.compute().values()
    return found


def curves(
    problem: Problem,
    learners: Sequence[LearnerLike] | dict[str, LearnerLike] | None = None,
    upto: int | None = None,
    *,
    engine: str = "auto",
    force: bool = False,
    of: str | Sequence[str] | None = None,
    start: int = 0,
    jobs: int = 1,
    formula: bool = False,
) -> Curves:
    """Several curves side by side: by default those of Bayes, Gibbs and the problem's own learners.

    With terms in `of`, only they and the learners that are given, which they may call by name.
    With `formula`, the result has their closed forms too.

    >>> from otsproof import Problem
    >>> print(curves(Problem(inputs=2, sampling=[2, 1], prior={"00": 1, "01": 1}), ["bayes"], 1))
    draws m  bayes
    -------  -----  ----------------
    0        1/6    0.166667
    1        1/3    0.333333 ↑ rises
    """
    return CurveJob(
        problem, learners, upto, engine, force, of, start, jobs=jobs, formula=formula
    ).compute()

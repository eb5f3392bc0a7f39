"""The exact distribution of a term in random variables, over the outcomes (f, d, h)."""

from fractions import Fraction

from otsproof.api import columns, fitting, guard, timing
from otsproof.api.learners import resolve, resolve_all
from otsproof.api.spread_results import Spread
from otsproof.engine import draws, experiments, paths, table
from otsproof.engine.draws import chances_work
from otsproof.engine.experiments import law_work
from otsproof.engine.outcomes import Law, Outcome
from otsproof.engine.table import ruled_out_work
from otsproof.formats.problem import Problem, model_of, parameters_of
from otsproof.language import analysis
from otsproof.language.entries.variables import check_random
from otsproof.language.evaluation import Instance
from otsproof.language.experiments import Experiment
from otsproof.language.terms import Call, Term
from otsproof.model.arithmetic import Undefined
from otsproof.model.continuous import discrete
from otsproof.model.errors import InputError, at, quoted
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner, spelling
from otsproof.model.number_types import Vector
from otsproof.report import notes

EXAMPLE_SECONDS = 2
"""A fast path names no outcome, so the table is taken if it needs no more than this."""


class VariableSpreadJob:
    """The distributions that were asked for, checked but not yet computed."""

    def __init__(
        self,
        problem: Problem,
        learners: object,
        of: object,
        size: object,
        over: str | None,
        force: bool,
        jobs: object = 1,
    ) -> None:
        resolve(problem, "bayes")  # that it is a problem at all
        guard.needs_numbers(parameters_of(problem), "a spread")
        if over is not None and spelling(over) != "outcomes":
            raise InputError(f"over: a variable is spread over outcomes, not {quoted(over)}")
        given = {} if learners is None else resolve_all(problem, learners)
        wanted = {text: columns.read(problem, text, given, "E") for text in columns.texts_of(of)}
        self.problem, self.model, self.jobs = problem, model_of(problem), fitting.count_of(jobs)
        self.size = guard.checked_size("size", size)
        self.terms = {title: column.term for title, column in wanted.items()}
        columns.check(problem, wanted.values(), [self.size])
        self.learners = {
            name: fitting.sped_up(
                timing.measured(self.model, learner, self.size, self._worth_measuring), self.jobs
            )
            for column in wanted.values()
            for name, learner in column.learners.items()
        }
        case = Instance(self.model, self.size, self.learners)
        for term in self.terms.values():
            with at("of"):
                check_random(case, term)
            if reason := analysis.why_undefined(term, case):
                raise InputError(f"at size {self.size} there is no distribution: {reason}")
        self.work = self._work(self.learners, self.size)
        if not (force or guard.fits(self.work)):
            ways = guard.ways_to_fit(self._work, self.learners, self.size)
            raise guard.refusal(f"size {self.size}", guard.duration(self.work), ways)

    def _work(self, learners: guard.Learners, size: int) -> int:
        case = Instance(self.model, size, self.learners | dict(learners))
        total = sum(analysis.work(Call("Var", (term, None)), case) for term in self.terms.values())
        if any(learner.reads_prior for learner in self.learners.values()):
            total += ruled_out_work(self.model, size)
        return total + chances_work(self.model, [size])

    def _worth_measuring(self, learner: Learner, size: int) -> bool:
        return guard.fits(paths.plan(self.model, learner, [size]).estimate.microseconds)

    def _law(self, experiment: Experiment) -> tuple[Law, dict[Vector, Outcome]]:
        """With a target and a training set for each joint value, if the table lists them."""
        if experiment.learner is None:
            return experiment.joint_law(), {}
        learner, (need, *_) = self.learners[experiment.learner], experiment.needs
        asked = learner, experiment.size, experiment.variables
        fast = paths.plan(self.model, learner, [experiment.size], need[2])[0] is not paths.TABLE
        if fast and law_work(self.model, *asked) > EXAMPLE_SECONDS * 10**6:
            return experiment.joint_law(), {}
        examples: dict[Vector, Outcome] = {}
        law = experiments.joint_law(self.model.convert(mpq), *asked, examples)
        blocks = experiment.variables.blocks(experiment.size)
        for values, example in examples.items():
            assert example.sample is not None
            whole = example.sample._replace(prefixes=(example.sample.with_repeats(blocks),))
            examples[values] = example._replace(sample=whole)
        return law, examples

    def _atoms(self, title: str, term: Term) -> list[Outcome]:
        try:
            experiment = Experiment(Instance(self.model, self.size, self.learners), term)
            law, examples = self._law(experiment)
            found = ((values, *experiment.outcome(values, p)) for values, p in law.items() if p)
            nameless = Outcome(None, None, 0, ())
            return [
                examples.get(v, nameless)._replace(chance=p, values=(discrete(x),))
                for v, p, x in found
            ]
        except Undefined as error:
            why = f": {error}" if isinstance(error, InputError) else ""
            raise InputError(
                f"{title} is undefined on some outcome at size {self.size}{why}"
            ) from None

    def _test_point(self) -> tuple[Fraction | None, list[str]]:
        """The chance of what all terms are given, if that is the same for each; and notes."""
        case = Instance(self.model, self.size, self.learners)
        chances, found = [], []
        for title, term in self.terms.items():
            experiment = Experiment(case, term)
            size = experiment.variables.tested_size(experiment.size) or 0
            chances += draws.chances_of_test_point(self.model, [size])
            found += notes.test_point_at(chances[-1], title, f" at size {size}")
        return chances[0] if len(set(chances)) == 1 else None, found

    def run(self) -> Spread:
        with fitting.in_parallel(self.learners.values(), self.jobs):
            laws = {title: (self._atoms(title, term), 0) for title, term in self.terms.items()}
        chance, found = self._test_point()
        found += notes.distinct_inputs(self.model, self.size)
        if any(learner.reads_prior for learner in self.learners.values()):
            found += notes.ruled_out(table.first_ruled_out(self.model.convert(mpq), self.size))
        return Spread(self.problem, laws, self.size, "outcomes", chance, found, self.terms)

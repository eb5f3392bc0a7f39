"""The experiment of one E, Var or P: the variables that it names, and sums over their joint law."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from otsproof.engine.experiments import summing_work
from otsproof.engine.outcomes import Law
from otsproof.engine.variables import Named, Variable, Variables
from otsproof.language import analysis
from otsproof.language.evaluation import Instance, attempt, evaluate
from otsproof.language.printing import as_written
from otsproof.language.registry import ENTRIES, Need
from otsproof.language.terms import (
    Call,
    Operation,
    Parameter,
    Term,
    calls,
    children,
    parts,
    with_children,
)
from otsproof.model.arithmetic import Undefined
from otsproof.model.continuous import mean_of
from otsproof.model.number_types import Num, Vector
from otsproof.model.numbers import balanced_sum, nonzero, ratio


def variables_in(term: Term) -> list[Call]:
    """Those of its own experiment: an E within it, say, has another."""
    if isinstance(term, Call):
        entry = ENTRIES[term.name]
        if entry.random or any(argument.unevaluated for argument in entry.arguments):
            return [term] if entry.random else []
    return [variable for child in children(term) for variable in variables_in(child)]


def tested_sizes(term: Term, case: Instance) -> dict[str, int]:
    """The sizes at which it is given that a test point exists, as written and as they are here.

    Of the risks of one experiment, only the largest counts.
    """
    found = {}
    for call in (call for call in calls(term) if not ENTRIES[call.name].random):
        own = [call, *(v for argument in children(call) for v in variables_in(argument))]
        sizes = [analysis.sizes_of(c)[0] for c in own if ENTRIES[c.name].needs_test_point]
        if sizes and (len(own) == 1 or is_statistic(call)):
            with suppress(Undefined):
                value, text = max((int(evaluate(size, case)), as_written(size)) for size in sizes)
                found[text] = value
    return found


def is_statistic(call: Call) -> bool:
    """Whether it is an E, a Var or a P."""
    return call.name in ENTRIES["risk"].inside


class Experiment:
    """A term, given a condition. It raises `Undefined` at a size where a variable is."""

    def __init__(self, case: Instance, subject: Term, given: Term | None = None) -> None:
        self.case, self.constants = case, dict[str, Term]()
        used = variables_in(subject) + (variables_in(given) if given else [])
        self._named = self.placed({call: evaluate(call, case) for call in used})
        self.named = sorted(set(self._named.values()))
        self.size = max((each.size for each in self.named), default=0)
        for each in self.named:
            learner = case.learner(each.learner)
            if each.why_undefined(case.model) or not all(map(learner.defined, each.trained_on())):
                raise Undefined
        self.learner = self.named[0].learner if self.named else None
        self.variables = Variables(tuple(map(self._relative, self.named)))
        self.subject, self.given = self._opened(subject), given and self._opened(given)

    def placed(self, named: dict[Term, Named]) -> dict[Term, Named]:
        """The variables, at the sizes that the experiment takes them at."""
        return named

    def _relative(self, named: Named) -> Variable:
        name = named.learner
        other = None if name == self.learner else (name, self.case.learner(name))
        folds = named.folds if 0 < named.folds < named.size else None
        return Variable(named.kind, self.size - named.size, folds, other)

    def _opened(self, term: Term) -> Term:
        """With a parameter for each variable, and each part that is the same on all outcomes."""
        if term in self._named:
            return Parameter(f"#{self.named.index(self._named[term])}", span=term.span)
        if variables_in(term):
            return with_children(term, self._opened)
        self.constants[name := f"#c{len(self.constants)}"] = term
        return Parameter(name, span=term.span)

    @property
    def _law(self) -> list[Need]:
        return [(self.learner, self.size, self.variables)] if self.learner else []

    @property
    def needs(self) -> list[Need]:
        inner = (analysis.needs(term, self.case) for term in self.constants.values())
        return [*self._law, *(need for needs in inner for need in needs)]

    def work(self, power: int) -> int:
        """That of the mean of this power of the term, beside that of its needs."""
        total = sum(analysis.own_work(term, self.case) for term in self.constants.values())
        if not self.learner:
            return total
        steps = sum(len(parts(term)) for term in (self.subject, self.given) if term)
        learner, degree = self.case.learner(self.learner), power * self._degree(self.subject)
        return total + summing_work(
            self.case.model, learner, self.size, self.variables, steps, degree
        )

    def _degree(self, term: Term) -> int:
        """As a polynomial in the variables, roughly."""
        inner = [self._degree(child) for child in children(term)]
        match term:
            case Operation("**", (_, Parameter(power))):
                return inner[0] * abs(int(evaluate(self.constants[power], self.case)))
            case Operation("*"):
                return sum(inner)
        return max(
            inner, default=int(isinstance(term, Parameter) and term.name not in self.constants)
        )

    @cached_property
    def _numbers(self) -> dict[str, Num]:
        return {name: attempt(term, self.case) for name, term in self.constants.items()}

    def outcome(self, values: Vector, chance: Num) -> tuple[Num, Num]:
        """The chance where the condition holds, or 0; and then the term's value."""
        numbers = self._numbers | {f"#{place}": value for place, value in enumerate(values)}
        case = replace(self.case, parameters=numbers, chance=chance)
        if self.given:
            case.chance = chance * case.model.arithmetic.one_if(evaluate(self.given, case))
        return case.chance, evaluate(self.subject, case) if nonzero(case.chance) else None

    def joint_law(self) -> Law:
        law: Law = self.case.statistic(*self._law[0]) if self.learner else {(): 1}
        return law

    def law(self) -> Iterator[tuple[Num, Num]]:
        """Chances, each with the term's value. With a condition, they sum to its probability."""
        outcomes = (self.outcome(values, p) for values, p in self.joint_law().items() if nonzero(p))
        return ((chance, value) for chance, value in outcomes if nonzero(chance))

    def means(self, functions: Callable[[Num], Sequence[Num]]) -> list[Num]:
        """The mean of each of some functions of the term, given the condition."""
        rows = [[p, *(p * mean_of(y) for y in functions(x))] for p, x in self.law()]
        if not rows:
            raise Undefined
        mass, *totals = map(balanced_sum, zip(*rows, strict=True))
        if not self.given:
            return totals
        self.case.model.arithmetic.require_nonzero(mass)
        return [ratio(total, mass) for total in totals]

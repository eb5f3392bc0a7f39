"""The value of a term, and the truth of a condition, in one problem at one m."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from itertools import pairwise
from typing import assert_never

from . import classes, learners, terms
from .model import Prior, Problem, evenly_on
from .polynomials import ONE, Poly, Value, bits, power, rational, total
from .reading import MAX_SIZE, Undefined, count, require
from .variables import Experiment, Outcome, Variable, number_of

RELATIONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Evaluator:
    """Under a hole a value is linear in the hole's weights, or else `NotLinear` is raised.

    A number is undefined if any part of it is. An `and` with a false part is false, and an `or`
    with a true part is true, even if another part is undefined. A chain is an `and`.
    """

    def __init__(self, problem: Problem, m: int) -> None:
        self.problem, self.m = problem, m

    def admit(self, statement: terms.Statement) -> None:
        """Each name must mean something here, even in an assumption that no proof uses."""
        p = self.problem
        p.budget.spend(statement.length + len(p.learners) * (1 + len(statement.assumptions)))
        known = statement.learners <= learners.BUILT_IN.keys() | p.learners.keys()
        require(known, "a learner is not known")
        require("test" not in statement.lists or isinstance(p.test, tuple), "test is no list here")
        require(p.hypotheses or not statement.needs_class, "a term needs the key hypotheses")

    def truth(self, condition: terms.Condition) -> bool:
        match condition:
            case terms.Junction(connective, parts):
                return self._connected(parts, settling={"and": False, "or": True}[connective])
            case terms.Not(operand):
                return not self.truth(operand)
            case terms.Comparison(sides, relations):
                try:
                    pairs = pairwise([self.constant(side) for side in sides])
                except Undefined:
                    if len(relations) == 1:
                        raise
                    return self._connected(terms.conjuncts(condition), settling=False)
                return all(RELATIONS[r](a, b) for r, (a, b) in zip(relations, pairs, strict=True))
            case terms.Property(name, subject):
                return {
                    "relative_ideal": lambda: self.problem.is_ideal(self._prior(subject)),
                    "negative_type": self.problem.is_negative_type,
                }[name]()
            case _:
                assert_never(condition)

    def _connected(self, parts: Sequence[terms.Condition], settling: bool) -> bool:
        """An `and` or an `or`: a part with the `settling` value gives the whole that value."""
        values = []
        for part in parts:
            try:
                values.append(self.truth(part))
            except Undefined:
                if self.problem.version < 3:
                    raise
        if settling in values:
            return settling
        if len(values) < len(parts):
            raise Undefined
        return not settling

    def value(self, term: terms.Term) -> Value:
        value = self._compute(term)
        coefficients = Poly.of(value).terms.values()
        self.problem.budget.spend(sum(1 + (bits(c) // 1000) ** 2 for c in coefficients))
        return value

    def constant(self, term: terms.Term) -> Fraction:
        return rational(self.value(term))

    def cost(self, learner: str, size: int) -> Value:
        return learners.cost(self.problem, learner, size)

    def _compute(self, term: terms.Term) -> Value:
        p = self.problem
        match term:
            case terms.Numeral(value):
                return Fraction(value)
            case terms.Symbol("noise"):
                return p.noise_rate()
            case terms.Symbol(name):
                return Fraction({"m": self.m, "n": p.n, "r": p.r}[name])
            case terms.Negative(operand):
                return -self.value(operand)
            case terms.Operation("+", left, right):
                return self.value(left) + self.value(right)
            case terms.Operation("-", left, right):
                return self.value(left) - self.value(right)
            case terms.Operation("*", left, right):
                a = self.value(left)
                return a * (self.constant(right) if isinstance(a, Poly) else self.value(right))
            case terms.Operation("/", left, right):
                return self.value(left) * power(self.constant(right), -ONE)
            case terms.Operation("**", left, right):
                return power(self.constant(left), self.constant(right))
            case terms.Operation(symbol):
                raise NotImplementedError(f"the operator {symbol} has no meaning")
            case terms.Absolute(operand):
                return abs(self.constant(operand))
            case terms.Extreme(function, arguments):
                values = [value for argument in arguments for value in self._entries(argument)]
                return {"min": min(values), "max": max(values)}[function]
            case terms.Cost(learner, size):
                return self.cost(learner, self._size(size))
            case terms.Variance(learner, size, over):
                return learners.variance(p, learner, self._size(size), over)
            case terms.Measure(function):
                return Fraction(classes.vc_dimension(p) if function == "vc" else len(p.hypotheses))
            case terms.Worst(operand):
                truths = (replace(p, truth=evenly_on([f])) for f in p.hypotheses)
                return max(Evaluator(each, self.m).constant(operand) for each in truths)
            case terms.Minimax(function, size):
                return classes.minimax(p, function, self._size(size))
            case terms.Moment() | terms.Probability():
                return self._statistic(term)
            case terms.Variable():
                raise NotImplementedError("the parser lets no variable stand outside E, Var and P")
            case _:
                assert_never(term)

    def _statistic(self, term: terms.Moment | terms.Probability) -> Value:
        """A sum over the outcomes that meet what is given."""
        parts = term.operand if isinstance(term, terms.Moment) else term.event, term.given
        named = {node: self._variable(node) for node in terms.variables(parts)}
        experiment, number = Experiment(self.problem, set(named.values())), cache(self.constant)
        is_variance = isinstance(term, terms.Moment) and term.function == "Var"
        masses, means, squares = [], [], []
        with self.problem.defined_throughout():
            for outcome in experiment.outcomes():
                within = Within(self, number, named, outcome)
                if term.given is None or within.truth(term.given):
                    x = within.subject(term)
                    masses.append(outcome.chance)
                    means.append(outcome.chance * within.mean(x))
                    if is_variance:
                        squares.append(outcome.chance * within.mean(within.times(x, x)))
        share = ONE if term.given is None else power(rational(total(masses)), -ONE)
        mean = total(means) * share
        return rational(total(squares)) * share - rational(mean) ** 2 if is_variance else mean

    def _variable(self, node: terms.Variable) -> Variable:
        size, *folds = map(self._size, node.arguments)
        if node.function == "loo":
            return Variable("kfold", node.learner, size, size)
        return Variable("worst" if node.worst_ties else node.function, node.learner, size, *folds)

    def _size(self, term: terms.Term) -> int:
        value = self.constant(term)
        if value < 0 or value.denominator != 1:
            raise Undefined
        return count(value.numerator, 0, MAX_SIZE)

    def _prior(self, name: str) -> Prior:
        return {"prior": self.problem.prior, "truth": self.problem.nature}[name]

    def _entries(self, argument: terms.Term | terms.Entries) -> Sequence[Fraction]:
        p = self.problem
        match argument:
            case terms.Entries("sampling"):
                return p.sampling
            case terms.Entries("test") if isinstance(p.test, tuple):
                return p.test
            case terms.Entries("loss"):
                return [value for row in p.loss for value in row]
            case terms.Entries(name):
                return p.function_weights(self._prior(name))
            case _:
                return [self.constant(argument)]


class Within(Evaluator):
    """In one outcome. A value is a polynomial in the unknowns of a Dirichlet law, if it has any."""

    def __init__(
        self,
        outer: Evaluator,
        number: Callable[[terms.Term], Value],
        named: Mapping[terms.Variable, Variable],
        outcome: Outcome,
    ) -> None:
        super().__init__(outer.problem, outer.m)
        self.number, self.named, self.outcome = number, named, outcome

    def subject(self, term: terms.Moment | terms.Probability) -> Value:
        """What is averaged: a term's value, or 1 if an event holds."""
        if isinstance(term, terms.Moment):
            return self.value(term.operand)
        return Fraction(self.truth(term.event))

    def constant(self, term: terms.Term) -> Fraction:
        return self.number_of(self.value(term))

    def number_of(self, value: Value) -> Fraction:
        return number_of(value)

    def mean(self, value: Value) -> Fraction:
        longest = max(len(d) for _, d in self.outcome.seen.values())
        steps = sum(len(u) * (longest + len(u)) ** 2 for u in Poly.of(value).terms)
        self.problem.budget.spend(steps * self.problem.slowness(longest))
        return self.outcome.mean(value)

    def times(self, a: Value, b: Value) -> Value:
        self.problem.budget.spend(_length(a) * _length(b))
        return a * b

    def _compute(self, term: terms.Term) -> Value:
        match term:
            case terms.Variable():
                return self.outcome.values[self.named[term]]
            case terms.Operation("*", left, right):
                return self.times(self.value(left), self.value(right))
            case terms.Operation("**", left, right):
                base, exponent = self.value(left), self.constant(right)
                if isinstance(base, Poly) and exponent.denominator == 1 and exponent > 0:
                    factors: list[Value] = [base] * count(exponent.numerator, 0, MAX_SIZE)
                    return reduce(self.times, factors)
                return power(self.number_of(base), exponent)
        return self.number(term) if isinstance(term, terms.Quantity) else super()._compute(term)


def _length(value: Value) -> int:
    """What a factor adds to the steps of a product."""
    return sum(1 + len(u) // 10 + bits(c) // 1000 for u, c in Poly.of(value).terms.items())

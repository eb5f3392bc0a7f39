"""The value of a term in a problem, at a size, in whatever kind of number the problem has.

A number is undefined if any part of it is. Conditions follow Kleene's three-valued logic: an `and`
with a false part is false, and an `or` with a true part is true, even if another part is undefined.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import pairwise
from numbers import Rational
from typing import assert_never, cast

from otsproof.engine import paths
from otsproof.engine.forms.powers import NoForm
from otsproof.engine.forms.stretches import Form
from otsproof.engine.outcomes import marginal
from otsproof.engine.quantities import MEAN_COST, Quantity, marginal_places
from otsproof.engine.variables import Variables
from otsproof.language.registry import ENTRIES, Type
from otsproof.language.terms import (
    Call,
    Comparison,
    LearnerName,
    Number,
    Operation,
    Option,
    Parameter,
    Term,
    calls,
)
from otsproof.model.arithmetic import Arithmetic, Partial, Truth, Undefined
from otsproof.model.core import Model
from otsproof.model.learners import Learner, known_learners, spelling
from otsproof.model.number_types import Num
from otsproof.model.numbers import Irrational, is_formula, nonzero, ratio

MAX_SIZE = 10_000
MAX_POWER = 1000
MAX_DEGREE = 32
MAX_BITS = 10**6


@dataclass
class Instance:
    """A problem without holes, and a size m: what a term has a value in."""

    model: Model
    m: int
    """Or a `Form`, which stands for each size of a stretch: see `along`."""
    learners: Mapping[str, Learner] = field(default_factory=dict)
    parameters: Mapping[str, Num] = field(default_factory=dict)
    known: dict[tuple[str, int, Quantity], Num | None] = field(default_factory=dict)
    chance: Num | None = None
    """Within an experiment, that of the outcome at hand. Where it is 0, a divisor may be too."""

    def learner(self, name: str) -> Learner:
        return self.learners.get(name) or known_learners(self.learners)[spelling(name)]

    def on(self, engine: str) -> Instance:
        """The same case, to be computed afresh by this engine."""
        return Instance(self.model.but(engine=engine), self.m, self.learners, self.parameters)

    def along(self, m: Form) -> Instance:
        """The same problem on a stretch of sizes."""
        return Instance(self.model, cast(int, m), self.learners, self.parameters)

    def statistic(self, name: str, size: int, quantity: Quantity = MEAN_COST) -> Num:
        """A quantity of a learner, by default its expected cost. It is computed only once."""
        key = name, size, quantity
        if key not in self.known and isinstance(quantity, Variables):
            for (whose, at, larger), law in list(self.known.items()):
                places = marginal_places(quantity, larger)
                if (whose, at) == (name, size) and places and law is not None:
                    self.known[key] = marginal(law, places)
        if key not in self.known:
            (self.known[key],) = paths.costs(self.model, self.learner(name), [size], None, quantity)
        if (value := self.known[key]) is None:
            raise Undefined
        return value


def evaluate(term: Term, instance: Instance) -> Num:
    """A number, or a truth value. It raises `Undefined` where there is none."""
    arithmetic = instance.model.arithmetic
    match term:
        case Call(name):
            compute, arguments = ENTRIES[name].value, arguments_of(term, instance)
            if isinstance(instance.m, Form) and any(map(_varies, arguments)):
                if (closed := compute if ENTRIES[name].random else ENTRIES[name].closed) is None:
                    raise NoForm(f"{name}(…) has no closed form in m")
                compute = closed
            return compute(instance, *arguments)
        case Number(value):
            return value
        case LearnerName(name) | Option(name):
            return name
        case Operation("and" | "or" as connective, operands):
            return _connect(connective, [attempt(each, instance) for each in operands], instance)
        case Operation(_, operands):
            return operate(
                term,
                [evaluate(operand, instance) for operand in operands],
                arithmetic,
                instance.chance,
            )
        case Comparison((left, right), (relation,)):
            return arithmetic.compare(relation, evaluate(left, instance), evaluate(right, instance))
        case Comparison(sides, relations):
            pairs = pairwise([attempt(side, instance) for side in sides])
            steps = zip(relations, pairs, strict=True)
            return _connect("and", [_link(r, *pair, arithmetic) for r, pair in steps], instance)
        case Parameter(name):
            value = instance.parameters[name]
            return _required(value, arithmetic) if isinstance(value, Partial) else value
        case _:
            assert_never(term)


def attempt(term: Term, instance: Instance) -> Partial:
    """A term's value, with the condition under which it is defined."""
    return instance.model.arithmetic.attempt(partial(evaluate, term, instance))


def _required(result: Partial, arithmetic: Arithmetic) -> Num:
    """The value of an attempt, on which the term at hand depends."""
    if result.defined is False:
        raise Undefined
    if result.defined is not True:
        arithmetic.require_nonzero(arithmetic.one_if(result.defined))
    return result.value


def _link(relation: str, left: Partial, right: Partial, arithmetic: Arithmetic) -> Partial:
    """One comparison of a chain."""

    def compare() -> Truth:
        return arithmetic.compare(
            relation, _required(left, arithmetic), _required(right, arithmetic)
        )

    return arithmetic.attempt(compare)


def _connect(connective: str, parts: list[Partial], instance: Instance) -> Truth:
    """Kleene's `and` or `or`, which is defined if one part settles it or all parts are defined."""
    arithmetic, is_and = instance.model.arithmetic, connective == "and"
    if all(part.defined is True for part in parts):
        values = [part.value for part in parts]
        return arithmetic.every(values) if is_and else arithmetic.some(values)
    settled = arithmetic.some(
        arithmetic.every([defined, arithmetic.negate(value) if is_and else value])
        for defined, value in parts
        if defined is not False
    )
    sufficient = [settled, arithmetic.every(part.defined for part in parts)]
    if instance.chance is not None:  # an outcome that cannot happen does not count
        sufficient.append(arithmetic.compare("==", instance.chance, 0))
    value = arithmetic.negate(settled) if is_and else settled
    return _required(Partial(arithmetic.some(sufficient), value), arithmetic)


def mentions_m(term: Term) -> bool:
    return any(call.name == "m" for call in calls(term))


def _varies(argument: object) -> bool:
    return isinstance(argument, Form) or (isinstance(argument, Term) and mentions_m(argument))


def size_of(value: Num, model: Model) -> Num:
    """A size that is negative or no whole number is undefined."""
    if isinstance(value, Form):
        largest = model.design.largest_size(tested=False)
        if value < 0 or (largest is not None and value > largest) or value.line() is None:
            raise Undefined
    elif isinstance(value, Rational):
        if value.denominator != 1 or int(value.numerator) < 0:
            raise Undefined
        return int(value.numerator)
    return value


def arguments_of(call: Call, instance: Instance) -> list[Num]:
    """As its entry takes them."""
    entry, values = ENTRIES[call.name], list[Num]()
    for position, term in enumerate(call.arguments):
        argument = entry.argument(position)
        value = term if term is None or argument.unevaluated else evaluate(term, instance)
        if argument.type is Type.SIZE:
            value = size_of(value, instance.model)
        values += value if argument.many and isinstance(value, list) else [value]
    return values


def operate(
    term: Operation, values: list[Num], arithmetic: Arithmetic, chance: Num | None = None
) -> Num:
    match term.operator:
        case "+":
            return values[0] + values[1]
        case "-":
            return values[0] - values[1]
        case "*":
            return values[0] * values[1]
        case "/":
            return _quotient(values[0], values[1], arithmetic, chance)
        case "**":
            return _power(term, values[0], values[1], arithmetic, chance)
        case "negative":
            return -values[0]
        case "not":
            return arithmetic.negate(values[0])
    raise ValueError(f"there is no operator {term.operator}")


def _quotient(top: Num, bottom: Num, arithmetic: Arithmetic, chance: Num | None) -> Num:
    if chance is None:
        arithmetic.require_nonzero(bottom)
        return ratio(top, bottom)
    if nonzero(vanishes := arithmetic.equal(bottom, 0)):
        arithmetic.require_nonzero(1 - vanishes * (1 - arithmetic.equal(chance, 0)))
    return arithmetic.divide(top, bottom)


def _power(
    term: Operation, base: Num, exponent: Num, arithmetic: Arithmetic, chance: Num | None
) -> Num:
    if isinstance(exponent, Form):
        return exponent.__rpow__(base)
    if not isinstance(exponent, Rational) or exponent.denominator != 1:
        raise term.operands[1].error("a power must be a whole number; for others, use sqrt or exp")
    power = abs(int(exponent.numerator))
    is_number = isinstance(base, Rational | Irrational)
    if power > MAX_POWER and not (is_number and mentions_m(term.operands[1])):
        raise term.operands[1].error(f"a power may be at most {MAX_POWER}")
    if _too_large(base, power):
        raise term.error("this power is too large to compute")
    if power == 0:
        return Fraction(1)
    if int(exponent.numerator) > 0:
        return base**power
    return _quotient(1, base**power, arithmetic, chance)


def _too_large(base: Num, power: int) -> bool:
    if isinstance(base, Rational):
        return max(abs(int(base.numerator)), int(base.denominator)).bit_length() * power > MAX_BITS
    if is_formula(base):
        degree: int = max(sum(term) for term in [*base.numer, *base.denom])
        return degree * power > MAX_DEGREE
    return False


def evaluate_formula(term: Term, parameters: Mapping[str, Num]) -> Num:
    """A formula speaks of no problem, so any will do."""
    try:
        return evaluate(term, Instance(Model.standard(1), 0, parameters=parameters))
    except Undefined:
        raise term.error("this divides by zero") from None

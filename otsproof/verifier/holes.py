"""Holes beside the prior: the sampling, the test, the noise, and one stochastic target.

A hole is a part of a problem that is left open. Each of these is one or more simplices. A term is a
polynomial in their variables, and in one variable for each minimum: a Bayes row, a `min`, or the
negative of a `max`, an `abs` or a `worst`. The problem itself holds a stand-in for each hole.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

from . import learners, terms
from .coins import Coins
from .designs import Pairs, Target
from .evaluation import Scope, Statistic, Within
from .model import (
    Cell,
    Dirichlet,
    Listed,
    Problem,
    evenly_on,
    is_hole,
    row_name,
    showing,
    targets_of,
)
from .parsing import Statement
from .polynomials import ONE, ZERO, Poly, Value, dot, total, var, variables
from .reading import (
    MAX_SIZE,
    Budget,
    Matrix,
    NotLinear,
    Undefined,
    count,
    fields,
    mapping,
    number,
    part,
    require,
)
from .rules import SIGNS, Inequality, Obligations
from .simplices import Goal, Simplices
from .values import Datum
from .variables import Experiment, Outcome, Table, Truth, Variable

Holes = Mapping[str, str | tuple[Fraction, ...]]
"""For each key that is left open, its word in `WORDS`, or the ends of a range of noise rates."""
WORDS = {
    ("sampling", "any"): "every sampling",
    ("test", "any"): "every fixed test distribution",
    ("noise", "any"): "every noise matrix that is the same at all inputs",
    ("truth", "any-distribution"): "every truth that is one stochastic target",
}
FUNCTIONS = "functions"
"""The simplex of a prior, or a truth, that is "any" or "in-class"."""
_PLAIN = (
    terms.Numeral
    | terms.Symbol
    | terms.Arithmetic
    | terms.Cost
    | terms.Measure
    | terms.Moment
    | terms.Probability
    | terms.Entries
    | terms.Condition
    | terms.Structure
    | terms.Run
    | terms.Use
)
"""The kinds of term whose evaluation reads a hole only through the methods of `Polynomials`."""


def read_holes(spec: object) -> Holes:
    given = mapping(spec)
    holes: Holes = {key: word for key, word in WORDS if given.get(key) == word}
    if type(given.get("noise")) is not dict:
        return holes
    low, high = map(number, fields(given["noise"], "from to"))
    require(0 <= low <= high <= 1, "a range of noise rates must lie within 0..1")
    return {**holes, "noise": (low, high)}


def filled(spec: object, holes: Holes, budget: Budget) -> object:
    """The problem, with the middle of each hole as its stand-in."""
    if not holes:
        return spec
    n, r = count(part(spec, "inputs"), 1, 1000), count(part(spec, "labels"), 1, 250)
    require(r > 1 or not holes.keys() & {"noise", "truth"}, "this hole needs two labels or more")
    inputs, labels, span = [f"1/{n}"] * n, [f"1/{r}"] * r, holes.get("noise")
    rate = 1 - ONE / r
    if isinstance(span, tuple):  # the middle itself may have too many digits
        rate = sorted([*span, (sum(span, ZERO) / 2).limit_denominator()])[1]
    budget.spend(n * r * r * (5 + len(str(span)) // 10))
    channel = [list(map(str, row)) for row in _even_noise(rate, r)]
    middles = {"sampling": inputs, "test": inputs, "noise": [channel] * n}
    return mapping(spec) | {key: middles.get(key, [[1, [labels] * n]]) for key in holes}


def in_words(holes: Holes) -> dict[str, str]:
    rates = "every noise rate from {} to {}"
    return {k: WORDS[k, h] if isinstance(h, str) else rates.format(*h) for k, h in holes.items()}


def _even_noise(rate: Fraction, r: int) -> Matrix:
    return tuple(tuple(1 - rate if y == z else rate / (r - 1) for z in range(r)) for y in range(r))


class Polynomials(Obligations):
    """What a statement requires, in a problem that is `filled`. No value depends on the filling.

    So a kind of term is refused, with `NotLinear`, unless it is named here.
    """

    def __init__(self, problem: Problem, m: int, holes: Holes) -> None:
        problem.require_independent("the rule for polynomials")
        problem = replace(problem, filled=frozenset(holes))
        super().__init__(problem, m)
        p, self.holes = problem, holes
        self.named: dict[str, list[str]] = {}
        self.simplices = Simplices(problem, self.named)
        self.minima: dict[str, list[Poly]] = {}
        self.cells: dict[str, list[Cell]] = {}
        self._names: dict[object, str] = {}
        self.lists = {key: self._simplex(key, p.n) for key in ("sampling", "test") if key in holes}
        self.targets = self._targets() if isinstance(p.nature, Listed) else []
        self.evidence = cache(self._evidence)

    def times(self, *factors: Value) -> Poly:
        return self.simplices.product(*factors)

    def _simplex(self, name: str, length: int) -> list[Poly]:
        self.named[name] = [f"{name}_{i}" for i in range(length)]
        return list(map(var, self.named[name]))

    def _targets(self) -> list[tuple[Value, Table]]:
        """Nature's targets: each one's weight, and its chance of showing each label at each x."""
        p, targets = self.problem, targets_of(self.problem.nature)
        if is_hole(p.nature):
            self.named[FUNCTIONS] = [x for f in targets for x in variables(f.weight)]
        if not self.holes.keys() & {"noise", "truth"}:
            return [(f.weight, f.shown) for f in targets]
        channels, clean = self._channels(), list[Table](f.clean for f in targets)
        if "truth" in self.holes:
            clean = [[self._simplex(f"truth{x}", p.r) for x in range(p.n)]]
        return [
            (f.weight, list(map(self._through, rows, channels)))
            for f, rows in zip(targets, clean, strict=True)
        ]

    def _through(self, chances: Sequence[Value], channel: Table) -> list[Value]:
        return [self._mixed(chances, column) for column in zip(*channel, strict=True)]

    def _channels(self) -> Sequence[Table]:
        """The noise at each input."""
        p, hole = self.problem, self.holes.get("noise")
        if isinstance(hole, str):
            return [[self._simplex(f"noise{y}", p.r) for y in range(p.r)]] * p.n
        if hole is not None:
            ends = self._simplex("noise", 2)
            rows = zip(*(_even_noise(rate, p.r) for rate in hole), strict=True)
            return [[[dot(pair, ends) for pair in zip(*two, strict=True)] for two in rows]] * p.n
        return p.noise or [_even_noise(ZERO, p.r)] * p.n

    def _evidence(self, pairs: Pairs) -> Value:
        """The probability of seeing those labels at those inputs."""
        self.problem.budget.spend(self.problem.nature.effort * (1 + len(pairs)))
        if not self.targets:
            return self.problem.nature.evidence(pairs)
        chances = ([weight, *(shown[x][y] for x, y in pairs)] for weight, shown in self.targets)
        return total(self.times(*each) for each in chances if all(each))

    def least(self, forms: Sequence[Value], name: str) -> Value:
        """A variable for the least of these, with this name unless it has one."""
        self.problem.budget.spend(len(name) // 10 + len(forms))
        if not any(map(variables, forms)):
            return min(Poly.of(form).constant for form in forms)
        nested = any(x in self.minima for form in forms for x in variables(form))
        require(not nested, "a minimum or maximum holds another, or a Bayes cost", NotLinear)
        polys = list(map(Poly.of, forms))
        if name in self.minima:  # under a binder, one text has many values
            name = f"{name} #{len(self.minima)}"
        name = self._names.setdefault(tuple(frozenset(p.terms.items()) for p in polys), name)
        self.minima[name] = polys
        return var(name)

    def cost(self, learner: str, size: int) -> Value:
        p, summands = self.problem, []
        experiment = _Experiment(self, [Variable("risk", learner, size)])
        is_open = p.truth is None and (is_hole(p.prior) or "noise" in self.holes)
        for (d, q), chance, row in experiment.table():
            if learner == "bayes" and is_open:  # rows in proportion share a variable
                scale = max(c for entry in row for c in Poly.of(entry).terms.values())
                forms = [self._mixed([c / scale for c in losses], row) for losses in p.loss]
                paid = self.least(forms, row_name(d, q))
                for name in variables(paid):
                    self.cells.setdefault(name, []).append((d, q))
                summands.append(self.times(scale, paid, chance))
            else:
                with p.defined_throughout():
                    guesses = learners.guess(p, p.learner(learner), d, q)
                losses = [learners.mean_loss(p, guesses, y) for y in range(p.r)]
                summands.append(self.times(self._mixed(losses, row), chance))
        return total(summands)

    def _mixed(self, weights: Sequence[Value], values: Sequence[Value]) -> Value:
        self.problem.budget.spend(len(weights))
        return total(self.times(*pair) for pair in zip(weights, values, strict=True) if all(pair))

    def _statistic(self, term: Statistic, scope: Scope) -> Value:
        p = self.problem
        reason = "the rule for polynomials has no E, Var or P under a Dirichlet law"
        require(Dirichlet not in (type(p.prior), type(p.nature)), reason, NotLinear)
        return super()._statistic(term, scope)

    def _experiment(self, term: Statistic, variables: set[Variable], ordered: bool) -> Experiment:
        experiment = _Experiment(self, variables, ordered)
        require(term.given is None, "what is given makes a ratio, and no polynomial", NotLinear)
        return experiment

    def _within(self, named: Mapping[Hashable, Variable], outcome: Outcome, coins: Coins) -> Within:
        return _Within(self, named, outcome, coins)

    def _outer_value(self, term: terms.Term, scope: Scope) -> Value:
        return self.value(term, scope)

    def _variance(self, mean_square: Value, mean: Value) -> Value:
        return mean_square - self.times(mean, mean)

    def number_of(self, value: Value) -> Fraction:
        return _number(value, "what is compared, rounded or looked up")

    def _number(self, value: Value, term: terms.Term) -> Fraction:
        return _number(value, term)

    def power(self, base: Value, exponent: Fraction, term: terms.Term) -> Value:
        if variables(base) and exponent.denominator == 1 and exponent >= 0:
            return self.times(*[base] * count(exponent.numerator, 0, MAX_SIZE))
        return super().power(base, exponent, term)

    def _list(self, name: str) -> Sequence[Datum]:
        if name in ("prior", "truth") and is_hole(prior := self._prior(name)):
            weights = [f.weight for f in targets_of(prior)]
            has_all = len(weights) == self.problem.r**self.problem.n
            return weights if has_all else [*weights, ZERO]  # these stand only in min and max
        return self.lists.get(name) or super()._list(name)

    def _compute(self, term: terms.Term, scope: Scope) -> Datum:
        match term:
            case terms.Symbol("noise") if isinstance(span := self.holes.get("noise"), tuple):
                return dot(span, map(var, self.named["noise"]))
            case terms.Symbol("noise"):
                require("noise" not in self.holes, "any noise matrix is no single rate", NotLinear)
            case terms.Extreme("min"):
                return self.least(self._among(term, "min", scope), terms.printed(term))
            case terms.Extreme() | terms.Absolute() | terms.Worst():
                negatives = [-x for x in self._among(term, "max", scope)]
                return -self.least(negatives, terms.printed(term))
            case terms.Minimax() if self.holes.keys() <= {"truth"}:
                return super()._compute(term, scope)
        if isinstance(term, _PLAIN):
            return super()._compute(term, scope)
        raise NotLinear(f"the rule for polynomials does not cover {terms.printed(term)}")

    def _among(self, term: terms.Term, function: str, scope: Scope) -> Sequence[Value]:
        """Values of which the term is the "min", or the "max"."""
        match term:
            case terms.Extreme(name, arguments) if name == function:
                found = [x for each in arguments for x in self._argument(each, function, scope)]
                if not found:
                    raise Undefined
                return found
            case terms.Absolute(operand) if function == "max":
                return [value := self.value(operand, scope), -value]
            case terms.Worst(operand) if function == "max":
                names = self.fixed(term, scope)
                return [self._under(f, operand, names) for f in self.problem.hypotheses]
            case terms.Use(body=body):
                return self._among(body, function, self.arguments(term, scope))
        return [self.value(term, scope)]

    def _argument(self, term: terms.Term, function: str, scope: Scope) -> Sequence[Value]:
        """`_among`, for an argument of a `min` or a `max`, which may be a sequence."""
        if isinstance(term, terms.Extreme | terms.Absolute | terms.Worst):
            return self._among(term, function, scope)
        if not isinstance(term, terms.Comprehension):
            return self.numbers(term, scope)
        found: list[Value] = []
        for member in self.members(term, scope):
            if member is None:
                raise Undefined
            found += self._among(member[0], function, member[1])
        return found

    def _under(self, f: Target, term: terms.Term, scope: Scope) -> Value:
        """The term's value if f is the truth."""
        holes = {key: hole for key, hole in self.holes.items() if key != "truth"}
        self.problem.budget.spend(10 + self.problem.n)
        inner = Polynomials(replace(self.problem, truth=evenly_on([f])), self.m, holes)
        value = inner.value(term, scope)
        require(not inner.minima, "worst holds a minimum or maximum", NotLinear)
        return value

    def differences(self, chain: terms.Comparison, scope: Scope) -> list[Inequality]:
        """A `min` on the larger side, or a `max` on the smaller, is taken value by value."""
        return [
            (self.times(high) - self.times(low), relation in ("<", ">"))
            for relation, pair in zip(chain.relations, pairwise(chain.sides), strict=True)
            for above, below in (pair[::sign] for sign in SIGNS[relation])
            for high, low in product(
                self._among(above, "min", scope), self._among(below, "max", scope)
            )
        ]

    def goals(self, statement: Statement, undefined: bool = False) -> list[Goal]:
        needed, facts = self.obligations(statement, undefined)
        return [Goal(poly, strict, facts, self.minima) for poly, strict in needed]


def _number(value: Value, subject: terms.Term | str) -> Fraction:
    if variables(value):
        name = subject if isinstance(subject, str) else terms.printed(subject)
        raise NotLinear(f"the claim is no polynomial, as {name} depends on a hole")
    return Poly.of(value).constant


class _Within(Within):
    def number_of(self, value: Value) -> Fraction:
        return _number(value, "what is compared or divided by within E, Var or P")

    def weighted(self, chance: Value, value: Value) -> Value:
        return self.outer.times(chance, value)

    def weighted_square(self, chance: Value, value: Value, weighted: Value) -> Value:
        return self.outer.times(weighted, value)


class _Experiment(Experiment):
    """The experiment of the filled problem, with each chance as the holes have it."""

    def __init__(
        self, outer: Polynomials, named: Collection[Variable], ordered: bool = False
    ) -> None:
        p, self.outer = outer.problem, outer
        if "sampling" in outer.holes:
            reason = "under any sampling, a cost is a ratio, and no polynomial, if"
            require(p.test != "ots", f'{reason} test = "ots"', NotLinear)
            require(p.size == "draws", f'{reason} size = "distinct"', NotLinear)
        super().__init__(p, named, ordered)

    def number_of(self, value: Value) -> Fraction:
        return _number(value, "which of the tied risks is worst")

    def _correction(self, d: Pairs) -> Value:
        """The sampling was filled evenly, so an input x is really n·πₓ times as likely."""
        if not (drawn := self.outer.lists.get("sampling")):
            return ONE
        return self.outer.times(ONE * self.p.n ** len(d), *(drawn[x] for x, _ in d))

    def _test_points(self, d: Pairs) -> Sequence[tuple[int, Value]]:
        asked = self.outer.lists.get("sampling" if self.p.test == "iid" else "test")
        return list(enumerate(asked)) if asked else super()._test_points(d)

    def _truths(self) -> Iterator[Truth]:
        return (Truth(weight, f, showing(f), self.p.nature) for weight, f in self.outer.targets)

    def _omitted(self, truth: Truth, d: Pairs) -> Value:
        return self.outer.times(self._correction(d), *(truth.labels[x][y] for x, y in d))

    def table(self) -> Iterator[tuple[Cell, Value, list[Value]]]:
        """Each cell, the chance of its inputs, and that of its labels with each label of q."""
        p, outer = self.p, self.outer
        for d, drawn in self._drawn(p.any_labels):
            if not outer.evidence(d):
                continue
            chance = outer.times(drawn / self.mass, self._correction(d))
            for q, asked in self._test_points(d):
                row = [outer.evidence(tuple(sorted((*d, (q, y))))) for y in range(p.r)]
                yield (d, q), outer.times(chance, asked), row

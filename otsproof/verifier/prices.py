"""Terms on one row of any problem: a rule's price, and a claim as inequalities in costs.

Both are evaluated in a problem whose one input is only a stand-in. So a kind of term is refused,
with `NotLinear`, unless it is named here as one that never reads the inputs.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple, cast

from . import learners, terms
from .coins import Coins, all_coins
from .evaluation import NO_NAMES, Evaluator, Scope
from .parsing import parse_learner, prelude
from .polynomials import ONE, ZERO, Poly, Value, power, total, var, variables
from .ratios import Piece, Ratio
from .reading import MAX_SIZE, NotLinear, Undefined, Vector, count, require
from .rules import SIGNS, Inequality
from .simplices import Simplices
from .terms import Term
from .values import ByLabel, Datum, Keyed, as_number, as_sequence, expect

_KINDS = (
    *(terms.Numeral, terms.Text, terms.Name, terms.Use, terms.Conditional),
    *(terms.Negative, terms.Operation, terms.Absolute, terms.Extreme),
    *(terms.Comparison, terms.Junction, terms.Not),
    *(terms.Listing, terms.Comprehension, terms.Table, terms.Index, terms.Slice),
)
_FUNCTIONS = {
    *terms.REDUCERS,
    *"labels guesses loss range len zip sorted set subsets tuples floor ceil comb".split(),
    *"draw argmin argmax".split(),
}
BUILT_IN_RULES = ("bayes", "gibbs", "random")
_D, _Q = Keyed((), ()), Keyed((), ())
"""Stand-ins for the training set and the test point. They can be passed on, and never read."""


class _OnAnyInputs(Evaluator):
    """Terms that mean the same in every problem with these labels and this loss."""

    subject = "the claim"

    def __init__(self, simplices: Simplices, parameters: Mapping[str, Value]) -> None:
        super().__init__(simplices.problem, 0)
        self.simplices, self.parameters = simplices, parameters

    def number_of(self, value: Value) -> Fraction:
        reason = f"{self.subject} has a step that is not polynomial"
        require(not variables(value), reason, NotLinear)
        return Poly.of(value).constant

    def exact(self, datum: Datum) -> Datum:
        require(not isinstance(datum, Keyed), f"{self.subject} compares tables", NotLinear)
        return super().exact(datum)

    def times(self, a: Value, b: Value) -> Value:
        return self.simplices.product(a, b)

    def power(self, base: Value, exponent: Fraction, term: Term) -> Value:
        if variables(base) and exponent.denominator == 1 and exponent >= 0:
            return self.simplices.product(*[base] * count(exponent.numerator, 0, MAX_SIZE))
        return power(self.number_of(base), exponent)

    def truth(self, condition: Term, scope: Scope = NO_NAMES) -> bool:
        require(not isinstance(condition, terms.Property), self.refusal(condition), NotLinear)
        return super().truth(condition, scope)

    def refusal(self, term: Term) -> str:
        return f"{self.subject} has {terms.printed(term)}, which is no cost of a rule"

    def _compute(self, term: Term, scope: Scope) -> Datum:
        match term:
            case terms.Use(name) if name in self.parameters:
                return self.parameters[name]
            case terms.Symbol("r") | terms.Entries("loss"):
                return super()._compute(term, scope)
            case terms.Apply(function) if function in _FUNCTIONS:
                return super()._compute(term, scope)
        require(isinstance(term, _KINDS), self.refusal(term), NotLinear)
        return super()._compute(term, scope)


class Cost(NamedTuple):
    learner: str
    size: Poly
    """A linear function of the variable m."""


class Claim(_OnAnyInputs):
    """A condition, with a variable for each cost."""

    def __init__(self, simplices: Simplices, parameters: Mapping[str, Value]) -> None:
        super().__init__(simplices, parameters)
        self.costs: dict[str, Cost] = {}

    def inequalities(self, condition: Term, scope: Scope = NO_NAMES) -> list[Inequality]:
        """Inequalities that all hold just when the condition does."""
        match condition:
            case terms.Junction("and", parts):
                return [found for each in parts for found in self.inequalities(each, scope)]
            case terms.Use(name) if name not in self.parameters:
                return self.inequalities(condition.body, self.arguments(condition, scope))
            case terms.Comparison(sides, relations) if set(relations) <= SIGNS.keys():
                found = [
                    (Poly.of(high - low), relation in ("<", ">"))
                    for relation, pair in zip(relations, pairwise(sides), strict=True)
                    for above, below in (pair[::sign] for sign in SIGNS[relation])
                    for high, low in product(
                        self._among(above, "min", scope), self._among(below, "max", scope)
                    )
                ]
                is_free = all("m" not in variables(poly) for poly, _ in found)
                require(is_free, "the claim has m outside a size", NotLinear)
                return found
        raise NotLinear("the claim is not made of inequalities, joined by and")

    def _among(self, term: Term, function: str, scope: Scope) -> list[Value]:
        """Values of which the term is the "min", or the "max"."""
        match term:
            case terms.Extreme(name, arguments) if name == function:
                if found := [x for each in arguments for x in self.numbers(each, scope)]:
                    return found
            case terms.Absolute(operand) if function == "max":
                return [value := self.value(operand, scope), -value]
        return [self.value(term, scope)]

    def _compute(self, term: Term, scope: Scope) -> Datum:
        match term:
            case terms.Symbol("m"):
                return var("m")
            case terms.Cost(learner, size):
                at = Poly.of(self.value(size, scope))
                require(at.terms.keys() <= {(), ("m",)}, "a size is not linear in m", NotLinear)
                name = f"{learner}({at['m']} m + {at.constant})"
                self.costs[name] = Cost(learner, at)
                return var(name)
        return super()._compute(term, scope)


class Prices:
    """The rules' guesses and prices on one piece. A reciprocal is a variable of its own."""

    def __init__(self, piece: Piece, row: Sequence[Poly], parameters: Mapping[str, Value]) -> None:
        self.piece, self.row, self.parameters = piece, row, parameters
        self.problem = piece.simplices.problem
        self.reciprocals: dict[str, Ratio] = {}
        self.law = cache(self._law)

    def ratio(self, value: Value) -> Ratio:
        return self.piece.ratio(value).at(self.reciprocals)

    def sign(self, value: Value) -> int:
        return self.piece.sign(self.ratio(value))

    def inverse(self, value: Value) -> Value:
        inverse = self.piece.inverse(self.ratio(value))
        if not inverse.bottom:
            return inverse.top
        name = f"reciprocal.{len(self.reciprocals)}"
        self.reciprocals[name] = inverse
        return var(name)

    def price(self, name: str) -> Ratio:
        """A rule's mean loss. Bayes pays the least of the guesses' losses, whatever its ties."""
        times, zero = self.piece.simplices.product, self.piece.ratio(0)
        risks = [self.ratio(total(map(times, losses, self.row))) for losses in self.problem.loss]
        if self.problem.learner(name).kind == "bayes":
            return self.piece.least(risks)
        return sum((self.ratio(chance) * risks[g] for g, chance in self.law(name).items()), zero)

    def _law(self, name: str) -> dict[int, Value]:
        """The chance of each guess of a rule."""
        p, learner = self.problem, self.problem.learner(name)
        term = _built_in(learner.kind) if learner.kind in BUILT_IN_RULES else learner.term
        if term is None or learner.kind not in ("predict", *BUILT_IN_RULES):
            raise NotLinear(f"{terms.identifier(name)} is no rule, as it reads the training set")
        law: dict[int, Value] = {}
        for coins in all_coins(p.budget, 10 + term.weight):
            run = _Run(self, name, coins)
            guess = run.exact(run.evaluate(term, {"d": _D, "q": _Q}))
            position = p.vocabulary.guesses.position(guess)
            law[position] = law.get(position, ZERO) + run.chance
        return law


@cache
def _built_in(kind: str) -> Term:
    return parse_learner(ast.unparse(prelude()[kind].source), ("d", "q"), (), {})


class _Run(_OnAnyInputs):
    """A rule's term on one piece, with one way for its draws to fall.

    A draw is followed even where its chance is 0. That can only leave more undefined.
    """

    def __init__(self, prices: Prices, name: str, coins: Coins) -> None:
        super().__init__(prices.piece.simplices, prices.parameters)
        self.prices, self.coins, self.subject = prices, coins, terms.identifier(name)
        self.chance: Value = ONE

    def refusal(self, term: Term) -> str:
        return f"{self.subject} is no rule, as it uses {terms.printed(term)}"

    def arguments(self, use: terms.Use, scope: Scope) -> Scope:
        return {name: self._passed(argument, scope) for name, argument in use.bindings}

    def _passed(self, term: Term, scope: Scope) -> Datum:
        return scope[term.name] if isinstance(term, terms.Name) else self.evaluate(term, scope)

    def _are_d_and_q(self, arguments: Sequence[Term], scope: Scope) -> bool:
        given = [scope[each.name] if isinstance(each, terms.Name) else None for each in arguments]
        return len(given) == 2 and given[0] is _D and given[1] is _Q

    def _compute(self, term: Term, scope: Scope) -> Datum:
        prices, vocabulary = self.prices, self.problem.vocabulary
        match term:
            case terms.Apply("predictive", arguments) if self._are_d_and_q(arguments, scope):
                return ByLabel(prices.row)
            case terms.Run(learner, arguments) if self._are_d_and_q(arguments, scope):
                return vocabulary.guesses.values[self._drawn(prices.law(learner))]
            case terms.Name(name) if scope[name] is _D or scope[name] is _Q:
                raise NotLinear(f"{self.refusal(term)} outside predictive and other rules")
            case terms.Use(parameters=()) if any(map(terms.draws, terms.inside(term))):
                raise NotLinear(f"{self.refusal(term)}, a name that draws")
            case terms.At(word, (label,)):
                entries = self.sequence(word, scope)
                require(isinstance(entries, ByLabel), self.refusal(term), NotLinear)
                return entries[vocabulary.labels.position(self.exact(self.evaluate(label, scope)))]
            case terms.Operation("/", left, right):
                return self.times(self.value(left, scope), prices.inverse(self.value(right, scope)))
            case terms.Absolute(operand):
                value = self.value(operand, scope)
                return -value if prices.sign(value) < 0 else value
            case terms.Extreme(function, arguments):
                values = [x for each in arguments for x in self.numbers(each, scope)]
                return values[self._best(values, 1 if function == "min" else -1)[0]]
            case terms.Table(pairs):
                rows = map(as_sequence, self.sequence(pairs, scope))
                table = {self.exact(key): as_number(value) for key, value in rows}
                return Keyed(tuple(table), cast(Vector, tuple(table.values())))
        return super()._compute(term, scope)

    def _chain(self, chain: terms.Comparison, scope: Scope) -> bool:
        sides = [self.evaluate(side, scope) for side in chain.sides]
        for relation, (a, b) in zip(chain.relations, pairwise(sides), strict=True):
            if isinstance(a, Fraction | Poly) and isinstance(b, Fraction | Poly):
                a, b = Fraction(self.prices.sign(a - b)), ZERO
            if not self._related(relation, self.exact(a), self.exact(b)):
                return False
        return True

    def _best(self, values: Sequence[Value], sign: int) -> list[int]:
        """The positions of the least values, or of the greatest if the sign is −1."""
        if not values:
            raise Undefined
        best = [0]
        for i in range(1, len(values)):
            gap = sign * self.prices.sign(values[i] - values[best[0]])
            if gap < 0:
                best = [i]
            elif gap == 0:
                best.append(i)
        return best

    def _best_key(self, term: Term, scope: Scope, sign: int) -> Datum:
        table = self.evaluate(term, scope)
        expect(isinstance(table, Keyed), "a table")
        keys, values = cast(Keyed, table).keys, cast(Keyed, table).values
        best = self._best(values, sign)
        ranks = [int(i not in best) for i in range(len(keys))]
        return keys[self._drawn(learners.least_cost(self.problem, ranks, ()))]

    def _draw_from(self, options: Datum) -> Datum:
        entries = options.keys if isinstance(options, Keyed) else as_sequence(options)
        weights: Sequence[Value] = [ONE] * len(entries)
        if isinstance(options, Keyed):
            is_positive = self.prices.piece.is_positive
            if any(is_positive(-self.prices.ratio(weight)) for weight in options.values):
                raise Undefined
            if is_positive(self.prices.ratio(total(options.values))):
                weights = options.values
        share = self.prices.inverse(total(weights))
        return entries[self._drawn({i: self.times(w, share) for i, w in enumerate(weights)})]

    def _drawn(self, law: Mapping[int, Value]) -> int:
        self.problem.budget.spend(3 * len(law))
        option = self.coins.draw({option: ONE for option, chance in law.items() if chance})
        self.chance = self.times(self.chance, law[option])
        return option

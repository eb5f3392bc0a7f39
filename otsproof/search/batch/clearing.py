"""Clearing denominators: turning a circuit into an equivalent one on whole numbers."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm, prod
from typing import NamedTuple

from otsproof.model.arithmetic import Truth
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction
from otsproof.search.batch.circuits import NOT_NEGATIVE, POSITIVE, Gate, Tracing


class Factored(NamedTuple):
    """A rational times powers of whole gates. A gate with a negative power is positive."""

    scale: Fraction
    powers: dict[Gate, int]


def _factored(whole: Num) -> Factored:
    if type(whole) is Gate:
        return Factored(Fraction(1), {whole: 1})
    return Factored(fraction(whole), {})


def _apart(a: Factored, b: Factored, sign: int) -> tuple[Factored, Num, Num]:
    """A common factor that has at least this sign, and the whole numbers that it leaves."""
    top = gcd(a.scale.numerator, b.scale.numerator) or 1
    bottom = lcm(a.scale.denominator, b.scale.denominator)
    common = {
        gate: power
        for gate in a.powers | b.powers
        if gate.sign >= sign and (power := min(a.powers.get(gate, 0), b.powers.get(gate, 0)))
    }

    def rest(x: Factored) -> Num:
        left = ((g, x.powers.get(g, 0) - common.get(g, 0)) for g in x.powers | common)
        factors = [g**power for g, power in sorted(left, key=lambda pair: pair[0].index) if power]
        return prod(factors) * (x.scale.numerator // top * (bottom // x.scale.denominator))

    return Factored(Fraction(top, bottom), common), rest(a), rest(b)


class Clearing:
    """A machine whose numbers are `Factored`, and whose truth values are new gates."""

    def __init__(self, tracing: Tracing, weights: Sequence[Num]) -> None:
        self.tracing, self.weights = tracing, weights

    def weight(self, place: int) -> Factored:
        return _factored(self.weights[place])

    def number(self, value: Fraction) -> Factored:
        return Factored(value, {})

    def add(self, a: Factored, b: Factored) -> Factored:
        common, left, right = _apart(a, b, NOT_NEGATIVE)
        return self.times(common, _factored(left + right))

    def times(self, a: Factored, b: Factored) -> Factored:
        powers = dict(a.powers)
        for gate, power in b.powers.items():
            powers[gate] = powers.get(gate, 0) + power
            if not powers[gate]:
                del powers[gate]
        return Factored(a.scale * b.scale, powers)

    def negative(self, a: Factored) -> Factored:
        return Factored(-a.scale, a.powers)

    def inverse(self, a: Factored) -> Factored:
        result = Factored(a.scale and 1 / a.scale, {})
        for gate, power in a.powers.items():
            if gate.sign == POSITIVE:
                powers = {gate: -power}
            elif gate.sign == NOT_NEGATIVE:
                nonzero = self.one_if(self.tracing.compare("!=", gate, 0))
                powers = nonzero.powers | {self._or_one(gate): -power}
            else:
                powers = {
                    gate: power,
                    self._or_one(self.tracing.circuit.number(gate * gate)): -power,
                }
            result = self.times(result, Factored(Fraction(1), powers))
        return result

    def _or_one(self, gate: Gate) -> Gate:
        """A gate that is never negative, with 1 in place of 0."""
        positive: Gate = gate + self.tracing.equal(gate, 0)
        positive.sign = POSITIVE
        return positive

    def least(self, a: Factored, b: Factored) -> Factored:
        common, left, right = _apart(a, b, NOT_NEGATIVE)
        return self.times(common, _factored(self.tracing.minimum([left, right])))

    def one_if(self, truth: Truth) -> Factored:
        return _factored(self.tracing.one_if(truth))

    def above(self, a: Factored, b: Factored) -> Truth:
        return self.tracing.compare(">", *_apart(a, b, POSITIVE)[1:])

    def same(self, a: Factored, b: Factored) -> Truth:
        return self.tracing.compare("==", *_apart(a, b, POSITIVE)[1:])

    def both(self, a: Truth, b: Truth) -> Truth:
        return self.tracing.every([a, b])

    def negation(self, a: Truth) -> Truth:
        return self.tracing.negate(a)

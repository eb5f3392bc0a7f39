"""Real algebraic numbers, compared exactly by isolating intervals."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, total_ordering
from typing import Any

import sympy

from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction

_X = sympy.Symbol("x")


def _rational(value: Fraction) -> Any:
    return sympy.Rational(value.numerator, value.denominator)


@total_ordering
class Real:
    """Root number `index` of an irreducible polynomial. It lies between `low` and `high`."""

    def __init__(self, polynomial: Any, index: int, low: Fraction, high: Fraction) -> None:
        self.polynomial, self.index, self.low, self.high = polynomial, index, low, high
        self._key = (index, *polynomial.all_coeffs())

    @classmethod
    def of(cls, value: Fraction) -> Real:
        return cls(sympy.Poly([1, -_rational(value)], _X, domain=sympy.QQ), 0, value, value)

    @property
    def rational(self) -> bool:
        return self.low == self.high

    def narrow(self) -> None:
        if not self.rational:
            middle = (self.low + self.high) / 2
            low, mid = (self.polynomial.eval(_rational(x)) for x in (self.low, middle))
            self.low, self.high = (middle, self.high) if low * mid > 0 else (self.low, middle)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def separate(self, other: Real) -> None:
        """Narrow the intervals of two different numbers until they are disjoint."""
        while not (self.high < other.low or other.high < self.low):
            self.narrow()
            other.narrow()

    def __lt__(self, other: Real) -> bool:
        if self == other:
            return False
        self.separate(other)
        return self.high < other.low

    def sign(self, polynomial: Any) -> int:
        """The sign that an element of QQ[x] has here."""
        if not polynomial or self in roots(polynomial):
            return 0
        for root in roots(polynomial):
            self.separate(root)
        return 1 if value_at(polynomial, self.low) > 0 else -1

    def expression(self) -> Any:
        """As sympy has it: a rational, a square root, or a `CRootOf`."""
        return sympy.rootof(self.polynomial, self.index, radicals=self.polynomial.degree() <= 2)


def value_at(polynomial: Any, x: Fraction) -> Num:
    return sum(fraction(c) * x**power for (power,), c in polynomial.items())


@lru_cache(maxsize=10_000)
def roots(polynomial: Any) -> list[Real]:
    """The real roots of a non-zero element of QQ[x]."""
    found = []
    for factor, _ in sympy.Poly(polynomial.to_dense(), _X, domain=sympy.QQ).factor_list()[1]:
        monic = factor.monic()
        if monic.degree() == 1:
            found.append(Real.of(fraction(-monic.TC())))
            continue
        for index, ((low, high), _) in enumerate(monic.intervals()):
            found.append(Real(monic, index, fraction(low), fraction(high)))
    return found


def between(left: Real, right: Real) -> Fraction:
    """A rational strictly between a number and a larger one."""
    left.separate(right)
    return (left.high + right.low) / 2

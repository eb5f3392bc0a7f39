"""Real algebraic numbers, compared exactly by isolating intervals."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, total_ordering

import sympy

from otsproof.model.numbers import fraction
from otsproof.symbolic.printing import SympyObject

_X = sympy.Symbol("x")


def _rational(value: Fraction) -> SympyObject:
    return sympy.Rational(value.numerator, value.denominator)


@total_ordering
class Algebraic:
    """Root number `index` of an irreducible polynomial. It lies between `low` and `high`."""

    def __init__(self, polynomial: SympyObject, index: int, low: Fraction, high: Fraction) -> None:
        self.polynomial, self.index, self.low, self.high = polynomial, index, low, high
        self._key = (index, *polynomial.all_coeffs())

    @classmethod
    def of(cls, value: Fraction) -> Algebraic:
        return cls(sympy.Poly([1, -_rational(value)], _X, domain=sympy.QQ), 0, value, value)

    @property
    def rational(self) -> bool:
        return self.low == self.high

    def narrow(self) -> None:
        """Halve the isolating interval."""
        if not self.rational:
            middle = (self.low + self.high) / 2
            low, mid = (self.polynomial.eval(_rational(x)) for x in (self.low, middle))
            self.low, self.high = (middle, self.high) if low * mid > 0 else (self.low, middle)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Algebraic) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def separate(self, other: Algebraic) -> None:
        """Narrow the intervals of two different numbers until they are disjoint."""
        while not (self.high < other.low or other.high < self.low):
            self.narrow()
            other.narrow()

    def __lt__(self, other: Algebraic) -> bool:
        if self == other:
            return False
        self.separate(other)
        return self.high < other.low

    def sign(self, polynomial: SympyObject) -> int:
        """The sign that an element of QQ[x] has here."""
        if not polynomial or self in roots(polynomial):
            return 0
        for root in roots(polynomial):
            self.separate(root)
        return 1 if polynomial_at(polynomial, self.low) > 0 else -1

    def expression(self) -> SympyObject:
        """The number in sympy: a rational, a square root, or a `CRootOf`."""
        return sympy.rootof(self.polynomial, self.index, radicals=self.polynomial.degree() <= 2)


def polynomial_at(polynomial: SympyObject, x: Fraction) -> Fraction:
    return sum((fraction(c) * x**power for (power,), c in polynomial.items()), Fraction(0))


@lru_cache(maxsize=10_000)
def roots(polynomial: SympyObject) -> list[Algebraic]:
    """The real roots of a non-zero element of QQ[x]."""
    found = []
    for factor, _ in sympy.Poly(polynomial.to_dense(), _X, domain=sympy.QQ).factor_list()[1]:
        monic = factor.monic()
        if monic.degree() == 1:
            found.append(Algebraic.of(fraction(-monic.TC())))
            continue
        for index, ((low, high), _) in enumerate(monic.intervals()):
            found.append(Algebraic(monic, index, fraction(low), fraction(high)))
    return found


def between(left: Algebraic, right: Algebraic) -> Fraction:
    """A rational strictly between a number and a larger one."""
    left.separate(right)
    return (left.high + right.low) / 2

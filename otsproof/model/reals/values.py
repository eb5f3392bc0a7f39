"""Exact real numbers. An operation whose result is seen to be rational gives a `Fraction`.

A `Real` is a sum of rational multiples of products of atoms. An atom is log₂ of an integer, or a
function applied to another number. The integers of one `Real` are odd and pairwise coprime, so a
rational plus multiples of such logarithms is 0 only if it is written as 0. Any other `Real` may be
0 in disguise, and only an interval can say that it is not.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from numbers import Rational
from typing import Any, Literal, TypeAlias, cast

from otsproof.model.errors import LimitError
from otsproof.model.gmp import mpq
from otsproof.model.number_types import RationalNum, as_rational
from otsproof.model.numbers import ExactNum, Irrational, brief, fraction, ratio
from otsproof.model.reals import intervals
from otsproof.model.reals.coprime import SMALL, Factors, common_basis
from otsproof.model.reals.intervals import Interval, Unsettled
from otsproof.model.reals.order import Infinite
from otsproof.model.sums import added, collected, monomial_product, multiplied

MAX_EXPANDED = 300
"""A product is multiplied out only if that writes no more atoms and terms than this; or if
one factor is a lone atom, such as log(2)."""
MAX_POWER_BITS = 10**6


@dataclass(frozen=True, eq=False)
class Applied:
    """A function at an argument, left unevaluated. The nameless function is a pair of brackets."""

    function: Literal["", "log", "log2", "exp", "sqrt"]
    argument: ExactNum

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Applied) or self.function != other.function:
            return False
        left, right = _over_one_basis(self.argument, other.argument)
        return left == right

    def __hash__(self) -> int:
        return hash((self.function, self.argument))


Atom: TypeAlias = int | Applied
"""An integer stands for its log₂."""
Product: TypeAlias = frozenset[tuple[Atom, int]]
"""Each atom with its power. The power of an integer, a root or `exp` is positive."""
Products: TypeAlias = dict[Product, Fraction]
"""A sparse sum of products."""
ONE: Product = frozenset()
LN_2 = Applied("log", Fraction(2))


def _operator(
    exactly: Callable[[Real, ExactNum], ExactNum], on_floats: Callable[[float, float], float]
) -> Callable[[Real, ExactNum], ExactNum]:
    """An operator. As with a `Fraction`, a float among the operands makes the result a float."""

    def operate(self: Real, other: Any) -> Any:
        if isinstance(other, (Real, Rational)):
            return exactly(self, cast(ExactNum, other))
        return on_floats(float(self), other) if isinstance(other, float) else NotImplemented

    return operate


class Real(Irrational):
    """An exact number that is not seen to be rational. `str` gives its term, `float` its value.

    A `Real` mixes with `Fraction`s and integers. A comparison that cannot be settled raises.
    """

    def __init__(self, terms: Products) -> None:
        self._terms = terms

    def __reduce__(self) -> tuple[type[Real], tuple[Products]]:
        return Real, (self._terms,)  # a hash does not carry over to another process

    @cached_property
    def _large(self) -> frozenset[int]:
        """The integers under its logarithms that may not be prime."""
        return frozenset(a for p in self._terms for a, _ in p if isinstance(a, int) and a > SMALL)

    @cached_property
    def _hash(self) -> int:
        """The hash of those terms that are the same over any basis."""
        return hash(frozenset(term for term in self._terms.items() if not _large_in(term[0])))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _length(self) -> int:
        """The number of terms and atoms, those inside functions included."""
        atoms = [atom for product in self._terms for atom, _ in product]
        inner = (atom.argument for atom in atoms if isinstance(atom, Applied))
        return len(self._terms) + len(atoms) + sum(x._length for x in inner if isinstance(x, Real))

    @cached_property
    def _intervals(self) -> dict[int, Interval]:
        return {}

    def _enclosure(self, bits: int) -> Interval:
        if bits not in self._intervals:
            total = Interval.around(0, bits)
            for product, multiple in self._terms.items():
                factors = (_interval(atom, bits) ** power for atom, power in product)
                total += reduce(operator.mul, factors, Interval.around(multiple, bits))
            self._intervals[bits] = total
        return self._intervals[bits]

    def sign_of_difference(self, other: ExactNum | float) -> int:
        if isinstance(other, Infinite) or other in (math.inf, -math.inf):
            return -1 if other > 0 else 1
        if isinstance(other, Real) and (sign := intervals.order(self._enclosure, other._enclosure)):
            return sign
        gap = self - (Fraction(other) if isinstance(other, float) else other)
        if not isinstance(gap, Real):
            return int(gap > 0) - int(gap < 0)
        if sign := intervals.sign(gap._enclosure, nonzero=logarithms_of(gap) is not None):
            return sign
        raise Unsettled(
            f"intervals of {intervals.MAX_BITS} bits cannot settle how {brief(self)} compares with "
            f"{brief(other)}; they may be equal"
        )

    def __float__(self) -> float:
        return float(fraction(approximation(self)))

    def _plus(self, other: ExactNum) -> ExactNum:
        left, right = _over_one_basis(self, other)
        return number(added(left, right))

    def _times(self, other: ExactNum) -> ExactNum:
        if not isinstance(other, Real):
            factor = mpq(other)
            return number({p: c * factor for p, c in self._terms.items()} if factor else {})
        left, right = _over_one_basis(self, other)
        length = len(left) * other._length + len(right) * self._length
        if length > MAX_EXPANDED and min(self._length, other._length) > 2:
            left, right = _bracketed(Real(left)), _bracketed(Real(right))
        return _simplified(multiplied(left, right, monomial_product))

    __add__ = __radd__ = _operator(_plus, operator.add)
    __mul__ = __rmul__ = _operator(_times, operator.mul)

    def __truediv__(self, other: ExactNum) -> ExactNum:
        return _multiple(self, other) or self * (Fraction(1) / other)

    def __pow__(self, power: int) -> ExactNum:
        if not isinstance(power, int):
            return NotImplemented
        if power < 0:
            return self._inverse() ** -power
        if power < 2:
            return self if power else Fraction(1)
        if power * _bits(self) > MAX_POWER_BITS:
            raise LimitError("this power is too large to compute")
        half = self ** (power // 2)
        return half * half * self ** (power % 2)

    def _inverse(self) -> ExactNum:
        if not self:
            raise ZeroDivisionError
        ((product, multiple),) = _bracketed(self).items()
        inverses = (_inverse_of(atom) ** k if k > 0 else of_atom(atom, -k) for atom, k in product)
        return math.prod(inverses, start=fraction(1 / multiple))


def number(terms: Products) -> ExactNum:
    """The number with these terms, whose integers must be odd and coprime."""
    return Real(terms) if any(terms) else fraction(terms.get(ONE, 0))


def terms_of(value: ExactNum) -> Products:
    if isinstance(value, Real):
        return value._terms
    return {ONE: mpq(value)} if value else {}


def of_atom(atom: Atom, power: int = 1) -> ExactNum:
    if isinstance(atom, Applied) and not atom.function and power == 1:
        return atom.argument
    return Real({frozenset([(atom, power)]): mpq(1)})


def of_logarithms(multiples: Mapping[int, RationalNum]) -> ExactNum:
    """Σ k · log₂ b, for coprime b, none of which is even but 2."""
    terms = {ONE if b == 2 else frozenset([(b, 1)]): mpq(k) for b, k in multiples.items() if k}
    return number(terms)


def logarithms_of(value: ExactNum) -> dict[int, Fraction] | None:
    """The multiple of each log₂ b, with the rational part at 2; None if it has not that form."""
    multiples = {}
    for product, multiple in terms_of(value).items():
        match list(product) or [(2, 1)]:
            case [(int(base), 1)]:
                multiples[base] = multiple
            case _:
                return None
    return multiples


def approximation(value: Real) -> Fraction:
    """A rational that is near enough to print or to draw."""
    return intervals.approximation(value._enclosure, nonzero=logarithms_of(value) is not None)


def rationals_around(value: Real) -> tuple[Fraction, Fraction]:
    """A lower and an upper bound for the value of log, log2, exp or sqrt at a rational."""
    found = value._enclosure(64)
    return mpq(found.low), mpq(found.high)


def _interval(atom: Atom, bits: int) -> Interval:
    function, inner = ("log2", atom) if isinstance(atom, int) else (atom.function, atom.argument)
    if isinstance(inner, Real):
        found = inner._enclosure(bits)
    else:
        found = Interval.around(as_rational(inner), bits)
    return found.image(function) if function else found


def _large_in(product: Product) -> list[int]:
    return [atom for atom, _ in product if isinstance(atom, int) and atom > SMALL]


def _over_one_basis(left: ExactNum, right: ExactNum) -> tuple[Products, Products]:
    """The terms of two numbers, rewritten so that all their integers are coprime."""
    if not (isinstance(left, Real) and isinstance(right, Real)):
        return terms_of(left), terms_of(right)
    if split := common_basis(left._large, right._large):
        return _rewritten(left._terms, split), _rewritten(right._terms, split)
    return left._terms, right._terms


def _rewritten(terms: Products, split: dict[int, Factors]) -> Products:
    """The terms, with the logarithm of each integer that splits written as a sum."""
    kept = {p: c for p, c in terms.items() if not any(b in split for b in _large_in(p))}
    expanded: list[tuple[Product, Fraction]] = []
    for product in terms.keys() - kept.keys():
        found = {frozenset(pair for pair in product if pair[0] not in split): terms[product]}
        for atom, power in product:
            if isinstance(atom, int) and atom in split:
                logarithm: Products = {frozenset([(b, 1)]): mpq(k) for b, k in split[atom].items()}
                for _ in range(power):
                    found = multiplied(found, logarithm, monomial_product)
        expanded += found.items()
    return added(kept, collected(expanded))


def _simplified(terms: Products) -> ExactNum:
    """The number with these terms, written with no root squared and one `exp` to a product."""
    rest: list[ExactNum] = []
    for product in list(terms):
        applied = [(a, k) for a, k in product if isinstance(a, Applied)]
        roots = [(a, k) for a, k in applied if a.function == "sqrt" and k == 2]
        exps = [(a, k) for a, k in applied if a.function == "exp"]
        if sum(k for _, k in exps) == 1:
            exps = []
        if roots or exps:
            exponent = sum(a.argument * k for a, k in exps)
            power = of_atom(Applied("exp", exponent)) if terms_of(exponent) else 1
            others = number({product.difference(roots, exps): terms.pop(product)}) * power
            rest.append(math.prod((root.argument for root, _ in roots), start=others))
    return sum(rest, number(terms))


def _bracketed(value: Real) -> Products:
    """The number as a single term, in brackets if it has several."""
    single = len(value._terms) == 1
    return value._terms if single else {frozenset([(Applied("", value), 1)]): mpq(1)}


def _inverse_of(atom: Atom) -> ExactNum:
    match atom:
        case Applied("sqrt", square):
            return ratio(of_atom(atom), square)
        case Applied("exp", exponent):
            return of_atom(Applied("exp", -exponent))
        case Applied():
            return of_atom(atom, -1)
    return of_atom(Applied("", of_atom(atom)), -1)


def _multiple(top: ExactNum, bottom: ExactNum) -> ExactNum | None:
    """The quotient of two `Real`s, if it is seen to be rational."""
    if not (isinstance(top, Real) and isinstance(bottom, Real) and bottom):
        return None
    above, below = _over_one_basis(top, bottom)
    ratios = {above.get(product, 0) / multiple for product, multiple in below.items()}
    return fraction(ratios.pop()) if len(ratios) == 1 and len(above) == len(below) else None


def _bits(value: Real) -> int:
    """About how many bits each further factor adds to a power of this number."""
    multiples = (max(abs(c.numerator), c.denominator).bit_length() for c in value._terms.values())
    return int(max(*multiples, *(100 * abs(k) for product in value._terms for _, k in product)))

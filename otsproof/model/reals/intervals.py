"""Intervals that hold a number for certain.

Each end comes from MPFR, which rounds every operation correctly in the direction that is asked.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count
from typing import Any, TypeAlias

from otsproof.model.errors import InputError, LimitError
from otsproof.model.gmp import RoundDown, RoundUp, context, get_exp, is_finite, mpfr, mpq
from otsproof.model.number_types import OrderedNum, RationalNum

FIRST_BITS, MAX_BITS = 128, 2**14
MAX_MAGNITUDE = 10**7
"""No decimal is given for a number whose binary exponent is past ± this."""


class Unsettled(InputError):
    """Two numbers are not seen to be equal, and no interval within the limit parts them."""


class _TooWide(Exception):
    """At this precision an interval leaves the domain of a function, or has no finite end."""


@cache
def _directions(bits: int) -> tuple[Any, Any]:
    """MPFR's contexts that round down and up."""
    return context(precision=bits, round=RoundDown), context(precision=bits, round=RoundUp)


@dataclass(frozen=True)
class Interval:
    """Two of MPFR's floats, of this precision in bits."""

    low: OrderedNum
    high: OrderedNum
    bits: int

    def __post_init__(self) -> None:
        if not (is_finite(self.low) and is_finite(self.high)):
            raise _TooWide

    @classmethod
    def around(cls, rational: RationalNum, bits: int) -> "Interval":
        down, up = _directions(bits)
        return cls(mpfr(mpq(rational), bits, down), mpfr(mpq(rational), bits, up), bits)

    def __add__(self, other: "Interval") -> "Interval":
        down, up = _directions(self.bits)
        return Interval(down.add(self.low, other.low), up.add(self.high, other.high), self.bits)

    def __mul__(self, other: "Interval") -> "Interval":
        return self._at_corners("mul", [(a, b) for a in self._ends for b in other._ends])

    def __pow__(self, power: int) -> "Interval":
        holds_zero = self.low <= 0 <= self.high
        if power < 0 and holds_zero:
            raise _TooWide
        ends = [*self._ends, mpfr(0)] if holds_zero else self._ends
        return self if power == 1 else self._at_corners("pow", [(end, power) for end in ends])

    def image(self, function: str) -> "Interval":
        """The image under an increasing function: log, log2, exp or sqrt."""
        down, up = (getattr(each, function) for each in _directions(self.bits))
        return Interval(down(self.low), up(self.high), self.bits)

    @property
    def _ends(self) -> tuple[OrderedNum, OrderedNum]:
        return self.low, self.high

    def _at_corners(
        self, function: str, corners: list[tuple[OrderedNum, OrderedNum]]
    ) -> "Interval":
        down, up = (getattr(each, function) for each in _directions(self.bits))
        return Interval(min(down(*c) for c in corners), max(up(*c) for c in corners), self.bits)


Enclosure: TypeAlias = Callable[[int], Interval]
"""A number's interval, at a precision in bits."""


def _narrowing(enclosure: Enclosure, limited: bool) -> Iterator[Interval]:
    """A number's intervals at doubling precision; if `limited`, up to `MAX_BITS`."""
    for bits in (FIRST_BITS << k for k in count()):
        if limited and bits > MAX_BITS:
            return
        try:
            yield enclosure(bits)
        except _TooWide:
            continue


def sign(enclosure: Enclosure, nonzero: bool) -> int | None:
    """A number's sign, or None if unsettled. If it is known `nonzero`, precision has no limit."""
    for found in _narrowing(enclosure, limited=not nonzero):
        if found.low > 0 or found.high < 0:
            return 1 if found.low > 0 else -1
    return None


def order(left: Enclosure, right: Enclosure) -> int | None:
    """The sign of the difference, if the first intervals show it. That spares a subtraction."""
    with suppress(_TooWide):
        a, b = left(FIRST_BITS), right(FIRST_BITS)
        if a.low > b.high:
            return 1
        if a.high < b.low:
            return -1
    return None


def approximation(enclosure: Enclosure, nonzero: bool) -> Fraction:
    """A rational that is right to 64 bits; or 0, for what intervals cannot tell from it."""
    near_zero = False
    for found in _narrowing(enclosure, limited=not nonzero):
        if max(abs(get_exp(end)) for end in found._ends) > MAX_MAGNITUDE:
            raise LimitError("a value is too large or too small to be shown as a decimal")
        low, high = map(mpq, found._ends)
        if (high - low) * 2**64 <= abs(low):
            return (low + high) / 2
        near_zero = low <= 0 <= high and (high - low) * 2**64 < 1
    if near_zero:
        return mpq(0)
    raise Unsettled(f"intervals of {MAX_BITS} bits do not give the first digits of a value")

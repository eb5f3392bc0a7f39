"""What all numbers beyond the rationals share, and the simplest of them: infinity."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Rational
from typing import Any

from otsproof.model.arithmetic import Undefined
from otsproof.model.number_types import Num
from otsproof.model.numbers import Irrational, rises_of
from otsproof.model.reals.intervals import Unsettled


def _relation(holds: Callable[[int, int], bool]) -> Any:
    def compare(self: "Ordered", other: object) -> Any:
        if not isinstance(other, Irrational | Rational | float):
            return NotImplemented
        is_nan = isinstance(other, float) and math.isnan(other)
        return not is_nan and holds(self._compare(other), 0)

    return compare


class Ordered(Irrational):
    """What follows from +, ×, powers and a comparison."""

    def _compare(self, other: Num) -> int:
        """The sign of the difference."""
        raise NotImplementedError

    __eq__ = _relation(operator.eq)
    __lt__, __le__ = _relation(operator.lt), _relation(operator.le)
    __gt__, __ge__ = _relation(operator.gt), _relation(operator.ge)

    def __bool__(self) -> bool:
        return self._compare(0) != 0

    def __neg__(self: Num) -> Num:
        return self * -1

    def __abs__(self) -> Num:
        return -self if self < 0 else self

    def __sub__(self, other: Num) -> Num:
        return self + -other

    def __rsub__(self, other: Num) -> Num:
        return -self + other

    def __rtruediv__(self: Num, other: Num) -> Num:
        return other * self**-1


class Infinite(Ordered):
    """∞ or −∞. As in a sum over what can happen, 0 times it is 0; ∞ − ∞ is undefined."""

    def __init__(self, sign: int) -> None:
        self._sign = sign

    def __float__(self) -> float:
        return self._sign * math.inf

    def __hash__(self) -> int:
        return hash(float(self))

    def _compare(self, other: Num) -> int:
        same = isinstance(other, Infinite | float) and float(other) == float(self)
        return 0 if same else self._sign

    def __add__(self, other: Num) -> Num:
        if isinstance(other, Infinite) and other._sign != self._sign:
            raise Undefined
        return self

    def __mul__(self, other: Num) -> Num:
        return Fraction(0) if other == 0 else Infinite(self._sign if other > 0 else -self._sign)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Num) -> Num:
        if isinstance(other, Infinite):
            raise Undefined
        return self * (Fraction(1) / other)

    def __pow__(self, power: int) -> Num:
        return Infinite(self._sign**power) if power > 0 else Fraction(power == 0)


INFINITY = Infinite(1)


def mark_rises(values: Sequence[Num | None]) -> tuple[list[int], list[int]]:
    """The places at which a value is above the one before, and those where that is unsettled."""
    rising, unsettled = [], []
    for place in range(1, len(values)):
        try:
            rising += [place] if rises_of(values[place - 1 : place + 1]) else []
        except Unsettled:
            unsettled.append(place)
    return rising, unsettled

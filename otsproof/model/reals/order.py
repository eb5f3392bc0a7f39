"""Infinity, and the rises of a curve whose values may be too close to compare."""

import math
from collections.abc import Sequence
from fractions import Fraction

from otsproof.model.arithmetic import Undefined
from otsproof.model.number_types import Num
from otsproof.model.numbers import ExactNum, Irrational, rises_of
from otsproof.model.reals.intervals import Unsettled


class Infinite(Irrational):
    """∞ or −∞. As in a sum over what can happen, 0 times it is 0; ∞ − ∞ is undefined."""

    def __init__(self, sign: int) -> None:
        self._sign = sign

    def __float__(self) -> float:
        return self._sign * math.inf

    def __hash__(self) -> int:
        return hash(float(self))

    def sign_of_difference(self, other: ExactNum | float) -> int:
        same = isinstance(other, Infinite | float) and float(other) == float(self)
        return 0 if same else self._sign

    def __add__(self, other: ExactNum) -> ExactNum:
        if isinstance(other, Infinite) and other._sign != self._sign:
            raise Undefined
        return self

    def __mul__(self, other: ExactNum) -> ExactNum:
        return Fraction(0) if other == 0 else Infinite(self._sign if other > 0 else -self._sign)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: ExactNum) -> ExactNum:
        if isinstance(other, Infinite):
            raise Undefined
        return self * (Fraction(1) / other)

    def __pow__(self, power: int) -> ExactNum:
        return Infinite(self._sign**power) if power > 0 else Fraction(power == 0)


INFINITY = Infinite(1)


def mark_rises(values: Sequence[Num | None]) -> tuple[list[int], list[int]]:
    """The places at which a value is above the one before, and those where that is unsettled."""
    rising, unsettled = [], []
    for place in range(1, len(values)):
        try:
            if rises_of(values[place - 1 : place + 1]):
                rising.append(place)
        except Unsettled:
            unsettled.append(place)
    return rising, unsettled

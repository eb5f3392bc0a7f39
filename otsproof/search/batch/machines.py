"""The kinds of number that a circuit runs on. Each value is an array, with an entry for each point.

`Floats`, `WideIntegers` and `Rationals` are right at every point that they do not mark as `close`.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from otsproof.model.gmp import mpq

GateValues: TypeAlias = Any
"""An array with an entry for each point, or one NumPy scalar that stands for them all."""
UNIT = 2.0**-53
"""The unit roundoff: the largest relative error of rounding a double that is in range."""
SLACK = 1 + 2.0**-40
"""A factor that covers the rounding of sizes, and of the bounds themselves."""
EXACT_BELOW = 2**53
"""Doubles hold all whole numbers below this."""
WIDE_BELOW = 2.0**62
"""A whole number that is known to be smaller than this is told by its last 64 bits."""
CANCELLING = 2.0**12
"""A divisor that is smaller than its size by more than this factor makes a point close."""


class Machine:
    """A kind of number for circuits, with the points' weights and the operations on truths."""

    def __init__(self, points: GateValues) -> None:
        self.points = points
        self.close = np.zeros(points.shape[1], bool)

    def both(self, a: GateValues, b: GateValues) -> GateValues:
        return a & b

    def negation(self, a: GateValues) -> GateValues:
        return ~a


@dataclass(slots=True)
class Ball:
    """The true value is within `error * size` of `middle`, and |middle| <= size.

    So a value of size 0 is exactly 0. Sums, products and quotients of numbers that are not negative
    cannot cancel: there `size` is `middle` itself, and the bound costs no work on arrays.
    """

    middle: GateValues
    size: GateValues
    error: float
    most: float = math.inf
    """If finite, the true value is a whole number of at most this magnitude."""

    @property
    def never_negative(self) -> bool:
        return self.size is self.middle


def _rounded(middle: GateValues, size: GateValues, error: float, most: float = math.inf) -> Ball:
    """The ball after one more rounding. Whole numbers that stay small are not rounded."""
    if most < EXACT_BELOW:
        return Ball(middle, size if size is middle else abs(middle), 0, most)
    return Ball(middle, size, (error + UNIT) * SLACK)


class Floats(Machine):
    """Doubles under a proven bound, which needs that none overflows or underflows."""

    def weight(self, place: int) -> Ball:
        values = self.points[place].astype(float)
        return _rounded(values, values, 0, float(values.max()))

    def number(self, value: Fraction) -> Ball:
        if value and not 2.0**-1000 < abs(value) < 2.0**1000:
            raise FloatingPointError
        middle, most = np.float64(value), abs(float(value)) if value.denominator == 1 else math.inf
        return _rounded(middle, middle if value >= 0 else -middle, 0, most)

    def add(self, a: Ball, b: Ball) -> Ball:
        middle = a.middle + b.middle
        size = middle if a.never_negative and b.never_negative else a.size + b.size
        return _rounded(middle, size, max(a.error, b.error), a.most + b.most)

    def times(self, a: Ball, b: Ball) -> Ball:
        middle = a.middle * b.middle
        size = middle if a.never_negative and b.never_negative else a.size * b.size
        error = a.error + b.error + a.error * b.error
        return _rounded(middle, size, error, max(a.most, 1) * max(b.most, 1))

    def negative(self, a: Ball) -> Ball:
        return Ball(-a.middle, a.size, a.error, a.most)

    def inverse(self, a: Ball) -> Ball:
        error, usable = a.error, a.middle != 0
        if not a.never_negative:
            cancelled = abs(a.middle) * CANCELLING < a.size
            self.close |= cancelled
            error, usable = error * CANCELLING, usable & ~cancelled
        if error > 1 / 4:
            raise FloatingPointError
        middle = 1 / np.where(usable, a.middle, np.inf)
        return _rounded(middle, middle if a.never_negative else abs(middle), error / (1 - error))

    def least(self, a: Ball, b: Ball) -> Ball:
        middle, error = np.minimum(a.middle, b.middle), max(a.error, b.error)
        if error >= 1:
            raise FloatingPointError
        size = middle if a.never_negative and b.never_negative else np.maximum(a.size, b.size)
        return Ball(middle, size, error, max(a.most, b.most))

    def one_if(self, truth: GateValues) -> Ball:
        values = truth.astype(float)
        return Ball(values, values, 0, 1)

    def gap(self, a: Ball, b: Ball) -> GateValues:
        """Numbers with the sign of a − b."""
        gap = self.add(a, self.negative(b))
        if a.error or b.error:
            self.close |= ~(abs(gap.middle) >= gap.error * SLACK * gap.size)
        return gap.middle

    def above(self, a: Ball, b: Ball) -> GateValues:
        return self.gap(a, b) > 0

    def same(self, a: Ball, b: Ball) -> GateValues:
        return self.gap(a, b) == 0


@dataclass(slots=True)
class WideInteger:
    """A whole number, by its first bits and its last 64. An exact ball has those too."""

    ball: Ball
    last: GateValues = None

    def bits(self) -> GateValues:
        if self.last is None:
            self.last = self.ball.middle.astype(np.int64).view(np.uint64)
        return self.last


class WideIntegers(Machine):
    """Whole numbers of up to about 105 bits, for a circuit whose denominators are cleared.

    Where the ball of a difference holds 0, it shows the difference to be small. Then arithmetic
    modulo 2⁶⁴ gives it exactly. An overflow leaves a size that is not finite, and so a close point.
    """

    def __init__(self, points: GateValues) -> None:
        super().__init__(points)
        self.floats = Floats(points)

    def weight(self, place: int) -> WideInteger:
        return WideInteger(self.floats.weight(place), self.points[place].astype(np.uint64))

    def number(self, value: Fraction) -> WideInteger:
        return WideInteger(self.floats.number(value), np.uint64(value.numerator % 2**64))

    def add(self, a: WideInteger, b: WideInteger) -> WideInteger:
        ball = self.floats.add(a.ball, b.ball)
        return WideInteger(ball, a.bits() + b.bits() if ball.error else None)

    def times(self, a: WideInteger, b: WideInteger) -> WideInteger:
        ball = self.floats.times(a.ball, b.ball)
        return WideInteger(ball, a.bits() * b.bits() if ball.error else None)

    def negative(self, a: WideInteger) -> WideInteger:
        return WideInteger(self.floats.negative(a.ball), -a.bits() if a.ball.error else None)

    def least(self, a: WideInteger, b: WideInteger) -> WideInteger:
        ball = self.floats.least(a.ball, b.ball)
        return WideInteger(
            ball, np.where(self.above(a, b), b.bits(), a.bits()) if ball.error else None
        )

    def one_if(self, truth: GateValues) -> WideInteger:
        return WideInteger(self.floats.one_if(truth))

    def gap(self, a: WideInteger, b: WideInteger) -> GateValues:
        gap = self.floats.add(a.ball, self.floats.negative(b.ball))
        if not (a.ball.error or b.ball.error):
            return gap.middle
        reach = gap.error * SLACK * gap.size
        clear = abs(gap.middle) > reach
        self.close |= ~(clear | (reach < WIDE_BELOW))
        return np.where(clear, gap.middle, (a.bits() - b.bits()).view(np.int64))

    def above(self, a: WideInteger, b: WideInteger) -> GateValues:
        return self.gap(a, b) > 0

    def same(self, a: WideInteger, b: WideInteger) -> GateValues:
        return self.gap(a, b) == 0


class Rationals(Machine):
    """GMP's exact rationals, computed one by one. No point is close."""

    add, times, negative, least = np.add, np.multiply, np.negative, np.minimum
    above, same = np.greater, np.equal
    inverse = np.frompyfunc(lambda value: 1 / mpq(value) if value else 0, 1, 1)

    def weight(self, place: int) -> GateValues:
        return self.points[place].astype(object)

    def number(self, value: Fraction) -> GateValues:
        return np.array([mpq(value)], object)

    def one_if(self, truth: GateValues) -> GateValues:
        return truth.astype(int).astype(object)


class RoughFloats:
    """Doubles with no bound, on weights that need not be whole: only to guide a search.

    A truth value is a margin between −1 and 1, which is negative for false.
    """

    add, times, negative, least = np.add, np.multiply, np.negative, np.minimum
    both, negation, number = np.minimum, np.negative, float

    def __init__(self, points: GateValues) -> None:
        self.weight = points.__getitem__

    def inverse(self, a: GateValues) -> GateValues:
        return (a != 0) / (a + (a == 0))

    def one_if(self, margin: GateValues) -> GateValues:
        return (margin >= 0) * 1.0

    def above(self, a: GateValues, b: GateValues) -> GateValues:
        return (a - b) / (abs(a) + abs(b) + 1e-3)

    def same(self, a: GateValues, b: GateValues) -> GateValues:
        return -abs(self.above(a, b))

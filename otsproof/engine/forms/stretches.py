"""Closed forms as one more kind of number.

A `Form` is a function of m on a stretch of sizes. A comparison gives its answer at the stretch's
first size, and ends the stretch where that answer would change. So whatever is computed from forms
holds on all that is left of the stretch, and a few stretches cover every m.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from heapq import heappop, heappush
from numbers import Rational
from typing import Any, TypeVar, cast

from otsproof.engine.forms.powers import FLAT, ONE, NoForm, Powers, Signs, quotient_at, raised
from otsproof.model.arithmetic import Undefined
from otsproof.model.gmp import mpq
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction

MAX_PERIOD = 64
MAX_STEPS = 1000
"""A sign is followed for at most this many steps; the next stretch goes on from there."""
LINEAR = (mpq(1), 1)

T = TypeVar("T")


def rational(value: object) -> Fraction:
    """The value as one of GMP's rationals. No other number has a closed form."""
    if not isinstance(value, Rational):
        raise NoForm("it has a number that is not rational")
    return mpq(cast(Fraction, value))


class Finer(Exception):
    """The stretch must be split by the remainder of t, into as many parts as the argument says."""


@dataclass
class Walk:
    """A pass through all sizes of one problem, with what its stretches share."""

    spend: Callable[[float], None] = lambda microseconds: None
    """Called with the microseconds of each step before it runs; raises to refuse it."""
    known: dict[Hashable, Any] = field(default_factory=dict)
    """A cache of the results that are the same on every stretch."""

    def stretches(
        self, first: int, compute: Callable[[Form], T]
    ) -> Iterator[tuple[Stretch, T | NoForm]]:
        """Stretches that cover every m from `first`, in order, each with `compute(m)` on it."""
        waiting = [(first, 1)]
        while waiting:
            stretch = Stretch(self, *heappop(waiting))
            try:
                yield stretch, compute(stretch.m)
            except NoForm as error:
                yield stretch, error
            except Finer as finer:
                (parts,), period = finer.args, stretch.period
                for part in range(parts):
                    heappush(waiting, (stretch.first + part * period, parts * period))
                continue
            if stretch.end is not None:
                heappush(waiting, (stretch.end, stretch.period))


@dataclass
class Stretch:
    """The sizes `range(first, end, period)`. Each is period·t + a remainder."""

    walk: Walk
    first: int
    period: int
    end: int | None = None

    @property
    def m(self) -> Form:
        return Form(self, Powers.of([(LINEAR, self.period), (FLAT, self.first % self.period)]))

    @property
    def last(self) -> int:
        return (self.end or self.first) - self.period

    def shorten(self) -> None:
        """Cut the stretch down to its first size."""
        self.end = self.first + self.period

    def sign(self, total: Powers) -> int:
        """The sign of a sum at the first size. The stretch is cut where that sign may change."""
        if not total:
            return 0
        signs, t = Signs(total), self.first // self.period
        end = self.first + self.period
        if end == self.end:
            return signs.at(t)
        for count, reached in enumerate(signs.steps(t)):
            self.walk.spend(10 * len(total) * (1 + signs.bits / 1000))
            if reached is None:
                return signs.at(t)
            end = self.first + (reached + 1 - t) * self.period
            if count == MAX_STEPS or (self.end is not None and end >= self.end):
                break
        self.end = min(end, self.end or end)
        return signs.at(t)

    def ratio(self, top: Powers, bottom: Powers = ONE) -> Form | Fraction:
        """A form, or a rational if it is constant. `bottom` must be positive on the stretch."""
        if not top:
            return Fraction(0)
        ((base, degree), c), (growth, e) = bottom.leading(), top.leading()
        if growth == (base, degree) and top == bottom.times(e / c):
            return fraction(e / c)
        if len(bottom) == 1 and degree == 0:
            return Form(self, top * Powers.of([((1 / base, 0), 1 / c)]))
        return Form(self, top.times(1 / abs(c)), bottom.times(1 / abs(c)))

    def split(self, parts: int) -> Exception:
        """The exception to raise for a result that depends on the remainder of t by `parts`."""
        if self.period * parts > MAX_PERIOD:
            return NoForm(f"it depends on the remainder of m by more than {MAX_PERIOD}")
        return Finer(parts)


@dataclass(frozen=True, eq=False)
class Form:
    """A ratio of two sums of powers, whose `bottom` is positive on its stretch."""

    stretch: Stretch
    top: Powers
    bottom: Powers = field(default_factory=lambda: ONE)

    def lifted(self, other: object) -> Form:
        """A number, as a form on the same stretch."""
        if isinstance(other, Form):
            return other
        return Form(self.stretch, Powers.of([(FLAT, rational(other))]))

    def _product(self, a: Powers, b: Powers) -> Powers:
        product = a * b
        self.stretch.walk.spend(5 + 2 * len(a) * len(b))
        return product

    def __add__(self, other: Num) -> Num:
        other, times = self.lifted(other), self._product
        if self.bottom == other.bottom:
            return self.stretch.ratio(self.top + other.top, self.bottom)
        top = times(self.top, other.bottom) + times(other.top, self.bottom)
        return self.stretch.ratio(top, times(self.bottom, other.bottom))

    def __mul__(self, other: Num) -> Num:
        other, times = self.lifted(other), self._product
        if self.bottom == other.top or self.top == other.bottom:
            top, bottom = (self, other) if self.bottom == other.top else (other, self)
            return self.stretch.ratio(top.top, bottom.bottom)
        return self.stretch.ratio(times(self.top, other.top), times(self.bottom, other.bottom))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Form:
        return Form(self.stretch, self.top.times(-1), self.bottom)

    def __sub__(self, other: Num) -> Num:
        return self + -other

    def __rsub__(self, other: Num) -> Num:
        return -self + other

    def __truediv__(self, other: Num) -> Num:
        return self * (1 / self.lifted(other))

    def __rtruediv__(self, other: Num) -> Num:
        if not (sign := self.stretch.sign(self.top)):
            raise Undefined
        return self.stretch.ratio(self.bottom.times(sign), self.top.times(sign)) * other

    def __pow__(self, exponent: int) -> Num:
        if exponent < 0:
            return 1 / self**-exponent
        if exponent < 2:
            return self if exponent else Fraction(1)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __rpow__(self, base: Num) -> Num:
        if not isinstance(base, Rational):
            raise NoForm("it has a power in m whose base is not rational")
        if (line := self.line()) is None:
            raise NoForm("it has a power that is no whole number")
        if base == 0:
            if self < 0:
                raise Undefined
            return Fraction(self == 0)
        if base < 0 and line[0] % 2:
            raise self.stretch.split(2)
        return self.stretch.ratio(self.powers([(base, 1)]))

    def line(self) -> tuple[int, int] | None:
        """The integers a and b for which the form is a·t + b; None if it is never whole."""
        if self.bottom != ONE or self.top.terms.keys() - {LINEAR, FLAT}:
            raise NoForm("a size or a power is not linear in m")
        slope, shift = (self.top.terms.get(growth, mpq(0)) for growth in (LINEAR, FLAT))
        if slope.denominator != 1:
            raise self.stretch.split(int(slope.denominator))
        return (int(slope), int(shift)) if shift.denominator == 1 else None

    def powers(self, terms: list[tuple[Num, Num]]) -> Powers:
        """Σ c·λ^self over the pairs (λ, c). The form must be whole, and no λ may be 0."""
        slope, shift = self.line() or (0, 0)
        self.stretch.walk.spend(5 * len(terms))
        return Powers.of(((raised(base, slope), 0), c * raised(base, shift)) for base, c in terms)

    def _against(self, other: object) -> int:
        """The sign of `self - other`."""
        other, times = self.lifted(other), self._product
        if self.bottom == other.bottom:
            return self.stretch.sign(self.top - other.top)
        return self.stretch.sign(times(self.top, other.bottom) - times(other.top, self.bottom))

    def __lt__(self, other: Num) -> bool:
        return self._against(other) < 0

    def __le__(self, other: Num) -> bool:
        return self._against(other) <= 0

    def __gt__(self, other: Num) -> bool:
        return self._against(other) > 0

    def __ge__(self, other: Num) -> bool:
        return self._against(other) >= 0

    def __eq__(self, other: object) -> bool:
        return self._against(other) == 0

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        return hash(frozenset(self.top.terms.items()))

    def at(self, m: int) -> Fraction | None:
        """The formula's value, also outside the stretch; None where it divides by 0."""
        return quotient_at(self.top, self.bottom, m // self.stretch.period)

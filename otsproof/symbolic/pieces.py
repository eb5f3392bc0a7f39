"""With one parameter: cut its range into pieces on which a computation takes the same branches.

The engine runs on rational functions. Where it branches, it goes the way that it would at one
sample point, and the roots of what it compared bound the piece around that point.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from otsproof.conjectures.coincidences import with_coincidences
from otsproof.formats.parameters import Parameters
from otsproof.model import printing
from otsproof.model.arithmetic import COMPARISONS, Arithmetic, Truth
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction, is_formula, ratio
from otsproof.symbolic.algebraic import Real, between, roots
from otsproof.symbolic.algebraic import value_at as polynomial_at


@dataclass(frozen=True)
class Piece:
    """An interval of the parameter, perhaps a single point, and the result on it."""

    low: Real
    high: Real
    with_low: bool
    with_high: bool
    value: Any

    def __contains__(self, x: Real) -> bool:
        at_end = (self.with_low and x == self.low) or (self.with_high and x == self.high)
        return at_end or self.low < x < self.high


class AtPoint(Arithmetic):
    """Compares rational functions at one point, and notes where the answers could change."""

    def __init__(self, point: Real) -> None:
        self.point, self.critical = point, set[Real]()

    def _sign(self, value: Num) -> int:
        if not is_formula(value):
            return int(value > 0) - int(value < 0)
        return self.point.sign(value.numer) * self.point.sign(value.denom)

    def sign(self, value: Num) -> int:
        if is_formula(value) and value:
            self.critical.update(roots(value.numer), roots(value.denom))
        return self._sign(value)

    def minimum(self, values: Iterable[Num]) -> Num:
        least, *others = values = list(values)
        for value in others:
            least = value if self._sign(value - least) < 0 else least
        for value in values:
            self.sign(value - least)
        return least

    def equal(self, left: Num, right: Num) -> Num:
        return int(self.sign(left - right) == 0)

    def scout(self) -> Arithmetic:
        return AtPoint(self.point)

    def nearby(self, value: Num) -> Num:
        if not is_formula(value):
            return mpq(value)
        self.point.sign(value.denom)  # which leaves the point's interval clear of its roots
        return mpq(ratio(*(polynomial_at(p, self.point.low) for p in (value.numer, value.denom))))

    def vanish(self, values: Sequence[Num]) -> bool:
        return self.sign(sum(value * value for value in values)) == 0

    def divide(self, top: Num, bottom: Num, otherwise: Num = 0) -> Num:
        return ratio(top, bottom) if self.sign(bottom) else otherwise

    def compare(self, relation: str, left: Num, right: Num) -> Truth:
        return COMPARISONS[relation](self.sign(left - right), 0)


def pieces(
    parameters: Parameters, model: Model, compute: Callable[[Model, Num], Any], apart: bool
) -> list[Piece]:
    """`compute(model, parameter)` over the whole range, with like neighbours joined.

    It returns a number, a truth value or None. Each breakpoint is computed by itself.
    `apart` says whether it tells targets apart, so that it matters where they coincide.
    """
    symbol, (span,) = parameters.field.gens[0], parameters.ranges.values()

    def run(point: Real) -> tuple[Any, set[Real]]:
        arithmetic = AtPoint(point)
        for chance in model.sampling:  # the support changes where one of these is 0
            arithmetic.sign(chance)
        here = with_coincidences(model, arithmetic.vanish) if apart else model
        return compute(here.but(arithmetic=arithmetic), symbol), arithmetic.critical

    def at(point: Real) -> Piece:
        if point.rational:
            exact = model.convert(lambda value: parameters.substitute(value, [point.low]))
            exact = with_coincidences(exact) if apart else exact
            return Piece(point, point, True, True, compute(exact, point.low))
        return Piece(point, point, True, True, run(point)[0])

    low, high = map(Real.of, span)
    found, todo = [at(low), at(high)], [(low, high)]
    while todo:
        left, right = todo.pop()
        sample = Real.of(between(left, right))
        value, critical = run(sample)
        start = max([left, *(root for root in critical if root <= sample)])
        end = min([right, *(root for root in critical if root >= sample)])
        if start != end:
            found.append(Piece(start, end, False, False, value))
        found += [at(point) for point in {start, end} - {left, right}]
        todo += [(a, b) for a, b in ((left, start), (end, right)) if a != b]
    return _joined(sorted(found, key=lambda piece: (piece.low, piece.high)))


def overlay(layers: list[list[Piece]], combine: Callable[[list[Any]], Any]) -> list[Piece]:
    """Several cuttings of one range as one, with their results combined."""

    def value(x: Real) -> Any:
        return combine([piece.value for layer in layers for piece in layer if x in piece])

    marks = sorted({end for layer in layers for piece in layer for end in (piece.low, piece.high)})
    found = [Piece(marks[0], marks[0], True, True, value(marks[0]))]
    for left, right in pairwise(marks):
        found.append(Piece(left, right, False, False, value(Real.of(between(left, right)))))
        found.append(Piece(right, right, True, True, value(right)))
    return _joined(found)


def _agree(a: Any, b: Any, where: Real | None) -> bool:
    """Whether two results are the same: everywhere, or at one point."""
    if any(value is None or isinstance(value, bool) for value in (a, b)):
        return a is b
    if where is None:
        return bool(a - b == 0)
    if any(is_formula(value) and where.sign(value.denom) == 0 for value in (a, b)):
        return False
    return AtPoint(where).sign(a - b) == 0


def _joined(alternating: list[Piece]) -> list[Piece]:
    joined = [alternating[0]]
    for piece in alternating[1:]:
        last = joined[-1]
        point = next((p.low for p in (piece, last) if p.low == p.high), None)
        if _agree(last.value, piece.value, point):
            value = piece.value if last.low == last.high else last.value
            joined[-1] = Piece(last.low, piece.high, last.with_low, piece.with_high, value)
        else:
            joined.append(piece)
    return joined


def interval_text(piece: Piece, name: str) -> str:
    """Such as "0 <= e < 1/3"."""
    low, high = (printing.text(end.expression()) for end in (piece.low, piece.high))
    if piece.low == piece.high:
        return f"{name} = {low}"
    return (
        f"{low} {'<=' if piece.with_low else '<'} {name} {'<=' if piece.with_high else '<'} {high}"
    )


def value_at(layer: list[Piece], x: Num) -> Any:
    return next(piece.value for piece in layer if Real.of(x) in piece)


def probes_of(piece: Piece) -> list[Num]:
    """Its rational ends, and rationals inside it: a simple one, and one near each end."""
    ends = [end.low for end in (piece.low, piece.high) if end.rational]
    if piece.low == piece.high:
        return ends
    sample: Num = sample_of(piece)
    near_low = near_high = sample
    for _ in range(10):
        near_low = between(piece.low, Real.of(near_low))
        near_high = between(Real.of(near_high), piece.high)
    return [*ends, sample, near_low, near_high]


def sample_of(piece: Piece) -> Num | None:
    """A simple rational in the piece, if it has one."""
    if piece.low == piece.high:
        return piece.low.low if piece.low.rational else None
    inner = between(piece.low, piece.high)
    simpler = (
        fraction(inner).limit_denominator(2**bits)
        for bits in range(inner.denominator.bit_length() + 1)
    )
    return next(x for x in simpler if piece.low < Real.of(x) < piece.high)

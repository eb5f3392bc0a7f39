"""Whether a loss L is of negative type: zᵀLz ≤ 0 for every z that sums to 0. With evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from otsproof.model.arithmetic import Arithmetic, Truth
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.number_types import Matrix, Num, RationalNum
from otsproof.model.numbers import dot, fraction, integers


@dataclass(frozen=True)
class SumOfSquares:
    """−zᵀLz = Σ weight · (form · z)² whenever Σz = 0, and each weight is positive."""

    squares: tuple[tuple[Fraction, tuple[Fraction, ...]], ...]


@dataclass(frozen=True)
class Violation:
    """Σz = 0 and zᵀLz > 0."""

    z: tuple[int, ...]


def quadratic_form(loss: Sequence[Sequence[Num]], z: Sequence[Num]) -> Num:
    return dot(z, (dot(row, z) for row in loss))


@lru_cache(maxsize=256)
def decide(loss: Matrix) -> SumOfSquares | Violation:
    """Complete squares in −zᵀLz, on a basis of the vectors that sum to 0.

    Only the symmetric part of L matters. Each basis vector is taken in turn: a negative value
    there is a violation, and a positive one is a square, after which the rest of the basis is
    made orthogonal to it.
    """
    labels = range(len(loss))
    form = [[-mpq(loss[a][b] + loss[b][a]) / 2 for b in labels] for a in labels]

    basis: list[list[RationalNum]]
    basis = [[int(a == y) - int(a == labels[-1]) for a in labels] for y in labels[:-1]]
    squares = []
    while basis:
        pivot = basis.pop(0)
        image = [dot(row, pivot) for row in form]
        value = mpq(dot(image, pivot))
        if value < 0:
            return _violation(pivot)
        if value == 0:
            for other in basis:  # a form that is 0 at the pivot, but not flat there, changes sign
                if slope := dot(image, other):
                    height = mpq(quadratic_form(form, other))
                    return _violation(_minus(other, (height + 1) / (2 * slope), pivot))
            continue
        squares.append((fraction(value), tuple(fraction(entry / value) for entry in image)))
        basis = [_minus(other, dot(image, other) / value, pivot) for other in basis]
    return SumOfSquares(tuple(squares))


def _minus(u: list[RationalNum], factor: Fraction, v: list[RationalNum]) -> list[RationalNum]:
    """u − factor · v."""
    return [a - factor * b for a, b in zip(u, v, strict=True)]


def _violation(z: list[RationalNum]) -> Violation:
    return Violation(tuple(integers(z)[0]))


def is_negative_type(model: Model) -> bool:
    return isinstance(decide(model.label_losses), SumOfSquares)


def negative_type_condition(loss: Matrix, arithmetic: Arithmetic) -> Truth:
    """Negative type, for a loss that may be symbolic: no principal minor of the form is < 0."""
    last = len(loss) - 1

    def form(a: int, b: int) -> Num:
        return loss[a][last] + loss[last][b] - loss[a][b] - loss[last][last]

    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Num:
        return sum(
            (-1) ** i
            * (form(rows[0], c) + form(c, rows[0]))
            * (minor(rows[1:], columns[:i] + columns[i + 1 :]) if rows[1:] else 1)
            for i, c in enumerate(columns)
        )

    subsets = (s for size in range(1, last + 1) for s in combinations(range(last), size))
    return arithmetic.every([arithmetic.compare(">=", minor(s, s), 0) for s in subsets])

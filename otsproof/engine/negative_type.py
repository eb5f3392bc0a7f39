"""Decide whether zᵀLz ≤ 0 for every z that sums to 0, with evidence either way."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from otsproof.model.arithmetic import Arithmetic, Truth
from otsproof.model.core import Model
from otsproof.model.number_types import Matrix, Num, Vector
from otsproof.model.numbers import dot, integers


@dataclass(frozen=True)
class SumOfSquares:
    """−zᵀLz = Σ weight · (form · z)² whenever Σz = 0, and each weight is positive."""

    squares: tuple[tuple[Fraction, Vector], ...]


@dataclass(frozen=True)
class Violation:
    """Σz = 0 and zᵀLz > 0."""

    z: tuple[int, ...]


def quadratic_form(loss: Matrix, z: Vector) -> Num:
    return dot(z, (dot(row, z) for row in loss))


@lru_cache(maxsize=256)
def decide(loss: Matrix) -> SumOfSquares | Violation:
    """Complete squares in −zᵀLz, on a basis of the vectors that sum to 0.

    Only the symmetric part of L matters. Each basis vector is taken in turn: a negative value
    there is a violation, and a positive one is a square, after which the rest of the basis is
    made orthogonal to it.
    """
    import sympy

    r = len(loss)
    matrix = sympy.Matrix(
        [[sympy.Rational(v.numerator, v.denominator) for v in row] for row in loss]
    )
    form = -(matrix + matrix.T) / 2
    basis = [sympy.eye(r)[:, y] - sympy.eye(r)[:, r - 1] for y in range(r - 1)]
    squares = []
    while basis:
        pivot = basis.pop(0)
        image = form * pivot
        value = image.dot(pivot)
        if value < 0:
            return _violation(pivot)
        if value == 0:
            for other in basis:  # a form that is 0 at the pivot, but not flat there, changes sign
                if slope := image.dot(other):
                    return _violation(other - pivot * ((form * other).dot(other) + 1) / (2 * slope))
            continue
        squares.append((_fraction(value), tuple(map(_fraction, image / value))))
        basis = [other - pivot * image.dot(other) / value for other in basis]
    return SumOfSquares(tuple(squares))


def _fraction(number: Num) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _violation(vector: Num) -> Violation:
    return Violation(tuple(integers(map(_fraction, vector))[0]))


def is_negative_type(model: Model) -> bool:
    return isinstance(decide(model.label_losses), SumOfSquares)


def negative_type_condition(loss: Matrix, arithmetic: Arithmetic) -> Truth:
    """The same for a loss that may be symbolic: no principal minor of the form is negative."""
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

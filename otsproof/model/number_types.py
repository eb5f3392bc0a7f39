"""The types of number, from the most general to the most special.

`Num` is all that the engine may assume, since it also runs on z3's terms, on formulas and on
recorded circuits. Those cannot be compared with `<`, so mypy rejects such a comparison of two
`Num`s: branch through `model.arithmetic` instead.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import repeat
from typing import Any, Protocol, TypeAlias, cast


class Num(Protocol):
    """Anything with +, −, × and /. Each kind mixes with the rationals and with its own kind."""

    def __add__(self, other: Any, /) -> Num: ...
    def __radd__(self, other: Any, /) -> Num: ...
    def __sub__(self, other: Any, /) -> Num: ...
    def __rsub__(self, other: Any, /) -> Num: ...
    def __mul__(self, other: Any, /) -> Num: ...
    def __rmul__(self, other: Any, /) -> Num: ...
    def __truediv__(self, other: Any, /) -> Num: ...
    def __rtruediv__(self, other: Any, /) -> Num: ...
    def __pow__(self, exponent: int, /) -> Num: ...
    def __neg__(self) -> Num: ...
    def __hash__(self) -> int: ...


class OrderedNum(Num, Protocol):
    """A number that can also be compared: a rational, an exact irrational, or a float."""

    def __lt__(self, other: Any, /) -> bool: ...
    def __le__(self, other: Any, /) -> bool: ...
    def __gt__(self, other: Any, /) -> bool: ...
    def __ge__(self, other: Any, /) -> bool: ...
    def __neg__(self) -> OrderedNum: ...
    def __abs__(self) -> OrderedNum: ...
    def __float__(self) -> float: ...


class RationalFunction(Num, Protocol):
    """A quotient of two of sympy's polynomials in a problem's parameters. sympy has no types."""

    numer: Any
    denom: Any

    def as_expr(self) -> Any: ...


RationalNum: TypeAlias = int | Fraction
"""An exact rational. GMP's integers and rationals stand in for these two types."""

Vector: TypeAlias = tuple[Num, ...]
Matrix: TypeAlias = tuple[Vector, ...]


@dataclass(frozen=True)
class ComputedRow(Sequence[Num]):
    """The vector of `function(first, value)` for each value, which is never stored.

    A regression may have thousands of labels, and so square matrices that are too large to hold.
    """

    function: Callable[[Any, Any], Num]
    first: object
    values: Sequence[object] = field(compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, position: Any) -> Any:
        return self.function(self.first, self.values[position])

    def __iter__(self) -> Iterator[Num]:
        return map(self.function, repeat(self.first), self.values)

    def as_vector(self) -> Vector:
        return cast(Vector, self)


def as_ordered(value: Num) -> OrderedNum:
    """The number itself, where the caller knows that the model's numbers are not symbolic."""
    return cast(OrderedNum, value)


def as_rational(value: Num) -> RationalNum:
    """The number itself, where the caller knows that the model's numbers are rational."""
    return cast(RationalNum, value)

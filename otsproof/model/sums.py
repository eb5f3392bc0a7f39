"""Sparse sums, and their printing: of logarithms, of powers of m, and of a target's unknowns.

A sparse sum is a dict from each monomial to its coefficient, which is never 0.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar, cast

from otsproof.model.number_types import Num, RationalNum
from otsproof.model.numbers import latex_fraction, nonzero, show

M = TypeVar("M")
"""The type of a monomial."""
C = TypeVar("C", bound=Num)
"""The type of a coefficient, which is closed under + and ×."""
V = TypeVar("V")
"""The type of a variable."""


def collected(terms: Iterable[tuple[M, C]]) -> dict[M, C]:
    """The sum of these terms, each a monomial with a coefficient."""
    total: dict[M, Num] = {}
    for monomial, coefficient in terms:
        total[monomial] = total.get(monomial, 0) + coefficient
    for monomial in [monomial for monomial, coefficient in total.items() if coefficient == 0]:
        del total[monomial]
    return cast("dict[M, C]", total)


def added(left: Mapping[M, C], right: Mapping[M, C]) -> dict[M, C]:
    """The sum of two sparse sums. Only the terms of `right` are visited."""
    total: dict[M, Num] = dict(left)
    for monomial, coefficient in right.items():
        if nonzero(both := total.pop(monomial, 0) + coefficient):
            total[monomial] = both
    return cast("dict[M, C]", total)


def multiplied(left: Mapping[M, C], right: Mapping[M, C], times: Callable[[M, M], M]) -> dict[M, C]:
    """The product of two sparse sums, where `times` multiplies two monomials."""
    terms = ((times(u, v), a * b) for u, a in left.items() for v, b in right.items())
    return cast("dict[M, C]", collected(terms))


def monomial_product(
    left: frozenset[tuple[V, int]], right: frozenset[tuple[V, int]]
) -> frozenset[tuple[V, int]]:
    """The product of two monomials, each a set of variables with their powers."""
    if not (left and right):
        return left or right
    return frozenset(added(dict(left), dict(right)).items())


class Notation(NamedTuple):
    """How a term of a sum is written."""

    number: Callable[[Num], str]
    power: str
    """A format for a base and its exponent."""
    times: str
    quotient: Callable[[str, list[str]], str]
    """A numerator over the factors of a denominator."""

    def term(self, coefficient: RationalNum, factors: Sequence[tuple[str, int]]) -> str:
        """A rational times powers. Negative powers go below the fraction's bar.

        >>> TEXT.term(-2, [("x", 3), ("y", -1)])
        '-2*x**3/y'
        """
        above = self._factors(abs(coefficient.numerator), factors)
        below = self._factors(coefficient.denominator, [(base, -k) for base, k in factors])
        text = self.times.join(above) or "1"
        if below:
            text = self.quotient(text, below)
        return f"-{text}" if coefficient < 0 else text

    def _factors(self, whole: int, factors: Sequence[tuple[str, int]]) -> list[str]:
        """The factors on one side of the bar: an integer, and powers with positive exponents."""
        texts = [base if k == 1 else self.power.format(base, k) for base, k in factors if k > 0]
        return texts if whole == 1 else [self.number(whole), *texts]


def _text_quotient(top: str, below: list[str]) -> str:
    return f"{top}/{below[0]}" if len(below) == 1 else f"{top}/({'*'.join(below)})"


def _latex_quotient(top: str, below: list[str]) -> str:
    return "\\frac{" + top + "}{" + r"\,".join(below) + "}"


TEXT = Notation(show, "{}**{}", "*", _text_quotient)
LATEX = Notation(latex_fraction, "{}^{{{}}}", r"\,", _latex_quotient)


def sum_text(terms: Iterable[str]) -> str:
    """Written terms as a sum, in text or in LaTeX.

    >>> sum_text(["x", "-y", "z"])
    'x - y + z'
    """
    return " + ".join(terms).replace("+ -", "- ")

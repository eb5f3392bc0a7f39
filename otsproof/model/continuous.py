"""A target drawn from a Dirichlet law, as unknowns. A risk is then a polynomial in them.

A polynomial has an exact mean, by the law's moments. It has no order, so comparing it is refused.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from math import prod
from typing import NamedTuple, NoReturn, TypeAlias

from otsproof.model.designs import Training
from otsproof.model.errors import InputError, LimitError
from otsproof.model.number_types import Matrix, Num, Vector
from otsproof.model.numbers import ratio
from otsproof.model.priors import Dirichlet
from otsproof.model.reals import Infinite
from otsproof.model.sums import added, monomial_product, multiplied

MAX_PRODUCTS = 200_000


class Urn(NamedTuple):
    """A distribution over the labels, drawn from Dirichlet(alpha). Urns are independent."""

    owner: Hashable
    input: int
    alpha: Vector


Monomial: TypeAlias = frozenset[tuple[tuple[Urn, int], int]]
"""Unknowns with their powers. An unknown is an urn's probability of a label other than the last."""


@dataclass(frozen=True)
class Polynomial:
    """A polynomial that is not constant. Two different ones are equal with probability 0."""

    terms: frozenset[tuple[Monomial, Num]]

    def __add__(self, other: Num) -> Num:
        return _number(added(dict(self.terms), _terms(other)))

    def __mul__(self, other: Num) -> Num:
        if isinstance(other, Infinite):  # the sign of the product is not known
            raise InputError("on a Dirichlet target, an infinite loss is exact only as a mean cost")
        factor = _terms(other)
        if len(self.terms) * len(factor) > MAX_PRODUCTS:
            raise LimitError("under a Dirichlet law, this product of risks has too many terms")
        return _number(multiplied(dict(self.terms), factor, monomial_product))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Num:
        return self * -1

    def __sub__(self, other: Num) -> Num:
        return self + other * -1

    def __rsub__(self, other: Num) -> Num:
        return -self + other

    def __truediv__(self, other: Num) -> Num:
        return self * ratio(1, other)

    def __pow__(self, power: int) -> Num:
        return prod([self] * power)

    def _refuse(self, *other: Num) -> NoReturn:
        raise InputError(
            "under a Dirichlet law the target, or the choice of gibbs, is continuous, and so is "
            "this variable: its tails, its extremes and its distribution cannot be exact. "
            "E and Var of sums and products of it are; or use a prior that lists its targets"
        )

    __lt__ = __le__ = __gt__ = __ge__ = __rtruediv__ = __float__ = _sympy_ = _refuse
    _op_priority = 100  # so that sympy leaves its sums and products with a polynomial to this class


def _terms(value: Num) -> dict[Monomial, Num]:
    return dict(value.terms) if isinstance(value, Polynomial) else {frozenset(): value}


def _number(terms: dict[Monomial, Num]) -> Num:
    """The polynomial with these terms, or its value if it is constant."""
    return Polynomial(frozenset(terms.items())) if any(terms) else terms.get(frozenset(), 0)


def unknown_target(prior: Dirichlet, n: int, r: int, d: Training, owner: Hashable) -> Matrix:
    """A target drawn from the posterior after d. Targets of different owners are independent."""
    counts = Counter(prior.place(x, y) for x, y in d)

    def row(x: int) -> Vector:
        urn = Urn(owner, x, tuple(a + counts[x, y] for y, a in enumerate(prior.alpha)))
        first = [_number({frozenset([((urn, y), 1)]): 1}) for y in range(len(urn.alpha) - 1)]
        return (*first, 1 - sum(first))

    return prior.target(row, n, r)


def discrete(value: Num) -> Num:
    """The value itself; an input error if it depends on the unknowns."""
    return value._refuse() if isinstance(value, Polynomial) else value


def mean_of(value: Num) -> Num:
    """The mean of a value over the unknowns, if it has any."""
    if not isinstance(value, Polynomial):
        return value
    return sum(multiple * _moment(monomial) for monomial, multiple in value.terms)


def _moment(monomial: Monomial) -> Num:
    """The mean of a monomial: the chance that Pólya's urns give each label that many times."""
    moment: Num = 1
    drawn = Counter[Urn]()
    for (urn, y), power in monomial:
        for i in range(power):
            moment *= ratio(urn.alpha[y] + i, sum(urn.alpha) + drawn[urn])
            drawn[urn] += 1
    return moment

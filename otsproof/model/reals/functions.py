"""log2, log, exp and sqrt. Outside its domain each is undefined. A float gives a float."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from otsproof.model.arithmetic import Undefined
from otsproof.model.errors import LimitError
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction
from otsproof.model.reals.coprime import SMALL, factors
from otsproof.model.reals.order import Infinite
from otsproof.model.reals.values import (
    MAX_POWER_BITS,
    Applied,
    Real,
    logarithms_of,
    of_atom,
    of_logarithms,
    terms_of,
)

MAX_EXPONENT = 10**6
LOG_2 = of_atom(Applied("log", Fraction(2)))


def log2(value: Num) -> Num:
    """In bits.

    >>> log2(Fraction(9, 8)), log2(6) - log2(3)
    (2*log2(3) - 3, Fraction(1, 1))
    """
    if value <= 0:
        raise Undefined
    if isinstance(value, float):
        return math.log2(value)
    if isinstance(value, Infinite):
        return value
    if not isinstance(value, Real):
        return _of_rational(int(value.numerator), int(value.denominator))
    match [(multiple, *product) for product, multiple in terms_of(value).items()]:
        case [(multiple, (Applied("exp", exponent), power))]:
            return log2(multiple) + power * exponent / LOG_2
        case [(multiple, (Applied("sqrt", square), 1))]:
            return log2(multiple) + log2(square) / 2
    return of_atom(Applied("log2", value))


@lru_cache(maxsize=4096)
def _of_rational(top: int, bottom: int) -> Num:
    return of_logarithms(factors(top) | {base: -k for base, k in factors(bottom).items()})


def sum_of_log2(multiples: Mapping[Num, Num]) -> Num:
    """Σ k · log₂ x, for positive rationals x. It is far quicker than adding them one by one."""
    if any(isinstance(x, float) for pair in multiples.items() for x in pair):
        return sum(k * math.log2(x) for x, k in multiples.items())
    by_base: dict[int, Num] = defaultdict(int)
    for x, multiple in multiples.items():
        for whole, k in ((x.numerator, multiple), (x.denominator, -multiple)):
            for base, power in factors(int(whole)).items():
                by_base[base] += k * power
    sums = [of_logarithms({base: k for base, k in by_base.items() if base < SMALL})]
    sums += (of_logarithms({base: k}) for base, k in by_base.items() if base > SMALL)
    while sums[1:]:  # in pairs, so that each basis is joined to one of about its length
        sums = [sum(sums[i + 1 : i + 2], sums[i]) for i in range(0, len(sums), 2)]
    return sums[0]


def log(value: Num) -> Num:
    return log2(value) * LOG_2


def exp(value: Num) -> Num:
    """With base e.

    >>> exp(2 * log(3)), exp(-1)
    (Fraction(9, 1), exp(-1))
    """
    if isinstance(value, float):
        return math.exp(value)
    if isinstance(value, Infinite):
        return value if value > 0 else Fraction(0)
    if not -MAX_EXPONENT <= value <= MAX_EXPONENT:
        raise LimitError(f"exp takes a number between -{MAX_EXPONENT} and {MAX_EXPONENT}")
    powers = logarithms_of(value / LOG_2)
    if powers is not None and all(k.denominator == 1 for k in powers.values()):
        bits = sum(abs(k) * base.bit_length() for base, k in powers.items())
        if bits <= MAX_POWER_BITS:
            return math.prod((Fraction(b) ** int(k) for b, k in powers.items()), start=Fraction(1))
    return of_atom(Applied("exp", value if isinstance(value, Real) else fraction(value)))


def sqrt(value: Num) -> Num:
    """The root that is not negative.

    >>> sqrt(Fraction(9, 4)), sqrt(Fraction(4, 3))
    (Fraction(3, 2), 2*sqrt(3)/3)
    """
    if value < 0:
        raise Undefined
    if isinstance(value, float):
        return math.sqrt(value)
    if isinstance(value, Infinite):
        return value
    if isinstance(value, Real):
        return of_atom(Applied("sqrt", value))
    root: Num = Fraction(value != 0, int(value.denominator))
    for base, power in factors(int(value.numerator * value.denominator) or 1).items():
        whole = math.isqrt(base)
        root *= (whole if whole**2 == base else of_atom(Applied("sqrt", Fraction(base)))) ** power
    return root

"""Sums of terms c·tᵏ·λᵗ in a whole number t ≥ 0, with rational c and λ > 0, and their signs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from otsproof.model.gmp import mpq, mpz
from otsproof.model.number_types import Num
from otsproof.model.numbers import balanced_sum, integers

MAX_PRODUCTS = 10**6
"""The most pairs of terms in one product of two sums."""
MAX_BITS = 10**7
"""The longest power that is ever written out."""

Growth: TypeAlias = tuple[Num, int]
"""λ and k. Of two terms, the one with the greater pair outgrows the other."""
FLAT: Growth = (mpq(1), 0)


class NoForm(Exception):
    """There is no closed form, or it is out of reach. The message says why."""


def length(value: Num) -> int:
    """In bits; 0 for 0 and ±1, whose powers stay short."""
    return int(max(abs(value.numerator), value.denominator) - 1).bit_length()


def raised(base: Num, exponent: int) -> Num:
    if length(base) * abs(exponent) > MAX_BITS:
        raise NoForm("a power is too long to compute")
    return mpq(base) ** (exponent if length(base) or not base else exponent % 2)


class Powers:
    def __init__(self, terms: Iterable[tuple[Growth, Num]] = ()) -> None:
        gathered: dict[Growth, Num] = {}
        for growth, c in terms:
            gathered[growth] = gathered.get(growth, 0) + c
        self.terms = {growth: mpq(c) for growth, c in gathered.items() if c}

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Powers) and self.terms == other.terms

    def __add__(self, other: Powers) -> Powers:
        return Powers([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: Powers) -> Powers:
        return self + other.times(-1)

    def __mul__(self, other: Powers) -> Powers:
        if self == ONE or other == ONE:
            return other if self == ONE else self
        if len(self) * len(other) > MAX_PRODUCTS:
            raise NoForm(f"it needs a product of sums of {len(self)} and {len(other)} powers")
        return Powers(
            ((a * b, j + k), c * e)
            for (a, j), c in self.terms.items()
            for (b, k), e in other.terms.items()
        )

    def times(self, factor: Num) -> Powers:
        return Powers((growth, factor * c) for growth, c in self.terms.items())

    def leading(self) -> tuple[Growth, Num]:
        """The dominant term of a sum that is not 0."""
        return max(self.terms.items())

    def at(self, t: int) -> Num:
        return balanced_sum(c * t**k * raised(base, t) for (base, k), c in self.terms.items())


ONE = Powers([(FLAT, 1)])


class Signs:
    """Those of a sum that is not 0. Divided by its dominant term's growth, it is Σ c·tᵈ·(p/q)ᵗ.

    Each factor is monotone, so its values at the ends of a stretch bound it there. Bounds are
    whole multiples of a small power of 2, and are rounded outwards.
    """

    def __init__(self, total: Powers) -> None:
        (top, degree), lead = total.leading()
        self.lead, self.eventual = degree, 1 if lead > 0 else -1
        whole = integers(total.terms.values(), mpz)[0]
        self.terms = sorted(
            ((base / top, k - degree, c) for (base, k), c in zip(total.terms, whole, strict=True)),
            reverse=True,
        )
        drop = max(0, self.terms[0][2].bit_length() - 64)
        self.short = [
            (int(ratio.numerator), int(ratio.denominator), d, int(abs(c) >> drop), c > 0)
            for ratio, d, c in self.terms
        ]
        self.dropped = int(drop > 0)
        self.bits = 64 + max(term[3] for term in self.short).bit_length()
        self.degree = max(abs(d) for _, d, _ in self.terms)

    def at(self, t: int) -> int:
        for sign in (1, -1) if t else ():
            if self.keeps(sign, t, t):
                return sign
        value = Powers(((ratio, d + self.lead), c) for ratio, d, c in self.terms).at(t)
        return int(value > 0) - int(value < 0)

    def keeps(self, sign: int, first: int, last: int | None) -> bool:
        """Whether bounds show this sign from `first` ≥ 1 to `last`, or for ever."""
        if last is None and sign != self.eventual:
            return False
        bits, margin = self.bits + (2 + self.degree) * (last or first).bit_length(), 0
        for p, q, d, c, positive in self.short:
            if positive != (sign > 0):  # the most that it can take away
                if last is None and d > 0 and (first + 1) ** d * p > first**d * q:
                    return False  # it is still growing
                t = last if last and d > 0 else first
                most = (c + self.dropped) * _power(p, q, first, bits, up=True)
                margin -= most * t**d if d >= 0 else most // t**-d + 1
            elif last:  # the least that it can add
                least = c * _power(p, q, last, bits, up=False)
                margin += least * first**d if d >= 0 else least // last**-d
            elif p == q and d == 0:
                margin += c << bits
        return margin > 0

    def steps(self, start: int) -> Iterator[int | None]:
        """Ever later t, up to which the sign is that at `start`. None means for ever."""
        sign, reached, step = self.at(start), start, 1
        while sign:
            if self.keeps(sign, reached + 1, None):
                yield None
                return
            while step > 1 and not self.keeps(sign, reached + 1, reached + step):
                step //= 2
            if step == 1 and self.at(reached + 1) != sign:
                return
            reached, step = reached + step, 2 * step
            yield reached


def _power(p: int, q: int, t: int, bits: int, up: bool) -> int:
    """(p/q)ᵗ·2^bits, by squaring, with every step rounded up or down."""
    slack = (1 << bits) - 1 if up else 0
    base, result = ((p << bits) + (q - 1 if up else 0)) // q, 1 << bits
    while t and p != q:
        if t & 1:
            result = (result * base + slack) >> bits
        base, t = (base * base + slack) >> bits, t >> 1
    return result

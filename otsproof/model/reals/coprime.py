"""Integers as products of powers of coprime ones. Only small primes are ever divided out.

The logarithms of coprime integers above 1 are linearly independent over the rationals, as
factorisation is unique. So over such a basis, a sum of logarithms is 0 only if each multiple is.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from math import isqrt, prod
from typing import TypeAlias

from otsproof.model.gmp import gcd, mpz, remove

Factors: TypeAlias = dict[int, int]
"""Each factor with its exponent."""

SMALL = 1000
_PRIMES = [p for p in range(2, SMALL) if all(p % k for k in range(2, isqrt(p) + 1))]
_PRIMORIAL = mpz(prod(_PRIMES))


def factors(number: int) -> Factors:
    """The prime factors below `SMALL`, and the cofactor that remains.

    >>> factors(12 * 1009 * 1013)
    {2: 2, 3: 1, 1022117: 1}
    """
    powers, small = {}, int(gcd(number, _PRIMORIAL))
    for prime in _PRIMES:
        if small == 1:
            break
        if small % prime == 0:
            number, powers[prime] = remove(number, prime)
            small //= prime
    return powers if number == 1 else powers | {int(number): 1}


def common_basis(left: Set[int], right: Set[int]) -> dict[int, Factors]:
    """Join two coprime bases into one: each member that shares a factor, over the new basis.

    >>> common_basis({6, 7}, {10, 7})
    {6: {2: 1, 3: 1}, 10: {2: 1, 5: 1}}
    """
    split: dict[int, Factors] = defaultdict(dict)
    for a, b in _sharing(list(left - right), list(right - left)):
        for factor in _basis_of([_part(a, b), _part(b, a)]):
            split[a][factor], split[b][factor] = remove(a, factor)[1], remove(b, factor)[1]
    for member, powers in split.items():
        if (rest := member // prod(factor**k for factor, k in powers.items())) > 1:
            powers[rest] = 1
    return dict(split)


def _sharing(left: Sequence[int], right: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The pairs that are not coprime. One gcd of two products clears all pairs at once."""
    if not left or not right or (shared := gcd(_product(left), _product(right))) == 1:
        return
    left, right = ([k for k in side if gcd(k, shared) > 1] for side in (left, right))
    if len(left) == len(right) == 1:
        yield left[0], right[0]
    else:
        fewer, more = sorted((left, right), key=len)
        yield from _sharing(fewer, more[::2])
        yield from _sharing(fewer, more[1::2])


def _product(numbers: Sequence[int]) -> int:
    if len(numbers) < 16:
        return prod(map(mpz, numbers))
    return _product(numbers[::2]) * _product(numbers[1::2])


def _part(number: int, other: int) -> int:
    """The greatest divisor of `number` whose primes all divide `other`."""
    rest = number
    while (shared := gcd(rest, other)) > 1:
        rest = remove(rest, shared)[0]
    return int(number // rest)


def _basis_of(numbers: list[int]) -> list[int]:
    """A coprime basis for a few numbers, by splitting any two at their gcd."""
    basis: list[int] = []
    while numbers:
        a = numbers.pop()
        if (b := next((b for b in basis if gcd(a, b) > 1), None)) is not None:
            basis.remove(b)
            shared = gcd(a, b)
            numbers += map(int, (shared, remove(a, shared)[0], remove(b, shared)[0]))
        elif a > 1:
            basis.append(a)
    return basis

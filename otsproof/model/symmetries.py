"""Permutations of inputs and labels, and hypothesis classes up to such symmetries.

A word is a function from n inputs to r labels. Words are numbered in lexicographic order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, chain, combinations, islice, permutations, product, takewhile
from math import comb, factorial
from typing import Any, NamedTuple, TypeAlias

from otsproof.model.alphabets import Word
from otsproof.model.priors import Target, all_words

Permutation: TypeAlias = tuple[int, ...]
Members: TypeAlias = tuple[int, ...]
"""A class, as the numbers of its words in increasing order."""

MOST_SYMMETRIES = 4000
MOST_SWAPPED = 12
MOST_SORTED = 64
MOST_COMPARISONS = 3 * 10**7
"""The limit on the work of finding the classes of one size: about a second's worth."""


class Symmetry(NamedTuple):
    """Input x takes the place of input `order[x]`, whose label y becomes `labels[x][y]`."""

    order: Permutation
    labels: tuple[Permutation, ...]

    def of(self, word: Word) -> Word:
        return bytes(new[word[x]] for x, new in zip(self.order, self.labels, strict=True))

    def of_target(self, target: Target) -> Target:
        if isinstance(target, bytes):
            return self.of(target)
        pairs = zip(self.order, self.labels, strict=True)
        return tuple(tuple(target[x][new.index(y)] for y in sorted(new)) for x, new in pairs)

    @property
    def moves_inputs(self) -> bool:
        return list(self.order) != sorted(self.order)

    @property
    def moves_labels(self) -> bool:
        return any(list(new) != sorted(new) for new in self.labels)

    @property
    def relabels_alike(self) -> bool:
        """Whether the labels are renamed in the same way at all inputs."""
        return len(set(self.labels)) == 1


@cache
def symmetries(n: int, r: int) -> list[Symmetry]:
    """All symmetries but the identity, if they are few; or else swaps and the mirror image."""
    order, labels = tuple(range(n)), tuple(range(r))
    if max(n, r) < 8 and factorial(n) * factorial(r) ** n <= MOST_SYMMETRIES:
        renamings = list(product(permutations(labels), repeat=n))
        return [Symmetry(*both) for both in product(permutations(order), renamings)][1:]
    same = (labels,) * n
    found = [Symmetry(new, same) for new in [*_swaps(n), order[::-1]]]
    for swap in _swaps(r):
        at_one = ((*same[:x], swap, *same[x + 1 :]) for x in range(n))
        found += [Symmetry(order, new) for new in [(swap,) * n, *at_one]]
    return [each for each in dict.fromkeys(found) if each.moves_inputs or each.moves_labels]


def _swaps(count: int) -> Iterator[Permutation]:
    for a, b in combinations(range(min(count, MOST_SWAPPED)), 2):
        yield tuple({a: b, b: a}.get(i, i) for i in range(count))


@dataclass(frozen=True)
class Classes:
    """The first classes of each size: none of the symmetries takes them to an earlier class.

    A first class stays first without its last word, so each size grows from the one before
    (Read, 1978). Where that would take too long, every class of the size is listed instead.

    >>> classes = Classes(3, 2, tuple(symmetries(3, 2)))
    >>> [classes.count(size) for size in range(1, 9)]
    [1, 3, 3, 6, 3, 3, 1, 1]
    """

    n: int
    r: int
    up_to: tuple[Symmetry, ...]

    @property
    def words(self) -> int:
        return int(self.r**self.n)

    def total(self, most: int) -> int | None:
        """The number of classes of all sizes; None if it is more than `most`."""
        sums = accumulate(map(self.count, range(1, self.words + 1)))
        few = list(takewhile(most.__ge__, sums))
        return few[-1] if len(few) == self.words else None

    def count(self, size: int) -> int:
        firsts = _firsts(self, size)
        return comb(self.words, size) if firsts is None else len(firsts)

    def of_size(self, size: int, skip: int = 0) -> Iterator[Members]:
        firsts = _firsts(self, size)
        every = combinations(range(self.words), size)
        return islice(every if firsts is None else firsts, skip, None)

    def __iter__(self) -> Iterator[Members]:
        return chain.from_iterable(map(self.of_size, range(1, self.words + 1)))

    def __hash__(self) -> int:
        return hash((self.n, self.r, len(self.up_to)))

    @cached_property
    def _images(self) -> Any:
        """A NumPy array with the number of the image of each word under each symmetry."""
        import numpy as np

        words = np.array([list(word) for word in all_words(self.n, self.r)])
        inputs, worth = np.arange(self.n), self.r ** np.arange(self.n)[::-1]
        return np.array([np.array(new)[inputs, words[:, old]] @ worth for old, new in self.up_to])

    def is_first(self, members: Sequence[int]) -> bool:
        images = self._images[:, members]
        images.sort()
        gaps = images - members
        return bool(gaps[range(len(gaps)), (gaps != 0).argmax(axis=1)].min() >= 0)


@cache
def _firsts(classes: Classes, size: int) -> list[Members] | None:
    """The first classes of this size; None where every class is listed instead."""
    if size == 0:
        return [()]
    if size > min(classes.words, MOST_SORTED) or not classes.up_to:
        return None
    if (smaller := _firsts(classes, size - 1)) is None:
        return None
    lasts = [range(max(members, default=-1) + 1, classes.words) for members in smaller]
    if sum(map(len, lasts)) * (len(classes.up_to) * size + 500) > MOST_COMPARISONS:
        return None
    grown = (
        (*members, last) for members, some in zip(smaller, lasts, strict=True) for last in some
    )
    return list(filter(classes.is_first, grown))

"""Designs: how the training set and the test pair are drawn.

A design is two functions, `next_pair` and `test_pair`. Each gives the law of an (input, label)
pair, given the target f and the training pairs d so far. The joint table and the reference engine
need nothing else. Here f[x][y] is the probability of seeing label y at input x, noise included.

To add a design, subclass `Design`, write either function, and enter the class in `SIZES`.
"""

from collections.abc import Hashable, Iterable
from math import prod
from typing import Protocol, TypeAlias, final

from otsproof.model.number_types import Matrix, Num, Vector
from otsproof.model.numbers import nonzero, ratio

Pair: TypeAlias = tuple[int, int]
"""The position of an input, and that of its label."""
Training: TypeAlias = tuple[Pair, ...]
"""A training set: its pairs, in the order drawn."""
PairLaw: TypeAlias = dict[Pair, Num]
"""The probability of each pair that can occur.

If these sum to less than 1, the other runs of the experiment are discarded: every result is
conditioned on a run that is not.
"""
InputLaw: TypeAlias = list[tuple[int, Num]]
"""Each input that can occur, with its probability."""


def input_law(chances: Vector) -> InputLaw:
    """The inputs whose probability is not 0."""
    return [(x, chance) for x, chance in enumerate(chances) if nonzero(chance)]


def labelled(inputs: InputLaw, f: Matrix) -> PairLaw:
    """The law of an input drawn from `inputs`, together with the label that f then gives it."""
    return {
        (x, y): drawn * shown
        for x, drawn in inputs
        for y, shown in enumerate(f[x])
        if nonzero(shown)
    }


class Design:
    """By default, each input is drawn from the sampling, and the test follows the key `test`.

    The class attributes are promises that let the engine work faster. The defaults promise nothing.
    """

    counted, symbol = "draws", "m"
    """What a size counts, and its letter, for headings."""
    repeats = True
    """Whether an input can be drawn twice."""
    ignores_order = False
    """Whether both functions, and the likelihood, stay the same when d is reordered."""
    vertical = False
    """Whether the target affects only the labels, and never which inputs are drawn or tested."""
    independent = False
    """Whether the design is `Draws` or `Distinct`, the only two that fast paths know."""

    def __init__(self, sampling: Vector, test: str | Vector) -> None:
        self.sampled = input_law(sampling)
        self.off_training = test == "ots"
        self.tests_as_sampled = isinstance(test, str)
        self.test_weights = sampling if isinstance(test, str) else test
        """P(q | d) is in proportion to these: off the training set, at the unseen inputs only."""
        self._last_test: tuple[frozenset[int], InputLaw] | None = None

    def next_pair(self, f: Matrix, d: Training) -> PairLaw:
        """The law of the training pair that follows d."""
        return labelled(self.sampled, f)

    def test_pair(self, f: Matrix, d: Training) -> PairLaw:
        """The law of the test point and its label. It is empty if d leaves no test point."""
        return labelled(self.test_points(x for x, _ in d), f)

    def test_points(self, seen: Iterable[int]) -> InputLaw:
        """P(q | d) as the key `test` defines it, for a training set with these inputs."""
        excluded = frozenset(seen if self.off_training else ())
        if self._last_test is None or self._last_test[0] != excluded:
            points = [(q, p) for q, p in input_law(self.test_weights) if q not in excluded]
            if self.off_training:
                unseen = sum(p for _, p in points)
                points = [(q, ratio(p, unseen)) for q, p in points]
            self._last_test = excluded, points
        return self._last_test[1]

    def test_depends_on(self, d: Training) -> Hashable:
        """The part of d that `test_pair` reads, for use as the key of a cache."""
        if not self.independent:
            return d
        return frozenset(x for x, _ in d) if self.off_training else None

    def likelihood(self, f: Matrix, d: Training) -> Num:
        """P(d | f), up to a factor that is the same for every f."""
        if self.vertical:
            return prod(f[x][y] for x, y in d)
        return prod(self.next_pair(f, d[:i]).get(pair, 0) for i, pair in enumerate(d))

    def largest_size(self, tested: bool = True) -> int | None:
        """The largest size that can occur (if `tested`, with a test point), or None if all can."""
        return 0 if tested and self.off_training and len(self.sampled) < 2 else None

    def can_see_all(self, size: int) -> bool:
        """Whether some training sets of this size, but not all, may leave no test point."""
        return self.repeats and self.off_training and size >= len(self.sampled) > 1


@final
class Draws(Design):
    """Independent draws from the sampling: the papers' m."""

    ignores_order = vertical = independent = True


@final
class Distinct(Design):
    """Independent draws, given that no input is drawn twice: the papers' m′."""

    counted, symbol = "distinct inputs", "m′"
    repeats = False
    ignores_order = vertical = independent = True

    def next_pair(self, f: Matrix, d: Training) -> PairLaw:
        seen = dict(d)
        return labelled([(x, chance) for x, chance in self.sampled if x not in seen], f)

    def largest_size(self, tested: bool = True) -> int | None:
        return len(self.sampled) - 1 if tested and self.off_training else len(self.sampled)


SIZES: dict[str, type[Design]] = {"draws": Draws, "distinct": Distinct}
"""The design for each value of a problem's key `size`."""


class Sampler(Protocol):
    """A rule that picks each input in the light of the pairs so far, as in Baxter's theorem."""

    def next_input(self, f: Matrix, d: Training) -> Vector:
        """The probability of each input. A vertical sampler does not look at f."""

    def test(self, d: Training) -> Vector:
        """P(q | d), which must sum to 1."""


class Adaptive(Design):
    """A sampler picks the training inputs and the test point, in place of `sampling` and `test`."""

    def __init__(self, sampling: Vector, sampler: Sampler) -> None:
        super().__init__(sampling, "iid")
        self.sampler = sampler

    def next_pair(self, f: Matrix, d: Training) -> PairLaw:
        return labelled(input_law(self.sampler.next_input(f, d)), f)

    def test_pair(self, f: Matrix, d: Training) -> PairLaw:
        return labelled(input_law(self.sampler.test(d)), f)

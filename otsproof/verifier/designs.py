"""Designs, which say how the training set and the test pair are drawn, and their one stream.

A design is two functions, `next_pair` and `test_pair`. Each gives the law of an (input, label)
pair, given the target f and the training pairs d so far. Every sum over training sets runs over
`Design.training_sets`. To add a design, subclass `Design`, write either function, and enter the
class in `DESIGNS`: it then has counterexamples, and proofs for every prior.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, groupby, pairwise, product
from math import comb, factorial, prod
from typing import final

from .polynomials import ONE, ZERO, Value
from .reading import Matrix, Vector, Word

Pair = tuple[int, int]
"""The position of an input, and that of its label."""
Pairs = tuple[Pair, ...]
PairLaw = dict[Pair, Fraction]
"""The probability of each pair that can occur."""
InputLaw = list[tuple[int, Fraction]]


@dataclass(frozen=True)
class Target:
    weight: Value
    word: Word | None
    """The label at each input, if the target is a function."""
    clean: Matrix
    """The distribution of the label at each input, before the noise."""
    shown: Matrix
    """The distribution of the label at each input, after the noise."""


def labelled(inputs: InputLaw, f: Target) -> PairLaw:
    """The law of an input that is drawn from `inputs`, with the label that f then gives it."""
    return {
        (x, y): drawn * shown for x, drawn in inputs for y, shown in enumerate(f.shown[x]) if shown
    }


class Design:
    """By default, each input is drawn from the sampling, and the test follows the key `test`."""

    in_words = "sizes in draws"
    independent = False
    """Whether the design is `Draws` or `Distinct`. Only then is the order of the pairs summed.

    The rules for polynomials, seen sets, every size and the minimax decline any other design.
    """
    repeats = True
    """Whether an input can be drawn twice."""

    def __init__(self, sampling: Vector, test: str | Vector) -> None:
        self.sampled = [(x, chance) for x, chance in enumerate(sampling) if chance]
        self.test = test

    def next_pair(self, f: Target, d: Pairs) -> PairLaw:
        """The law of the pair that follows d. If it sums to less than 1, other runs are dropped."""
        return labelled(self.sampled, f)

    def test_pair(self, f: Target, d: Pairs) -> PairLaw:
        """The law of the test point and its label. It sums to 1, or is empty if d leaves none."""
        return labelled(self.test_points([x for x, _ in d]), f)

    def test_points(self, seen: Sequence[int]) -> InputLaw:
        """P(q | d) as the key `test` defines it, for a training set with these inputs."""
        match self.test:
            case tuple() as chances:
                return [(q, chance) for q, chance in enumerate(chances) if chance]
            case "iid":
                return self.sampled
            case "ots":
                unseen = [(q, chance) for q, chance in self.sampled if q not in seen]
                mass = sum(chance for _, chance in unseen)
                return [(q, chance / mass) for q, chance in unseen]
        raise NotImplementedError(f"the test {self.test} has no meaning")

    def likelihood(self, f: Target, d: Pairs) -> Fraction:
        """P(d | f), up to a factor that is the same for every f."""
        if self.independent:
            return prod((f.shown[x][y] for x, y in d), start=ONE)
        steps = (self.next_pair(f, d[:i]).get(pair, ZERO) for i, pair in enumerate(d))
        return prod(steps, start=ONE)

    def training_sets(self, f: Target, cuts: Sequence[int]) -> Iterator[tuple[Pairs, Fraction]]:
        """Each training set that can occur, with P(d | f).

        The `cuts` rise from 0 to the size. By rule `counts`, an independent design lists the pairs
        between two cuts in sorted order only, with the probability of all their orders.
        """
        lengths = [end - start for start, end in pairwise(cuts)]
        if not self.independent:
            lengths = [1] * cuts[-1]
        stack: list[Iterator[tuple[Pairs, Fraction]]] = [iter([((), ONE)])]
        while stack:  # depth first, as there may be too many blocks to recur on
            start = next(stack[-1], None)
            if start is None:
                stack.pop()
            elif len(stack) > len(lengths):
                yield start
            else:
                stack.append(self._extensions(f, *start, lengths[len(stack) - 1]))

    def _extensions(
        self, f: Target, d: Pairs, chance: Fraction, length: int
    ) -> Iterator[tuple[Pairs, Fraction]]:
        """The training set d with each sorted block of so many further pairs."""
        law = self.next_pair(f, d)
        blocks: Iterable[Pairs] = combinations_with_replacement(sorted(law), length)
        if not self.repeats:
            by_input = [list(pairs) for _, pairs in groupby(sorted(law), lambda pair: pair[0])]
            blocks = sorted(b for some in combinations(by_input, length) for b in product(*some))
        for block in blocks:
            powers = (law[pair] ** times for pair, times in Counter(block).items())
            yield d + block, prod(powers, start=chance * orders(block))

    def count(self, f: Target, cuts: Sequence[int]) -> int:
        """Under an independent design, a bound on the number of `training_sets`."""
        pairs = len(self.next_pair(f, ()))
        lengths = [end - start for start, end in pairwise(cuts)]
        return prod(comb(pairs + k - 1 if self.repeats else pairs, k) for k in lengths)


@final
class Draws(Design):
    """Independent draws from the sampling: the papers' m."""

    independent = True


@final
class Distinct(Design):
    """Independent draws, given that no input is drawn twice: the papers' m′."""

    in_words = "sizes in distinct inputs"
    independent, repeats = True, False

    def next_pair(self, f: Target, d: Pairs) -> PairLaw:
        seen = dict(d)
        return labelled([(x, chance) for x, chance in self.sampled if x not in seen], f)


DESIGNS: dict[str, type[Design]] = {"draws": Draws, "distinct": Distinct}
"""The design for each value of a problem's key `size`."""


def orders(items: Sequence[object]) -> int:
    """The number of different orders of some items, of which some may be equal."""
    return factorial(len(items)) // prod(map(factorial, Counter(items).values()))


def signed_masses(seen: Fraction, new: Iterable[Fraction]) -> Counter[Fraction]:
    """Inclusion and exclusion, for inputs of total mass `seen` and new inputs of these masses.

    The probability that k draws keep to those inputs, and show every new one, is Σ sign · massᵏ.
    """
    signs = Counter({seen: 1})
    for chance in new:
        without, signs = signs, Counter({mass + chance: sign for mass, sign in signs.items()})
        signs.subtract(without)
    return signs

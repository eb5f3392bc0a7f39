"""The kinds of hole: a key of the problem that a conjecture leaves open, as in prior = "any".

A hole is filled from some blocks of numbers. A point gives whole weights to every block, and all
search methods work on points. A word is a function on the inputs, as the list of its labels.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import compress, islice
from typing import TypeAlias, TypeVar

from otsproof.model.core import Model
from otsproof.model.losses import Loss
from otsproof.model.number_types import Matrix, Num, Vector
from otsproof.model.numbers import nonzero
from otsproof.model.priors import Mixture, Noise, Target, all_words, even_noise, identity
from otsproof.model.symmetries import Classes

T = TypeVar("T")
STOCHASTIC_TARGETS = 2
"""How many stochastic targets an "any-stochastic" prior has, beside the functions."""
DRAWN_WORDS = 32
"""The most words of a class that is drawn at random."""

Point: TypeAlias = tuple[tuple[int, ...], ...]
Range: TypeAlias = tuple[Fraction, Fraction]
Hole: TypeAlias = str | Range
"""The name of one of `KINDS`; or the range of a parameter, or of a rate of noise."""
Divide: TypeAlias = Callable[[Num, Num], Num]

words_of = cache(all_words)


@dataclass(frozen=True)
class Block:
    """Numbers that belong together. All but a loss are weights, to be normalised."""

    key: str
    kind: str
    """What indexes the entries: "inputs", "words", "members" (the words of the class), "labels",
    "range" (two ends), "loss" or "class" (all words, of which those with weight belong to it)."""
    length: int
    classes: Classes | None = None
    """For a class: the classes to enumerate, one for each orbit under the symmetries."""

    @property
    def is_distribution(self) -> bool:
        return self.kind != "loss"

    def values(self, weights: Sequence[Num], divide: Divide) -> Vector:
        """The numbers that weights stand for. A loss's last weight is its denominator less 1."""
        if self.is_distribution:
            total = sum(weights)
            return tuple(divide(weight, total) for weight in weights)
        return tuple(divide(weight, weights[-1] + 1) for weight in weights[:-1])

    def rounded(self, weights: Sequence[float], scale: int) -> tuple[int, ...]:
        """Whole weights with nearly the same values, the largest of which is `scale`."""
        if not self.is_distribution:
            weights = [*weights[:-1], weights[-1] + 1]
        largest = max(weights)
        whole = [round(weight * scale / largest) for weight in weights]
        if not self.is_distribution:
            whole[-1] = max(0, whole[-1] - 1)
        return tuple(whole)


def total_weight(point: Point) -> int:
    return sum(map(sum, point))


def by_block(blocks: Iterable[Block], weights: Iterable[T]) -> tuple[tuple[T, ...], ...]:
    """Cut a flat list of weights into the weights of each block."""
    rest = iter(weights)
    return tuple(tuple(islice(rest, block.length)) for block in blocks)


def roundings(
    blocks: Sequence[Block], weights: Sequence[Sequence[float]], scales: Iterable[int]
) -> Iterator[Point]:
    """For each scale, a point near these weights in which each block's largest is the scale."""
    for scale in scales:
        yield tuple(block.rounded(part, scale) for block, part in zip(blocks, weights, strict=True))


@dataclass(frozen=True)
class HoleKind:
    scope: str
    """What the hole ranges over, as a verdict says it."""
    blocks: Callable[[Model], list[tuple[str, int]]]
    """The kind and the length of each block."""
    fill: Callable[[Model, list[Vector]], object]
    """The key's value, from the values of its blocks."""
    complete: bool = True
    """Whether the blocks can give every value that the hole stands for."""


def _over_inputs(scope: str) -> HoleKind:
    return HoleKind(scope, lambda base: [("inputs", base.n)], lambda _, values: values[0])


def _target_blocks(stochastic: int, base: Model) -> list[tuple[str, int]]:
    """A weight for each target, and then the rows of the stochastic ones."""
    rows = [("labels", base.r)] * (base.n * stochastic)
    return [("words", base.r**base.n + stochastic), *rows]


def _mixture(base: Model, values: list[Vector]) -> Mixture:
    n, (weights, *rows) = base.n, values
    stochastic = [tuple(rows[i : i + n]) for i in range(0, len(rows), n)]
    return _weighted([*words_of(n, base.r), *stochastic], weights)


def _weighted(targets: Sequence[Target], weights: Vector) -> Mixture:
    kept = [i for i, weight in enumerate(weights) if nonzero(weight)]
    return Mixture(tuple(targets[i] for i in kept), tuple(weights[i] for i in kept), True)


def _over_functions(scope: str) -> HoleKind:
    return HoleKind(scope, partial(_target_blocks, 0), _mixture)


def _over_targets(key: str) -> HoleKind:
    scope = f"any {key} on functions and {STOCHASTIC_TARGETS} stochastic targets"
    return HoleKind(scope, partial(_target_blocks, STOCHASTIC_TARGETS), _mixture, complete=False)


def _over_the_class(key: str) -> HoleKind:
    def members(base: Model) -> Sequence[Target]:
        return base.the_class(f'{key} = "in-class"')

    def fill(base: Model, values: list[Vector]) -> Mixture:
        """If the class is a hole too, there are more weights than words, and they wrap around."""
        (weights,), size = values, len(members(base))
        return _weighted(members(base), tuple(sum(weights[i::size]) for i in range(size)))

    return HoleKind(f"any {key} in the class", lambda b: [("members", len(members(b)))], fill)


def _noise(base: Model, channel: Matrix | list[Vector]) -> Noise:
    return None if tuple(channel) == identity(base.r) else (tuple(channel),) * base.n


def _loss(base: Model, values: list[Vector]) -> Loss:
    (entries,) = values
    return Loss(tuple(entries[i : i + base.r] for i in range(0, len(entries), base.r)))


KINDS: dict[tuple[str, str], HoleKind] = {
    ("hypotheses", "any"): HoleKind(
        "any class",
        lambda base: [("class", base.r**base.n)],
        lambda base, values: tuple(compress(words_of(base.n, base.r), values[0])),
    ),
    ("sampling", "any"): _over_inputs("any sampling"),
    ("test", "any"): _over_inputs("any fixed test distribution"),
    ("prior", "any"): _over_functions("any prior on functions"),
    ("prior", "any-stochastic"): _over_targets("prior"),
    ("prior", "in-class"): _over_the_class("prior"),
    ("truth", "any"): _over_functions("any truth on functions only (no stochastic target)"),
    ("truth", "any-stochastic"): _over_targets("truth"),
    ("truth", "in-class"): _over_the_class("truth"),
    ("truth", "any-distribution"): HoleKind(
        "any one truth, with any distribution of labels at each input",
        lambda base: [("labels", base.r)] * base.n,
        lambda base, rows: _weighted([tuple(rows)], (1,)),
    ),
    ("noise", "any"): HoleKind("any noise matrix", lambda b: [("labels", b.r)] * b.r, _noise),
    ("test_noise", "any"): HoleKind(
        "any noise matrix on the test label",
        lambda base: [("labels", base.r)] * base.r,
        lambda base, rows: (tuple(rows),) * base.n,
    ),
    ("test_labels", "any"): HoleKind(
        "any weights of the test labels", lambda b: [("labels", b.r)], lambda _, rows: rows[0]
    ),
    ("loss", "any"): HoleKind(
        "any non-negative loss", lambda b: [("loss", len(b.guesses) * b.r + 1)], _loss
    ),
}
"""The kinds by key and name, in the order of a point's blocks."""


def blocks_of(key: str, hole: Hole, base: Model) -> list[Block]:
    parts = KINDS[key, hole].blocks(base) if isinstance(hole, str) else [("range", 2)]
    return [Block(key, kind, length) for kind, length in parts]


def filled(key: str, hole: Hole, base: Model, values: list[Vector]) -> object:
    """The value of a model's key. Only the two keys for noise have ranges."""
    if isinstance(hole, str):
        return KINDS[key, hole].fill(base, values)
    channel = even_noise(within(hole, values[0]), base.r)
    return _noise(base, channel) if key == "noise" else (channel,) * base.n


def within(span: Range, values: Vector) -> Num:
    return span[0] + (span[1] - span[0]) * values[1]

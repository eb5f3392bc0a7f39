"""Losses, tie rules and targets in whole numbers, for the paths of particular learners."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import wraps
from operator import getitem
from typing import Any, NamedTuple, Self, TypeVar

from otsproof.engine.prices import (
    bits_of,
)
from otsproof.model.alphabets import Word
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import mpq
from otsproof.model.learners import Learner
from otsproof.model.number_types import Matrix, Num, Vector
from otsproof.model.numbers import integers
from otsproof.model.priors import Dirichlet, Radial, identity, observed

MAX_LABELS = 10**7
"""The most labels, over all targets, that these paths read."""

T = TypeVar("T")


@per_model
def _answers(model: Model) -> dict[tuple[str, Learner], Any]:
    return {}


def per_learner(function: Callable[[Model, Learner], T]) -> Callable[[Model, Learner], T]:
    """As `per_model`, with an answer for each learner."""

    @wraps(function)
    def cached(model: Model, learner: Learner) -> T:
        if (key := (function.__name__, learner)) not in _answers(model):
            _answers(model)[key] = function(model, learner)
        answer: T = _answers(model)[key]
        return answer

    return cached


class Losses(NamedTuple):
    """A loss is (`low` + an entry of `matrix`) / `scale`, and no entry is negative."""

    matrix: list[list[int]]
    low: int
    scale: int

    @classmethod
    def of(cls, rows: Matrix) -> Self:
        flat, scale = integers(entry for row in rows for entry in row)
        low, r = min(flat), len(rows[0])
        return cls([[e - low for e in flat[i : i + r]] for i in range(0, len(flat), r)], low, scale)

    def mean(self, top: Num, bottom: Num) -> Num:
        """The loss, where the entries' mean is this quotient."""
        return (mpq(top) / bottom + self.low) / self.scale


def least(costs: Sequence[Num], rule: str | Word = "split", wanted: int | None = None) -> list[int]:
    """The options that the tie rule takes, each alike. A tie word wants one of them."""
    lowest = min(costs)
    tied = [option for option, cost in enumerate(costs) if cost == lowest]
    if rule == "split":
        return tied
    return [wanted] if wanted in tied else tied[-1:] if rule == "last" else tied[:1]


def preferred_guesses(model: Model) -> Sequence[int | None]:
    """At each input, the guess that a tie word wants."""
    return model.ties if isinstance(model.ties, bytes) else [None] * model.n


def preferred_labels(model: Model) -> list[int | None]:
    """The same, where that guess is a label."""
    labels, values = model.labels.positions, model.guesses.values
    return [None if g is None else labels.get(values[g]) for g in preferred_guesses(model)]


def is_listed(model: Model) -> bool:
    """Whether nature's targets are few enough to read one by one."""
    return not isinstance(model.nature, Dirichlet) and model.nature.count * model.n <= MAX_LABELS


class Targets(NamedTuple):
    """Nature's targets, noise included, as words over the label distributions that occur."""

    weights: Counter[tuple[int, ...]]
    shows: list[tuple[int, ...]]
    """Each of those distributions, all with one sum. Without noise, the first r are the labels."""


@per_model
def targets_of(model: Model) -> Targets:
    nature, r, letters = model.nature.listed(), model.r, dict[Vector, int]()

    def spelt(rows: Matrix) -> tuple[int, ...]:
        return tuple(letters.setdefault(row, len(letters)) for row in rows)

    channels = model.noise or [identity(r)] * model.n
    through = {key: spelt(c) for key, c in {id(c): c for c in channels}.items()}
    by_input = [through[id(channel)] for channel in channels]
    weights: Counter[tuple[int, ...]] = Counter()
    for f, weight in zip(nature.targets, integers(nature.weights)[0], strict=True):
        if weight and isinstance(f, bytes):
            weights[tuple(map(getitem, by_input, f))] += weight
        elif weight:
            weights[spelt(observed(f, r, model.noise))] += weight
    flat = integers(chance for row in letters for chance in row)[0]
    return Targets(weights, [tuple(flat[i : i + r]) for i in range(0, len(flat), r)])


@per_model
def sampling_bits(model: Model) -> float:
    return bits_of(model.sampling)


@per_model
def weight_bits(model: Model) -> float:
    """The length of nature's total weight, found without listing a family."""
    nature = model.nature
    if isinstance(nature, Radial):
        farthest = min(nature.distances[-1], model.n - model.n // model.r)
        return bits_of(nature.weights) + nature.shell(farthest).bit_length()
    return bits_of(nature.alpha if isinstance(nature, Dirichlet) else nature.weights)


def loss_entries(model: Model) -> int:
    return model.r * len(model.guesses)

"""No noise, and a learner whose class holds the target: only the version space matters.

A version space is a bit mask: of the learner's hypotheses that fit the data, and above them, of
nature's targets that do. The event that the data leave it is a polynomial, as in `misses`. Inputs
that no hypothesis or target tells apart are taken together.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from math import lcm
from operator import mul, sub
from typing import NamedTuple

from otsproof.engine.fast import misses
from otsproof.engine.fast.whole import MAX_LABELS, Losses, least, per_learner, preferred_guesses
from otsproof.model.alphabets import Word
from otsproof.model.core import Model
from otsproof.model.gmp import mpq
from otsproof.model.learners import (
    Bayes,
    Gibbs,
    Learner,
    LeastTrainingLoss,
    MostProbableTarget,
    as_guesses,
    is_bayes,
    is_gibbs,
)
from otsproof.model.number_types import Num
from otsproof.model.numbers import balanced_sum, integers
from otsproof.model.priors import Prior

MAX_WORDS = 20_000


class Column(NamedTuple):
    """What the words have at an input."""

    says: tuple[int, ...]
    """For each label, or guess of ERM, the hypotheses that say it."""
    sides: tuple[int, ...]
    """For each label that a target gives, the hypotheses and targets that fit it."""
    gives: tuple[int, ...]
    """For each label, the targets that give it."""
    preferred: int | None


def _weighted(prior: Prior) -> dict[Word, int]:
    listed, weights = prior.listed(), defaultdict[Word, int](int)
    for word, weight in zip(listed.targets, integers(listed.weights)[0], strict=True):
        if weight and isinstance(word, bytes):
            weights[word] += weight
    return weights


def _masks(letters: bytes, count: int) -> list[int]:
    """For each letter, the places that have it."""
    backwards = letters[::-1]
    return [int(backwards.translate(b"0" * y + b"1" + b"0" * (255 - y)), 2) for y in range(count)]


def members(mask: int) -> list[int]:
    return [i for i, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]


def _weigher(weights: Sequence[int]) -> Callable[[int], int]:
    if set(weights) == {1}:
        return int.bit_count
    return cache(lambda mask: sum(map(weights.__getitem__, members(mask))))


class Lattice:
    """The version spaces of one learner on one problem."""

    def __init__(self, model: Model, learner: Learner) -> None:
        self.model, self.learner, self.losses = model, learner, Losses.of(model.loss.matrix)
        self.targets = _weighted(model.nature)
        self._against = list(zip(*self.losses.matrix, strict=True))
        self.erm = isinstance(learner, LeastTrainingLoss)
        if isinstance(learner, LeastTrainingLoss):
            self.words = list(learner.words(model))
            self.weights = [1] * len(self.words)
            self.fits = [least(losses) for losses in self._against]
        else:
            prior = _weighted(model.prior)
            self.words, self.weights = list(prior), list(prior.values())
            self.fits = [[y] for y in range(model.r)]
        self.hypotheses = (1 << len(self.words)) - 1
        self.everything = (1 << len(self.words) + len(self.targets)) - 1

    @cached_property
    def realisable(self) -> bool:
        """Whether some hypothesis fits each target at every input."""
        best, words = bytes(fits[0] for fits in self.fits).ljust(256), set(self.words)
        return all(f.translate(best) in words for f in self.targets)

    @cached_property
    def columns(self) -> dict[Column, list[int]]:
        """The inputs that have each column."""
        model, alike = self.model, defaultdict(list)
        said, given = (map(bytes, zip(*words, strict=True)) for words in (self.words, self.targets))
        for x, key in enumerate(zip(said, given, preferred_guesses(model), strict=True)):
            alike[key].append(x)
        columns = {}
        for (letters, labels, preferred), inputs in alike.items():
            says = _masks(letters, len(model.guesses) if self.erm else model.r)
            gives = _masks(labels, model.r)
            sides = tuple(
                targets << len(self.words) | sum(says[g] for g in fits)
                for targets, fits in zip(gives, self.fits, strict=True)
                if targets
            )
            columns[Column(tuple(says), sides, tuple(gives), preferred)] = inputs
        return columns

    def events(self, most: int) -> dict[int, dict[int, int]]:
        """Each version space that `most` pairs can leave, with the event that the data do."""
        marks, shift = misses.marks(self.model), len(self.words)
        events, needs = {self.everything: {0: 1}}, {self.everything: 0}
        for column, inputs in self.columns.items():
            mark, sides = sum(marks[x] for x in inputs), column.sides
            for space in split_by(sides, list(events)) if mark else ():
                hit, more = events[space], needs[space] + 1
                events[space] = {code + mark: c for code, c in hit.items()}
                if more > most:
                    continue
                _add(hit, events[space], -1)  # times 1 − v^mark
                for side in sides:
                    if (smaller := space & side) >> shift:
                        if more <= needs.get(smaller, more):
                            needs[smaller] = more
                        _add(events.setdefault(smaller, {}), hit, 1)
        return events

    def chosen(self, space: int) -> int:
        """The hypotheses that the learner draws from, or that Bayes weighs."""
        mask, rule = space & self.hypotheses, self.model.ties
        if type(self.learner) is MostProbableTarget:
            mask = next(mask & level for level in self._levels if mask & level)
        elif not self.erm:
            return mask
        if rule == "split":
            return mask
        if rule == "last":
            return 1 << mask.bit_length() - 1
        return mask & self._preferred or mask & -mask

    @cached_property
    def _levels(self) -> list[int]:
        """The hypotheses of each weight, from the greatest."""
        levels: dict[int, int] = defaultdict(int)
        for i, weight in enumerate(self.weights):
            levels[weight] |= 1 << i
        return [levels[weight] for weight in sorted(levels, reverse=True)]

    @cached_property
    def _preferred(self) -> int:
        """The hypothesis that is the tie word, if one is."""
        model = self.model
        spelt = self.words if self.erm else [as_guesses(model, word) for word in self.words]
        return next((1 << i for i, word in enumerate(spelt) if word == model.ties), 0)

    @cached_property
    def scale(self) -> int:
        """The denominator of `prices` and `floor`."""
        return self.losses.scale * self._shares

    @cached_property
    def _shares(self) -> int:
        """`map` may split a tie between the guesses for one label."""
        split = type(self.learner) is MostProbableTarget and self.model.ties == "split"
        return lcm(*(len(least(losses)) for losses in self._against)) if split else 1

    @cached_property
    def floor(self) -> list[int]:
        """For each label, the loss of a hypothesis that fits it."""
        if is_gibbs(self.learner):
            return [row[y] for y, row in enumerate(self._losses_of_saying(None))]
        return [(min(losses) + self.losses.low) * self._shares for losses in self._against]

    def prices(self, preferred: int | None) -> list[list[int]]:
        """The loss of what a hypothesis says, or Bayes guesses, on each label, less `floor`."""
        return [list(map(sub, row, self.floor)) for row in self._losses_of_saying(preferred)]

    def _losses_of_saying(self, preferred: int | None) -> list[list[int]]:
        model, (matrix, low, _) = self.model, self.losses
        if is_gibbs(self.learner):
            guessed = [[model.guesses.positions[label]] for label in model.labels.values]
        elif type(self.learner) is MostProbableTarget:
            guessed = [least(losses, model.ties, preferred) for losses in self._against]
        else:
            guessed = [[g] for g in range(len(matrix))]
        return [
            [sum(losses[g] + low for g in gs) * self._shares // len(gs) for losses in self._against]
            for gs in guessed
        ]


def split_by(sides: Sequence[int], spaces: list[int]) -> list[int]:
    """Those that a pair at this input would make smaller."""
    for side in sides:
        spaces = [space for space in spaces if space & side != space]
    return spaces


def _add(event: dict[int, int], other: dict[int, int], sign: int) -> None:
    for code, c in other.items():
        if total := event.get(code, 0) + sign * c:
            event[code] = total
        else:
            del event[code]


@per_learner
def lattice_of(model: Model, learner: Learner) -> Lattice:
    return Lattice(model, learner)


def serves(model: Model, learner: Learner, sizes: Sequence[int]) -> bool:
    if type(learner) is LeastTrainingLoss:
        words = len(learner.words(model))
    elif type(learner) in (Bayes, Gibbs, MostProbableTarget) and model.prior.on_functions:
        words = model.prior.count
    else:
        return False
    words = max(words, model.nature.count)
    few = words <= MAX_WORDS and words * model.n <= MAX_LABELS
    exact = model.noise is None and model.nature.on_functions
    return few and exact and lattice_of(model, learner).realisable


def costs(model: Model, learner: Learner, sizes: Sequence[int]) -> list[Num]:
    return misses.means(model, cost_terms(model, learner, sizes[-1]), sizes)


def cost_terms(model: Model, learner: Learner, most: int) -> misses.Terms:
    """Σ test weight · cost, for up to `most` pairs. From n pairs on, it holds at every size."""
    lattice = lattice_of(model, learner)
    events, parts = lattice.events(most), defaultdict(list)
    for bottom, tops in _costs_above_fitting(lattice, list(events)).items():
        sums: dict[int, int] = defaultdict(int)
        for space, top in tops.items():
            for code, c in events[space].items():
                sums[code] += c * top
        for code, top in sums.items():
            parts[code].append(mpq(top, bottom))
    for code, cost in _costs_of_fitting(lattice):
        parts[code].append(cost)
    total = sum(lattice.targets.values()) * lattice.scale
    return {code: balanced_sum(each) / total for code, each in parts.items()}


def _costs_of_fitting(lattice: Lattice) -> Iterator[tuple[int, Num]]:
    mass, model = _weigher(list(lattice.targets.values())), lattice.model
    asked, unseen = misses.test_weights(model), misses.unseen_marks(model)
    for column, inputs in lattice.columns.items() if any(lattice.floor) else ():
        cost = mpq(sum(map(mul, lattice.floor, map(mass, column.gives))))
        yield from ((unseen[q], asked[q] * cost) for q in inputs)


def _costs_above_fitting(lattice: Lattice, spaces: list[int]) -> dict[int, dict[int, int]]:
    """By denominator and space: over its targets and the test points that split it, all unseen."""
    model, shift, bayes = lattice.model, len(lattice.words), is_bayes(lattice.learner)
    believed, true = _weigher(lattice.weights), _weigher(list(lattice.targets.values()))
    asked, prices = misses.test_weights(model), cache(lattice.prices)
    chosen = {space: lattice.chosen(space) for space in spaces}
    tops: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for column, inputs in lattice.columns.items():
        says, sides, gives, preferred = column
        weight, above = sum(asked[q] for q in inputs), prices(preferred)
        for space in split_by(sides, spaces) if weight else ():
            alive = space >> shift
            truth = [true(alive & targets) for targets in gives]
            risks = [sum(map(mul, losses, truth)) for losses in above]
            if bayes and model.truth is None:
                tops[1][space] += weight * min(risks)
                continue
            row = [believed(chosen[space] & hypotheses) for hypotheses in says]
            if bayes:
                expected = [sum(map(mul, losses, row)) for losses in above]
                guesses = least(expected, model.ties, preferred)
                row = [int(g in guesses) for g in range(len(above))]
            tops[sum(row)][space] += weight * sum(map(mul, row, risks))
    return tops

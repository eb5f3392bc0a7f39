"""ERM on any data: a recursion over the inputs, on the differences of training loss.

Hypotheses that agree on the inputs still to come will keep their differences, so of each such
group only the leaders are kept. Targets are merged likewise. The test point is dealt out on the
way, as one more pair. Majority is ERM over the constant words, and so it is served too.

Each state has a series in the size, packed into one integer. In draws that is Σ weight · tᵐ/m!,
made whole by the factorial of the largest size.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import factorial, gcd, log2, prod
from typing import NamedTuple, TypeAlias

from otsproof.engine.counting import missed_sets
from otsproof.engine.counting.missed_sets import count_codes
from otsproof.engine.counting.whole_numbers import Losses, is_listed, per_learner, targets_of
from otsproof.engine.draws import splits
from otsproof.engine.paths.base import Estimate, Path, Request
from otsproof.engine.prices import (
    CALL,
    OUT_OF_REACH,
    STEP,
    addition,
    binomial,
    capped,
    multiplication,
)
from otsproof.engine.seen_sets import (
    sampling_weights,
    test_weights,
    total_mass,
    weight_groups,
)
from otsproof.model.alphabets import Word
from otsproof.model.core import Model, per_model
from otsproof.model.gmp import mpq, mpz, unpack
from otsproof.model.learners import Learner, LeastTrainingLoss, Majority
from otsproof.model.number_types import Num
from otsproof.model.numbers import dot

MAX_READING = 10**8
"""What is left of each word is read anew at each input."""

Leaders: TypeAlias = tuple[int, int, int, int]
"""Of a group: their training loss, their rank in a tie, their number, and their total test loss."""
Race: TypeAlias = tuple[Leaders, ...]
Future: TypeAlias = frozenset[tuple[tuple[int, ...], int]]
"""What is left of each target, with its weight."""
Change: TypeAlias = tuple[int, ...]
"""A loss for each guess."""
Groups: TypeAlias = list[list[tuple[int, int]]]
"""For each group after an input: the groups that it was, each with its guess there."""


class Contest(NamedTuple):
    words: Sequence[Word]
    training: list[list[int]]
    """The loss that the learner minimises."""
    test: Losses


def contest_of(model: Model, learner: Learner) -> Contest:
    if isinstance(learner, Majority):
        labels = range(model.r)
        votes = [[learner.sign * (g != y) for y in labels] for g in labels]
        return Contest([bytes([g]) * model.n for g in labels], votes, Losses.of(model.label_losses))
    assert isinstance(learner, LeastTrainingLoss)
    losses = Losses.of(model.loss.matrix)
    return Contest(learner.words(model), losses.matrix, losses)


def applies(request: Request) -> bool:
    model, learner, _, _ = request
    if type(learner) is LeastTrainingLoss:
        words = len(learner.words(model))
    elif type(learner) is Majority and isinstance(model.ties, str):
        words = model.r
    else:
        return False
    return is_listed(model) and (words + model.nature.count) * model.n**2 <= MAX_READING


def stages(words: Sequence[Word]) -> Iterator[Groups]:
    """How the hypotheses merge at each input."""
    rests = list(words)
    while rests[0]:
        merged = defaultdict(list)
        for i, rest in enumerate(rests):
            merged[rest[1:]].append((i, rest[0]))
        rests = list(merged)
        yield list(merged.values())


def branches(future: Future) -> list[tuple[int, int, Future]]:
    """Each label distribution that the next input can have, with a weight and what then follows."""
    parts: dict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for rest, weight in future:
        parts[rest[0]][rest[1:]] += weight
    found = []
    for letter, part in parts.items():
        unit = gcd(*part.values())
        found.append((letter, unit, frozenset((rest, w // unit) for rest, w in part.items())))
    return found


def _start(model: Model, words: Sequence[Word]) -> Race:
    ranks = [0] * len(words) if model.ties == "split" else list(range(len(words)))
    if model.ties == "last":
        ranks.reverse()
    elif model.ties in words:
        ranks[words.index(model.ties)] = -1
    return tuple((0, rank, 1, 0) for rank in ranks)


def _advance(groups: Groups, race: Race, training: Change, test: Change) -> Race:
    after = []
    for group in groups:
        best = None
        for i, guess in group:
            loss, rank, count, paid = race[i]
            entry = (loss + training[guess], rank, count, paid + count * test[guess])
            if best is None or entry[:2] < best[:2]:
                best = entry
            elif entry[:2] == best[:2]:
                best = (best[0], rank, best[2] + count, best[3] + entry[3])
        assert best is not None
        after.append(best)
    lowest = min(after)[0]
    return tuple((loss - lowest, rank, count, paid) for loss, rank, count, paid in after)


class Recursion:
    def __init__(self, model: Model, contest: Contest, upto: int) -> None:
        self.model, self.contest, self.upto = model, contest, upto
        self.targets, self.shows = targets_of(model)
        self.unit, labels = mpz(factorial(upto) if model.design.repeats else 1), sum(self.shows[0])
        draws = (sum(sampling_weights(model)) * labels) ** upto
        bound = self.unit**2 * draws * sum(test_weights(model)) * labels
        self.slot = (bound * self.targets.total()).bit_length()
        self.outcomes, self.tracks_unseen = cache(self._outcomes), missed_sets.tracks_unseen(model)

    def _outcomes(self, letter: int, drawn: int) -> list[tuple[int, Change, Num]]:
        """What the draws at an input can add to each guess's loss, after the fewest that do."""
        shown = [(y, p * drawn) for y, p in enumerate(self.shows[letter]) if p]
        most = self.upto if self.model.design.repeats else min(1, self.upto)
        found: dict[tuple[bool, Change], Num] = defaultdict(mpz)
        for size in range((most if drawn else 0) + 1):
            for counts in splits(size, len(shown)):
                losses = [dot(counts, (row[y] for y, _ in shown)) for row in self.contest.training]
                weight = prod(p**count for (_, p), count in zip(shown, counts, strict=True))
                weight *= self.unit // prod(map(factorial, counts))
                change = tuple(loss - min(losses) for loss in losses)
                found[size > 0, change] += weight << self.slot * size
        return [(self._fewest(series), change, series) for (_, change), series in found.items()]

    def _fewest(self, series: Num) -> int:
        return int(series.bit_scan1() // self.slot)

    def _moves(
        self, x: int, groups: Groups, race: Race, letter: int, asked: bool, room: int
    ) -> list[tuple[Race, bool, int, int, Num]]:
        """The race after input x, whether the test point is dealt, and the weight left unseen."""
        model, matrix = self.model, self.contest.test.matrix
        drawn, weight = sampling_weights(model)[x], test_weights(model)[x]
        off, untested = model.design.off_training, ((0,) * len(matrix), asked, 1)
        shown = enumerate(self.shows[letter]) if weight and not asked else ()
        tests = [(tuple(row[y] for row in matrix), True, weight * p) for y, p in shown if p]
        found: dict[tuple[Race, bool, int], Num] = defaultdict(mpz)
        for fewest, change, series in self.outcomes(letter, drawn):
            if fewest > room:
                break
            for test, dealt, chance in [untested] if off and fewest else [untested, *tests]:
                unseen = drawn if self.tracks_unseen and not fewest else 0
                found[_advance(groups, race, change, test), dealt, unseen] += chance * series
        return [(*key, self._fewest(series), series) for key, series in found.items()]

    def run(self) -> Iterator[tuple[Num, int, Num]]:
        """Each mean test loss of the winners, with the test weight that is left, and a series."""
        keep, words = (mpz(1) << self.slot * (self.upto + 1)) - 1, self.contest.words
        start = (_start(self.model, words), frozenset(self.targets.items()), False)
        states = {start: {0: self.unit}}
        for x, groups in enumerate(stages(words)):
            grown: dict[tuple[Race, Future, bool], dict[int, Num]] = defaultdict(Counter)
            following = cache(branches)
            for (race, future, asked), by_unseen in states.items():
                parts = [(self._fewest(s), unseen, s) for unseen, s in by_unseen.items()]
                room = self.upto - min(parts)[0]
                for letter, weight, rest in following(future):
                    for after, dealt, left, needs, more in self._moves(
                        x, groups, race, letter, asked, room
                    ):
                        total, more = grown[after, rest, dealt], weight * more
                        for fewest, unseen, series in parts:
                            if fewest + needs <= self.upto:
                                total[unseen + left] += series * more
            states = {
                key: {unseen: (series & keep) // self.unit for unseen, series in sums.items()}
                for key, sums in grown.items()
                if sums
            }
        for (((_, _, count, paid),), _, asked), by_unseen in states.items():
            for unseen, series in by_unseen.items() if asked else ():
                yield mpq(paid, count), unseen or 1, series


def run(request: Request) -> list[Num]:
    model, learner, sizes, _ = request
    contest = contest_of(model, learner)
    recursion = Recursion(model, contest, sizes[-1])
    tops, bottoms = Counter[int](), Counter[int]()
    for cost, asked, series in recursion.run():
        for size, weight in enumerate(unpack(series, recursion.slot)):
            tops[size] += cost * weight / asked
            bottoms[size] += mpq(weight, asked)
    return [contest.test.mean(tops[size], bottoms[size]) for size in sizes]


@per_model
def _futures(model: Model) -> list[int]:
    """At each input, the branches of what is left of nature's targets."""
    futures, found = {frozenset(targets_of(model).weights.items())}, []
    for _ in range(model.n):
        rests = [rest for future in futures for _, _, rest in branches(future)]
        futures = set(rests)
        found.append(len(rests))
    return found


@per_learner
def _race_shapes(model: Model, learner: Learner) -> list[tuple[int, list[int]]]:
    """Before each input: the groups, and for each that can lead apart, its different pasts."""
    words, shapes = contest_of(model, learner).words, []
    for x in range(model.n):
        pasts = defaultdict(set)
        for word in words:
            pasts[word[x:]].add(word[:x])
        shapes.append((len(pasts), list(map(len, set(map(frozenset, pasts.values()))))))
    return shapes


def differences_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """Each state meets each outcome of an input. How many states there are is a rough guess."""
    m, design, shows = sizes[-1], model.design, targets_of(model).shows
    shown = max(sum(map(bool, row)) for row in shows)
    training = contest_of(model, learner).training
    steps = Counter(
        tuple(a - min(column) for a in column) for column in zip(*training, strict=True)
    )
    per_input = m if design.repeats else 1
    spread = max(1, min(max(map(max, steps)), m))  # how finely the differences are graded
    outcomes = min(
        binomial(per_input + shown, shown), (2 * per_input * spread + 1) ** (len(training) - 1)
    )
    slot = (
        m * log2(total_mass(model) * sum(shows[0]) + 1)
        + 2 * m * log2(m / 2 + 1) * design.repeats
        + 20
    )
    multiply = (
        4 * STEP + multiplication(slot * m, slot * min(m, per_input + 1)) + addition(2 * slot * m)
    )
    work = (
        len(shows)
        * len(weight_groups(model))
        * binomial(per_input + shown, shown)
        * (5 * CALL + addition(slot * m))
    )
    masses, mass = 1, 0
    shapes = _race_shapes(model, learner)
    for x, ((groups, pasts), futures) in enumerate(zip(shapes, _futures(model), strict=True)):
        draws = min(m, x * per_input)
        free = min(len(pasts) - 1, x * (len(training) - 1))
        races = binomial(draws * spread + free, free) * 2 ** min(free * (max(pasts) == 1), 64)
        ties = prod(min(p, 12) for p in pasts[:64]) ** (1.5 if model.ties == "split" else 1)
        counts = binomial(draws + x * shown, draws) if design.repeats else (shown + 1) ** min(x, 64)
        races = min(capped(races) * min(ties, OUT_OF_REACH), capped(counts)) * min(2 * x + 1, 3)
        moves = races * futures * (capped(outcomes) / 2 + 1) * (1 if design.off_training else 1.5)
        work += moves * ((3 + groups * 0.8) * CALL + (masses / 2 + 0.5) * multiply / 2)
        if missed_sets.tracks_unseen(model):
            mass += sampling_weights(model)[x]
            masses = min(2 * masses, mass + 1, count_codes(model), binomial(x + m + 1, m))
        if work > OUT_OF_REACH:
            return OUT_OF_REACH
    return work + 200 * CALL


def estimate(request: Request) -> Estimate:
    return Estimate(differences_work(*request[:3]), 0)


PATH = Path("differences", applies, estimate, run, reading=20, setup=25_000)
